package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"tracekit/fleet"
	"tracekit/internal/age"
	"tracekit/signer/ledger"
)

func newPruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune --before WHEN",
		Short: "Delete the oldest records of every mirror",
		Long: `Prune is tracekit prune for mirrors. The witness signs for it, so tracekit verify
then needs --witness. A mirror with an alarm or a fault is evidence, and is left whole.`,
		Example: `  tracekit fleet prune --before 365d --dry-run`,
		Args:    cobra.NoArgs,
	}
	var before age.Flag
	dir := addDirFlag(cmd)
	cmd.Flags().Var(&before, "before", "delete what is older than `WHEN`: "+age.Forms)
	dryRun := cmd.Flags().Bool("dry-run", false, "only say what would be deleted")
	require(cmd, "before")
	cmd.RunE = func(*cobra.Command, []string) error {
		return fleet.Prune(*dir, before.Time, *dryRun, func(host string, plan ledger.Pruning) {
			fmt.Printf("%s: %s\n", host, plan.Describe(!*dryRun))
		})
	}
	return cmd
}
