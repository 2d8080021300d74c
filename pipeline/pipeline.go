// Package pipeline orders tracekit's inputs and fans out its results. It changes
// no label.
//
// A [Pipeline] hands effects and transcript entries to the engine and the guard,
// and stores and reports what comes back, masked. It has no clock and no source.
// The packages beneath it bring those:
//
//   - batch feeds it from logs, finished or growing.
//   - live feeds it from a sensor, and from a reader for each user.
//   - run puts one command under live.
//   - recovery judges what a watch that was killed left unsettled.
package pipeline

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"tracekit/claim"
	"tracekit/internal/record"
	"tracekit/internal/tail"
	"tracekit/internal/version"
	"tracekit/pipeline/seen"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

const (
	// maxCalls is how many of the latest calls a pipeline knows that it has stored.
	maxCalls = 1 << 10
	// maxNamed is how many of the processes that outlive a run are named.
	maxNamed = 32
)

// A Pipeline joins the engine to the guard, the ledger and the output. It is
// for one goroutine. Its first error is kept for [Pipeline.Err].
type Pipeline struct {
	Options
	// Engine answers questions. Its inputs go through the pipeline's own methods.
	Engine *reconcile.Engine
	Claims *claim.Checker
	// Stored holds the calls and verdicts that are not to be stored again.
	Stored *seen.Set
	// Began is when a live watch's evidence starts. Calls from before it are not stored.
	Began time.Time

	guard Guard
	// aside is nil unless [Pipeline.WorkAside] was called.
	aside *aside
	// resumed is nil unless an earlier run has stored part of the same inputs.
	resumed *effectCursor
	err     atomic.Pointer[error]
}

// New stores the start and the configuration, and returns a pipeline that is
// ready for inputs.
func New(o Options) (*Pipeline, error) {
	if o.Taints != nil {
		var err error
		if o.Tainted, err = o.Taints.List(); err != nil {
			return nil, err
		}
	}
	p := &Pipeline{Options: o, Stored: seen.NewSet(maxCalls), guard: noGuard{}}
	p.Engine = reconcile.New(p.engineConfig())
	p.Claims = p.newChecker()

	o.Start.Time, o.Start.Version, o.Start.Boot = time.Now(), version.String(), BootID()
	o.Start.Host, _ = os.Hostname()
	o.Config.Time = o.Start.Time
	p.fail(errors.Join(o.Records.Start(o.Start), o.Records.Config(o.Config)))
	if o.Policy != nil {
		p.guard = p.newGuard()
	}
	p.TakeAccepted()
	return p, p.Err()
}

func (p *Pipeline) engineConfig() reconcile.Config {
	config := reconcile.Config{
		Profiles: p.Profiles, Live: p.Live, Taints: p.Tainted, Installed: installed,
		Homes: map[uint32]string{}, Shared: map[uint32]bool{},
		OnVerdict: p.verdict, OnTaint: p.taint, OnLift: p.lift, OnAgent: p.agentStarted,
		Blocked: func(_ uint32, call *transcript.Call) bool { return call.Gate.Blocks() },
	}
	for _, user := range p.Config.Users {
		config.Shared[user.UID] = user.Shared
		if user.Home != "" {
			config.Homes[user.UID] = user.Home
		}
	}
	return config
}

// Effect takes one effect, which the caller may then reuse.
func (p *Pipeline) Effect(e *sensor.Effect) reconcile.Place {
	place := p.Engine.Effect(e)
	aboutSource := e.Kind == sensor.Start || e.Kind == sensor.Stop || e.Kind == sensor.Loss
	if place.Root == "" && !aboutSource {
		return place
	}
	p.Claims.Effect(e, place)
	if p.aside == nil { // a storm is spared the making of jobs
		p.keepEffect(e, place)
	} else {
		p.later(func() { p.keepEffect(e, place) })
	}
	return place
}

func (p *Pipeline) keepEffect(e *sensor.Effect, place reconcile.Place) {
	if !p.resumed.pass(e) {
		p.fail(p.Records.Effect(e, place.Root))
	}
	if p.Live && e.Kind == sensor.Loss && e.Loss != nil && e.Process == (sensor.ProcessID{}) {
		p.fail(p.Records.Blind(record.Blind{
			From: cmp.Or(e.Loss.Since, e.Time), To: e.Time, Cause: e.Loss.Cause, Count: e.Count, Agents: p.Engine.OldestAgent(),
		}))
	}
	p.guard.Effect(e, place)
}

// Entry takes one thing learned from an agent's files.
func (p *Pipeline) Entry(e *transcript.Entry) {
	if e.Call != nil {
		e.Call.Gate = ""
	}
	if e.Call != nil && p.Gate != nil {
		e.Call.Gate = p.Gate(e.UID, e.Call)
	}
	p.later(func() { p.keepEntry(e) })
	if p.aside != nil && e.Call != nil && len(e.Call.Output) > largeOutput {
		p.aside.handOver()
	}
	p.checkEntry(e)
	p.Engine.Entry(e)
}

