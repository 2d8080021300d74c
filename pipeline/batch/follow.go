package batch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"tracekit/internal/tail"
	"tracekit/pipeline"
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
	// silentAgent is how long an agent must be silent to count as ended, in a log without exits.
	silentAgent = time.Minute
)

// ErrUnsettled says that [Follow] was stopped while an agent was at work.
var ErrUnsettled = errors.New("stopped while an agent was at work")

// Follow reconciles a growing log with the growing transcripts at paths, until
// ctx ends. Then it settles what is left, unless an agent is still at work:
// those actions are for the next Follow to judge, and it returns [ErrUnsettled].
// If ledger names the folder of o.Records, what is there is not stored again.
//
// The files may be written as things happen, or be copied from elsewhere piece
// by piece, so the wall clock says nothing until an input shows that it does.
// Until then, time stands still wherever one kind of input is ahead of the other.
func Follow(ctx context.Context, o pipeline.Options, ledger string, log Log, paths []string) error {
	tailer, err := tail.Follow(paths, o.Reading())
	if err != nil {
		return err
	}
	defer tailer.Close()
	f := follower{merger: newMerger(), tailer: tailer, agents: map[uint32]bool{}}
	defer f.waiting.close()
	if err := tailer.Sync(f.hold); err != nil {
		return err
	}
	// After ctx ends, what has been written is still read, for a short while.
	reading, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(copyLag, stop) })()

	ending := ctx.Err() != nil
	effects, readErr := log.Next(reading)
	for len(effects) == 0 && readErr == nil && !ending {
		ending = ctx.Err() != nil
		effects, readErr = log.Next(reading)
	}
	err = f.start(o, effects)
	if err == nil && ledger != "" {
		err = f.Resume(ledger)
	}
	if err != nil {
		return err
	}
	for {
		switch {
		case errors.Is(readErr, io.EOF):
			return f.finish()
		case reading.Err() != nil:
			return f.Abandon(ErrUnsettled)
		case readErr != nil || f.failure() != nil:
			return f.Abandon(cmp.Or(readErr, f.failure()))
		}
		f.sync()
		if err := f.take(ctx, effects); err != nil {
			return f.Abandon(err)
		}
		if ending && len(effects) == 0 {
			return f.stop()
		}
		ending = ctx.Err() != nil
		effects, readErr = log.Next(reading)
	}
}

type follower struct {
	*merger
	tailer *tail.Tailer
	// current is set once the inputs are known to keep up with the wall clock.
	current bool
	// logTime is the time of the last effect, and agentTime that of the last one under an agent.
	logTime, agentTime time.Time
	// agents holds the users who have had an agent, and exits says that the log tells when one ends.
	agents map[uint32]bool
	exits  bool
	// These are wall times: when the log last grew, when it began to after a
	// pause, and when a transcript last grew.
	logGrew, logWoke, transcriptGrew time.Time
}

func (f *follower) sync() {
	f.Complain(f.tailer.Sync(func(e *transcript.Entry) {
		f.transcriptGrew = time.Now()
		f.current = f.current || time.Since(e.Time).Abs() < fresh
		f.hold(e)
	}))
}

// stop ends a watch that has read all there is.
func (f *follower) stop() error {
	if f.agentAtWork() {
		return f.Abandon(ErrUnsettled)
	}
	if f.begun {
		f.effect(&sensor.Effect{Kind: sensor.Stop, Time: f.logTime})
	}
	return f.finish()
}

func (f *follower) agentAtWork() bool {
	if !f.exits {
		return time.Since(f.agentTime) < silentAgent
	}
	for uid := range f.agents {
		if f.Engine.Agents(uid) > 0 {
			return true
		}
	}
	return false
}

func (f *follower) finish() error {
	f.Complain(f.tailer.Finish(f.hold))
	return f.close()
}

// take fails if it was stopped with effects whose calls may yet come.
func (f *follower) take(ctx context.Context, effects []sensor.Effect) error {
	if len(effects) == 0 {
		f.idle()
		return nil
	}
	if f.logWoke.IsZero() {
		f.logWoke = time.Now()
	}
	for i := range effects {
		e := &effects[i]
		if err := f.awaitTranscript(ctx, e.Time); err != nil {
			return err
		}
		place := f.effect(e)
		if place.Agent != (sensor.ProcessID{}) {
			f.agents[e.UID], f.agentTime = true, e.Time
		}
		f.exits = f.exits || e.Kind == sensor.Exit || e.Coverage != nil && e.Coverage.Kinds.Has(sensor.Exit)
		f.logTime = e.Time
	}
	f.logGrew = time.Now()
	f.current = f.current || time.Since(f.logTime).Abs() < fresh
	return nil
}

// awaitTranscript waits until the transcripts reach t, or have stopped growing.
// If ctx ends first, it fails unless t is near enough to be an agent's last effects.
func (f *follower) awaitTranscript(ctx context.Context, t time.Time) error {
	for !f.current && t.After(f.latest) && time.Since(t) > fresh {
		wait := copyLag - min(time.Since(f.logWoke), time.Since(f.transcriptGrew))
		if wait <= 0 || ctx.Err() != nil && t.Sub(f.latest) < fresh {
			break
		}
		if ctx.Err() != nil {
			return ErrUnsettled
		}
		select {
		case <-f.tailer.Wake():
		case <-time.After(wait):
		case <-ctx.Done():
		}
		f.sync()
	}
	return nil
}

// idle lets time pass while the log does not grow.
func (f *follower) idle() {
	f.logWoke = time.Time{}
	if !f.begun {
		return // the log is empty, so nothing was watched yet
	}
	f.giveSetup()
	if f.current {
		f.advance(time.Now().Add(-logLag))
		return
	}
	now := f.logTime.Add(time.Since(f.logGrew))
	if f.waiting.len() > 0 && f.waiting.next().Before(now) {
		now = f.waiting.next()
	}
	f.tickBefore(now)
}
