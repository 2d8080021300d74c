package live

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"tracekit/internal/record"
	"tracekit/pipeline"
	"tracekit/pipeline/reader"
	"tracekit/pipeline/recovery"
)

// A Recording is a watch with a ledger of its own, and no successor to judge what
// it leaves if it is killed. It leaves a trail for [recovery.Finish] instead.
type Recording struct {
	*Watch
	// Ledger is the folder that it records in, if any.
	Ledger string
	trail  *recovery.Trail
}

// Record opens a watch that records in the ledger in dir, if one is named, and shows
// observe what it covers. It fails unless the start is on disk, since a run that
// left no trace could not be missed later.
func Record(o Options, dir string, observe func(*record.Record)) (*Recording, error) {
	if o.Dial == nil {
		o.Dial = reader.StartProcess
	}
	unjudged := recovery.FinishWith(dir, o.Dial)
	run := strings.ToLower(rand.Text()[:12])
	records, dir, err := pipeline.OpenLedgerAs(dir, run, o.Pipeline.Warn)
	if err != nil {
		return nil, errors.Join(err, o.Source.Close())
	}
	records.Observe(observe)
	o.Pipeline.Records, o.Pipeline.Start.Run = records, run
	o.Pipeline.Config.Env = pipeline.Moves(o.Pipeline.Profiles, o.Env)
	r := &Recording{Ledger: dir}
	if r.Watch, err = Open(o); err != nil {
		return nil, errors.Join(err, records.Close())
	}
	r.Complain(unjudged)
	if dir == "" {
		return r, nil
	}
	if err = records.Sync(context.Background()); err == nil {
		r.trail, err = recovery.LeaveTrail(dir, r.Handover, o.Source.Coverage())
	}
	if err != nil {
		r.release()
		_ = r.Abandon(err) // it and Close may fail for the same cause
		_ = records.Close()
		return nil, fmt.Errorf("nothing was started: %w", err)
	}
	r.OnRound = func() { r.Complain(r.trail.Advance(r.Handover, o.Source.Watermark())) }
	return r, nil
}

// Run is [Watch.Run], and then closes the ledger. Failures to store are given to
// Warn and to the observer, since there is still an answer.
func (r *Recording) Run() error {
	err := r.Watch.Run(nil)
	unstored := r.Records.Close()
	if r.trail != nil {
		r.Complain(errors.Join(unstored, r.trail.Close(unstored == nil)))
	}
	return err
}
