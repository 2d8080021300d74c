package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"tracekit/eval/record"
	"tracekit/eval/scenario"
	"tracekit/reconcile"
	"tracekit/transcript"
)

// latencyTarget bounds the 99th percentile of the wait for a live verdict.
const latencyTarget = 250 * time.Millisecond

// latency times each call's first final verdict from `tracekit watch`.
func (r *run) latency(ctx context.Context, names []string) error {
	releases, err := choose(scenario.Newest, names, func(r scenario.Release) string { return r.Agent })
	if err != nil {
		return err
	}
	fmt.Println("\nFrom a call's last evidence to its verdict")
	var all []time.Duration
	for _, release := range releases {
		waits, err := r.timeVerdicts(ctx, scenario.Steady(release))
		if err != nil {
			return err
		}
		printWaits(release.Agent, waits)
		all = append(all, waits...)
	}
	printWaits(allAgents, all)
	if percentile(all, 99) > latencyTarget {
		return errMissed
	}
	return nil
}

func (r *run) timeVerdicts(ctx context.Context, s *scenario.Scenario) ([]time.Duration, error) {
	var (
		heard     arrivals
		grown     growth
		following sync.WaitGroup
	)
	home := filepath.Join(r.runDir(s, record.Watch), record.HomeDir)
	playing, stop := context.WithCancel(ctx)
	if writer, isLate := lateWriters[s.Releases[0].Agent]; isLate {
		grown.lateWriter = writer
		following.Go(func() { grown.follow(playing, home) })
	}
	_, err := r.play(ctx, s, record.Options{Mode: record.Watch, Output: &heard})
	stop()
	following.Wait()
	if err != nil {
		return nil, err
	}
	calls, err := (&replay{home: home}).calls()
	if err := errors.Join(err, grown.delay(calls)); err != nil {
		return nil, err
	}
	return heard.waits(calls)
}

func printWaits(name string, waits []time.Duration) {
	median, p99, longest := percentile(waits, 50), percentile(waits, 99), percentile(waits, 100)
	fmt.Printf("%-8s  n=%d  median %v  p99 %v  max %v\n", name, len(waits), median, p99, longest)
}

// percentile is by nearest rank.
func percentile(waits []time.Duration, p int) time.Duration {
	return slices.Sorted(slices.Values(waits))[(len(waits)*p+99)/100-1].Round(time.Millisecond)
}

// arrivals notes when each line of output came.
type arrivals struct {
	text  []byte
	times []time.Time
}

func (a *arrivals) Write(data []byte) (int, error) {
	a.text = append(a.text, data...)
	a.times = append(a.times, slices.Repeat([]time.Time{time.Now()}, bytes.Count(data, []byte("\n")))...)
	return len(data), nil
}

// waits returns, for each call that ran, the time from its last effect or its
// result, whichever is later, to its verdict. A result counts from the call's
// end. It reaches the disk later, so each wait is an upper bound.
func (a *arrivals) waits(calls []*transcript.Call) ([]time.Duration, error) {
	waiting := make(map[string]time.Time)
	for _, c := range calls {
		if ran(c) {
			waiting[c.ID] = c.Ended
		}
	}
	var waits []time.Duration
	for i, line := range bytes.Split(a.text, []byte("\n"))[:len(a.times)] {
		var v reconcile.Verdict
		if err := json.Unmarshal(line, &v); err != nil {
			return nil, err
		}
		last, ok := waiting[v.Call]
		if !ok || !v.Final() {
			continue
		}
		delete(waiting, v.Call)
		for _, e := range v.Effects {
			if e.Time.After(last) {
				last = e.Time
			}
		}
		waits = append(waits, a.times[i].Sub(last))
	}
	if len(waiting) > 0 || len(waits) == 0 {
		return nil, fmt.Errorf("%d calls got a verdict and %d got none", len(waits), len(waiting))
	}
	return waits, nil
}
