package main

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"tracekit/internal/launch"
	"tracekit/internal/unblock"
	"tracekit/pipeline"
	"tracekit/pipeline/live"
	"tracekit/pipeline/seen"
	"tracekit/pipeline/taints"
	"tracekit/reconcile"
	"tracekit/report"
	"tracekit/report/query"
	"tracekit/sensor/kernel"
)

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
	hooks := cmd.Flags().String("hooks", "", "use the hook `SET` fentry or tracepoint (default: the better that works)")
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
		defer w.Close()
		options.Config.Users, options.Taints = pipeline.Watched(account, *shared), taints.OfLedger(*ledger)
		options.Config.Hooks = *hooks
		return watchUser(options, account, *ledger, w, output.json)
	}
	return cmd
}

func watchUser(o pipeline.Options, account launch.User, ledger string, w io.Writer, asJSON bool) error {
	stopped, stop := untilStopped()
	defer stop()
	scope := live.Scope(o, account)
	scope.Hooks = o.Config.Hooks
	source, err := kernel.Open(scope)
	if err != nil {
		return err
	}
	defer unblockNotices()()
	printing := unblock.New(w)
	out := report.NewOutput(printing, asJSON)
	show := out.Show
	if !asJSON {
		show = seen.OnlyNews(show)
	}
	o.OnVerdict = func(v *reconcile.Verdict) error {
		out.Count(v)
		return show(v)
	}
	options := live.Options{Pipeline: o, Source: source, Users: []launch.User{account}}
	watch, err := live.Record(options, ledger, out.Summary.Record)
	if err != nil {
		return err
	}
	query.MarkSudoRun(ledger)
	defer query.MarkSudoRun(ledger)
	relaxTimers()
	tuneForWatch()
	notice("watching %s with %s hooks; press Ctrl-C to stop", account.Name, watch.Config.Hooks)
	defer context.AfterFunc(stopped, watch.Stop)()
	err = watch.Run()
	if unread := printing.Close(); unread != nil && err == nil {
		notice("%v; tracekit report has every verdict", unread)
	}
	answer := conclude(out.Summary.Answer(), false)
	return cmp.Or(err, answer)
}
