package attribute

import (
	"cmp"
	"time"

	"tracekit/sensor"
)

// Living returns a Running effect for each living process, parents first.
func (s *Stage) Living() []sensor.Effect { return s.processes.Running() }

// LivingCount returns the number of living processes.
func (s *Stage) LivingCount() int { return s.processes.Len() }

// Lives reports whether a process is among the living.
func (s *Stage) Lives(id sensor.ProcessID) bool {
	p := s.processes.Find(id)
	return p != nil && p.Lives()
}

// OldestAgent returns when the oldest living agent began, or zero if there is none.
func (s *Stage) OldestAgent() (oldest time.Time) {
	for p := range s.processes.All() {
		if p.State.agent == nil {
			continue
		}
		began := cmp.Or(p.State.agent.Life.From, time.Unix(0, 0))
		if oldest.IsZero() || began.Before(oldest) {
			oldest = began
		}
	}
	return oldest
}

// IsOwn reports whether a process is an agent that no call started, or such an agent's housekeeping.
func (s *Stage) IsOwn(id sensor.ProcessID) bool {
	p := s.processes.Find(id)
	switch {
	case p == nil:
		return false
	case p.State.agent != nil:
		return p.State.agent.Within == nil
	}
	t := p.State.tree
	return (t.Quiet() || isHelper(t) && len(t.Strays) == 0) && t.Agent.Within == nil
}

// RunningAgents returns the number of a user's living agents.
func (s *Stage) RunningAgents(uid uint32) int {
	if u := s.users[s.userKey(uid)]; u != nil {
		return u.running
	}
	return 0
}
