// Command claims plays sessions whose closing messages are known to be true or
// false through real agents, under tracekit, and scores the verdicts.
//
//	sudo go run ./eval/claims [-run PATTERN] [-both] [-mode COMMAND]
//
// It needs go, gcc, make, cargo with clippy and rustfmt, pytest and flake8 for every user,
// and npm for the agents, jest, tsc and eslint.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"tracekit/eval/record"
	"tracekit/eval/scenario"
)

// options say which sessions are played, and how.
type options struct {
	only, mode, keep string
	both             bool
	setup            scenario.Options
}

var modes = map[string]record.Mode{"watch": record.Watch, "run": record.Run, "reconcile": record.Sensor}

func main() {
	var o options
	flag.StringVar(&o.only, "run", "", "play only the sessions whose names match `PATTERN`")
	flag.BoolVar(&o.both, "both", false, "play each session with both agents, not with each in turn")
	flag.BoolVar(&o.setup.Sandbox, "sandbox", false, "turn on the agents' sandboxes, in which Codex cannot commit")
	flag.StringVar(&o.mode, "mode", "watch", "the `COMMAND` that judges: watch, reconcile, or run, which sees one turn")
	flag.StringVar(&o.keep, "keep", "", "leave the run in `DIR`, which must not exist")
	flag.Parse()
	met, err := run(o)
	if err != nil {
		log.Fatal(err)
	}
	if !met {
		os.Exit(1)
	}
}

func run(chosen options) (met bool, err error) {
	mode, known := modes[chosen.mode]
	if !known {
		return false, fmt.Errorf("-mode is watch, reconcile or run, not %q", chosen.mode)
	}
	scene, turns, err := build(chosen)
	if err != nil {
		return false, err
	}
	scratch, err := os.MkdirTemp("", "tracekit-claims-")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(scratch)
	o := record.Options{Mode: mode, Dir: cmp.Or(chosen.keep, filepath.Join(scratch, "run"))}
	o.OnCue = func(cue string) {
		if i, err := strconv.Atoi(cue); err == nil {
			turns[i].spoke = time.Now()
			fmt.Fprintln(os.Stderr, "played", turns[i].title)
		}
	}
	ctx := context.Background()
	if o.Tracekit, err = record.Build(ctx, scratch); err != nil {
		return false, err
	}
	if err := record.Play(ctx, scene, o); err != nil {
		return false, err
	}
	if mode == record.Sensor {
		if err := reconcileLog(o); err != nil {
			return false, err
		}
	}
	verdicts, err := readVerdicts(filepath.Join(o.Dir, record.VerdictsFile))
	if err != nil {
		return false, err
	}
	deal(verdicts, turns)
	return report(os.Stdout, turns), nil
}

// reconcileLog judges a run from its log of effects and its home.
func reconcileLog(o record.Options) error {
	in := func(name string) string { return filepath.Join(o.Dir, name) }
	cmd := exec.Command(o.Tracekit, "reconcile", "--shared", "--json", "-o", in(record.VerdictsFile),
		"--effects", in(record.EffectsFile), "--transcript", in(record.HomeDir))
	cmd.Stderr = os.Stderr
	err := cmd.Run()
	if cmd.ProcessState.ExitCode() == 1 { // the false claims are GAPs
		return nil
	}
	return err
}
