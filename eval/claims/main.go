// Command claims plays sessions whose closing messages are known to be true or
// false through real agents, under tracekit watch, and scores the verdicts.
//
//	sudo go run ./eval/claims [-run PATTERN] [-both] [-keep DIR]
//
// It needs go, gcc, make, cargo with clippy, pytest and flake8 for every user,
// and npm for the agents, jest, tsc and eslint.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"tracekit/eval/record"
)

func main() {
	only := flag.String("run", "", "play only the sessions whose names match `PATTERN`")
	both := flag.Bool("both", false, "play each session with both agents, not with each in turn")
	keep := flag.String("keep", "", "leave the run in `DIR`, which must not exist")
	flag.Parse()
	met, err := run(*only, *both, *keep)
	if err != nil {
		log.Fatal(err)
	}
	if !met {
		os.Exit(1)
	}
}

func run(only string, both bool, keep string) (met bool, err error) {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return false, err
	}
	scene, turns, err := build(wanted, both)
	if err != nil {
		return false, err
	}
	scratch, err := os.MkdirTemp("", "tracekit-claims-")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(scratch)
	o := record.Options{Mode: record.Watch, Dir: keep}
	if keep == "" {
		o.Dir = filepath.Join(scratch, "run")
	}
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
	verdicts, err := readVerdicts(filepath.Join(o.Dir, record.VerdictsFile))
	if err != nil {
		return false, err
	}
	deal(verdicts, turns)
	return report(os.Stdout, turns), nil
}
