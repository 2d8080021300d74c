package reconcile

import (
	"cmp"
	"slices"
	"time"

	"tracekit/internal/recent"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// An agent is one running instance of a coding agent.
type agent struct {
	profile *profile.Profile
	user    *user
	process sensor.ProcessID
	cwd     string
	outputs []string
	// within is the command that started this agent, if another agent ran one.
	within *tree
	// seeded is set when the agent was running before the watch began.
	seeded  bool
	life    span
	session string
	logs    []*log

	own, traffic, excess *ownRun
	// unbound are its commands that no call has claimed, GAPs included.
	unbound []*tree
	touches []*touch
	touched uint64
	servers []*tree
	// kept holds its latest change to each path that counts as housekeeping,
	// since a file tool may write there too.
	kept     recent.Map[string, sensor.Effect]
	connects []sensor.Effect
	turns    []turn
	sight    sight
}

// becomeAgent makes p an agent, if the program that it now runs is one.
func (e *Engine) becomeAgent(p *process, fx *sensor.Effect) bool {
	prof := profile.Recognise(e.config.Profiles, fx)
	if prof == nil {
		return false
	}
	t := p.tree
	a := &agent{profile: prof, user: t.user, process: p.id, cwd: keep(fx).Cwd, outputs: prof.OutputsOf(fx), seeded: fx.Kind == sensor.Running}
	if !a.seeded {
		a.life.from = fx.Time
	}
	switch {
	case t.agent == nil:
	case p.role == spawned || p.role == chore:
		a.within = t.agent.within // the agent started itself again
	default:
		a.within = t
	}
	a.own = e.newOwnRun(a, fx, Housekeeping)
	p.agent, t.launched = a, cmp.Or(t.launched, a)
	u := t.user
	// An agent that has ended is kept a while, for a record that comes late.
	spare := len(u.agents) - maxAgents
	u.agents = slices.DeleteFunc(u.agents, func(old *agent) bool {
		if !old.own.retired {
			return false
		}
		spare--
		return spare >= 0 || fx.Time.Sub(old.life.to) > defaultWait
	})
	u.agents = append(u.agents, a)
	return true
}

// agentEffect takes an effect of an agent's own process.
func (e *Engine) agentEffect(p *process, fx *sensor.Effect) Place {
	a := p.agent
	switch {
	case fx.Kind == sensor.Exec && profile.Recognise(e.config.Profiles, fx) != a.profile:
		// The agent is gone, and what took its place is judged as its child.
		e.endAgent(a, fx.Time)
		e.forget(p)
		*p = process{id: p.id, tree: e.newTree(fx, a, a.user), role: spawned, seen: p.seen}
		p.tree.live++
		e.processes.byID[p.id] = p
		return e.treeEffect(p, fx)
	case sensor.FileKinds.Has(fx.Kind):
		return e.ownChange(a, fx)
	case sensor.NetworkKinds.Has(fx.Kind):
		if a.traffic == nil {
			a.traffic = e.newOwnRun(a, fx, AgentTraffic)
		}
		a.connects = keepLast(a.connects, keep(fx), maxRecent)
		return a.traffic.take(fx)
	case fx.Kind == sensor.Control:
		return e.excess(a, fx)
	}
	return a.own.take(fx)
}

// excess takes an own effect that no call could explain.
func (e *Engine) excess(a *agent, fx *sensor.Effect) Place {
	if a.excess == nil {
		a.excess = e.newOwnRun(a, fx, Unreported)
	}
	place := a.excess.take(fx)
	place.Own = false
	return place
}

func (e *Engine) endAgent(a *agent, at time.Time) {
	a.life.to = at
	for _, run := range []*ownRun{a.own, a.traffic, a.excess} {
		if run != nil {
			e.schedule.wake(run)
		}
	}
	e.wakeUnclaimed(a)
	for _, c := range a.user.calls {
		if e.schedule.wake(c); c.tree != nil {
			e.schedule.wake(c.tree)
		}
	}
}

// wakeUnclaimed wakes the agent's effects that wait for a call.
func (e *Engine) wakeUnclaimed(a *agent) {
	for _, t := range a.unbound {
		if !t.retired {
			e.schedule.wake(t)
		}
	}
	for _, t := range a.touches {
		if !t.retired {
			e.schedule.wake(t)
		}
	}
}

// ended reports whether the agent has gone, and so has written all it will.
func (e *Engine) ended(s subject, a *agent) bool {
	return e.closed || !a.life.to.IsZero() && e.past(s, a.life.to)
}

// spoken reports whether the time has passed in which the agent could have
// written down a deed. Its end is zero while the deed goes on.
func (e *Engine) spoken(s subject, a *agent, deed span) bool {
	if e.ended(s, a) {
		return true
	}
	due := deed.from
	if a.profile.Shell.RecordsAtExit {
		due = deed.to
	}
	if turn := a.turnEnd(); !due.IsZero() && turn.After(due) && e.past(s, turn) {
		return true
	}
	return !deed.to.IsZero() && e.past(s, deed.to.Add(cmp.Or(a.profile.Wait, defaultWait)))
}

// cutShort reports whether a live watch stopped before the agent could have
// written down a deed.
func (e *Engine) cutShort(a *agent, deed span) bool {
	if !e.closed || !e.config.Live || !a.life.to.IsZero() {
		return false
	}
	return a.profile.Shell.RecordsAtExit && deed.to.IsZero() || e.now.Sub(deed.from) < clockSlack && !a.turnEnd().After(deed.from)
}

// An ownRun is a run of an agent's own effects that share one reason.
type ownRun struct {
	action
	reason Reason
}

func (e *Engine) newOwnRun(a *agent, fx *sensor.Effect, reason Reason) *ownRun {
	r := &ownRun{reason: reason}
	e.begin(r, fx.UID, a, fx.Time, string(reason), a.process.String())
	e.schedule.wake(r)
	return r
}

func (r *ownRun) take(fx *sensor.Effect) Place {
	r.add(fx)
	return Place{Root: r.root, Agent: r.agent.process, Own: true}
}

func (r *ownRun) settle(e *Engine) {
	a := r.agent
	ended := e.ended(r, a)
	if !ended && (!e.config.Live || r.reason != Unreported && !e.past(r, r.start.Add(pendingAfter))) {
		return
	}
	name := a.profile.Name
	judged := ruling{reason: r.reason, did: name + " kept its own files", rule: "the profile lists these paths as the agent's own"}
	switch {
	case r.reason == AgentTraffic:
		judged.did, judged.rule = name+" made its own connections", "an agent's own connections are listed, not judged"
	case r.reason == Unreported && len(r.sample) > 0:
		judged.said, judged.did, judged.rule = saidNothing, name+" itself "+Describe(&r.sample[0]), "no call or housekeeping rule explains this"
	case a.seeded:
		judged = ruling{reason: NotWatching, did: name + " was already running", rule: "what it did before the watch began is unknown"}
	}
	e.conclude(&r.action, nil, judged)
	if ended {
		e.finish(r)
		// Its calls were woken by its end too, and have been judged first.
		a.kept, a.connects, a.servers = recent.Map[string, sensor.Effect]{}, nil, nil
	}
}
