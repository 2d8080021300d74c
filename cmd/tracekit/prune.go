package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"tracekit/internal/age"
	"tracekit/signer/ledger"
)

func init() { commands = append(commands, newPruneCommand) }

func newPruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune --before WHEN",
		Short: "Delete a ledger's oldest records, and keep the rest verifiable",
		Long: `Prune verifies the ledger, signs a statement that its oldest records may go, and
deletes them. It deletes whole segments that were complete before WHEN, and never
the last one. It is safe while the ledger is being written.

Nothing else in tracekit deletes a record. Export the sessions you want to keep
first, and let a fleet's shipper catch up.`,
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
		plan, err := ledger.PlanPruning(*dir, before.Time)
		if err != nil {
			return err
		}
		if !*dryRun && plan.Segments > 0 {
			key, err := soundLedger(*dir)
			if err != nil {
				return err
			}
			if err := plan.Do(key); err != nil {
				return err
			}
		}
		out, err := output.open()
		if err != nil {
			return err
		}
		if output.json {
			err = json.NewEncoder(out).Encode(plan)
		} else {
			_, err = fmt.Fprintln(out, plan.Describe(!*dryRun))
		}
		return errors.Join(err, out.Close())
	}
	return cmd
}
