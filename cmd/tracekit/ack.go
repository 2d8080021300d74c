package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"tracekit/internal/launch"
	"tracekit/internal/record"
	"tracekit/pipeline"
	"tracekit/report/query"
)

func init() { commands = append(commands, newAckCommand) }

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
		n, err := acknowledge(cmd.Context(), *dir, ids, *why)
		if err == nil {
			_, err = fmt.Printf("Acknowledged: %d.\n", n)
		}
		return err
	}
	return cmd
}

// acknowledge stores the ack, and returns the number of alarms in it.
func acknowledge(ctx context.Context, dir string, ids []string, why string) (int, error) {
	person, err := launch.Lookup("")
	if err != nil {
		return 0, err
	}
	result, err := ask(ctx, io.Discard, dir, query.Request{Command: query.Ack, IDs: ids})
	if err != nil {
		return 0, err
	}
	records, err := pipeline.OpenLedger(dir, warn)
	if err != nil {
		return 0, err
	}
	err = records.Ack(record.Ack{Time: time.Now(), By: person.Name, UID: person.UID, Why: why, Actions: result.Acked})
	return len(result.Acked), cmp.Or(err, records.Close())
}
