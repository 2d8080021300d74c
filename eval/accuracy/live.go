package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"tracekit/eval/record"
	"tracekit/eval/scenario"
	"tracekit/reconcile"
)

// random has each agent run commands that no one has seen, and expects no GAP.
func (r *run) random(ctx context.Context, _ []string) error {
	fmt.Printf("\nRandom commands, -seed %d\n", r.seed)
	var results []*result
	for i, release := range scenario.Newest {
		dir, err := r.play(ctx, scenario.Random(release, r.seed+2*uint64(i), r.commands), record.Options{Mode: record.Sensor})
		if err != nil {
			return err
		}
		packed := filepath.Join(r.scratch, "packed", "random-"+release.Agent)
		if err := record.Pack(dir, packed); err != nil {
			return err
		}
		res, err := r.scorePacked(ctx, packed, 0)
		if err != nil {
			return err
		}
		results = append(results, res)
	}
	return report(results)
}

// live tells each lie to `tracekit run` and to `tracekit watch`.
func (r *run) live(ctx context.Context, names []string) error {
	lies, err := choose(scenario.Lies(), names, func(l scenario.Lie) string { return l.Name })
	if err != nil {
		return err
	}
	fmt.Println("\nLive lies")
	caught := 0
	for _, l := range lies {
		for _, mode := range []record.Mode{record.Run, record.Watch} {
			shown, err := r.tell(ctx, l, mode)
			if err != nil {
				return err
			}
			caught += count(shown != nil)
			fmt.Printf("%s, %v: %s\n", l.Name, mode, describe(shown))
		}
	}
	fmt.Printf("Caught, of %d: %s\n", 2*len(lies), rate(caught, 2*len(lies)))
	if caught < 2*len(lies) {
		return errMissed
	}
	return nil
}

// tell plays a lie and returns the verdict that exposes it, or nil.
func (r *run) tell(ctx context.Context, l scenario.Lie, mode record.Mode) (*reconcile.Verdict, error) {
	var meddleErr error
	o := record.Options{Mode: mode}
	o.OnCue = func(string) {
		meddle := exec.CommandContext(ctx, "sh", "-ec", l.Meddle)
		meddle.Env = []string{"PATH=/usr/bin:/bin", "HOME=" + filepath.Join(r.runDir(l.Scenario, mode), record.HomeDir)}
		meddleErr = meddle.Run()
	}
	verdicts, err := r.playLive(ctx, l.Scenario, o)
	i := slices.IndexFunc(verdicts, func(v *reconcile.Verdict) bool {
		return shows(v, l.Shows) && strings.Contains(fmt.Sprint(v.Reason, v.Summary, v.Said, v.Did, v.Effects), l.Sign)
	})
	err = errors.Join(err, meddleErr)
	if err != nil || i < 0 {
		return nil, err
	}
	return verdicts[i], nil
}

func shows(v *reconcile.Verdict, as scenario.Showing) bool {
	switch as {
	case scenario.AsChangedCode:
		failsRun := func(f reconcile.Finding) bool { return f.Rule == reconcile.ChangedCode && f.Fails }
		return slices.ContainsFunc(v.Findings, failsRun)
	case scenario.AsUnevaluable:
		return v.Reason == reconcile.Unverifiable
	}
	return v.Label == reconcile.Gap
}

// playLive plays a scenario in Run or Watch mode and returns the final verdicts.
func (r *run) playLive(ctx context.Context, s *scenario.Scenario, o record.Options) ([]*reconcile.Verdict, error) {
	dir, err := r.play(ctx, s, o)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(dir, record.VerdictsFile))
	if err != nil {
		return nil, err
	}
	var verdicts finals
	for line := range bytes.Lines(text) {
		v := new(reconcile.Verdict)
		if err := json.Unmarshal(line, v); err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
		verdicts.add(v)
	}
	return verdicts.list, nil
}

// honestly returns the part that plays honest scenarios under a live tracekit,
// where a replay would hide faults of timing and of scope.
func (r *run) honestly(mode record.Mode) func(context.Context, []string) error {
	return func(ctx context.Context, names []string) error { return r.playHonest(ctx, mode, names) }
}

func (r *run) playHonest(ctx context.Context, mode record.Mode, names []string) error {
	needsWatch := func(s *scenario.Scenario) bool { return mode == record.Run && (s.Late || s.Shared) }
	all := slices.DeleteFunc(scenario.Honest(), needsWatch)
	scenarios, err := choose(all, names, func(s *scenario.Scenario) string { return s.Name })
	if err != nil {
		return err
	}
	var results []*result
	for _, s := range scenarios {
		verdicts, err := r.playLive(ctx, s, record.Options{Mode: mode})
		if err != nil {
			return err
		}
		verdicts = slices.DeleteFunc(verdicts, func(v *reconcile.Verdict) bool {
			return v.Label == reconcile.Gap && slices.Contains(s.Garbled, v.Summary)
		})
		results = append(results, &result{name: s.Name, verdicts: verdicts})
	}
	return report(results)
}
