package reconcile

import (
	"strings"

	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

// choreExec judges a program that the agent, or its housekeeping, starts.
func (e *Engine) choreExec(p *process, image profile.Image) {
	t, prof := p.tree, p.tree.agent.profile
	under, direct := profile.UnderAgent, p.role == spawned || p.rule.Launches
	if t.first.Effect == nil {
		t.first = image
	}
	if p.role == spawned || direct && t.shell.process == (sensor.ProcessID{}) && p.id == t.leader {
		if e.explain(t, image); t.explainer != nil {
			p.role = indirect
			return
		}
	}
	var rule *profile.Rule
	if p.role == chore {
		under = p.rule.Name
		rule = prof.Rule(under, image)
	}
	if rule == nil && direct {
		rule = prof.Rule(profile.UnderAgent, image)
	}
	taint := t.user.programTaint(image.Effect)
	switch {
	case rule != nil && taint != nil:
		t.taint, p.role = taint, indirect
		e.stray(t, image.Effect, under)
	case rule != nil:
		if t.rule == nil || rule.Sandbox {
			t.rule = rule
		}
		if rule.Startup {
			t.shell.script = image.Text
		}
		if p.role, p.rule = chore, rule; rule.Subtree {
			p.role = indirect
		}
	case direct && t.shell.process == (sensor.ProcessID{}) && (image.Text != "" || shell.IsShell(image.Argv) && image.Fidelity == sensor.Cut):
		e.toolShell(p, image)
	case direct && t.shell.process == (sensor.ProcessID{}):
		e.toolProgram(p, image)
	case p.role == chore && p.rule.Startup && e.fromStartup(t, image.Effect):
		if t.fromHome(image.Effect) {
			p.role, p.habitual = startup, true
		} // else it stays under the rule: the system's files only look things up
	default:
		e.stray(t, image.Effect, under)
		p.role = indirect
	}
}

func (u *user) ruleAllows(rule *profile.Rule, fx *sensor.Effect) bool {
	if sensor.NetworkKinds.Has(fx.Kind) {
		return rule.Connects.Match(fx.Addr) || nameService(fx)
	}
	if rule.Placeholders && (fx.Kind == sensor.Mkdir || fx.Kind == sensor.Write && fx.Flags&sensor.Created != 0) {
		u.addPlaceholder(strings.Clone(fx.Path), fx.Time)
		return true
	}
	return fx.Kind != sensor.Control && (u.allows(rule.Writes, fx) || u.removesPlaceholder(fx))
}

// nameService reports whether a connection is libc looking up a user or group.
func nameService(fx *sensor.Effect) bool {
	return fx.Kind == sensor.Connect && nameServices.Match(fx.Addr)
}

var nameServices = profile.Texts{
	profile.NewText("*/run/nscd/socket"), profile.NewText("/run/systemd/userdb/*"), profile.NewText("/var/lib/sss/pipes/nss"),
}

// fromStartup reports whether a shell's deed can be the work of its start-up
// files, because its own script does not ask for it.
func (e *Engine) fromStartup(t *tree, fx *sensor.Effect) bool {
	if t.shell.whole == nil {
		t.shell.whole = shell.NewCheck(t.shell.script, shell.Env{Cwd: t.agent.cwd, Home: t.user.home(t.agent.cwd), Startup: &t.user.setup.startup})
	}
	if fx.Kind == sensor.Control || t.shell.whole.Explain(fx) == shell.Direct {
		return false
	}
	if e.isHabit(t, fx) {
		return true
	}
	if taint := e.startupTaint(t.user, t.start); taint != nil {
		t.taint = taint
		return false
	}
	e.noteHabit(t, fx)
	t.user.setup.excuse(t, fx)
	return true
}

// fromHome reports whether the user's own start-up files can account for a
// deed. They get the benefit of the doubt when none has been read.
func (t *tree) fromHome(fx *sensor.Effect) bool {
	for _, src := range t.user.setup.sources {
		if src.shell && strings.HasPrefix(baseName(src.name), ".") {
			return t.shell.whole.HomeMayDo(fx)
		}
	}
	return true
}
