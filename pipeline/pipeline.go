// Package pipeline orders tracekit's inputs and fans out its results. It makes
// no judgement of its own.
//
// A [Pipeline] hands effects and transcript entries to the engine and the
// guard, and stores and reports what comes back, masked. Three drivers feed it
// and own the clock: [Live] from the kernel, [Batch] from finished logs, and
// [Follow] from logs that still grow.
package pipeline

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"tracekit/internal/record"
	"tracekit/internal/tail"
	"tracekit/internal/version"
	"tracekit/reconcile"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// Options describe a pipeline.
type Options struct {
	// Start and Config are stored first. The caller sets the mode, the command,
	// the users, the files and the inputs.
	Start  record.Start
	Config record.Config

	Profiles []*profile.Profile
	// Live says that the inputs come as they happen. Tree adds that the sensor
	// sees one process tree, while the transcripts are a whole home's.
	Live, Tree bool
	// Policy may be nil.
	Policy Policy
	// Blocked, if set, reports whether the gate told a user's agent not to run a call.
	Blocked func(uid uint32, call *transcript.Call) bool
	// Taints, if not nil, carries tainted files from one run to the next.
	Taints *Taints
	// Predecessor, if not nil, is the watch that a live one goes on from.
	Predecessor *Predecessor

	// Records stores everything. The caller closes it.
	Records *record.Writer
	// OnVerdict gets each verdict, masked, once it has been handed to the
	// signer. A later verdict with the same id replaces an earlier one.
	OnVerdict func(*reconcile.Verdict) error
	// Brief says that OnVerdict only counts the verdicts that are CONFIRMED or
	// NONE and have no findings, and reads the effects of none.
	Brief bool
	// Warn gets problems that do not end the work.
	Warn func(error)
}

// A Pipeline joins the engine to the guard, the ledger and the output. It is
// for one goroutine. Its first error is kept for [Pipeline.Err].
type Pipeline struct {
	Options
	config   reconcile.Config
	engine   *reconcile.Engine
	guard    Guard
	launches launches
	onTaint  func(reconcile.Taint) // may be nil
	// aside, if set, takes the verdicts to mask and report on another goroutine.
	aside *aside
	// stored reports whether an earlier, interrupted run has stored a record.
	stored *stored
	told   told
	// began is when a live watch's evidence starts.
	began time.Time
	left  int
	err   error
}

// New stores the start and the configuration, and returns a pipeline that is
// ready for inputs.
func New(o Options) (*Pipeline, error) {
	if o.Taints == nil {
		return newWithTaints(o, nil)
	}
	taints, err := o.Taints.List()
	if err != nil {
		return nil, err
	}
	return newWithTaints(o, taints)
}

func newWithTaints(o Options, taints []reconcile.Taint) (*Pipeline, error) {
	p := &Pipeline{Options: o, guard: noGuard{}}
	p.config = reconcile.Config{
		Profiles: o.Profiles, Live: o.Live, Taints: taints,
		Homes: map[uint32]string{}, Shared: map[uint32]bool{},
		OnVerdict: p.verdict, OnTaint: p.taint,
	}
	for _, user := range o.Config.Users {
		p.config.Shared[user.UID] = user.Shared
		if user.Home != "" {
			p.config.Homes[user.UID] = user.Home
		}
	}
	if o.Live {
		p.config.Installed = installed
	}
	p.engine = reconcile.New(p.config)
	p.launches = launches{profiles: o.Profiles, within: map[sensor.ProcessID]bool{}, found: func(l agentLaunch) { l.configure(p.Entry) }}

	o.Start.Time, o.Start.Version, o.Start.Boot = time.Now(), version.String(), BootID()
	o.Start.Host, _ = os.Hostname()
	o.Config.Time = o.Start.Time
	p.fail(errors.Join(o.Records.Start(o.Start), o.Records.Config(o.Config)))
	if o.Policy != nil {
		p.guard = o.Policy.Guard(o.Records, o.Config.Users, p.publish)
	}
	p.applyAccepted()
	return p, p.err
}

