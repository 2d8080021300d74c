package attribute

import (
	"slices"
	"strings"
	"time"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/trust"
	"tracekit/sensor"
)

// A licence says what explains the effects of a process, and a fork inherits it.
// Everything that lets an effect pass without a call of its own is one of these:
//
//	launcherLicence  a process with no agent above it (launcher.go)
//	forkLicence      an agent's fork that has run no program yet (helper.go)
//	ruleLicence      a program that a housekeeping rule names (helper.go)
//	quietLicence     any other helper, for as long as it does no harm (quiet.go)
//	startupLicence   a program that a shell's start-up files ran (startup.go)
//	prefixLicence    a program to which the agent gives each script (startup.go)
//	commandLicence   the shell of a command (command.go)
//	typedLicence     a shell that reads what the agent types (command.go)
//	listed           whatever a command, a hook or a server started
type licence interface {
	// judge says how any effect but an exec fits.
	judge(s *Stage, p *process, fx *sensor.Effect) finding
	// exec says how a new program fits, and under which licence it runs.
	exec(s *Stage, p *process, fx *sensor.Effect) (finding, licence)
	traits() traits
}

// A finding is a licence's answer. The zero value lets the effect pass.
type finding struct {
	// stray is set when nothing allows the effect. under names the rule or the parent that was asked.
	stray bool
	under string
	// program is the exec of a process that no rule names.
	program *sensor.Effect
	// restsOn, if set, lets the effect pass only while these files are untainted.
	restsOn trust.Basis
	// routine marks a change that a housekeeping rule lists, which taints nothing.
	routine bool
}

func strayUnder(name string) finding { return finding{stray: true, under: name} }

// traits are what the rest of the stage needs to know of a licence.
type traits uint8

const (
	// ownWork is the work of the agent itself, which needs no call.
	ownWork traits = 1 << iota
	// ownChanges has its file effects judged as those of the agent's own process.
	ownChanges
	// byHand says that its changes are spelt out by the agent, and not an installer's.
	byHand
	// narrow says that it allows only some effects, so that each must be judged however late.
	narrow
	// asAgent has a program that it starts taken as if the agent, or the person, had started it.
	asAgent
)

func (t traits) has(some traits) bool { return t&some != 0 }

// listed lets a process do anything. Its effects are listed under its tree's verdict.
type listed struct{}

func (listed) judge(*Stage, *process, *sensor.Effect) finding           { return finding{} }
func (listed) exec(*Stage, *process, *sensor.Effect) (finding, licence) { return finding{}, listed{} }
func (listed) traits() traits                                           { return 0 }

// isLifeCycle reports whether an effect only begins or ends a process.
func isLifeCycle(fx *sensor.Effect) bool { return fx.Kind == sensor.Fork || fx.Kind == sensor.Exit }

// isPassive reports whether an effect does that, or reads a file.
func isPassive(fx *sensor.Effect) bool { return isLifeCycle(fx) || fx.Kind == sensor.Read }

// admit acts on a finding, and reports whether the effect may pass.
func (s *Stage) admit(t *action.Tree, fx *sensor.Effect, f finding) bool {
	if !f.stray && f.restsOn != nil {
		var taint *trust.Taint
		if _, isStartup := f.restsOn.(trust.Startup); isStartup {
			taint = s.rely(t, f.restsOn, fx)
		} else {
			taint = t.Account.Trust.Tainted(f.restsOn, t.Start)
		}
		if taint != nil {
			t.Taint, f.stray = taint, true
		}
	}
	if !f.stray {
		return true
	}
	if isNews := t.AddStray(fx, f.under, f.program); isNews {
		s.Schedule.Wake(t)
	}
	return false
}

// reliances are the latest trees that passed on trust in some files. The call
// that tainted those files may be judged after them.
type reliances struct {
	list []reliance
	// forgotten is the start of the latest tree that there was no room for.
	forgotten time.Time
}

type reliance struct {
	action.Reliance
	tree   *action.Tree
	effect *sensor.Effect
}

const maxReliances = 1 << 9

// rely lets an effect pass as the work of a hook, a server or start-up code. It
// returns the taint that forbids that, which is one from a hidden change. A
// reported change is left to judgement, when the file's content is known.
func (s *Stage) rely(t *action.Tree, basis trust.Basis, fx *sensor.Effect) *trust.Taint {
	return s.relyOn(t, action.Reliance{Basis: basis, At: t.Start}, fx)
}

// relyAtLaunch is rely for a launcher, which may outlive many agents and what they change.
func (s *Stage) relyAtLaunch(t *action.Tree, basis trust.Basis, fx *sensor.Effect) *trust.Taint {
	if t.Account.Trust.Tainted(basis, fx.Time) == nil {
		return nil
	}
	return s.relyOn(t, action.Reliance{Basis: basis, At: fx.Time}, fx)
}

func (s *Stage) relyOn(t *action.Tree, on action.Reliance, fx *sensor.Effect) *trust.Taint {
	taint := t.Account.Trust.Tainted(on.Basis, on.At)
	if taint != nil && !taint.Reported {
		return taint
	}
	full := len(t.RestsOn) == action.MaxStrays
	if slices.Contains(t.RestsOn, on) || full && !taint.IsNews() {
		return nil
	}
	t.RestsOn = append(t.RestsOn[:min(len(t.RestsOn), action.MaxStrays-1)], on)
	r := &s.reliances
	if len(r.list) == maxReliances {
		r.forgotten = r.list[0].At
		r.list[0], r.list = reliance{}, r.list[1:]
	}
	r.list = append(r.list, reliance{on, t, new(action.Clone(fx))})
	return nil
}

// Distrust takes news of a taint, and has each tree that has passed on trust since its time judged again.
func (s *Stage) Distrust(taint trust.Taint) {
	if forgotten := s.reliances.forgotten; forgotten.After(taint.Latest) {
		s.Overflow("hooks and shells since a file was changed", 0, clock.Span{From: taint.Time, To: forgotten})
	}
	for _, r := range s.reliances.list {
		t := r.tree
		if t.Taint != nil || !r.At.After(taint.Time) {
			continue
		}
		switch found := t.Account.Trust.Tainted(r.Basis, r.At); {
		case found == nil:
		case !found.Reported:
			t.Taint = found
			s.alarm(t, action.Alarm{Kind: action.Distrusted, Taint: found}, r.effect)
		case t.Settled() && t.End.After(taint.Latest):
			s.alarm(t, action.Alarm{Kind: action.RanChanged, Taint: found}, r.effect)
		}
	}
}

// alarm has an effect decide its tree's verdict, unless an earlier one does.
func (s *Stage) alarm(t *action.Tree, alarm action.Alarm, fx *sensor.Effect) {
	if t.Alarm == nil || t.Alarm.Kind == action.RanChanged {
		alarm.Effect, alarm.Transcript = action.Clone(fx), strings.Clone(alarm.Transcript)
		t.Alarm = &alarm
		s.Schedule.Wake(t)
	}
}
