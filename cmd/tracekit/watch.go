package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"tracekit/pipeline"
	"tracekit/reconcile"
	"tracekit/report"
)

func init() { commands = append(commands, newWatchCommand) }

func newWatchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watch --user U [--shared]",
		Short: "Watch a user until stopped",
		Long: `Watch every process of a user, and print each verdict as it settles. An action
that waits long shows as pending first. A later verdict with the same id
replaces an earlier one.

Without --shared, whatever the user does outside an agent is a GAP. To watch
from boot, see "tracekit install".

Exit status: 0 clean; 1 a GAP; 2 could not do the job; 3 no GAP, but something
UNEVALUABLE or nothing to reconcile.`,
		Example: `  sudo tracekit watch --user agent
  sudo tracekit watch --user "$USER" --shared --json | jq 'select(.label == "GAP")'`,
		Args: cobra.NoArgs,
	}
	user := addUserFlags(cmd, "watch `U`, a name or a number")
	output, ledger, judge := addOutputFlags(cmd), addLedgerFlag(cmd), addJudgeFlags(cmd)
	shared := cmd.Flags().Bool("shared", false, "watch only agents' process trees, for an account that a person uses too")
	cmd.RunE = func(*cobra.Command, []string) error {
		if user.name == "" {
			return errors.New("name the user to watch with --user")
		}
		account, err := user.account()
		if err != nil {
			return err
		}
		options, err := judge.options("watch")
		if err != nil {
			return err
		}
		w, err := output.open()
		if err != nil {
			return err
		}
		out := report.NewOutput(w, output.json)
		options.Config.Users, options.Taints = watched(account, *shared), openTaints(*ledger)
		show := out.Show
		if !output.json {
			show = pipeline.OnlyNews(show)
		}
		options.OnVerdict = func(v *reconcile.Verdict) error {
			out.Count(v)
			return show(v)
		}
		stopped, stop := untilStopped()
		defer stop()
		live, err := openLive(options, *ledger, account, nil, &out.Summary)
		if err != nil {
			return err
		}
		relaxTimers()
		notice("watching %s with %s hooks; press Ctrl-C to stop", account.Name, live.Sensor.Coverage().Hooks)
		defer context.AfterFunc(stopped, live.Sensor.Stop)()
		if err := cmp.Or(live.Run(nil), live.Records.Close(), w.Close()); err != nil {
			return err
		}
		return conclude(out.Summary.Answer(), false)
	}
	return cmd
}
