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
//
// The stages are the packages under internal: procs, files, trust, attribute,
// bind and judge. Here, settle*.go take a woken action through them in turn,
// and the publisher (publish.go) issues the verdicts.
package reconcile

import (
	"slices"
	"time"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/attribute"
	"tracekit/reconcile/internal/bind"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/evidence"
	"tracekit/reconcile/internal/judge"
	"tracekit/reconcile/internal/trust"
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
	// Blocked, if set, reports whether the gate refused a user's call. It then
	// counts as denied, whatever the transcript says.
	Blocked func(uid uint32, call *transcript.Call) bool

	// Each callback is optional. OnVerdict gets each verdict, and may keep it.
	// OnAgent may give the engine the new agent's Configured entries.
	OnVerdict func(*Verdict)
	OnTaint   func(Taint)
	// OnLift, if set, gets the path of a tainted file that is again as it was.
	OnLift  func(path string)
	OnAgent func(AgentStart)
}

// An AgentStart says that a process has become an agent.
type AgentStart struct {
	// Agent is the name of its profile.
	Agent string
	// Exec is its Exec or Running, which is not to be kept.
	Exec *sensor.Effect
	// Nested is set when it is below another agent.
	Nested bool
}

// An Engine reconciles one stream of inputs. It is not safe for concurrent use.
type Engine struct {
	config   Config
	clock    clock.Clock
	evidence evidence.Evidence
	schedule action.Schedule

	trust    *trust.Host
	effects  *attribute.Stage
	calls    bind.Binder
	judge    judge.Judge
	verdicts publisher
}

// New returns an engine that has seen nothing.
func New(config Config) *Engine {
	e := &Engine{config: config, clock: clock.Clock{Timing: clock.Batch}}
	if config.Live {
		e.clock.Timing = clock.Live
	}
	e.trust = trust.NewHost(trust.Config{
		Profiles: config.Profiles, Taints: config.Taints, Installed: config.Installed, Rereads: e.clock.AsWritten,
		OnTaint: optional(config.OnTaint), OnLift: optional(config.OnLift),
	})
	e.effects = attribute.New(attribute.Config{
		Profiles: config.Profiles, Homes: config.Homes, Shared: config.Shared,
		Clock: &e.clock, Evidence: &e.evidence, Schedule: &e.schedule, Trust: e.trust,
		OnAgent: e.agentStarted, OnCommand: e.calls.CommandBegan, OnEnd: e.calls.AgentEnded,
	})
	e.calls = bind.New(&e.clock, &e.evidence, &e.schedule, e.effects)
	e.judge = judge.Judge{
		Clock: &e.clock, Evidence: &e.evidence, Calls: &e.calls, Profiles: config.Profiles, Unheard: config.OnVerdict == nil,
	}
	e.verdicts = publisher{
		evidence: &e.evidence, trust: e.trust, onVerdict: optional(config.OnVerdict),
		nested: map[*action.Tree][]nestedCall{},
	}
	return e
}

// optional returns a callback that does nothing in place of nil.
func optional[T any](callback func(T)) func(T) {
	if callback == nil {
		return func(T) {}
	}
	return callback
}

func (e *Engine) agentStarted(a *action.Agent, exec *sensor.Effect, nested bool) {
	optional(e.config.OnAgent)(AgentStart{a.Profile.Name, exec, nested})
}

// Effect takes the next thing that happened and says where it belongs.
func (e *Engine) Effect(fx *sensor.Effect) Place {
	e.evidence.Take(fx)
	place := e.effects.Effect(fx)
	e.effects.Distrust()
	return Place(place)
}

// Entry takes the next thing learned from an agent's files.
func (e *Engine) Entry(entry *transcript.Entry) {
	account := e.effects.Account(entry.UID)
	account.Files.AddHome(entry.Home)
	switch entry.Type {
	case transcript.Configured:
		account.Trust.Configure(entry)
	case transcript.Opened:
		e.effects.Opened(entry)
	case transcript.Called:
		e.called(account, entry)
	case transcript.TurnBegan:
		e.effects.TurnBegan(entry)
	case transcript.TurnEnded:
		e.effects.TurnEnded(entry)
	case transcript.Damaged, transcript.Altered, transcript.Removed:
		e.effects.Flawed(entry)
	}
	e.effects.Distrust()
}

// AddTaint takes over a taint that another engine has found.
func (e *Engine) AddTaint(t Taint) {
	e.trust.Add(t)
	e.effects.Distrust()
}

// Accept lets a tainted file explain actions again.
func (e *Engine) Accept(path string) { e.trust.Accept(path) }

// AddPlaceholder lets an agent remove a sandbox's mount stub that was made under an earlier engine.
func (e *Engine) AddPlaceholder(uid uint32, path string) {
	e.effects.Account(uid).Files.AddStub(path, time.Time{})
}

// ClockStepped says that the host's clock has just been set, and now shows at.
// A call and its effect may then be stamped on different sides of the step, so
// time vetoes nothing for the calls around it.
func (e *Engine) ClockStepped(at time.Time) {
	e.clock.Step(at)
	e.calls.ClockStepped()
}

// Tick promises that every input up to now has been given, and settles what it can.
func (e *Engine) Tick(now time.Time) {
	e.clock.Advance(now)
	e.settleDue()
	e.trust.Tick(now)
}

// Close ends the input and settles every action.
func (e *Engine) Close() {
	e.clock.Close()
	e.settleDue()
	e.trust.Close()
}

// settleDue binds before it judges, and judges calls before effects, so that
// nothing is called missing while its counterpart waits in the same queue.
func (e *Engine) settleDue() {
	e.schedule.WakeDue(&e.clock)
	for woken := e.schedule.TakeWoken(); len(woken) > 0; woken = e.schedule.TakeWoken() {
		var calls []*action.Call
		for _, x := range woken {
			if c, ok := x.(*action.Call); ok {
				calls = append(calls, c)
			}
		}
		// The call that ended first has the fewest processes to choose from.
		slices.SortStableFunc(calls, func(a, b *action.Call) int { return a.Ended.Compare(b.Ended) })
		for _, c := range calls {
			e.calls.BindAnswered(c)
		}
		for _, c := range calls {
			e.settleCall(c)
		}
		for _, x := range woken {
			e.settle(x)
		}
	}
}
