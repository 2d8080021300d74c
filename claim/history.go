package claim

import (
	"slices"

	"tracekit/claim/runner"
	"tracekit/sensor"
)

// A history holds the evidence of one agent process.
type history struct {
	agent sensor.ProcessID
	// exe is the agent's own program, and project the folder that it started in.
	exe, project string
	// inner are the histories of the agents that it started.
	inner []*history

	// runs are those that a claim could rest on. commands are all that the
	// agent's commands started themselves. Both are in the order of their starts.
	runs, commands []*Run
	files          map[string]*file

	// seeded is set when the agent was running before the watch, and forgot when
	// some of this has been dropped for room.
	seeded, forgot bool
	// foreignGit is set when a program other than git has changed a repository.
	foreignGit bool
	// unplaced is set when a file was changed whose path is not wholly known.
	unplaced bool
}

func (h *history) size() int { return len(h.runs) + len(h.commands) + len(h.files) }

// unstash pairs a successful pop with the latest stash that is still set aside.
func (h *history) unstash(pop *Run) {
	for _, r := range slices.Backward(h.runs) {
		if r.Has(runner.Stash) && r.Passed() && !r.undone {
			r.undone, pop.undone = true, true
			return
		}
	}
}

// histories holds the histories of the latest agents, within one budget.
type histories struct {
	byAgent map[sensor.ProcessID]*history
	order   []*history // oldest first
	items   int
	// ended are those of order whose agents have ended, in that order, while they hold anything.
	ended []*history
}

func (hs *histories) find(agent sensor.ProcessID) *history { return hs.byAgent[agent] }

// open begins the history of an agent, whose process is p.
func (hs *histories) open(agent sensor.ProcessID, p *process) *history {
	if hs.byAgent == nil {
		hs.byAgent = map[sensor.ProcessID]*history{}
	}
	if len(hs.order) >= maxAgents {
		oldest := hs.order[0]
		hs.empty(oldest)
		delete(hs.byAgent, oldest.agent)
		hs.order = slices.Delete(hs.order, 0, 1)
	}
	h := &history{agent: agent, exe: p.exe, project: p.cwd, seeded: p.seeded}
	if outer := p.history; outer != nil {
		outer.forgot = outer.forgot || len(outer.inner) >= maxAgents
		outer.inner = keepLatest(outer.inner, h, maxAgents)
	}
	hs.byAgent[agent] = h
	hs.order = append(hs.order, h)
	return h
}

func (hs *histories) addRun(h *history, r *Run) { h.runs = hs.add(h, h.runs, r) }

func (hs *histories) addCommand(h *history, r *Run) { h.commands = hs.add(h, h.commands, r) }

func (hs *histories) add(h *history, runs []*Run, r *Run) []*Run {
	hs.makeRoom(h)
	before := len(runs)
	runs = keepLatest(runs, r, maxRuns)
	h.forgot = h.forgot || len(runs) <= before
	hs.items += len(runs) - before
	return runs
}

// addFile returns a new file of a history, or nil if there is no room for it.
func (hs *histories) addFile(h *history, path string) *file {
	if len(h.files) >= maxFiles {
		h.forgot = true
		return nil
	}
	hs.makeRoom(h)
	if h.files == nil {
		h.files = map[string]*file{}
	}
	f := &file{path: path}
	h.files[path] = f
	hs.items++
	return f
}

func (hs *histories) removeFile(h *history, f *file) {
	delete(h.files, f.path)
	hs.items--
}

// end notes that a process has ended, and makes room if it was an agent.
func (hs *histories) end(process sensor.ProcessID) {
	h := hs.byAgent[process]
	if h == nil {
		return
	}
	hs.ended = slices.DeleteFunc(append(hs.ended, h), func(h *history) bool { return h.size() == 0 })
	items := 0
	for _, h := range hs.ended {
		items += h.size()
	}
	for items > maxEndedItems && len(hs.ended) > lastEnded {
		items -= hs.ended[0].size()
		hs.empty(hs.ended[0])
		hs.ended = slices.Delete(hs.ended, 0, 1)
	}
}

// makeRoom empties the oldest histories, other than the one in use.
func (hs *histories) makeRoom(inUse *history) {
	for i := 0; hs.items >= maxItems && i < len(hs.order); i++ {
		if hs.order[i] != inUse {
			hs.empty(hs.order[i])
		}
	}
}

func (hs *histories) empty(h *history) {
	hs.items -= h.size()
	h.runs, h.commands, h.files, h.forgot = nil, nil, nil, true
}
