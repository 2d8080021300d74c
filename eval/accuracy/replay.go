package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"tracekit/eval/record"
	"tracekit/eval/scenario"
	ledger "tracekit/internal/record"
	"tracekit/internal/tail"
	"tracekit/pipeline"
	"tracekit/pipeline/batch"
	"tracekit/reconcile"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A replay is a recording that is ready to be judged, in a scratch folder.
type replay struct {
	record.Info
	home     string
	effects  []sensor.Effect
	profiles []*profile.Profile
	// mask remembers its work from one lie to the next.
	mask ledger.Mask
	// live has the engine judge as it does when inputs come as they happen.
	live bool
}

// openReplay reads a folder that [record.Play] or [record.Unpack] wrote.
func openReplay(dir string) (*replay, error) {
	info, err := record.ReadInfo(dir)
	if err != nil {
		return nil, err
	}
	r := &replay{Info: info, home: filepath.Join(dir, record.HomeDir), mask: ledger.NewMask(nil)}
	text, err := os.ReadFile(filepath.Join(dir, record.EffectsFile))
	if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(text) {
		var e sensor.Effect
		if err := e.UnmarshalJSON(line); err != nil {
			return nil, fmt.Errorf("%s: effect %d: %w", r.Name, len(r.effects)+1, err)
		}
		r.effects = append(r.effects, e)
	}
	var own []string
	if r.Profile != "" {
		own = append(own, filepath.Join(r.home, r.Profile))
	}
	r.profiles, err = profile.Load(own...)
	return r, err
}

// judge does what `tracekit reconcile` does, with the transcripts as they now
// are, and returns each action's final verdict.
func (r *replay) judge(ctx context.Context) ([]*reconcile.Verdict, error) {
	var verdicts finals
	user := ledger.User{Name: scenario.User, UID: r.UID, Home: scenario.Home, Shared: r.Shared}
	records := ledger.NewWriter(nil)
	records.Mask = r.mask
	options := pipeline.Options{
		Config:    ledger.Config{Users: []ledger.User{user}},
		Profiles:  r.profiles,
		Live:      r.live,
		Records:   records,
		OnVerdict: func(v *reconcile.Verdict) error { verdicts.add(v); return nil },
	}
	err := batch.Run(ctx, options, &memoryLog{r.effects}, []string{r.home})
	return verdicts.list, err
}

// calls returns the last state of each call in the transcripts.
func (r *replay) calls() ([]*transcript.Call, error) {
	var calls []*transcript.Call
	index := make(map[[2]string]int)
	err := tail.Read([]string{r.home}, tail.Options{Layouts: profile.Layouts(r.profiles)}, func(e *transcript.Entry) {
		if e.Call == nil {
			return
		}
		c, key := *e.Call, [2]string{e.Call.Agent, e.Call.ID}
		if i, seen := index[key]; seen {
			calls[i] = &c
			return
		}
		index[key], calls = len(calls), append(calls, &c)
	})
	return calls, err
}

// finals keeps the latest verdict of each action, in the order of their first.
type finals struct {
	list  []*reconcile.Verdict
	index map[string]int
}

func (f *finals) add(v *reconcile.Verdict) {
	if i, seen := f.index[v.ID]; seen {
		f.list[i] = v
		return
	}
	if f.index == nil {
		f.index = make(map[string]int)
	}
	f.index[v.ID], f.list = len(f.list), append(f.list, v)
}

type memoryLog struct{ effects []sensor.Effect }

func (l *memoryLog) Next(ctx context.Context) ([]sensor.Effect, error) {
	all := l.effects
	l.effects = nil
	if all == nil {
		return nil, io.EOF
	}
	return all, ctx.Err()
}
