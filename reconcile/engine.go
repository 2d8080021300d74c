// Package reconcile sets what an agent claimed against what the kernel saw.
//
// An [Engine] takes three inputs: effects, transcript entries and ticks. It
// sorts every effect into one action, binds calls to actions by content and
// ancestry, and gives each action a [Verdict] once the evidence for it is in.
// It does no I/O and reads no clock, so the same inputs give the same verdicts.
//
//	e := reconcile.New(reconcile.Config{Profiles: profile.Builtin(), OnVerdict: print})
//	e.Effect(&effect) // in the order they happened
//	e.Entry(&entry)   // in the order they were written
//	e.Tick(now)       // all that happened up to now has been given
//	e.Close()
package reconcile

import (
	"slices"
	"time"

	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// Config sets up an engine.
type Config struct {
	Profiles []*profile.Profile
	// Homes holds each watched user's home. With fewer than two, every input is
	// taken to be one user's, whoever owns the transcript's file.
	Homes map[uint32]string
	// Shared marks the users of whom only agents and their descendants are judged.
	Shared map[uint32]bool
	// Live says that inputs come as they happen, on one clock. Waiting actions
	// are then shown as pending, and running ones are judged before they end.
	Live bool
	// Taints are those reported earlier and not accepted since.
	Taints []Taint
	// Installed returns the executable of the system's program of a name, or "".
	// It is optional. With it, a file that takes such a name can be tainted.
	Installed func(name string) string

	// OnVerdict gets each verdict, and may keep it. OnTaint is optional.
	OnVerdict func(*Verdict)
	OnTaint   func(Taint)
}

// An Engine reconciles one stream of inputs. It is not safe for concurrent use.
type Engine struct {
	config  Config
	now     time.Time
	stepped time.Time
	closed  bool
	totals  Totals

	evidence  evidence
	schedule  schedule
	processes processes
	users     map[uint32]*user
}

// New returns an engine that has seen nothing.
func New(config Config) *Engine {
	e := &Engine{config: config, users: map[uint32]*user{}}
	e.processes.byID = map[sensor.ProcessID]*process{}
	for _, t := range config.Taints {
		e.user(t.UID).setup.taints[t.Path] = t
	}
	return e
}

// Effect takes the next thing that happened and says where it belongs.
func (e *Engine) Effect(fx *sensor.Effect) Place {
	e.evidence.latest = fx.Time
	switch fx.Kind {
	case sensor.Start, sensor.Stop:
		e.evidence.mark(fx)
		return Place{}
	case sensor.Loss:
		return e.loss(fx)
	}
	p := e.process(fx)
	if p == nil {
		return Place{}
	}
	if sensor.FileKinds.Has(fx.Kind) {
		p.tree.user.fillPlaceholder(fx)
	}
	var place Place
	if p.agent != nil {
		place = e.agentEffect(p, fx)
	} else {
		if p.habitual {
			e.holdToHabits(p.tree, fx)
		}
		place = e.treeEffect(p, fx)
	}
	if fx.Kind == sensor.Exit {
		e.exit(p, fx)
	}
	return place
}

// Entry takes the next thing learned from an agent's files.
func (e *Engine) Entry(entry *transcript.Entry) {
	u := e.user(entry.UID)
	u.addHome(entry.Home)
	switch entry.Type {
	case transcript.Configured:
		e.configure(u, entry)
	case transcript.Opened:
		e.opened(u, entry)
	case transcript.Called:
		e.called(u, entry)
	case transcript.TurnEnded:
		e.turnEnded(u, entry)
	case transcript.Damaged, transcript.Altered, transcript.Removed:
		e.flawed(u, entry)
	}
}

// AddTaint takes over a taint that another engine has found.
func (e *Engine) AddTaint(t Taint) { e.taint(e.user(t.UID), t.Path, t.Time, t.By) }

// Accept lets a tainted file explain actions again.
func (e *Engine) Accept(path string) {
	for _, u := range e.users {
		delete(u.setup.taints, path)
	}
}

// ClockStepped says that the host's clock has just been set, and now shows at.
// A call and its deed may then be stamped on different sides of the step, so
// time vetoes nothing for the calls around it.
func (e *Engine) ClockStepped(at time.Time) {
	e.stepped = at
	for _, u := range e.users {
		for _, c := range u.waiting {
			c.unclocked = true
		}
	}
}

// Tick promises that every input up to now has been given, and settles what it can.
func (e *Engine) Tick(now time.Time) {
	if now.After(e.now) {
		e.now = now
	}
	e.schedule.wakeDue(e.now)
	e.settleWoken()
}

// Waiting reports whether a tick could settle anything before the next input.
func (e *Engine) Waiting() bool { return len(e.schedule.woken) > 0 || len(e.schedule.timers) > 0 }

// Next returns when a tick can next settle something without new input. It is
// zero when a tick is due now.
func (e *Engine) Next() (at time.Time, waiting bool) {
	if len(e.schedule.woken) > 0 || len(e.schedule.timers) == 0 {
		return time.Time{}, e.Waiting()
	}
	return e.schedule.timers[0].base().due, true
}

// Close ends the input and settles every action.
func (e *Engine) Close() {
	e.closed = true
	e.schedule.wakeAll()
	e.settleWoken()
}

// Totals counts the actions by their latest label.
func (e *Engine) Totals() Totals { return e.totals }

// settleWoken binds before it judges, and judges calls before effects, so that
// nothing is called missing while its counterpart waits in the same queue.
func (e *Engine) settleWoken() {
	for len(e.schedule.woken) > 0 {
		woken := e.schedule.take()
		var calls []*call
		others := slices.DeleteFunc(woken, func(s subject) bool {
			c, ok := s.(*call)
			if ok {
				calls = append(calls, c)
			}
			return ok
		})
		// The call that ended first has the fewest processes to choose from.
		slices.SortStableFunc(calls, func(a, b *call) int { return a.Ended.Compare(b.Ended) })
		for _, c := range calls {
			e.bindAnswered(c)
		}
		for _, c := range calls {
			c.settle(e)
		}
		for _, s := range others {
			s.settle(e)
		}
	}
}

// past reports whether the inputs are complete up to t. If not, it has s woken
// when they are. Logs and transcripts read later may disagree by some seconds.
func (e *Engine) past(s subject, t time.Time) bool {
	if !e.config.Live {
		t = t.Add(batchSkew)
	}
	if e.closed || !e.now.Before(t) {
		return true
	}
	e.schedule.wakeAt(s, t)
	return false
}
