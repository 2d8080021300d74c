package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"tracekit/pipeline/correct"
	"tracekit/pipeline/run"
	"tracekit/report"
	"tracekit/report/query"
	"tracekit/systemd/people"
)

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [--user U] -- CMD...",
		Short: "Watch one command's process tree, then report",
		Long: `Run a command, watch every process that descends from it, and set what they did
against the transcripts that they wrote. The command keeps the terminal, its
signals and the environment, so an interactive agent works as usual.

It needs no sudo in front. A service that watches you lends it the sensor, and
keeps the record. Otherwise it starts only the sensor through sudo.

The report goes to standard error when the command has ended, so standard output
is the command's alone. With --json and no -o, standard output is the verdicts'
alone, and the command's goes to standard error.

Processes that outlive the command are watched for --wait longer. Any that still
run then are named and left running, and the answer is not clean.

Exit status: 0 clean; 1 a GAP; 2 could not do the job; 3 no GAP, but something
was not checked, or no agent was seen; 4 clean, but the command failed.`,
		Example: `  tracekit run -- claude
  sudo tracekit run --user ci --json -o verdicts.jsonl --ledger ledger -- codex exec 'fix the tests'`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name the command to watch, as in: tracekit run -- claude")
			}
			return nil
		},
	}
	cmd.Flags().SetInterspersed(false)
	user := addUserFlags(cmd, "run CMD as `U`, a name or a number (default: whoever called sudo)")
	output, ci, ledger, judge := addOutputFlags(cmd), addCIFlags(cmd), addLedgerFlag(cmd), addJudgeFlags(cmd)
	wait := cmd.Flags().Duration("wait", time.Second, "how long to watch processes that outlive CMD")
	correcting := cmd.Flags().Bool("correct", false, "send a false or stale claim back to the agent, once a turn")
	cmd.MarkFlagsMutuallyExclusive("correct", "no-claims")
	cmd.RunE = func(cmd *cobra.Command, argv []string) error {
		account, err := user.account()
		if err != nil {
			return err
		}
		judge.likeService()
		options, err := judge.options("run")
		if err != nil {
			return err
		}
		command, stream := account.Command(argv...), os.Stderr
		if output.path == "-" || output.json && output.path == "" {
			command.Stdout, stream = os.Stderr, os.Stdout
		}
		if user.home == "" {
			account.Home = account.HomeOf(command)
		}
		w, err := output.openOr(stream, os.O_TRUNC)
		if err != nil {
			return err
		}
		out := report.NewOutput(w, output.json)
		options.OnVerdict = out.Keep
		job := run.Job{Options: options, User: account, Command: command, Ledger: *ledger, Wait: *wait}
		job.Observe, job.Started = out.Summary.Record, relaxTimers // only once the command has its own
		if *correcting {
			hook, err := correct.Attach(command, account)
			if err != nil {
				return err
			}
			defer hook.Close()
			job.Opened = hook.Serve
		}
		if err := people.Prepare(&job); err != nil {
			return err
		}
		defer unblockNotices()()
		query.MarkSudoRun(*ledger)
		defer query.MarkSudoRun(*ledger)
		result, err := job.Run()
		if err != nil {
			return err
		}
		var screens []*report.Session
		if !output.json {
			screens = screensOf(cmd.Context(), out.Summary.Sessions(), cmp.Or(result.Ledger, *ledger))
		}
		err = finish(out, out.Report(screens...), w, output, ci)
		if result.Status != 0 {
			notice("the command ended with status %d", result.Status)
			return cmp.Or(err, error(exitCommandFailed))
		}
		return err
	}
	return cmd
}

// screensOf returns what each session did, as the ledger in dir has it. The report tells of one that it lacks.
func screensOf(ctx context.Context, sessions []string, dir string) (screens []*report.Session) {
	for _, session := range sessions {
		if screen, err := (people.Ledger{Dir: dir, Warn: warn}).Screen(ctx, session); err == nil {
			screens = append(screens, screen)
		}
	}
	return screens
}
