package attribute

import (
	"hash/maphash"
	"slices"
	"strings"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/internal/trust"
	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

// A launcherLicence is that of a process with no agent above it. A tree that
// starts an agent is the person's launcher, and is not judged unless it runs
// what an agent has changed or may have scheduled. Until then its effects are strays.
type launcherLicence struct {
	// rule, if set, lists what the program does before it starts an agent.
	rule *profile.Rule
	// script is the file that a shell reads as it goes, if any.
	script trust.Paths
}

func (*launcherLicence) traits() traits { return narrow | asAgent }

func (l *launcherLicence) take(_ *Stage, p *process, fx *sensor.Effect) finding {
	t := p.State.tree
	o, _ := t.Kind.(*action.Outsider)
	routine := l.rule != nil && ruleAllows(t.Account, l.rule, fx)
	if routine || o.IsPersons() || t.Seeded || isPassive(fx) || isNameLookup(fx) {
		return finding{}
	}
	return strayUnder(profile.UnderLauncher)
}

func (l *launcherLicence) exec(s *Stage, p *process, fx *sensor.Effect) (finding, licence) {
	t := p.State.tree
	o, _ := t.Kind.(*action.Outsider)
	if t.First.Effect == nil {
		t.First = imageOf(nil, fx)
	}
	if o.OldJob {
		return finding{}, listed{}
	}
	p.State.opensTrees = !o.Given && shell.IsShell(fx.Argv) && shell.ReadsCommands(fx.Argv)

	next, restsOn := &launcherLicence{}, slices.Concat(l.script, []string{fx.Path})
	if script := trust.ScriptOf(fx); script != "" {
		restsOn = append(restsOn, script)
		if shell.IsShell(fx.Argv) {
			next.script = trust.Paths{script}
		}
		if o.Launched == nil && len(o.Scripts) < action.MaxStrays {
			o.Scripts = append(o.Scripts, script)
		}
	}
	taint := t.Account.Trust.Tainted(restsOn, fx.Time)
	if taint == nil && shell.RunsStartup(fx.Argv) {
		taint = s.relyAtLaunch(t, trust.Startup{}, fx)
	}
	if taint != nil {
		s.alarm(t, action.Alarm{Kind: action.Distrusted, Taint: taint}, fx)
	}
	for _, prof := range s.Profiles {
		if next.rule == nil {
			next.rule = prof.Rule(profile.UnderLauncher, profile.Image{Effect: fx})
		}
	}
	return finding{}, next
}

// launched notes that a tree with no agent above it has started one. A later
// change to the scripts that led there taints them.
func (s *Stage) launched(t *action.Tree, o *action.Outsider, a *action.Agent, fx *sensor.Effect) {
	if t.First.Effect == nil {
		t.First = imageOf(nil, fx)
	}
	if o.Launched != nil {
		return
	}
	o.Launched = a
	if o.IsPersons() {
		t.Strays = nil
	}
	for _, script := range o.Scripts {
		t.Account.Trust.Watch(script)
	}
	s.Schedule.Wake(t)
}

// schedules reports whether an exec has a program started later, with no agent above it.
func schedules(fx *sensor.Effect) bool {
	switch files.Base(fx.Path) {
	case "at", "batch", "systemd-run":
		return true
	case "crontab":
		return !slices.Contains(fx.Argv, "-l")
	case "systemctl":
		starts := func(arg string) bool { return arg == "enable" || strings.HasSuffix(arg, "start") }
		return slices.Contains(fx.Argv, "--user") && slices.ContainsFunc(fx.Argv, starts)
	}
	return false
}

// isOldJob reports whether a process from before the watch is a command that an
// agent left running. What it starts is part of its unwatched call.
func (s *Stage) isOldJob(st *state) bool {
	t := st.tree
	if !t.Seeded || t.First.Effect == nil {
		return false
	}
	script, ok := shell.Script(t.First.Argv)
	if !ok {
		return false
	}
	commands := []string{script}
	for _, p := range s.Profiles {
		commands = append(commands, shell.Unwrap(script, p.Shell.Forms)...)
	}
	return slices.ContainsFunc(commands, func(command string) bool {
		_, called := st.user.oldCommands.Get(commandHash(command))
		return called
	})
}

var seed = maphash.MakeSeed()

func commandHash(command string) uint64 { return maphash.String(seed, strings.TrimSpace(command)) }
