package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"tracekit/signer"
)

func newKeyCommand() *cobra.Command {
	rotate := &cobra.Command{
		Use:   "rotate",
		Short: "Replace a ledger's signing key, and print the new public key",
		Long: `Rotate makes a new key, has both keys sign a handover in the ledger, and deletes
the old private key. A running signer takes the new key into use within a second.

The old public key and the new one each verify the whole ledger. If the old key
may have been stolen, give verifiers the new one: it trusts nothing that the old
one signs after the handover.`,
		Example: `  sudo tracekit key rotate > key.pub`,
		Args:    cobra.NoArgs,
	}
	dir := addLedgerFlag(rotate)
	rotate.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, cancel := context.WithTimeout(cmd.Context(), 30*time.Second)
		defer cancel()
		key, err := signer.Rotate(ctx, *dir)
		if err == nil {
			_, err = fmt.Fprintln(os.Stdout, key)
		}
		return err
	}
	cmd := &cobra.Command{Use: "key", Short: "Manage a ledger's signing key", Args: cobra.NoArgs}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(rotate)
	return cmd
}
