package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"time"

	"tracekit/internal/launch"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/sensor/kernel"
	"tracekit/transcript"
)

// The least time between two rounds bounds both the delay of a verdict and the
// cost of a busy agent. It is longer once effects have kept coming for a while
// with no word from a transcript, as in a build.
const (
	roundEvery = 25 * time.Millisecond
	busyRound  = 150 * time.Millisecond
	busyAfter  = time.Second
)

// Live feeds a pipeline from the kernel and from the users' homes.
//
// It works in rounds. A round notes the time, has the readers send all that was
// written before it, reads the effects up to the moment when they had, and then
// ticks to the noted time. So the engine never sees a result without the
// effects before it, nor a tick without the calls before it. Effects keep
// flowing during a round, and with nothing to do there are no rounds.
type Live struct {
	*Pipeline
	// Sensor is open from [OpenLive] until [Live.Run] returns.
	Sensor *kernel.Sensor
	// OnEffects and OnRound, if set, are called after each read and each tick.
	OnEffects func([]sensor.Effect)
	OnRound   func()

	handover
	readers []*reader
	// stirred is the reader of the last effect's account.
	stirred    *reader
	stirredAll bool

	jobs  chan func()
	timer *time.Timer
	alarm time.Time
	// asked is when the current or last round began, and answered when its
	// last reader finished, on the sensor's clock.
	asked, answered time.Time
	// upTo is the time of the round's tick, on the sensor's clock.
	upTo    time.Time
	clock   clock
	inRound bool
	// unticked counts the effects that came after the last round began.
	unticked int
	// busySince is when the rounds last paused, or heard an entry.
	busySince time.Time
	heard     bool

	// running names the tree's live processes, and emptied says when there are none.
	running map[sensor.ProcessID][]string
	emptied chan struct{}
}

// OpenLive starts the sensor and the readers for the users, whose agents have
// the environment env. With o.Tree the sensor watches only what it starts.
func OpenLive(o Options, scope kernel.Options, users []launch.User, env []string) (*Live, error) {
	profile.Relocate(o.Profiles, env)
	o.Live = true
	l := &Live{jobs: make(chan func(), 64), running: map[sensor.ProcessID][]string{}, emptied: make(chan struct{}, 1)}
	var err error
	if l.Sensor, err = OpenSensor(o, scope, users); err != nil {
		return nil, err
	}
	l.timer = time.AfterFunc(0, l.Sensor.Flush)
	o.Config.Hooks = l.Sensor.Coverage().Hooks
	if l.Pipeline, err = New(o); err != nil {
		l.release()
		return nil, err
	}
	l.launches.found, l.began = l.launched, l.Sensor.Watermark()
	reading := l.tailOptions(env)
	reading.Since = l.takeOver()
	for _, user := range users {
		if user.Home == "" {
			l.warn(fmt.Errorf("uid %d has no account, so no transcript is read: name its home with --home", user.UID))
			continue
		}
		r := &reader{spec: readerSpec{user, reading}, wake: l.Sensor.Flush}
		l.readers, err = append(l.readers, r), cmp.Or(err, r.start())
	}
	if err != nil {
		l.release()
		return nil, l.stop(err)
	}
	return l, nil
}

// OpenSensor starts only the sensor that [OpenLive] would.
func OpenSensor(o Options, scope kernel.Options, users []launch.User) (*kernel.Sensor, error) {
	scope.EnvKeys = profile.EnvKeys(o.Profiles)
	for _, user := range users {
		if !o.Tree {
			scope.UIDs = append(scope.UIDs, user.UID)
		}
		if o.Policy != nil {
			scope.Sensitive = append(scope.Sensitive, o.Policy.Sensitive(user.Home)...)
		}
	}
	return kernel.Open(scope)
}

// Ready waits until every reader has told what is already in its home from
// what will come, and has sent the configuration, which must precede all
// effects. Call it before Run.
func (l *Live) Ready() {
	for _, r := range l.readers {
		l.warn(r.await(l.entry))
		l.warn(r.ask(false))
		l.warn(r.await(l.entry))
	}
}

// Do runs job on the pipeline's goroutine, soon. It reports false if too many
// jobs wait already. Any goroutine may call it.
func (l *Live) Do(job func()) bool {
	select {
	case l.jobs <- job:
		l.Sensor.Flush()
		return true
	default:
		return false
	}
}

// Emptied receives when the last process of the tree has ended.
func (l *Live) Emptied() <-chan struct{} { return l.emptied }

// Left returns the masked argv of each process of the tree that was still
// running at the end of Run.
func (l *Live) Left() map[sensor.ProcessID][]string {
	left := maps.Clone(l.running)
	for id, argv := range left {
		left[id] = l.Records.Mask.Argv(argv)
	}
	return left
}

