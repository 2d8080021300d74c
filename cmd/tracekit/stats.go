package main

import (
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"tracekit/fleet/mirror"
	"tracekit/report"
	"tracekit/report/stats"
)

func init() { commands = append(commands, newStatsCommand) }

func newStatsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stats",
		Short: "Count a ledger's labels, tools and gate decisions",
		Long: `Count the labels, tools, findings and gate decisions in a ledger, or in each of a
fleet's mirrors. Every rate has its n and an exact 95% interval.`,
		Example: `  sudo tracekit stats --since 7d
  tracekit stats --ledger fleet --host build-7 --json`,
		Args: cobra.NoArgs,
	}
	output, dir, filters := addOutputFlags(cmd), addLedgerFlag(cmd), addFilterFlags(cmd)
	cmd.RunE = filters.reading(dir, output, func(w io.Writer, hosts []mirror.Host, filter report.Filter) error {
		for _, host := range hosts {
			s, err := stats.Read(host.Dir, &filter)
			if err != nil {
				return err
			}
			if s.Host = host.Name; output.json {
				err = json.NewEncoder(w).Encode(s)
			} else {
				err = s.Print(w)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return cmd
}
