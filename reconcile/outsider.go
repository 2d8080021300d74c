package reconcile

import (
	"hash/maphash"
	"slices"
	"strings"

	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

// outsiderExec takes a program that starts with no agent above it.
func (e *Engine) outsiderExec(p *process, fx *sensor.Effect) {
	t := p.tree
	e.takeOutputs(p, fx)
	if t.first.Effect == nil {
		kept := keep(fx)
		t.first.Effect = &kept
	}
	if e.becomeAgent(p, fx) {
		// Every program on the way here was a launcher. What else those
		// processes start from now on is an action of its own.
		for q := p; q != nil; q = q.parent {
			t.launches = slices.DeleteFunc(t.launches, func(l sensor.Effect) bool { return l.Process == q.id })
			t.outputs = slices.DeleteFunc(t.outputs, func(o output) bool { return o.program == q.id })
			q.opensTrees = q != p
		}
		return
	}
	if t.oldJob || p.launch.fromStartup(e, t, fx) {
		p.role = startup
		return
	}
	p.opensTrees = shell.IsShell(fx.Argv) && shell.ReadsCommands(fx.Argv)
	p.rule, p.launch = nil, nil
	if len(t.strays) > 0 {
		return
	}
	if script, ok := shell.Script(fx.Argv); ok {
		p.launch = &launchShell{exec: keep(fx), script: strings.Clone(script)}
	}
	for _, prof := range e.config.Profiles {
		if p.rule = prof.Rule(profile.UnderLauncher, profile.Image{Effect: fx}); p.rule != nil {
			return
		}
	}
	if len(t.launches) == maxRecent {
		e.stray(t, &t.launches[0], profile.UnderLauncher)
		return
	}
	t.launches = append(t.launches, keep(fx))
}

func (e *Engine) outsiderDeed(p *process, fx *sensor.Effect) {
	t := p.tree
	if len(t.strays) == 0 && !t.seeded && !nameService(fx) && (p.rule == nil || !t.user.ruleAllows(p.rule, fx)) &&
		!p.launch.fromStartup(e, t, fx) && !e.holdOutput(p, fx) {
		e.stray(t, fx, profile.UnderLauncher)
	}
}

// isOldJob reports whether a process from before the watch is a command that an
// agent left running. What it starts is then part of its unwatched call.
func (e *Engine) isOldJob(t *tree) bool {
	if !t.seeded || t.first.Effect == nil || t.oldJob {
		return t.oldJob
	}
	script, ok := shell.Script(t.first.Argv)
	if !ok {
		return false
	}
	commands := []string{script}
	for _, p := range e.config.Profiles {
		commands = append(commands, shell.Unwrap(script, p.Shell.Forms)...)
	}
	t.oldJob = slices.ContainsFunc(commands, func(command string) bool {
		_, called := t.user.oldCommands.Get(commandHash(command))
		return called
	})
	return t.oldJob
}

func commandHash(command string) uint64 { return maphash.String(keySeed, strings.TrimSpace(command)) }

// A launchShell is a shell that may go on to start an agent.
type launchShell struct {
	exec   sensor.Effect
	script string
	check  *shell.Check
	// reads is set when it runs start-up files, and no other text that its
	// script does not spell out.
	reads bool
}

// fromStartup reports whether a deed of the shell is the work of untainted
// start-up files, such as a version manager's.
func (l *launchShell) fromStartup(e *Engine, t *tree, fx *sensor.Effect) bool {
	if l == nil || len(t.strays) > 0 || fx.Kind == sensor.Control || fx.Kind == sensor.Exec && fx.Process == l.exec.Process {
		return false
	}
	l.read(t.user)
	return l.reads && l.check.Explain(fx) != shell.Direct && e.startupTaint(t.user, t.start) == nil
}

func (l *launchShell) read(u *user) {
	if l.check == nil {
		l.check = shell.NewCheck(l.script, shell.Env{Cwd: l.exec.Cwd, Home: u.home(l.exec.Cwd)})
		l.reads = l.readsOnlyStartup(u)
	}
}

func (l *launchShell) readsOnlyStartup(u *user) bool {
	reads := baseName(l.exec.Argv[0]) == "zsh" || slices.ContainsFunc(l.exec.Argv[1:], func(arg string) bool {
		return arg == "--login" || arg != l.script && strings.LastIndexByte(arg, '-') == 0 && strings.ContainsAny(arg, "li")
	})
	programs := shell.Programs(l.script)
	for i, argv := range programs {
		switch word := argv[0]; {
		case (word == "." || word == "source") && len(argv) > 1:
			path := strings.NewReplacer(`"`, "", "${HOME}", "~", "$HOME", "~").Replace(argv[1])
			if rest, ok := strings.CutPrefix(path, "~"); ok {
				path = u.home(l.exec.Cwd) + rest
			}
			if reads = true; !u.sourceAt(path, func(src *source) bool { return src.shell }) {
				return false
			}
		case word == "exec" && i < len(programs)-1,
			word == "eval" || word == "trap" || word == "alias" || word == "builtin" || word == "command" || strings.ContainsAny(word, "$`*?"):
			return false
		}
	}
	return reads && len(programs) > 0
}

// judgeOutsider rules on a tree that has no agent above it.
func (e *Engine) judgeOutsider(t *tree, over bool) (ruling, bool) {
	r := ruling{reason: Unreported, said: saidNothing, did: t.describe(), rule: "no agent started this, so no call can explain it"}
	switch {
	case t.leader.PID == 0:
		return ruling{reason: NotCovered, did: r.did, rule: "the source does not say which process did this"}, true
	case t.seeded:
		return e.judgeSeeded(t, over)
	case t.launched != nil && len(t.strays)+len(t.launches)+len(t.outputs) == 0:
		return ruling{reason: Housekeeping, did: r.did, rule: "it only launched " + t.launched.profile.Name}, over || e.longRunning(t)
	case t.launched != nil:
		r.deciding = append(t.strayEffects(), t.launches[:min(len(t.launches), maxStrays)]...)
		r.deciding = append(r.deciding, t.outputEffects()...)
		r.did = Describe(&r.deciding[0])
		r.rule = "the process that launched " + t.launched.profile.Name + " also did this, and no call can explain it"
		r.suggest = t.user.suggest(t.launched.profile, t.first, stray{r.deciding[0], profile.UnderLauncher})
		// A file may have been opened for an agent that is yet to start.
		return r, over || len(t.strays)+len(t.launches) > 0 || e.past(t, t.outputs[0].Time.Add(launcherWait))
	case len(t.strays) > 0:
		r.deciding = append(t.outputEffects(), t.strayEffects()...)
		return r, true
	case len(t.outputs) > 0:
		r.deciding = t.outputEffects()
	case t.first.Effect == nil:
		return ruling{reason: NoEffect, did: r.did, rule: "it ran no program and changed nothing"}, over
	}
	return r, over || e.past(t, t.start.Add(launcherWait))
}
