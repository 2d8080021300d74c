package reconcile

import (
	"slices"

	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

// A tree is the action of one process and its descendants: a child of an
// agent, or a process that has no agent above it.
type tree struct {
	action
	user   *user
	leader sensor.ProcessID
	live   int
	exits  []sensor.Effect // of the leader and of the command's shell
	// seeded is set when it was running before the watch, and oldJob when it is
	// also known for an earlier call's command.
	seeded, oldJob bool
	// first is the first program that it ran.
	first profile.Image
	// title describes it once its evidence has been freed.
	title string

	// What explains it: a call, a hook or server, or housekeeping rules.
	call      *call
	shell     toolShell
	explainer *explainer
	rule      *profile.Rule
	launched  *agent

	// strays are deeds that no rule allows. launches are an outsider's execs,
	// which are strays unless they lead to an agent.
	strays   []stray
	launches []sensor.Effect
	outputs  []output
	alarm    *ruling
	taint    *Taint
	// unseen is set when part of it could not be recorded.
	unseen *ruling

	recent []sensor.Effect // a server's latest effects
	nested []nestedCall    // of the agents that it started
}

// A stray is a deed with the name of the rule, or parent, that did not allow it.
type stray struct {
	sensor.Effect
	under string
}

func (e *Engine) newTree(fx *sensor.Effect, a *agent, u *user) *tree {
	t := &tree{user: u, leader: fx.Process, seeded: fx.Kind == sensor.Running}
	e.begin(t, fx.UID, a, fx.Time, "tree", fx.Process.String())
	e.schedule.wake(t)
	return t
}

func (t *tree) place(p *process) Place {
	place := Place{Root: t.root}
	if t.agent != nil {
		place.Agent = t.agent.process
		place.Own = p.role == spawned || p.role == chore || p.role == startup
	}
	return place
}

// treeEffect takes an effect of any process but an agent's own.
func (e *Engine) treeEffect(p *process, fx *sensor.Effect) Place {
	t := p.tree
	file := sensor.FileKinds.Has(fx.Kind)
	if file && (p.role == chore && p.rule.FileTools || p.role == spawned) {
		return e.ownChange(t.agent, fx)
	}
	if t.retired && t.gap == nil && (p.role == outsider || p.role == spawned || p.role == chore) && !t.seeded && fx.Kind != sensor.Fork && fx.Kind != sensor.Exit {
		t = e.moveOut(p, fx)
	}
	if t.seeded && (t.shown == "" || t.shown == NoEffect) {
		e.schedule.wake(t)
	}
	t.add(fx)
	switch fx.Kind {
	case sensor.Fork, sensor.Exit, sensor.Read:
	case sensor.Running:
		e.running(p, fx)
	case sensor.Exec:
		e.exec(p, fx)
	case sensor.Control:
		e.control(t, fx)
		fallthrough
	default:
		if file {
			e.guardFiles(p, fx)
		}
		e.deed(p, fx)
	}
	if t.explainer != nil && t.explainer.reason == MCPServer && fx.Kind != sensor.Fork && fx.Kind != sensor.Exit {
		t.recent = keepLast(t.recent, keep(fx), maxRecent)
	}
	return t.place(p)
}

// moveOut gives a new action to a process that acts after its tree was settled
// for being silent. What it does now is still held to its role.
func (e *Engine) moveOut(p *process, fx *sensor.Effect) *tree {
	old := p.tree
	t := e.newTree(fx, old.agent, old.user)
	t.rule, t.launched, t.shell.process = old.rule, old.launched, old.shell.process
	if e.processes.byID[p.id] == p {
		old.live--
		t.live++
	}
	p.tree, p.parent = t, nil
	return t
}

// guardFiles looks at what a file effect did to transcripts and set-up files.
func (e *Engine) guardFiles(p *process, fx *sensor.Effect) {
	t := p.tree
	e.sawChange(t.agent, fx)
	if t.user.trackLink(fx); fx.Kind == sensor.Chmod && p.byHand {
		e.noteMode(t.user, fx)
	}
	if path, ok := e.tampering(t.user, fx); ok {
		e.alarm(t, tampered(fx, "only its agent may change the transcript "+path))
	}
	excused := p.role == chore && t.user.ruleAllows(p.rule, fx) ||
		t.explainer != nil && t.explainer.reason == Hook && t.taint == nil
	switch {
	case !excused:
		e.taintChanged(t.user, fx, t.root)
		if p.role == wrapper || p.byHand {
			e.taintShim(t.user, fx, t.root)
		}
	case t.agent.within != nil:
		e.suspect(t.agent, fx)
	default:
		e.noteKept(t.agent, fx)
	}
}

// running places a process that was there before the watch. Its past is
// unknown, and what it starts outside an agent is judged afresh.
func (e *Engine) running(p *process, fx *sensor.Effect) {
	t := p.tree
	if !t.seeded {
		return // it was forked under watch, so it is known already
	}
	if p.id == t.leader {
		t.first = e.image(t, fx)
		e.explain(t, t.first)
		if t.agent != nil && t.explainer == nil && t.first.Text != "" {
			e.toolShell(p, t.first)
		}
	}
	if e.becomeAgent(p, fx) {
		return
	}
	if p.opensTrees = t.agent == nil; !p.opensTrees {
		p.role = indirect
	}
}

// image reads the script and the command out of an exec.
func (e *Engine) image(t *tree, fx *sensor.Effect) profile.Image {
	kept := keep(fx)
	image := profile.Image{Effect: &kept}
	if script, ok := shell.Script(kept.Argv); ok && t.agent != nil {
		image.Text, image.Commands = script, t.unwrap(script)
	}
	return image
}

// unwrap returns the commands that a script is the agent's wrapper for.
func (t *tree) unwrap(script string) []string {
	if commands := shell.Unwrap(script, t.agent.profile.Shell.Forms); len(commands) > 1 {
		return commands[:len(commands)-1]
	}
	return nil
}

// exec decides the role that a process has in its new program.
func (e *Engine) exec(p *process, fx *sensor.Effect) {
	t := p.tree
	if fx.Fidelity != sensor.Exact && t.agent != nil {
		fx = e.persona(p, fx)
	}
	switch p.role {
	case outsider:
		e.outsiderExec(p, fx)
		return
	case spawned, chore:
		if e.becomeAgent(p, fx) {
			return
		}
		e.choreExec(p, e.image(t, fx))
		return
	case wrapper:
		e.wrapperExec(p, fx)
	case fed:
		t.shell.typed = keepLast(t.shell.typed, keep(fx), maxRecent)
		p.role = indirect
	}
	if t.explainer != nil {
		t.user.setup.learn(t.explainer, fx)
		if taint := t.user.codeTaint(t.explainer, fx); taint != nil && t.taint == nil {
			t.taint = taint
			e.schedule.wake(t)
		}
	}
	e.becomeAgent(p, fx)
}

// persona restores the argv[0] that a source left out, where an agent's
// executable ran as another program that the command or a rule asks for.
func (e *Engine) persona(p *process, fx *sensor.Effect) *sensor.Effect {
	t, prof := p.tree, p.tree.agent.profile
	if len(fx.Argv) == 0 || len(prof.Personas) == 0 || profile.Recognise(e.config.Profiles, fx) != prof {
		return fx
	}
	for _, name := range prof.Personas {
		as := *fx
		as.Argv = append([]string{name}, fx.Argv[1:]...)
		if p.role == wrapper && e.check(t, &as, true) ||
			(p.role == spawned || p.role == chore) && prof.Rule(profile.UnderAgent, profile.Image{Effect: &as}) != nil {
			return &as
		}
	}
	return fx
}

// deed judges a file, network or control effect by the role of its process.
func (e *Engine) deed(p *process, fx *sensor.Effect) {
	t := p.tree
	switch p.role {
	case outsider:
		e.outsiderDeed(p, fx)
	case spawned:
		e.stray(t, fx, profile.UnderAgent)
	case chore:
		if !t.user.ruleAllows(p.rule, fx) && (!p.rule.Startup || !e.fromStartup(t, fx) || !t.fromHome(fx)) {
			e.stray(t, fx, p.rule.Name)
		}
	case wrapper:
		e.check(t, fx, sensor.FileKinds.Has(fx.Kind) && t.user.allows(t.agent.profile.Shell.Writes, fx))
	case fed:
		t.shell.typed = keepLast(t.shell.typed, keep(fx), maxRecent)
	}
}

func (e *Engine) stray(t *tree, fx *sensor.Effect, under string) {
	if len(t.strays) < maxStrays && !slices.ContainsFunc(t.strays, func(s stray) bool { return sameDeed(&s.Effect, fx) }) {
		t.strays = append(t.strays, stray{keep(fx), under})
		e.schedule.wake(t)
	}
}

func sameDeed(a, b *sensor.Effect) bool {
	return a.Kind == b.Kind && a.Path == b.Path && a.Addr == b.Addr && slices.Equal(a.Argv, b.Argv)
}

func (t *tree) strayEffects() []sensor.Effect {
	effects := make([]sensor.Effect, len(t.strays))
	for i, s := range t.strays {
		effects[i] = s.Effect
	}
	return effects
}
