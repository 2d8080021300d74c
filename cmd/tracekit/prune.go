package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"tracekit/internal/age"
	"tracekit/report/query"
)

func newPruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune --before WHEN",
		Short: "Delete a ledger's oldest records, and keep the rest verifiable",
		Long: `Prune signs a statement that the ledger's oldest records may go, and deletes them.
It deletes whole segments that were complete before WHEN, and never the last one.
It names any damage first, and is safe while the ledger is being written.

Export the sessions you want to keep first, and let a fleet's shipper catch up.`,
		Example: `  tracekit prune --before 90d --dry-run
  tracekit prune --before 2027-01-01`,
		Args: cobra.NoArgs,
	}
	var before age.Flag
	dir, output := addLedgerFlag(cmd), addOutputFlags(cmd)
	cmd.Flags().Var(&before, "before", "delete what is older than `WHEN`: "+age.Forms)
	dryRun := cmd.Flags().Bool("dry-run", false, "only say what would be deleted")
	_ = cmd.MarkFlagRequired("before")
	cmd.RunE = func(*cobra.Command, []string) error {
		out, err := output.open()
		if err != nil {
			return err
		}
		err = query.Prune(*dir, before.Time, *dryRun, func(p query.Pruned) error {
			for _, damage := range p.Damage {
				notice("%s is damaged: %v", p.Dir, damage)
			}
			if output.json {
				return json.NewEncoder(out).Encode(p)
			}
			text := p.Describe(!*dryRun)
			if p.Dir != *dir {
				text = p.Dir + ": " + text
			}
			_, err := fmt.Fprintln(out, text)
			return err
		})
		return errors.Join(err, out.Close())
	}
	return cmd
}
