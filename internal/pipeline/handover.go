package pipeline

import (
	"slices"

	"tracekit/reconcile"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// maxHandover bounds the agents that one watch hands to the next.
const maxHandover = 1024

// A handover carries the living agents from one watch to the next. The sensor
// finds only processes that still run when it is opened, so without this an
// agent that ended during a restart would leave deeds that are no one's.
type handover struct {
	// Agents holds a Running effect for each living agent. It is replaced and
	// never changed, so a copy of the slice is a snapshot.
	Agents []sensor.Effect
	// Inherited is an earlier watch's Agents, at the point where this one resumes.
	Inherited []sensor.Effect
}

func (h *handover) index(id sensor.ProcessID) int {
	return slices.IndexFunc(h.Agents, func(e sensor.Effect) bool { return e.Process == id })
}

// noteAgent keeps Agents current.
func (l *Live) noteAgent(e *sensor.Effect, at reconcile.Place) {
	if at.Root == "" {
		return
	}
	switch e.Kind {
	case sensor.Exit:
		if i := l.index(e.Process); i >= 0 {
			l.Agents = slices.Concat(l.Agents[:i], l.Agents[i+1:])
		}
	case sensor.Exec, sensor.Running:
		if l.index(e.Process) < 0 && len(l.Agents) < maxHandover && l.isAgent(e, at) {
			running := l.Records.Mask.Effect(e)
			running.Kind, running.Argv, running.Env = sensor.Running, slices.Clone(running.Argv[:min(len(running.Argv), 8)]), nil
			l.Agents = append(slices.Clip(l.Agents), running)
		}
	}
}

// isAgent reports whether e starts an agent. Below another agent only the
// engine can tell, as an agent's program also serves as its helpers.
func (l *Live) isAgent(e *sensor.Effect, at reconcile.Place) bool {
	return at.Agent == e.Process || at.Agent == (sensor.ProcessID{}) && profile.Recognise(l.Profiles, e) != nil
}

// inherit follows the sensor's own list of running processes with the agents that it lacks.
func (l *Live) inherit() {
	for _, e := range l.Inherited {
		if e.Time = l.began; l.index(e.Process) < 0 {
			l.noteAgent(&e, l.Effect(&e))
		}
	}
	l.Inherited = nil
}