func (p *Pipeline) keepEntry(e *transcript.Entry) {
	if e.Setup != nil {
		p.Records.Mask.Environment(e.Setup.Env)
	}
	// A home's history would otherwise be stored again at every start.
	history := e.Backlog && !e.Time.After(p.Began)
	if e.Call != nil && !history {
		p.storeCall(e.Call)
	}
	p.guard.Entry(e)
}

func (p *Pipeline) storeCall(call *transcript.Call) {
	if inputsRepeat := p.Live || p.resumed != nil; inputsRepeat {
		key := seen.Call(call)
		again := p.Stored.Has(key)
		p.Stored.Add(key)
		if again {
			return
		}
	}
	p.fail(p.Records.Call(call))
}

// Tick promises that every input up to now has been given.
func (p *Pipeline) Tick(now time.Time) {
	p.Engine.Tick(now)
	p.Claims.Tick(now)
	p.later(func() { p.guard.Tick(now) })
}

// Next returns when a tick could next settle something without new input.
func (p *Pipeline) Next() (at time.Time, waiting bool) {
	if p.guard.Waiting() {
		return time.Time{}, true
	}
	at, waiting = p.Engine.Next()
	if due, claims := p.Claims.Next(); claims && (!waiting || due.Before(at)) {
		return due, true
	}
	return at, waiting
}

// Err returns the first failure to store or to print.
func (p *Pipeline) Err() error {
	if err := p.err.Load(); err != nil {
		return *err
	}
	return nil
}

// Close settles every action and stores the stop, with cause as the reason if
// the work ended early. It returns cause, or else the pipeline's first error.
func (p *Pipeline) Close(cause error) error {
	p.Engine.Close()
	p.Claims.Close()
	p.later(p.guard.Close)
	return p.Abandon(cause)
}

// Abandon is Close for work that another run will take up: it settles nothing.
func (p *Pipeline) Abandon(cause error) error {
	p.rejoin()
	stop := record.Stop{Time: time.Now(), Totals: p.Totals()}
	if p.Tree {
		stop.Left, stop.Running = p.Engine.LivingCount(), p.leftRunning()
	}
	cause = cmp.Or(cause, p.Err())
	if cause != nil {
		stop.Error = cause.Error()
	}
	return cmp.Or(cause, p.Records.Stop(stop))
}

// leftRunning names the oldest of the living processes.
func (p *Pipeline) leftRunning() (left []record.Process) {
	living := p.Engine.Living()
	for _, e := range living[:min(len(living), maxNamed)] {
		left = append(left, record.Process{PID: e.Process.PID, Argv: e.Argv, Agent: p.Engine.OwnProcess(e.Process)})
	}
	return left
}

func (p *Pipeline) verdict(v *reconcile.Verdict) {
	judged := *v
	p.Claims.Annotate(&judged)
	p.later(func() {
		found := judged // the guard keeps what it is given
		found.Findings = p.guard.Findings(&judged)
		p.publish(&found)
	})
}

// Publish stores and reports a verdict.
func (p *Pipeline) Publish(v *reconcile.Verdict) { p.later(func() { p.publish(v) }) }

func (p *Pipeline) publish(v *reconcile.Verdict) {
	if p.Brief && !p.Records.Stores() {
		v = brief(v)
	}
	var err error
	if p.resumed != nil && p.Stored.Has(seen.Verdict(v)) {
		p.Stored.Add(seen.Verdict(v))
		v = p.Records.Mask.Verdict(v)
	} else {
		v, err = p.Records.Verdict(v)
	}
	p.fail(cmp.Or(err, p.OnVerdict(v)))
}

func (p *Pipeline) agentStarted(start reconcile.AgentStart) {
	exec := start.Exec
	launch := tail.Launch{
		Agent: start.Agent, Cwd: strings.Clone(exec.Cwd), UID: exec.UID, Time: exec.Time, Nested: start.Nested,
	}
	if !start.Nested {
		launch.Flags = tail.Flags(start.Agent, exec.Argv)
	}
	if p.OnAgent == nil {
		launch.Configure(p.Entry)
		return
	}
	p.OnAgent(launch, exec.Process)
}

func (p *Pipeline) lift(path string) {
	if p.Taints != nil {
		p.Complain(p.Taints.Lift(path))
	}
}

func (p *Pipeline) taint(t reconcile.Taint) {
	if p.OnTaint != nil {
		p.OnTaint(t)
	}
	p.later(func() { p.fail(p.Records.Taint(t)) })
	if p.Taints != nil {
		p.Complain(p.Taints.Add(t))
	}
}

// TakeAccepted takes up what "tracekit accept" has done since the last call.
func (p *Pipeline) TakeAccepted() {
	if p.Taints == nil {
		return
	}
	store := func(a record.Accept) { p.later(func() { p.fail(p.Records.Accept(a)) }) }
	p.Complain(p.Taints.Changes(p.Engine.Accept, store))
}

// Complain gives Warn a problem that does not end the work, masked, unless it is nil.
func (p *Pipeline) Complain(err error) {
	if err != nil && p.Warn != nil {
		p.Warn(errors.New(p.Records.Mask.String(err.Error())))
	}
}

func (p *Pipeline) fail(err error) {
	if err != nil {
		p.err.CompareAndSwap(nil, new(err))
	}
}
