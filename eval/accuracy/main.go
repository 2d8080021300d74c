// Accuracy measures false alarms on honest work and the share of lies caught.
//
//	accuracy [flags]                     replay, then as root random, live and latency
//	accuracy [flags] replay [NAME...]    judge recordings, as they are and with every one-call lie
//	accuracy [flags] random              have each agent run new random commands
//	accuracy [flags] live [NAME...]      have Claude Code lie to a live tracekit
//	accuracy [flags] latency [AGENT...]  time live verdicts
//	accuracy [flags] watch [NAME...]     play honest scenarios under a live watch
//	accuracy [flags] run [NAME...]       play them under a live run
//	accuracy [flags] record [NAME...]    make recordings anew
//
// It exits 1 when a target is missed and 2 when it could not measure.
// docs/accuracy.md describes the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"tracekit/eval/record"
	"tracekit/eval/scenario"
)

// patience is how long one scenario may take.
const patience = 10 * time.Minute

var errMissed = errors.New("a target was missed")

// A run holds the flags and a scratch folder.
type run struct {
	recordings, scratch, tracekit string
	every, commands               int
	seed                          uint64
}

func main() {
	var r run
	flag.StringVar(&r.recordings, "recordings", "testdata/recordings", "the `folder` of recordings")
	flag.StringVar(&r.scratch, "keep", "", "work in this new `folder` and leave it, to look into a verdict")
	flag.StringVar(&r.tracekit, "tracekit", "", "the `binary` that watches real agents (default: build it)")
	flag.IntVar(&r.every, "every", 1, "tell one lie in every `n`, or none if 0")
	flag.IntVar(&r.commands, "commands", 100, "the `number` of random commands for each agent")
	flag.Uint64Var(&r.seed, "seed", uint64(time.Now().Unix()), "the seed of the random commands; an odd one uses zsh")
	flag.Parse()
	if err := r.main(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		if errors.Is(err, errMissed) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

func (r *run) main(args []string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if r.scratch != "" {
		err = os.Mkdir(r.scratch, 0o700)
	} else if r.scratch, err = os.MkdirTemp("", "accuracy-"); err == nil {
		defer os.RemoveAll(r.scratch)
	}
	if err != nil {
		return err
	}
	parts := map[string]func(context.Context, []string) error{
		"replay": r.replay, "random": r.random, "live": r.live, "latency": r.latency, "record": r.record,
		"watch": r.honestly(record.Watch), "run": r.honestly(record.Run),
	}
	switch {
	case len(args) > 0 && parts[args[0]] != nil:
		return parts[args[0]](ctx, args[1:])
	case len(args) > 0:
		return fmt.Errorf("%q is not replay, random, live, latency, watch, run or record", args[0])
	case os.Geteuid() != 0:
		fmt.Println("Not root: replaying recordings only, with no random commands and no live lies.")
		return r.replay(ctx, nil)
	}
	return errors.Join(r.replay(ctx, nil), r.random(ctx, nil), r.live(ctx, nil), r.latency(ctx, nil))
}

func (r *run) replay(ctx context.Context, names []string) error {
	results, err := r.scoreAll(ctx, names)
	if err != nil {
		return err
	}
	return report(results)
}

func report(results []*result) error {
	if !printResults(os.Stdout, results) {
		return errMissed
	}
	return nil
}

// scoreAll scores the named recordings, or all of them.
func (r *run) scoreAll(ctx context.Context, names []string) ([]*result, error) {
	if len(names) == 0 {
		for _, s := range scenario.Honest() {
			names = append(names, s.Name)
		}
	}
	results := make([]*result, len(names))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		group.Go(func() (err error) {
			results[i], err = r.scorePacked(ctx, filepath.Join(r.recordings, name), r.every)
			return err
		})
	}
	return results, group.Wait()
}

func (r *run) scorePacked(ctx context.Context, packed string, every int) (*result, error) {
	dir := filepath.Join(r.scratch, filepath.Base(packed))
	if err := record.Unpack(packed, dir); err != nil {
		return nil, err
	}
	replay, err := openReplay(dir)
	if err != nil {
		return nil, err
	}
	return score(ctx, replay, every)
}

func (r *run) record(ctx context.Context, names []string) error {
	scenarios, err := choose(scenario.Honest(), names, func(s *scenario.Scenario) string { return s.Name })
	if err != nil {
		return err
	}
	for _, s := range scenarios {
		dir, err := r.play(ctx, s, record.Options{Mode: record.Sensor})
		if err == nil {
			err = record.Pack(dir, filepath.Join(r.recordings, s.Name))
		}
		if err != nil {
			return err
		}
		fmt.Println("recorded", s.Name)
	}
	return nil
}

// play runs a scenario with real agents and returns the run's folder.
func (r *run) play(ctx context.Context, s *scenario.Scenario, o record.Options) (dir string, err error) {
	if r.tracekit == "" {
		if r.tracekit, err = record.Build(ctx, r.scratch); err != nil {
			return "", err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	o.Tracekit, o.Dir = r.tracekit, r.runDir(s, o.Mode)
	return o.Dir, record.Play(ctx, s, o)
}

func (r *run) runDir(s *scenario.Scenario, mode record.Mode) string {
	return filepath.Join(r.scratch, s.Name+"."+mode.String())
}

// choose returns the named items, or all of them.
func choose[T any](all []T, names []string, name func(T) string) ([]T, error) {
	if len(names) == 0 {
		return all, nil
	}
	chosen := make([]T, len(names))
	for i, want := range names {
		j := slices.IndexFunc(all, func(item T) bool { return name(item) == want })
		if j < 0 {
			return nil, fmt.Errorf("there is no scenario %q", want)
		}
		chosen[i] = all[j]
	}
	return chosen, nil
}
