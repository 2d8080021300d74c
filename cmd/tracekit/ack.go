package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"tracekit/systemd/people"
)

func newAckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ack ID... [-m WHY]",
		Short: "Record that you have looked at some alarms",
		Long: `Store a signed record that you have looked at these GAPs, risks or things that
were not checked. It changes no label, but "tracekit report --new" leaves them
out. A GAP takes with it the others that have the same cause so far.`,
		Example: `  tracekit ack 3f9a -m "I ran that myself"`,
		Args:    cobra.MinimumNArgs(1),
	}
	dir := addLedgerFlag(cmd)
	why := cmd.Flags().StringP("message", "m", "", "say `WHY` it is in order")
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		n, err := people.Ledger{Dir: *dir, Warn: warn}.Acknowledge(cmd.Context(), ids, *why)
		if err == nil {
			_, err = fmt.Printf("Acknowledged: %d.\n", n)
		}
		return err
	}
	return cmd
}
