package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"tracekit/report/verify"
)

func newVerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [--ledger DIR | CERTIFICATE] --key FILE",
		Short: "Check that a ledger or a certificate is as it was signed",
		Long: `Verify checks every record against the public key that you give, and names the
first that was changed, removed, inserted or moved. It trusts no key that it
finds by itself: use a copy of key.pub that the watched host cannot change.

Whoever holds the private key can roll a ledger back or rewrite it. That shows
against a checkpoint kept elsewhere: a copy of DIR/checkpoint, one from the
journal, or a fleet witness's.

Exit status: 0 verified, 1 not verified, 2 could not check, 3 a witness vouches
for nothing, or a fleet's host is silent, has a gap or has no mirror here.`,
		Example: `  tracekit verify --ledger ledger --key ledger/key.pub
  tracekit verify --ledger ledger --key key.pub --checkpoint yesterday.txt
  tracekit verify session.jsonl --key key.pub
  tracekit verify --ledger fleet --key fleet/hosts --witness fleet/witness.pub`,
		Args: cobra.MaximumNArgs(1),
	}
	o, flags := verify.Options{Checks: newRecordChecks}, cmd.Flags()
	dir, output := addLedgerFlag(cmd), addOutputFlags(cmd)
	flags.StringVar(&o.Key, "key", "", "trust the public key in `FILE`; for a fleet, a folder of HOST.pub files")
	flags.StringArrayVar(&o.Checkpoints, "checkpoint", nil,
		"require the ledger to contain the checkpoint in `FILE` (repeats)")
	flags.StringArrayVar(&o.Witnesses, "witness", nil,
		"say how far the witness with the public key in `FILE` vouches (repeats)")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) == 1 && flags.Changed("ledger"):
			return errors.New("give a certificate or --ledger, not both")
		case o.Key == "":
			return errors.New("verify trusts only a key that you give: add --key FILE, with your copy of the ledger's key.pub")
		case len(args) == 1:
			*dir = args[0]
		}
		if err := spare(output.path, slices.Concat([]string{*dir, o.Key}, o.Checkpoints, o.Witnesses)...); err != nil {
			return err
		}
		out, err := output.open()
		if err != nil {
			return err
		}
		o.JSON = output.json
		status, err := verify.Run(out, *dir, o)
		return cmp.Or(err, out.Close(), exitWith(status))
	}
	return cmd
}
