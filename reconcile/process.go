package reconcile

import (
	"cmp"
	"maps"
	"slices"

	"tracekit/internal/recent"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// A role says how a process's deeds are judged. A fork inherits it.
type role uint8

const (
	outsider role = iota // under no agent: must turn out to be a launcher
	spawned              // forked by an agent, and has not run a program yet
	chore                // held to a housekeeping rule
	wrapper              // the shell of a command: held to that command
	fed                  // a shell that reads what the agent types
	indirect             // started by a command, a hook or a server: only listed
	startup              // started by a shell's start-up files
)

type process struct {
	id   sensor.ProcessID
	tree *tree
	role role
	rule *profile.Rule // for a chore
	// agent is set when the process is itself an agent.
	agent *agent
	// parent, launch and opensTrees are kept for outsiders, to find an agent's launcher.
	parent     *process
	launch     *launchShell
	opensTrees bool
	// byHand is set for a file utility that a command runs itself.
	byHand bool
	// habitual is set for a program that start-up files ran, and its descendants.
	habitual bool
	seen     uint64
}

type processes struct {
	byID map[sensor.ProcessID]*process
	// gone holds the latest to exit: a log may report their deeds and children late.
	gone  recent.Map[sensor.ProcessID, *process]
	last  *process
	clock uint64
}

// process returns the process of an effect, or nil if it is out of scope.
func (e *Engine) process(fx *sensor.Effect) *process {
	ps := &e.processes
	p := ps.last
	if p == nil || p.id != fx.Process {
		if p = ps.byID[fx.Process]; p == nil {
			if gone, ok := ps.gone.Get(fx.Process); ok {
				return gone
			}
			if p = e.adopt(fx); p == nil {
				return nil
			}
		}
		ps.last = p
	}
	ps.clock++
	p.seen = ps.clock
	return p
}

func (ps *processes) find(id sensor.ProcessID) *process {
	if p := ps.byID[id]; p != nil {
		return p
	}
	p, _ := ps.gone.Get(id)
	return p
}

// adopt places a process that is seen for the first time, under the nearest
// ancestor that is known.
func (e *Engine) adopt(fx *sensor.Effect) *process {
	if len(e.processes.byID) >= maxProcesses {
		e.evict(fx)
	}
	parent := e.processes.find(fx.Parent)
	orphan := parent == nil
	for _, id := range fx.Lineage {
		if parent == nil {
			parent = e.processes.find(id)
		}
	}
	if parent == nil && e.user(fx.UID).shared && !e.sharedEffect(fx) {
		return nil
	}
	p := &process{id: fx.Process}
	switch {
	case parent == nil:
		p.tree = e.newTree(fx, nil, e.user(fx.UID))
	case parent.agent != nil:
		p.tree, p.role = e.newTree(fx, parent.agent, parent.agent.user), spawned
	case parent.opensTrees && !e.isOldJob(parent.tree):
		p.tree = e.newTree(fx, nil, parent.tree.user)
	default:
		p.tree, p.role, p.rule, p.launch = parent.tree, parent.role, parent.rule, parent.launch
		p.habitual = parent.habitual
		if p.role == outsider && p.tree.live < maxRecent {
			p.parent = parent
		}
	}
	if parent != nil && orphan && p.role != outsider {
		// Its parent was lost, and may have run anything.
		p.role = indirect
		p.tree.unseen = &ruling{reason: EventsLost, rule: "the parent of one of its processes was not recorded"}
	}
	p.tree.live++
	e.processes.byID[p.id] = p
	return p
}

// sharedEffect looks at an effect of the person's own work, and reports whether
// it starts an agent.
func (e *Engine) sharedEffect(fx *sensor.Effect) bool {
	if fx.Kind == sensor.Exec || fx.Kind == sensor.Running {
		return profile.Recognise(e.config.Profiles, fx) != nil
	}
	if sensor.FileKinds.Has(fx.Kind) {
		u := e.user(fx.UID)
		u.trackNames(fx)
		u.fillPlaceholder(fx)
		if path := cmp.Or(fx.To, fx.Path); e.isTranscript(u, path) {
			u.logAt(path).foreign = true
		}
	}
	return false
}

func (e *Engine) exit(p *process, fx *sensor.Effect) {
	if e.processes.byID[p.id] == nil {
		return
	}
	if p.agent != nil {
		e.endAgent(p.agent, fx.Time)
	}
	e.processes.gone.Put(p.id, p, maxGone)
	t := p.tree
	if p.role == wrapper && p.id != t.shell.process {
		e.check(t, fx, false) // a subshell that succeeds without its program ran a stub
	}
	if p.id == t.leader || p.id == t.shell.process {
		t.exits = append(t.exits, keep(fx))
		e.schedule.wake(t)
	}
	e.forget(p)
}

func (e *Engine) forget(p *process) {
	delete(e.processes.byID, p.id)
	e.processes.last, p.parent = nil, nil
	if p.tree.live--; p.tree.live == 0 {
		e.schedule.wake(p.tree)
	}
}

// evict drops the half of the processes that has been silent longest. Where
// exits are not covered they are simply gone; otherwise it is a loss.
func (e *Engine) evict(fx *sensor.Effect) {
	all := slices.SortedFunc(maps.Values(e.processes.byID), func(a, b *process) int { return cmp.Compare(a.seen, b.seen) })
	for _, p := range all[:len(all)/2] {
		if p.agent != nil && e.evidence.covers(sensor.Exit) {
			continue
		}
		if p.agent != nil {
			e.endAgent(p.agent, fx.Time)
		}
		e.forget(p)
	}
	if e.evidence.covers(sensor.Exit) {
		e.overflow("processes", sensor.ProcessKinds, span{fx.Time, fx.Time})
	}
}
