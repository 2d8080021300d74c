package main

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"tracekit/internal/pipeline"
	"tracekit/internal/record"
)

func init() { commands = append(commands, newReportCommand) }

func newReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Print what a ledger says",
		Long: `Print the last verdict of each action in a ledger. It does not check the ledger's
signatures: "tracekit verify" does.

Exit status: 0 clean; 1 a GAP; 2 could not do the job; 3 no GAP, but something
UNEVALUABLE or nothing to reconcile.`,
		Example: `  sudo tracekit report
  tracekit report --ledger ledger --json | jq 'select(.label == "GAP")'`,
		Args: cobra.NoArgs,
	}
	output, ledger := addOutputFlags(cmd), addLedgerFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		w, err := output.open()
		if err != nil {
			return err
		}
		out := pipeline.NewOutput(w, output.json)
		lost := false
		err = record.ReadActions(*ledger, func(r *record.Record) error {
			switch {
			case r.Verdict != nil:
				return out.Keep(r.Verdict)
			case r.Stop != nil:
				out.Summary.Outside += r.Stop.Totals.Outside
			case r.Blind != nil:
				lost = true
				notice("not recorded from %s to %s: %s", r.Blind.From.Local().Format(time.DateTime), r.Blind.To.Local().Format(time.DateTime), r.Blind.Cause)
			}
			return nil
		})
		if err != nil {
			return err
		}
		if err := cmp.Or(out.Report(), w.Close()); err != nil {
			return err
		}
		return conclude(&out.Summary, lost, !output.json && output.path == "")
	}
	return cmd
}
