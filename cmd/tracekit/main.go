// Tracekit tells whether a coding agent did what its transcript says, and
// nothing else. Run "tracekit help" for its commands.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// An exitStatus is an error that ends the program silently with that status.
// Any other error is printed and gives exitFailed.
type exitStatus int

const (
	exitGap           exitStatus = 1 // a GAP, or verification failed
	exitFailed        exitStatus = 2 // could not do the job
	exitUnevaluable   exitStatus = 3 // no GAP, but something UNEVALUABLE
	exitCommandFailed exitStatus = 4 // clean, but the watched command failed
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// commands builds the top-level commands. Each command's file adds its own.
var commands []func() *cobra.Command

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:               "tracekit",
		Short:             "Check that a coding agent did what its transcript says, and nothing else",
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: spareLedger,
	}
	for _, command := range commands {
		root.AddCommand(command())
	}
	return root
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == "hook" { // it runs before every tool call, and needs no other
		commands = []func() *cobra.Command{newHookCommand}
	}
	err := newRootCommand().Execute()
	if err == nil {
		return
	}
	status := exitFailed
	if !errors.As(err, &status) {
		fmt.Fprintln(os.Stderr, "tracekit:", err)
	}
	os.Exit(int(status))
}
