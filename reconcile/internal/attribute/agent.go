package attribute

import (
	"strings"

	"tracekit/internal/recent"
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// maxExecutables bounds the executables that are known to be an agent's, or not.
const maxExecutables = 1 << 10

// recognise returns the profile of the agent that an Exec or Running started, or nil.
func (s *Stage) recognise(fx *sensor.Effect) *profile.Profile {
	mayBeAgent, known := s.executables.Get(fx.Path)
	if !known {
		mayBeAgent = profile.MayBeAgent(s.Profiles, fx.Path)
		s.executables.Put(strings.Clone(fx.Path), mayBeAgent, maxExecutables)
	}
	if !mayBeAgent {
		return nil
	}
	return profile.Recognise(s.Profiles, fx)
}

// becomeAgent makes a process the agent that its Exec or Running shows it to be.
func (s *Stage) becomeAgent(p *process, prof *profile.Profile, fx *sensor.Effect) {
	t, u := p.State.tree, p.State.user
	a := &action.Agent{Profile: prof, Account: &u.Account, Process: p.ID, Seeded: fx.Kind == sensor.Running}
	if !a.Seeded {
		a.Life.From = fx.Time
	}
	switch o, isOutsider := t.Kind.(*action.Outsider); {
	case isOutsider:
		s.launched(t, o, a, fx)
		a.Unrecorded = o.IsPersons() && prof.Unrecorded.Match(fx.Argv)
	case p.State.licence.traits().has(asAgent):
		a.Within, a.Unrecorded = t.Agent.Within, t.Agent.Unrecorded // the agent started itself again
		if h, ok := t.Kind.(*action.Helper); ok {
			h.Restarted = true
		}
	default:
		a.Within = t
	}
	fx = s.locate(a, t, fx)
	a.Own = s.newOwnRun(a, action.OwnFiles, fx)
	p.State.agent = a
	u.addAgent(a, fx)
	s.OnAgent(a, fx, t.Agent != nil)
}

// addAgent lists a new agent. One that has ended is kept a while, for a record that comes late.
func (u *user) addAgent(a *action.Agent, fx *sensor.Effect) {
	var kept []*action.Agent
	excess := len(u.Agents) - action.MaxAgents
	for _, old := range u.Agents {
		if !old.Own.Settled() || excess <= 0 && fx.Time.Sub(old.Life.To) <= clock.RecordWait {
			kept = append(kept, old)
			continue
		}
		excess--
		old.OwnWrites, old.Connects, old.Servers = action.OwnWrites{}, nil, nil // no call can claim them now
	}
	u.Agents = append(kept, a)
	u.running++
}

// agentEffect takes an effect of an agent's own process.
func (s *Stage) agentEffect(p *process, fx *sensor.Effect) Place {
	a := p.State.agent
	own := ownLicence{a}
	switch {
	case fx.Kind == sensor.Exec:
		if _, next := own.exec(s, p, fx); next != own {
			return s.replaceAgent(p, fx)
		}
	case sensor.FileKinds.Has(fx.Kind):
		return s.ownChange(p, a, fx)
	}
	switch f := own.take(s, p, fx); {
	case f.stray:
		return s.unclaimable(a, fx)
	case sensor.NetworkKinds.Has(fx.Kind):
		if a.Traffic == nil {
			a.Traffic = s.newOwnRun(a, action.OwnTraffic, fx)
		}
		a.Connects = recent.Append(a.Connects, action.Clone(fx), action.MaxRecent)
		return addOwn(a.Traffic, fx)
	}
	return addOwn(a.Own, fx)
}

// replaceAgent ends an agent whose process runs another program, which is judged as its child.
func (s *Stage) replaceAgent(p *process, fx *sensor.Effect) Place {
	s.endAgent(p, fx)
	s.leave(p.State.tree)
	p.State = s.newChild(p.State.user, p.State.agent, fx)
	s.join(p.State.tree)
	return s.treeEffect(p, fx)
}

// unclaimable takes an effect of an agent's own process that no call could explain.
func (s *Stage) unclaimable(a *action.Agent, fx *sensor.Effect) Place {
	if a.Excess == nil {
		a.Excess = s.newOwnRun(a, action.Unclaimable, fx)
	}
	return addOwn(a.Excess, fx)
}

func (s *Stage) newOwnRun(a *action.Agent, kind action.OwnKind, fx *sensor.Effect) *action.OwnRun {
	run := &action.OwnRun{Kind: kind}
	s.Schedule.Begin(run, fx.UID, a, fx.Time, string(kind), a.Process.String())
	return run
}

func addOwn(run *action.OwnRun, fx *sensor.Effect) Place {
	run.Add(fx)
	return Place{Root: run.Root, Agent: run.Agent.Process, Own: run.Kind != action.Unclaimable}
}

// endAgent ends the agent that a process is, at the time of an effect.
func (s *Stage) endAgent(p *process, fx *sensor.Effect) {
	a := p.State.agent
	a.Life.To, a.Killed = fx.Time, fx.Flags&sensor.Signaled != 0
	p.State.user.running--
	for _, run := range []*action.OwnRun{a.Own, a.Traffic, a.Excess} {
		if run != nil {
			s.Schedule.Wake(run)
		}
	}
	s.wakeUnclaimed(a)
	s.OnEnd(a)
}

// wakeUnclaimed wakes the agent's actions that wait for a call.
func (s *Stage) wakeUnclaimed(a *action.Agent) {
	for _, t := range a.Commands {
		if !t.Settled() {
			s.Schedule.Wake(t)
		}
	}
	for _, c := range a.Changes {
		if !c.Settled() {
			s.Schedule.Wake(c)
		}
	}
}
