// Package live feeds a pipeline from a sensor and from the users' homes, as
// things happen.
//
// A [Watch] works in rounds. A round notes the time, has the readers send all that
// was written before it, reads the effects up to the moment when they had, and then
// ticks to the noted time. So the engine never sees a result without the effects
// before it, nor a tick without the calls before it. Effects keep flowing during a
// round, and with nothing to do there are no rounds.
package live

import (
	"errors"
	"io"
	"time"

	"tracekit/internal/launch"
	"tracekit/pipeline"
	"tracekit/pipeline/places"
	"tracekit/pipeline/reader"
	"tracekit/pipeline/recovery"
	"tracekit/sensor"
	"tracekit/transcript"
)

// Options describe a watch.
type Options struct {
	Pipeline pipeline.Options
	// Source belongs to the watch, which closes it.
	Source Source
	Users  []launch.User
	// Env is the environment of the users' agents, if it is known beforehand.
	Env []string
	// Predecessor, if not nil, is the watch that this one goes on from.
	Predecessor *recovery.Predecessor

	// Clock is the wall clock, by default [time.Now].
	Clock func() time.Time
	// Dial starts a reader, by default [reader.StartProcess].
	Dial reader.Dial
}

// A Watch is a pipeline at work on a source. Any goroutine may call Do, AfterRound,
// Emptied and Stop. All else is for the goroutine that calls Run.
type Watch struct {
	*pipeline.Pipeline
	Handover *recovery.Handover
	// OnEffects and OnRound, if set, are called after each read and each tick.
	OnEffects func([]sensor.Effect)
	OnRound   func()

	source Source
	clock  clock
	homes  homes
	places *places.Finder
	// taking is the effect that the pipeline is being given, if any.
	taking *sensor.Effect
	rounds
	jobs    jobs
	emptied chan struct{}
}

// Open starts the pipeline and the readers. It waits until each reader has told
// what is already in its home from what will come, and has sent the configuration,
// which must precede all effects.
func Open(o Options) (*Watch, error) {
	w := &Watch{source: o.Source, clock: clock{read: o.Clock}, jobs: newJobs(), emptied: make(chan struct{}, 1)}
	if o.Clock == nil {
		w.clock.read = time.Now
	}
	w.places = newFinder(o)
	o.Pipeline.Records.Mask.Environment(o.Env)
	o.Pipeline.Live, o.Pipeline.OnAgent = true, w.agentStarted
	o.Pipeline.Config.Hooks = o.Source.Coverage().Hooks
	var err error
	if w.Pipeline, err = pipeline.New(o.Pipeline); err != nil {
		return nil, errors.Join(err, o.Source.Close())
	}
	w.alarm = time.AfterFunc(0, o.Source.Flush)
	w.Handover = recovery.TakeOver(w.Pipeline, o.Predecessor, o.Source.Watermark(), o.Source.Resumed())
	if err := w.startReaders(o); err != nil {
		w.release()
		return nil, w.Abandon(err)
	}
	w.catchUp()
	return w, nil
}

// Salvage sees to the actions that a killed predecessor left unsettled. Call it
// once, before Run. It reports whether this watch goes on seamlessly from that
// one's last stored effect. After an error it can go on all the same.
func (w *Watch) Salvage() (seamless bool, err error) {
	return w.Handover.Salvage(w.source.Coverage(), w.catchUp)
}

// Emptied receives when the last process of the tree has ended.
func (w *Watch) Emptied() <-chan struct{} { return w.emptied }

// Stop makes Run take what has happened so far, and return.
func (w *Watch) Stop() { w.source.Stop() }

// Run works until it is stopped, and settles every action. It calls last, which
// may be nil, before it closes the source.
func (w *Watch) Run(last func()) error {
	defer w.release()
	effects := make([]sensor.Effect, 256)
	var err error
	for err == nil && w.Err() == nil {
		var n int
		n, err = w.source.Read(effects)
		w.take(effects[:n])
		if err == nil {
			w.step()
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	w.finishReaders()
	w.Handover.Close()
	err = w.Close(err)
	if last != nil {
		last()
	}
	return err
}

func (w *Watch) release() {
	w.alarm.Stop()
	close(w.jobs.ended)
	for _, h := range w.homes.all {
		h.Stop()
	}
	w.source.Close()
}

func (w *Watch) take(effects []sensor.Effect) {
	if len(effects) == 0 {
		return
	}
	if w.unticked == 0 {
		w.TakeAccepted()
	}
	w.unticked += len(effects)
	for i := range effects {
		w.effect(&effects[i])
	}
	if w.OnEffects != nil {
		w.OnEffects(effects)
	}
}

func (w *Watch) effect(e *sensor.Effect) {
	if e.Kind == sensor.Stop {
		w.finishReaders()
	}
	if e.Kind == sensor.Exec && w.Records.Mask.NamesAgent(e.Argv) {
		w.Records.Mask.Environment(places.Environ(e.Process)) // a launcher is stored before its agent starts
	}
	w.places.Amend(e)
	w.taking = e
	w.Handover.Effect(e)
	w.taking = nil
	w.homes.markActive(e.UID)
	if w.Tree && e.Kind == sensor.Exit && w.Engine.LivingCount() == 0 && len(w.emptied) == 0 {
		w.emptied <- struct{}{}
	}
}

func (w *Watch) entry(e *transcript.Entry) {
	w.readClocks()
	w.clock.correct(e)
	w.heard = true
	w.Handover.Entry(e)
}
