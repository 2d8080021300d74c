package attribute

import (
	"slices"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/trust"
	"tracekit/sensor"
)

// A licence says what explains the effects of a process, and a fork inherits it.
// Everything that lets an effect pass without a call of its own is one of these:
//
//	launcherLicence  a process with no agent above it (launcher.go)
//	ownLicence       an agent's own process (own.go)
//	forkLicence      an agent's fork that has run no program yet (helper.go)
//	ruleLicence      a program that a housekeeping rule names (helper.go)
//	quietLicence     any other helper, for as long as it does no harm (quiet.go)
//	startupLicence   a program that a shell's start-up files ran (startup.go)
//	prefixLicence    a program to which the agent gives each script (startup.go)
//	commandLicence   the shell of a command (command.go)
//	typedLicence     a shell that reads what the agent types (command.go)
//	wrapperLicence   a program through which an agent starts itself again (configured.go)
//	listed           whatever a command, a hook or a server started
//
// Outside it lie effects on transcripts (tamper.go), where an agent's own record-keeping
// passes, and what a tree as a whole turns out to be: the person's, or older than the watch.
// An ownLicence also has a second say, on a change that no call has claimed.
type licence interface {
	// take takes any effect but an exec, keeps what the licence needs of it, and returns how it fits.
	take(s *Stage, p *process, fx *sensor.Effect) finding
	// exec does so for a new program, and also returns the licence under which that runs.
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
	// restsOn, if set, lets the effect pass only while these files are untainted. Start-up
	// files that a reported call changed still do, and the judge gives that change its finding.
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

func (listed) take(*Stage, *process, *sensor.Effect) finding            { return finding{} }
func (listed) exec(*Stage, *process, *sensor.Effect) (finding, licence) { return finding{}, listed{} }
func (listed) traits() traits                                           { return 0 }

// isLifeCycle reports whether an effect only begins or ends a process.
func isLifeCycle(fx *sensor.Effect) bool { return fx.Kind == sensor.Fork || fx.Kind == sensor.Exit }

// isPassive reports whether an effect does that, or reads a file.
func isPassive(fx *sensor.Effect) bool { return isLifeCycle(fx) || fx.Kind == sensor.Read }

// apply acts on a finding. What it returns is stray also if the finding rests on a tainted file.
func (s *Stage) apply(t *action.Tree, fx *sensor.Effect, f finding) finding {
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
	if f.stray {
		s.addStray(t, fx, f)
	}
	return f
}

// addStray notes an effect that nothing allows, unless the tree has its like.
func (s *Stage) addStray(t *action.Tree, fx *sensor.Effect, f finding) {
	same := func(old action.Stray) bool {
		return old.Kind == fx.Kind && old.Path == fx.Path && old.Addr == fx.Addr && slices.Equal(old.Argv, fx.Argv)
	}
	strays := &t.Strays
	if c := t.AsCommand(); c != nil && c.Plain {
		strays = &c.Loud
	}
	room := action.MaxStrays
	if fx.Flags&sensor.Unresolved != 0 { // partial paths prove nothing, so they must not crowd out one that does
		room--
	}
	if len(*strays) < room && !slices.ContainsFunc(*strays, same) {
		*strays = append(*strays, action.Stray{Effect: action.Clone(fx), Under: f.under, Program: f.program})
		s.Schedule.Wake(t)
	}
}
