package main

import (
	"github.com/spf13/cobra"

	"tracekit/report/query"
)

func newStatsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stats",
		Short: "Count a ledger's labels, tools and gate decisions",
		Long: `Count the labels, tools, findings and gate decisions on this host, or in each of a
fleet's mirrors. Every rate has its n and an exact 95% interval.

Exit status: 0 counted; 2 could not do the job; 3 something was not checked.`,
		Example: `  tracekit stats --since 7d
  tracekit stats --ledger fleet --host build-7 --json`,
		Args: cobra.NoArgs,
	}
	flags := addQueryFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		q, err := flags.request(query.Stats)
		if err != nil {
			return err
		}
		return flags.print(cmd.Context(), q)
	}
	return cmd
}
