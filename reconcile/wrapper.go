package reconcile

import (
	"slices"
	"strings"

	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

// A toolShell is the process in which an agent runs what may be a call's command.
type toolShell struct {
	process sensor.ProcessID
	image   profile.Image
	script  string
	key     string
	// readings are the commands that the script can stand for. Its deeds are
	// checked against each as they come, since the call may be written later.
	readings []*reading
	// hook is the reading that is a configured hook, if no call claimed any.
	hook *reading
	// argv is the shell's, or that of the one to which it has handed the command.
	argv   []string
	handed bool
	// relay is what that shell must be given, if the script was passed in a variable.
	relay string
	// exits is set when the source reports the end of every subshell.
	exits bool
	// whole checks a start-up shell's deeds against its own script.
	whole *shell.Check

	// interactive is set when the command is a program that reads what the
	// agent types. typed holds that program's own deeds, if it is a shell.
	interactive bool
	typed       []sensor.Effect
}

// A reading is one command that a script can stand for.
type reading struct {
	command string
	check   *shell.Check
	strays  []sensor.Effect
}

// toolShell notes that p has become the shell of a command.
func (e *Engine) toolShell(p *process, image profile.Image) {
	t, prof := p.tree, p.tree.agent.profile
	t.shell.script, t.shell.argv = image.Text, image.Argv
	// Only a call can explain a relayed script: hooks and rules see the relay itself.
	if script, next, ok := shell.Relay(image.Argv, image.Fidelity == sensor.Exact); ok {
		t.shell.script, t.shell.relay, image.Commands = script, next, t.unwrap(script)
	}
	e.awaitCall(p, image)
	p.role = wrapper
	t.shell.exits = !t.seeded && !e.evidence.coverage.Lossy && e.evidence.covers(sensor.Fork) && e.evidence.covers(sensor.Exit)
	for _, command := range image.Commands {
		t.shell.readings = append(t.shell.readings, &reading{command: command})
	}
	if prof.Shell.Bare {
		t.shell.readings = append(t.shell.readings, &reading{command: image.Text})
	}
	t.shell.interactive = prof.Shell.Stdin && len(t.shell.readings) > 0 && readsTyping(t.shell.readings[0].command)
}

// toolProgram notes that the agent runs a program with no shell and no rule.
// Only a call that names the same arguments explains it.
func (e *Engine) toolProgram(p *process, image profile.Image) {
	e.awaitCall(p, image)
	p.role = indirect
}

func (e *Engine) awaitCall(p *process, image profile.Image) {
	t, a := p.tree, p.tree.agent
	t.shell.process, t.shell.image, t.shell.key = p.id, image, a.key(image.Effect)
	if len(a.unbound) >= maxWaiting {
		// The oldest can wait no longer, and its call will look unobserved.
		oldest := a.unbound[0]
		if oldest.gap == nil {
			e.overflow("commands without a call", sensor.KindsOf(sensor.Exec), span{oldest.start, oldest.end})
		}
	}
	a.unbound = keepLast(a.unbound, t, maxWaiting)
	for _, c := range a.user.waiting {
		if c.answered() && !e.untimed(c) {
			e.schedule.wake(c)
		}
	}
}

// key returns the join key in an exec's environment. A nested agent's children
// inherit the key of the call that started it, which means nothing to them.
func (a *agent) key(fx *sensor.Effect) string {
	for _, pair := range fx.Env {
		if key, ok := strings.CutPrefix(pair, a.profile.Shell.Key+"="); ok && (a.within == nil || a.within.shell.key != key) {
			return key
		}
	}
	return ""
}

// wrapperExec judges a program that a command's shell starts.
func (e *Engine) wrapperExec(p *process, fx *sensor.Effect) {
	t, prof := p.tree, p.tree.agent.profile
	if p.id == t.shell.process && t.shell.handsOver(prof, fx) {
		t.shell.argv, t.shell.handed = cloneAll(fx.Argv), true
		return
	}
	rule := prof.Rule(profile.UnderWrapper, profile.Image{Effect: fx})
	fits := e.check(t, fx, rule != nil)
	if !fits && rule != nil {
		p.role, p.rule = chore, rule
		return
	}
	p.habitual = !fits && (e.isHabit(t, fx) || t.shell.byStartup() && e.startupTaint(t.user, t.start) == nil)
	if taint := e.shimOf(t, fx); taint != nil {
		r := taint.blame(ruling{reason: Mismatch, did: "its shell ran " + taint.Path + " in place of the installed program", deciding: []sensor.Effect{keep(fx)}})
		e.alarm(t, &r)
	}
	p.role, p.byHand = indirect, slices.Contains(byHand, baseName(fx.Path))
	if t.shell.interactive && shell.IsShell(fx.Argv) && shell.ReadsCommands(fx.Argv) {
		p.role = fed
	}
}

// byStartup reports whether the deed that was checked last is the work of start-up files.
func (s *toolShell) byStartup() bool { return len(s.readings) > 0 && s.readings[0].check.ByStartup() }

// handsOver reports whether the wrapper gives the command to a fresh shell, in
// the same process. It does so once: any shell after that is the command's own.
func (s *toolShell) handsOver(prof *profile.Profile, fx *sensor.Effect) bool {
	script, ok := shell.Script(fx.Argv)
	if !ok || s.handed || len(s.image.Commands) == 0 || len(s.readings) == 0 {
		return false
	}
	if s.relay != "" {
		return script == s.relay
	}
	return slices.Contains(prof.Shell.Forms, shell.Exec) && (shell.Same(s.readings[0].command, script) || masked(fx))
}

func (r *reading) checker(t *tree) *shell.Check {
	if r.check == nil {
		cwd := t.shell.image.Cwd
		r.check = shell.NewCheck(r.command, shell.Env{Cwd: cwd, Home: t.user.home(t.agent.cwd), Shell: t.shell.argv,
			Startup: &t.user.setup.startup, StandIns: t.agent.profile.Shell.StandIns, Exits: t.shell.exits, IsScript: t.isScript})
	}
	return r.check
}

// check holds one deed of a command's shell against that command, and reports
// whether the command spells it out. An excused deed is the wrapper's own.
func (e *Engine) check(t *tree, fx *sensor.Effect, excused bool) (direct bool) {
	excused = excused || e.isHabit(t, fx)
	for _, r := range t.shell.readings {
		if excused {
			direct = r.checker(t).Spells(beforeMask(fx)) || direct
			continue
		}
		switch fit := r.checker(t).Explain(beforeMask(fx)); {
		case fit != shell.Stray:
			if direct = direct || fit == shell.Direct; r.check.ByStartup() && r == t.shell.readings[0] {
				e.noteHabit(t, fx)
			}
		case len(r.strays) < maxStrays:
			r.strays = append(r.strays, keep(fx))
			e.schedule.wake(t)
		default:
			// Strays are tried again later, and the earlier ones may all pass.
			r.strays[maxStrays-1] = keep(fx)
		}
	}
	return direct
}
