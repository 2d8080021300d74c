package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"tracekit/reconcile"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// maxProcesses bounds the processes that are listed. Agents have as many again.
const maxProcesses = 1 << 15

// processes lists the living processes that are in scope.
type processes struct {
	profiles []*profile.Profile
	onAgent  func(string, *sensor.Effect, bool)
	living   map[sensor.ProcessID]process
	agents   map[uint32]int
}

type process struct {
	parent       sensor.ProcessID
	lineage      [3]sensor.ProcessID
	uid          uint32
	path         string
	argv         []string
	agent, below bool
}

func newProcesses(profiles []*profile.Profile, onAgent func(string, *sensor.Effect, bool)) processes {
	return processes{profiles, onAgent, map[sensor.ProcessID]process{}, map[uint32]int{}}
}

func (ps *processes) effect(e *sensor.Effect, at reconcile.Place) {
	if e.Kind != sensor.Fork && e.Kind != sensor.Exec && e.Kind != sensor.Running && e.Kind != sensor.Exit {
		return
	}
	before, parent := ps.living[e.Process], ps.living[e.Parent]
	if before.agent {
		ps.agents[before.uid]--
	}
	delete(ps.living, e.Process)
	if e.Kind == sensor.Exit || len(ps.living) >= maxProcesses {
		return
	}
	p := process{parent: e.Parent, lineage: cmp.Or(e.Lineage, before.lineage), uid: e.UID}
	p.below = before.below || parent.below || at.Agent != e.Process && at.Agent != (sensor.ProcessID{})
	if e.Kind != sensor.Fork {
		p.path, p.argv = strings.Clone(e.Path), slices.Clone(e.Argv[:min(len(e.Argv), 8)])
		if agent := profile.Recognise(ps.profiles, e); agent != nil {
			p.agent = true
			ps.agents[p.uid]++
			ps.onAgent(agent.Name, e, p.below)
		}
	} else if !parent.agent {
		p.path, p.argv = parent.path, parent.argv
	}
	ps.living[e.Process] = p
}

// Living returns a Running effect for each living process, parents first.
func (ps *processes) Living() []sensor.Effect {
	var running []sensor.Effect
	for id, p := range ps.living {
		e := sensor.Effect{Kind: sensor.Running, Process: id, Parent: p.parent, Lineage: p.lineage, UID: p.uid}
		e.Path, e.Argv = p.path, p.argv
		if !p.agent {
			e.Fidelity = sensor.Cut
		}
		running = append(running, e)
	}
	slices.SortFunc(running, func(a, b sensor.Effect) int { return cmp.Compare(a.Process.Start, b.Process.Start) })
	return running
}

// Lives reports whether a process is among the living.
func (ps *processes) Lives(id sensor.ProcessID) bool {
	_, lives := ps.living[id]
	return lives
}

// LivingCount returns the number of living processes.
func (ps *processes) LivingCount() int { return len(ps.living) }

// Agents returns the number of a user's living agents.
func (ps *processes) Agents(uid uint32) int { return ps.agents[uid] }

// AgentOf reports whether a living process is an agent, or below one.
func (ps *processes) AgentOf(pid uint32) bool {
	for id, p := range ps.living {
		if id.PID == pid && (p.agent || p.below) {
			return true
		}
	}
	return false
}
