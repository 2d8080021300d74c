package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"tracekit/internal/config"
	"tracekit/internal/record"
	"tracekit/internal/unblock"
	"tracekit/pipeline"
	"tracekit/pipeline/batch"
	"tracekit/reconcile"
	"tracekit/report"
	"tracekit/sensor/importer"
)

type reconcileFlags struct {
	effects, transcripts   []string
	watch, restart, shared bool
	uid                    *uint32
	logs                   *logFlags
	user                   *userFlags
	output                 *outputFlags
	ci                     *ciFlags
	judge                  *judgeFlags
	ledger                 *string
}

func newReconcileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reconcile --effects FILE --transcript PATH [--user U] [--watch]",
		Short: "Set a log of effects against transcripts",
		Long: `Set a log of Tetragon, Falco, auditd or "tracekit sensor record" against agents'
transcripts, and print each action's final verdict. It needs no privileges.

With --watch, follow the files as they grow and print each verdict once. Started
again over the same files, it prints only what it has not printed, and -o appends.

Exit status: 0 clean; 1 a GAP; 2 could not do the job; 3 no GAP, but something
UNEVALUABLE or nothing to reconcile.`,
		Example: `  tracekit reconcile --effects /var/log/audit/audit.log --transcript /home/agent --user agent
  tracekit reconcile --watch --json --effects /var/log/tetragon/tetragon.log --transcript /home/agent --user agent`,
	}
	f := &reconcileFlags{
		user: addUserFlags(cmd, "judge only the processes of `U`, a name or a number"),
		logs: addLogFlags(cmd), output: addOutputFlags(cmd), judge: addJudgeFlags(cmd),
		ledger: addOptionalLedgerFlag(cmd), ci: addCIFlags(cmd),
	}
	flags := cmd.Flags()
	paths := &pathLists{command: cmd}
	paths.add(&f.effects, "effects",
		"read effects from each `FILE` or folder that follows, or - for standard input (repeats)")
	paths.add(&f.transcripts, "transcript",
		"read transcripts from each `PATH` that follows: a file, a folder or a whole home (repeats)")
	cmd.Args = func(*cobra.Command, []string) error { return paths.take() }
	flags.BoolVar(&f.watch, "watch", false, "follow the files until stopped")
	flags.BoolVar(&f.restart, "restart", false, "with --watch, forget what was printed before")
	flags.BoolVar(&f.shared, "shared", false, "judge only agents' process trees, for an account that a person uses too")
	cmd.RunE = func(*cobra.Command, []string) error { return f.run() }
	return cmd
}

func (f *reconcileFlags) options() (pipeline.Options, error) {
	if len(f.effects) == 0 || len(f.transcripts) == 0 {
		return pipeline.Options{}, errors.New("name a log with --effects and the transcripts with --transcript")
	}
	o, err := f.judge.options("reconcile")
	if err != nil {
		return o, err
	}
	for _, input := range slices.Concat(f.effects, f.transcripts) {
		path, err := filepath.Abs(input)
		if err != nil {
			return o, err
		}
		o.Config.Inputs = append(o.Config.Inputs, path)
	}
	if f.user.name != "" {
		account, err := f.user.account()
		if err != nil {
			return o, err
		}
		o.Config.Users, f.uid = pipeline.Watched(account, f.shared), &account.UID
	} else if f.shared || f.user.home != "" {
		o.Config.Users = []record.User{{Home: f.user.home, Shared: f.shared}}
	}
	return o, nil
}

// spareInputs refuses to write a report over evidence. A home may hold reports
// as well as transcripts, so there the content decides.
func (f *reconcileFlags) spareInputs() error {
	inputs := slices.Concat(importer.Files(f.effects), f.transcripts, *f.judge.profiles, []string{*f.judge.policy})
	for _, output := range []string{f.output.path, f.ci.sarif, f.ci.junit} {
		if err := spare(output, inputs...); err != nil {
			return err
		}
		if batch.IsTranscript(output) {
			return fmt.Errorf("the report would overwrite %s, which is a transcript", output)
		}
	}
	return nil
}

func (f *reconcileFlags) run() error {
	if err := f.spareInputs(); err != nil {
		return err
	}
	options, err := f.options()
	if err != nil {
		return err
	}
	if options.Records, err = pipeline.OpenLedger(*f.ledger, warn); err != nil {
		return err
	}
	defer options.Records.Close()
	if f.watch {
		return f.follow(options)
	}
	tuneForBatch()
	reading := f.logs.options(f.uid, false)
	reading.Strict = true
	log, err := importer.Open(f.effects, reading)
	if err != nil {
		return err
	}
	defer log.Close()
	w, err := f.output.open()
	if err != nil {
		return err
	}
	out := report.NewOutput(w, f.output.json)
	options.Records.Observe(out.Summary.Record)
	options.OnVerdict, options.Brief = out.Keep, !f.output.json
	err = batch.Run(context.Background(), options, log, f.transcripts)
	unstored := options.Records.Close()
	f.logs.finish()
	if err != nil {
		return err
	}
	if unstored != nil {
		warn(unstored) // and the answer tells what was lost
	}
	return finish(out, out.Report(), w, f.output, f.ci)
}

func (f *reconcileFlags) follow(options pipeline.Options) error {
	stopped, stop := untilStopped()
	defer stop()
	options.Start.Mode = "reconcile --watch"
	identity := append(slices.Clone(options.Config.Inputs), f.user.name)
	lists := cmp.Or(*f.ledger, filepath.Join(config.StateDir(), "watch"))
	printed, err := batch.OpenPrinted(lists, identity, f.restart)
	if err != nil {
		return err
	}
	defer printed.Close()
	mode := os.O_APPEND
	if f.restart {
		mode = os.O_TRUNC
	} else if f.output.json && f.output.path != "" && f.output.path != "-" {
		if err := printed.Adopt(f.output.path); err != nil {
			return err
		}
	}
	if printed.Count > 0 {
		notice("resuming after %d verdicts; --restart prints them again", printed.Count)
	}
	reading := f.logs.options(f.uid, true)
	reading.RotatedSince, reading.Strict = printed.Since, true
	log, err := importer.Open(f.effects, reading)
	if err != nil {
		return err
	}
	defer log.Close()
	w, err := f.output.openOr(os.Stdout, mode)
	if err != nil {
		return err
	}
	out := report.NewOutput(unblock.Until(stopped, w), f.output.json)
	options.Records.Observe(out.Summary.Record)
	show := printed.Once(out.Show)
	options.OnVerdict = func(v *reconcile.Verdict) error {
		out.Count(v)
		return show(v)
	}
	err = batch.Follow(stopped, options, *f.ledger, log, f.transcripts)
	f.logs.finish()
	unsettled := errors.Is(err, batch.ErrUnsettled)
	if err != nil && !unsettled {
		return err
	}
	if err := cmp.Or(options.Records.Close(), w.Close(), f.ci.write(&out.Summary)); err != nil {
		return err
	}
	if unsettled {
		notice("an agent is still at work: run the same command again to judge the rest")
		return cmp.Or(conclude(out.Summary.Answer(), true), error(exitUnevaluable))
	}
	return cmp.Or(printed.Trim(), conclude(out.Summary.Answer(), false))
}
