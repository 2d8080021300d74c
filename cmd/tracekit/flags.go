package main

import (
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"tracekit/internal/config"
	"tracekit/internal/launch"
	"tracekit/internal/private"
)

// outputFlags are --json and -o.
type outputFlags struct {
	json bool
	path string
}

func addOutputFlags(cmd *cobra.Command) *outputFlags {
	o := new(outputFlags)
	cmd.Flags().BoolVar(&o.json, "json", false, "print JSON Lines")
	cmd.Flags().StringVarP(&o.path, "output", "o", "", "write the output to `FILE`")
	return o
}

// open returns the file named by -o, or else standard output, which Close
// leaves open. It is not buffered.
func (o *outputFlags) open() (io.WriteCloser, error) { return o.openOr(os.Stdout, os.O_TRUNC) }

// openOr is open with another stream for when no file is named, and with mode
// O_TRUNC or O_APPEND.
func (o *outputFlags) openOr(stream *os.File, mode int) (io.WriteCloser, error) {
	if o.path == "" || o.path == "-" {
		return keptOpen{stream}, nil
	}
	return private.Open(o.path, os.O_WRONLY|mode)
}

// keptOpen is a standard stream. It still has Fd, for terminal detection.
type keptOpen struct{ *os.File }

func (keptOpen) Close() error { return nil }

// addLedgerFlag adds --ledger to a command that always uses a ledger.
func addLedgerFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("ledger", config.DefaultLedger(), "the ledger's folder, `DIR`")
}

// addOptionalLedgerFlag adds --ledger to a command that records only when asked.
func addOptionalLedgerFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("ledger", "", "also record everything in the ledger `DIR`")
}

// addProfileFlag adds --profile, whose values are for profile.Load.
func addProfileFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("profile", nil, "extend the agents' profiles with the YAML `FILE` (repeats)")
}

// userFlags are --user and --home.
type userFlags struct{ name, home string }

func addUserFlags(cmd *cobra.Command, usage string) *userFlags {
	u := new(userFlags)
	cmd.Flags().StringVar(&u.name, "user", "", usage)
	cmd.Flags().StringVar(&u.home, "home", "", "the user's home is `DIR`, not the account's")
	return u
}

// account resolves the flags. With no --user it is the user who called sudo, or else the caller.
func (u *userFlags) account() (launch.User, error) {
	account, err := launch.Lookup(u.name)
	if err == nil && u.home != "" {
		account.Home, err = filepath.Abs(u.home)
	}
	return account, err
}