// Run works until the sensor is stopped, and settles every action. It calls
// last, which may be nil, before it closes the sensor.
func (l *Live) Run(last func()) error {
	defer l.release()
	effects := make([]sensor.Effect, 256)
	var err error
	for err == nil && l.err == nil {
		var n int
		n, err = l.Sensor.Read(effects)
		if l.unticked == 0 && n > 0 {
			l.applyAccepted()
		}
		l.unticked += n
		for i := range n {
			l.effect(&effects[i])
		}
		if n > 0 && l.OnEffects != nil {
			l.OnEffects(effects[:n])
		}
		if err == nil {
			l.step()
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	l.left = len(l.running)
	l.endSalvage()
	err = l.Close(err)
	if last != nil {
		last()
	}
	return err
}

func (l *Live) release() {
	l.timer.Stop()
	for _, r := range l.readers {
		r.stop()
	}
	l.Sensor.Close()
}

func (l *Live) effect(e *sensor.Effect) {
	if e.Kind == sensor.Stop {
		l.finishReaders()
	}
	if !l.admit(e) {
		return
	}
	l.census.note(e, l.Effect(e))
	l.salvage.effect(e)
	l.stir(e)
	if l.Tree {
		l.follow(e)
	}
}

func (l *Live) entry(e *transcript.Entry) {
	l.readClocks(time.Now())
	l.clock.correct(e)
	l.heard = true
	l.Entry(e)
	l.salvage.entry(e)
}

// launched has an agent's own reader look at what its command line names.
func (l *Live) launched(agent agentLaunch) {
	for _, r := range l.readers {
		if r.spec.User.UID == agent.UID && len(r.launches) < maxLaunches {
			r.launches = append(r.launches, agent)
		}
	}
}

// follow keeps the list of the tree's live processes.
func (l *Live) follow(e *sensor.Effect) {
	switch e.Kind {
	case sensor.Fork:
		l.running[e.Process] = l.running[e.Parent]
	case sensor.Exec, sensor.Running:
		l.running[e.Process] = slices.Clone(e.Argv[:min(len(e.Argv), 8)])
	case sensor.Exit:
		if delete(l.running, e.Process); len(l.running) == 0 && len(l.emptied) == 0 {
			l.emptied <- struct{}{}
		}
	}
}

// step advances the current round, or starts one when it is due.
func (l *Live) step() {
	for range len(l.jobs) {
		(<-l.jobs)()
	}
	owed := l.takeReplies()
	now := time.Now()
	l.readClocks(now)
	if l.inRound && !owed && l.answered.IsZero() {
		l.answered = l.clock.onSensor(now)
		l.Sensor.Flush()
	}
	switch {
	case l.inRound && owed:
		l.wakeIn(now, time.Second) // to notice a reader that is stuck
		return
	case l.inRound && l.Sensor.Watermark().Before(l.answered):
		l.wakeIn(now, roundEvery)
		return
	case l.inRound:
		l.inRound = false
		l.inherit(math.MaxUint64)
		l.Tick(l.upTo)
		l.tickSalvage(l.upTo)
		if l.OnRound != nil {
			l.OnRound()
		}
	}
	if wait, due := l.nextRound(now); due && wait > 0 {
		l.wakeIn(now, wait)
	} else if due && !owed {
		l.beginRound(now)
	} else if owed {
		l.wakeIn(now, time.Second)
	}
}

func (l *Live) nextRound(now time.Time) (wait time.Duration, due bool) {
	wait = roundEvery - now.Sub(l.asked)
	if slices.ContainsFunc(l.readers, func(r *reader) bool { return r.changed }) {
		return wait, true
	}
	if l.asked.Sub(l.busySince) > busyAfter {
		wait += busyRound - roundEvery
	}
	if l.unticked > 0 {
		return wait, true
	}
	at, waiting := l.nextTick()
	if waiting {
		wait = max(wait, at.Sub(l.Sensor.Watermark()))
	}
	if l.Records.Behind() || l.salvage != nil {
		if soon := time.Second - now.Sub(l.asked); !waiting || soon < wait {
			return soon, true
		}
	}
	return wait, waiting
}

func (l *Live) beginRound(now time.Time) {
	if l.heard || now.Sub(l.asked) > busyAfter {
		l.busySince, l.heard = now, false
	}
	l.inRound, l.unticked, l.asked, l.answered = true, 0, now, time.Time{}
	l.upTo = l.Sensor.Watermark()
	l.askReaders()
	if slices.ContainsFunc(l.readers, (*reader).awaited) {
		l.wakeIn(now, time.Second)
	} else {
		l.Sensor.Flush()
	}
}

// takeReplies reports whether any reader's answer is still awaited.
func (l *Live) takeReplies() (owed bool) {
	for _, r := range l.readers {
		l.warn(r.take(l.entry))
		owed = owed || r.awaited()
	}
	return owed
}

// wakeIn makes Read return after d at the latest.
func (l *Live) wakeIn(now time.Time, d time.Duration) {
	if at := now.Add(d); !l.alarm.After(now) || at.Before(l.alarm) {
		l.alarm = at
		l.timer.Reset(d)
	}
}

// finishReaders takes the last of the transcripts.
func (l *Live) finishReaders() {
	for _, r := range l.readers {
		l.warn(r.await(l.entry))
		l.warn(r.ask(true))
		l.warn(r.await(l.entry))
		r.stop()
	}
	l.readers = nil
}
