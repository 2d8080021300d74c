package pipeline

import (
	"context"
	"errors"
	"io"
	"time"

	"tracekit/internal/tail"
	"tracekit/sensor"
	"tracekit/transcript"
)

const (
	// logLag is how long a sensor may take to write an effect to its log.
	logLag = time.Second
	// fresh is how old an input may be when it arrives, and still show that the
	// files are written as things happen.
	fresh = 5 * time.Second
	// copyLag is how long effects from the past wait for their transcript.
	copyLag = 2 * time.Second
)

// ErrUnsettled says that [Follow] was stopped while an agent was at work.
var ErrUnsettled = errors.New("stopped while an agent was at work")

// Follow reconciles a growing log with the growing transcripts at paths, until
// ctx ends. Then it settles what is left, unless an agent is still at work:
// those actions are for the next Follow to judge, and it returns [ErrUnsettled].
//
// The files may be written as things happen, or be copied from elsewhere piece
// by piece, so the wall clock says nothing until an input shows that it does.
// Until then, time stands still wherever one kind of input is ahead of the other.
func Follow(ctx context.Context, p *Pipeline, log Log, paths []string) error {
	tailer, err := tail.Follow(paths, p.tailOptions(nil))
	if err != nil {
		return p.stop(err)
	}
	defer tailer.Close()
	f := follower{merger: newMerger(p), tailer: tailer, agents: map[sensor.ProcessID]bool{}}
	if err := tailer.Sync(f.hold); err != nil {
		return p.stop(err)
	}
	// After ctx ends, what has been written is still read, for a short while.
	reading, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(copyLag, stop) })()
	for caughtUp := false; !caughtUp && p.err == nil; {
		ending := ctx.Err() != nil
		effects, err := log.Next(reading)
		switch {
		case errors.Is(err, io.EOF):
			return f.finish()
		case reading.Err() != nil:
			return p.stop(ErrUnsettled)
		case err != nil:
			return p.stop(err)
		}
		f.sync()
		if !f.take(ctx, effects) {
			return p.stop(ErrUnsettled)
		}
		caughtUp = ending && len(effects) == 0
	}
	if p.err == nil && len(f.agents) > 0 {
		return p.stop(ErrUnsettled)
	}
	if f.begun {
		f.effect(&sensor.Effect{Kind: sensor.Stop, Time: f.logTime})
	}
	return f.finish()
}

type follower struct {
	*merger
	tailer *tail.Tailer
	agents map[sensor.ProcessID]bool // that have not ended
	// current is set once the inputs are known to keep up with the wall clock.
	current bool
	// logTime is the time of the last effect.
	logTime time.Time
	// These are wall times: when the log last grew, when it began to after a
	// pause, and when a transcript last grew.
	logGrew, logWoke, transcriptGrew time.Time
}

func (f *follower) sync() {
	f.warn(f.tailer.Sync(func(e *transcript.Entry) {
		f.transcriptGrew = time.Now()
		f.current = f.current || time.Since(e.Time).Abs() < fresh
		f.hold(e)
	}))
}

func (f *follower) finish() error {
	f.warn(f.tailer.Finish(f.hold))
	return f.close()
}

// take reports false if it was stopped with effects whose calls may yet come.
func (f *follower) take(ctx context.Context, effects []sensor.Effect) bool {
	if len(effects) == 0 {
		f.idle()
		return true
	}
	if f.logWoke.IsZero() {
		f.logWoke = time.Now()
	}
	for i := range effects {
		e := &effects[i]
		if !f.current && !f.awaitTranscript(ctx, e.Time) {
			return false
		}
		if place := f.effect(e); e.Kind == sensor.Exit {
			delete(f.agents, e.Process)
		} else if place.Agent == e.Process && e.Process != (sensor.ProcessID{}) {
			f.agents[e.Process] = true
		}
		f.logTime = e.Time
	}
	f.logGrew = time.Now()
	f.current = f.current || time.Since(f.logTime).Abs() < fresh
	return true
}

// awaitTranscript waits until the transcripts reach t, or have stopped growing.
// If ctx ends first, it reports whether t is near enough to be an agent's last deeds.
func (f *follower) awaitTranscript(ctx context.Context, t time.Time) bool {
	for t.After(f.latest) && time.Since(t) > fresh {
		wait := copyLag - min(time.Since(f.logWoke), time.Since(f.transcriptGrew))
		if wait <= 0 {
			break
		}
		if ctx.Err() != nil {
			return t.Sub(f.latest) < fresh
		}
		select {
		case <-f.tailer.Wake():
		case <-time.After(wait):
		case <-ctx.Done():
		}
		f.sync()
	}
	return true
}

// idle lets time pass while the log does not grow.
func (f *follower) idle() {
	if f.logWoke = (time.Time{}); !f.begun {
		return // the log is empty, so nothing was watched yet
	}
	f.giveSetup()
	switch next, held := f.first(); {
	case f.current:
		f.advance(time.Now().Add(-logLag))
	case held:
		f.tickBefore(earlier(next.at, f.logTime.Add(time.Since(f.logGrew))))
	default:
		f.tickBefore(f.logTime.Add(time.Since(f.logGrew)))
	}
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}
