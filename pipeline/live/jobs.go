package live

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"
)

// ErrBusy says that a job was not run.
var ErrBusy = errors.New("the watch is not taking work")

// jobs is the work that other goroutines have for the pipeline's.
type jobs struct {
	queue      chan func()
	afterRound []laterJob
	// ended is closed when no more will be run.
	ended chan struct{}
}

// A laterJob waits for a tick at or after some time.
type laterJob struct {
	at  time.Time
	run func()
}

func newJobs() jobs { return jobs{queue: make(chan func(), 64), ended: make(chan struct{})} }

func (j *jobs) run() {
	for range len(j.queue) {
		(<-j.queue)()
	}
}

func (j *jobs) roundEnded(tick time.Time) {
	waiting := slices.IndexFunc(j.afterRound, func(job laterJob) bool { return job.at.After(tick) })
	if waiting < 0 {
		waiting = len(j.afterRound)
	}
	for _, job := range j.afterRound[:waiting] {
		job.run()
	}
	j.afterRound = slices.Delete(j.afterRound, 0, waiting)
}

// Do runs job on the pipeline's goroutine, and waits for it. If too many jobs
// wait, or ctx or the watch ends first, job is never run.
func (w *Watch) Do(ctx context.Context, job func()) error {
	return w.submit(ctx, job, func(run func()) { run() })
}

// AfterRound is Do for a job that needs the pipeline to have had every effect and
// entry up to now, and a tick.
func (w *Watch) AfterRound(ctx context.Context, job func()) error {
	return w.submit(ctx, job, func(run func()) {
		w.readClocks()
		w.homes.allActive = true
		w.jobs.afterRound = append(w.jobs.afterRound, laterJob{w.clock.onSensor(), run})
	})
}

func (w *Watch) submit(ctx context.Context, job func(), schedule func(run func())) error {
	finished := make(chan struct{})
	// Whoever sets taken first decides whether the job runs or is abandoned.
	var taken atomic.Bool
	run := func() {
		if !taken.Swap(true) {
			defer close(finished)
			job()
		}
	}
	select {
	case w.jobs.queue <- func() { schedule(run) }:
		w.source.Flush()
	default:
		return ErrBusy
	}
	select {
	case <-finished:
		return nil
	case <-w.jobs.ended:
	case <-ctx.Done():
	}
	if taken.Swap(true) {
		<-finished
		return nil
	}
	return ErrBusy
}
