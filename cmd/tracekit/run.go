package main

import (
	"cmp"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"tracekit/pipeline/correct"
	"tracekit/pipeline/run"
	"tracekit/pipeline/taints"
	"tracekit/report"
)

func init() { commands = append(commands, newRunCommand) }

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [--user U] -- CMD...",
		Short: "Watch one command's process tree, then report",
		Long: `Run a command, watch every process that descends from it, and set what they did
against the transcripts that they wrote. The command keeps the terminal, its
signals and the environment, so an interactive agent works as usual.

The report goes to standard error when the command has ended, so standard output
is the command's alone. With --json and no -o, standard output is the verdicts'
alone, and the command's goes to standard error.

Processes that outlive the command are watched for --wait longer. Any that still
run then are named and left running, unwatched.

Exit status: 0 clean; 1 a GAP; 2 could not do the job; 3 no GAP, but something
UNEVALUABLE or nothing to reconcile; 4 clean, but the command failed.`,
		Example: `  sudo tracekit run -- claude
  sudo tracekit run --user ci --json -o verdicts.jsonl --ledger ledger -- codex exec 'fix the tests'`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name the command to watch, as in: sudo tracekit run -- claude")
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
	cmd.RunE = func(_ *cobra.Command, argv []string) error {
		account, err := user.account()
		if err != nil {
			return err
		}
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
		options.OnVerdict, options.Taints = out.Keep, taints.OfLedger(*ledger)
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
		defer unblockNotices()()
		result, err := job.Run()
		if err != nil {
			return err
		}
		err = finish(out, w, output, ci)
		if result.Status != 0 {
			notice("the command ended with status %d", result.Status)
			return cmp.Or(err, error(exitCommandFailed))
		}
		return err
	}
	return cmd
}
