package attribute

import (
	"tracekit/internal/recent"
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

func (s *Stage) newTree(u *user, a *action.Agent, kind action.Kind, fx *sensor.Effect) *action.Tree {
	t := &action.Tree{Account: &u.Account, Leader: fx.Process, Kind: kind, Seeded: fx.Kind == sensor.Running}
	s.Schedule.Begin(t, fx.UID, a, fx.Time, "tree", fx.Process.String())
	return t
}

func placeOf(p *process) Place {
	t := p.State.tree
	if t.Agent == nil {
		return Place{Root: t.Root}
	}
	_, configured := t.Kind.(*action.Configured)
	own := p.State.licence.traits().has(ownWork)
	return Place{Root: t.Root, Agent: t.Agent.Process, Own: own, Configured: configured}
}

// treeEffect takes an effect of any process but an agent's own.
func (s *Stage) treeEffect(p *process, fx *sensor.Effect) Place {
	t, traits := p.State.tree, p.State.licence.traits()
	isFile := sensor.FileKinds.Has(fx.Kind)
	if isFile && traits.has(ownChanges) {
		return s.ownChange(p, t.Agent, fx)
	}
	if t.Settled() && traits.has(narrow) && !isLifeCycle(fx) && !coversLateEffects(t) {
		t = s.moveOut(p, fx)
	}
	if t.Seeded && !t.Acted() {
		s.Schedule.Wake(t)
	}
	t.Add(fx)
	s.holdToBrief(t, fx)
	switch fx.Kind {
	case sensor.Running:
		s.running(p, fx)
	case sensor.Exec:
		s.exec(p, fx)
	default:
		f := p.State.licence.take(s, p, fx)
		s.apply(t, fx, f)
		if isFile {
			s.guardFiles(p, fx, f.routine)
		} else if fx.Kind == sensor.Control {
			s.guardProcess(t, fx)
		}
	}
	if c, ok := t.Kind.(*action.Configured); ok && c.Entry.Server && !isLifeCycle(fx) {
		c.Recent = recent.Append(c.Recent, action.Clone(fx), action.MaxRecent)
	}
	return placeOf(p)
}

// coversLateEffects reports whether a settled tree's verdict stands, whatever else it does.
func coversLateEffects(t *action.Tree) bool {
	return t.IsGap() || t.Seeded || t.Command() != nil && t.Command().Claimed && t.Command().Plain
}

// moveOut gives a new action to a process that acts after its tree was settled
// for being silent. What it does now is still held to its licence.
func (s *Stage) moveOut(p *process, fx *sensor.Effect) *action.Tree {
	old := p.State.tree
	var kind action.Kind = &action.Helper{}
	switch was := old.Kind.(type) {
	case *action.Outsider:
		kind = new(*was)
	case *action.Helper:
		kind = new(*was)
	}
	t := s.newTree(p.State.user, old.Agent, kind, fx)
	if p.Lives() {
		old.Live--
		s.join(t)
	}
	if old.Live == 0 {
		s.Trust.Ended(old.Root)
	}
	p.State.tree = t
	return t
}

// exec takes a process's new program.
func (s *Stage) exec(p *process, fx *sensor.Effect) {
	t := p.State.tree
	if fx.Fidelity != sensor.Exact && t.Agent != nil {
		fx = s.restorePersona(p, fx)
	}
	// On a shared account no scheduled job is judged, so suspecting the next launch would gain nothing.
	if t.Agent != nil && !t.Account.Shared && schedules(fx) {
		p.State.user.scheduler = t.Root
	}
	prof := s.recognise(fx)
	if prof != nil && prof.Manages.Match(fx.Argv) {
		prof = nil // it is a command like any other
		if o, ok := t.Kind.(*action.Outsider); ok && o.Scheduler == "" {
			o.Manages, t.Strays = true, nil
		}
	}
	if prof != nil && p.State.licence.traits().has(asAgent) {
		s.becomeAgent(p, prof, fx) // a launcher's agent, or an agent that starts itself again
		return
	}
	f, next := p.State.licence.exec(s, p, fx)
	f = s.apply(t, fx, f)
	if f.stray {
		next = listed{}
	}
	p.State.licence = next
	if c, ok := t.Kind.(*action.Configured); ok {
		s.configuredRan(t, c, fx)
	}
	if prof != nil {
		s.becomeAgent(p, prof, fx)
	}
}

// running places a process that was there before the watch. Its past is
// unknown, and what it starts outside an agent is judged afresh.
func (s *Stage) running(p *process, fx *sensor.Effect) {
	t := p.State.tree
	if !t.Seeded {
		return // it was forked under watch, so it is known already
	}
	if p.ID == t.Leader && t.First.Effect == nil {
		t.First = imageOf(t.Agent, fx)
		s.recogniseSeeded(p)
	}
	switch prof := s.recognise(fx); {
	case prof != nil:
		s.becomeAgent(p, prof, fx)
	case t.Agent == nil && s.mayHideAgent(fx):
		takeForOldJob(t)
	case t.Agent == nil:
		p.State.opensTrees = true
	default:
		p.State.licence = listed{}
	}
}

// recogniseSeeded looks at whether an agent's child from before the watch is a hook, a server or a command.
func (s *Stage) recogniseSeeded(p *process) {
	t := p.State.tree
	if t.Agent == nil {
		return
	}
	switch entry := entryOf(t.Agent, t.First); {
	case entry != nil:
		s.becomeConfigured(t, entry, t.First)
	case t.First.Text != "":
		s.beginShell(p, t.First)
	}
}

// mayHideAgent reports whether a log shows too little of an older process to rule out an agent, or its job.
func (s *Stage) mayHideAgent(fx *sensor.Effect) bool {
	if !s.Evidence.Lossy || fx.Fidelity == sensor.Exact || shell.IsShell(fx.Argv) && shell.ReadsCommands(fx.Argv) {
		return false
	}
	return fx.Fidelity == sensor.Cut || profile.MayBeAgent(s.Profiles, fx.Path)
}

// takeForOldJob has all that such a process starts counted as unwatched.
func takeForOldJob(t *action.Tree) {
	if o, ok := t.Kind.(*action.Outsider); ok {
		o.OldJob, o.MayBeAgent, t.Account.MayHideAgent = true, true, true
	}
}