// Effect takes one effect, which the caller may then reuse.
func (p *Pipeline) Effect(e *sensor.Effect) reconcile.Place {
	place := p.engine.Effect(e)
	aboutSource := e.Kind == sensor.Start || e.Kind == sensor.Stop || e.Kind == sensor.Loss
	if place.Root == "" && !aboutSource {
		return place
	}
	if !p.stored.effect(e) {
		p.fail(p.Records.Effect(e, place.Root))
	}
	if p.Live && e.Kind == sensor.Loss && e.Loss != nil && e.Process == (sensor.ProcessID{}) {
		p.fail(p.Records.Blind(record.Blind{From: cmp.Or(e.Loss.Since, e.Time), To: e.Time, Cause: e.Loss.Cause, Count: e.Count}))
	}
	p.guard.Effect(e, place)
	p.launches.effect(e, place)
	return place
}

// Entry takes one thing learned from an agent's files.
func (p *Pipeline) Entry(e *transcript.Entry) {
	// A home's history would otherwise be stored again at every start.
	if e.Call != nil && (!e.Backlog || e.Time.After(p.began)) && !p.stored.call(e.Call) && (!p.Live || p.told.news(e.Call)) {
		p.fail(p.Records.Call(e.Call))
	}
	if e.Call != nil && p.Blocked != nil && p.Blocked(e.UID, e.Call) {
		entry, call := *e, *e.Call
		entry.Call, call.Outcome, e = &call, transcript.Denied, &entry
	}
	p.guard.Entry(e)
	p.engine.Entry(e)
}

// Tick promises that every input up to now has been given.
func (p *Pipeline) Tick(now time.Time) {
	p.engine.Tick(now)
	p.guard.Tick(now)
}

// Waiting reports whether a tick could settle anything.
func (p *Pipeline) Waiting() bool { return p.engine.Waiting() || p.guard.Waiting() }

// nextTick returns when a tick could next settle something without new input.
func (p *Pipeline) nextTick() (at time.Time, waiting bool) {
	if p.guard.Waiting() {
		return time.Time{}, true
	}
	return p.engine.Next()
}

// Err returns the first failure to store or to print.
func (p *Pipeline) Err() error { return p.err }

// Totals counts the actions that have been judged.
func (p *Pipeline) Totals() reconcile.Totals { return p.engine.Totals() }

// Close settles every action and stores the stop, with cause as the reason if
// the work ended early. It returns cause, or else the pipeline's first error.
func (p *Pipeline) Close(cause error) error {
	p.engine.Close()
	p.guard.Close()
	return p.stop(cause)
}

func (p *Pipeline) stop(cause error) error {
	p.fail(p.aside.close())
	stop := record.Stop{Time: time.Now(), Totals: p.Totals(), Left: p.left}
	if cause = cmp.Or(cause, p.err); cause != nil {
		stop.Error = cause.Error()
	}
	return cmp.Or(cause, p.Records.Stop(stop))
}

func (p *Pipeline) verdict(v *reconcile.Verdict) {
	judged := *v
	judged.Findings = p.guard.Findings(v)
	p.publish(&judged)
}

func (p *Pipeline) publish(v *reconcile.Verdict) {
	if p.aside != nil {
		p.aside.add(v)
		return
	}
	var err error
	if p.stored.verdict(v) {
		v = p.Records.Mask.Verdict(v)
	} else {
		v, err = p.Records.Verdict(v)
	}
	p.fail(cmp.Or(err, p.OnVerdict(v)))
}

func (p *Pipeline) taint(t reconcile.Taint) {
	if p.onTaint != nil {
		p.onTaint(t)
	}
	p.fail(p.Records.Taint(t))
	if p.Taints != nil {
		p.warn(p.Taints.Add(t))
	}
}

// applyAccepted takes up what "tracekit accept" has done since the last call.
func (p *Pipeline) applyAccepted() {
	if p.Taints == nil {
		return
	}
	p.warn(p.Taints.Changes(p.engine.Accept, func(a record.Accept) { p.fail(p.Records.Accept(a)) }))
}

// tailOptions says how to read transcripts for an agent with the environment env.
func (p *Pipeline) tailOptions(env []string) tail.Options {
	return tail.Options{Layouts: profile.Layouts(p.Profiles), Env: env, Outputs: p.Policy != nil && p.Policy.ReadsOutput()}
}

func (p *Pipeline) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *Pipeline) warn(err error) {
	if err != nil && p.Warn != nil {
		p.Warn(errors.New(p.Records.Mask.String(err.Error())))
	}
}

// installed returns the file that the system has for a program's name, or "".
func installed(name string) string {
	for _, dir := range []string{"/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin"} {
		if path, err := filepath.EvalSymlinks(filepath.Join(dir, filepath.Base(name))); err == nil {
			return path
		}
	}
	return ""
}

// BootID returns the kernel's name for this boot.
var BootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
})
