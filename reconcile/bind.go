package reconcile

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A match is a call and a tree that ran the same command.
type match struct {
	call    *call
	tree    *tree
	reading *reading
}

// bindAnswered binds a call once it has its result. By then every process that
// it can have started is known, so equal commands are told apart at their best.
func (e *Engine) bindAnswered(c *call) {
	if c.retired || c.tree != nil || c.Kind != transcript.Shell || !c.answered() || c.Tentative && !c.refused() {
		return
	}
	if e.config.Live || e.past(c, cmp.Or(c.Ended, c.learned)) {
		e.bindLast(c, e.owners(c))
	}
}

// bindLast binds a call to the best of its owners' unclaimed commands.
func (e *Engine) bindLast(c *call, owners []*agent) {
	if c.Kind != transcript.Shell || e.outside(c) {
		return
	}
	var matches []match
	for _, a := range owners {
		for _, t := range a.unbound {
			// A call that may not have run never takes what another call says it ran.
			if m, ok := c.match(t); ok && (c.asserted() || !e.wanted(t, c)) && !e.intrudes(c, t) {
				matches = append(matches, m)
			}
		}
	}
	e.bindBest(matches)
}

// bindOpen binds a tree that cannot wait for a result: it has run long, has
// raised an alarm, or is about to be called unreported (last).
func (e *Engine) bindOpen(t *tree, last bool) bool {
	if !last && t.alarm == nil && (!e.config.Live || !e.longRunning(t)) {
		return false
	}
	var matches []match
	for _, c := range t.user.waiting {
		if c.Kind == transcript.Shell && !e.outside(c) && slices.Contains(e.owners(c), t.agent) {
			if m, ok := c.match(t); ok && !e.intrudes(c, t) {
				matches = append(matches, m)
			}
		}
	}
	return e.bindBest(matches)
}

func (e *Engine) bindBest(matches []match) bool {
	if len(matches) == 0 {
		return false
	}
	m := slices.MinFunc(matches, func(a, b match) int {
		ra, rb := a.rank(), b.rank()
		return slices.Compare(ra[:], rb[:])
	})
	for _, other := range matches {
		other.tree.twin = other.tree.twin || len(matches) > 1
	}
	e.bind(m.call, m.tree, m.reading)
	return true
}

// rank orders the matches of one command, lowest first.
func (m match) rank() [9]int64 {
	c, t := m.call, m.tree
	unless := func(ok bool) int64 {
		if ok {
			return 0
		}
		return 1
	}
	status := !c.statesStatus() || slices.ContainsFunc(t.exits, func(fx sensor.Effect) bool { return c.agrees(&fx) })
	within := c.window().holds(t.start) && (!c.statesStatus() || c.window().holds(t.ran().to))
	joined := c.Key != "" && c.Key == t.shell.key || c.PID == t.leader.PID
	here := !t.agent.profile.Shell.StatesCwd || t.shell.image.Cwd == cmp.Or(c.RealCwd, c.Cwd)
	return [...]int64{
		unless(t.gap == nil), unless(c.asserted()), unless(joined && (status || len(t.exits) == 0)), int64(c.distance(t.ran())),
		unless(here), unless(status), unless(within), int64(t.serial), int64(c.serial),
	}
}

func (e *Engine) bind(c *call, t *tree, r *reading) {
	c.tree, c.reading, t.call = t, r, c
	c.stopWaiting()
	e.schedule.retire(c)
	a := t.agent
	a.unbound = slices.DeleteFunc(a.unbound, func(other *tree) bool { return other == t })
	if r != nil {
		t.shell.readings = []*reading{r}
	}
	e.speaks(a, c)
	e.schedule.wake(t)
}

// speaks notes that a call turned out to be this agent's.
func (e *Engine) speaks(a *agent, c *call) {
	a.claimLog(c.log)
	a.session = c.Session
	if _, owned := a.user.sessions.Get(c.Session); !owned {
		for _, other := range a.user.waiting { // they may have waited to be in scope
			e.schedule.wake(other)
		}
	}
	a.user.sessions.Put(c.Session, struct{}{}, maxFiles)
}

// wanted reports whether a waiting call, besides the given one if any, names the tree's command.
func (e *Engine) wanted(t *tree, besides *call) bool {
	return slices.ContainsFunc(t.user.waiting, func(c *call) bool {
		if c == besides || c.Kind != transcript.Shell || c.refused() || besides != nil && !besides.refused() && !c.asserted() {
			return false
		}
		_, ok := c.match(t)
		return ok && e.mayOwn(t.agent, c.log) && c.Agent == t.agent.profile.Name
	})
}

// distance is how far a deed lies from the times that the call states.
func (c *call) distance(deed span) time.Duration {
	w := c.window()
	switch {
	case !w.to.IsZero() && deed.from.After(w.to):
		return deed.from.Sub(w.to)
	case !w.from.IsZero() && !deed.to.IsZero() && deed.to.Before(w.from):
		return w.from.Sub(deed.to)
	}
	return 0
}

// vetoed reports whether time rules out that a deed is the call's. A refused
// call or a failed edit gets no slack, as the same thing is often tried again.
func (c *call) vetoed(deed span) bool {
	if c.refused() || c.Kind == transcript.File && c.Outcome == transcript.Failed && deed.from.After(c.Ended) {
		return c.distance(deed) > 0
	}
	return !c.unclocked && c.distance(deed) > clockSlack
}

// match reports whether the tree ran exactly what the call names. Time and join
// keys choose among such matches, but never make one.
func (c *call) match(t *tree) (match, bool) {
	exec := t.shell.image.Effect
	if t.explainer != nil || c.vetoed(t.ran()) {
		return match{}, false
	}
	command := c.Command
	if script, ok := shell.Script(c.Argv); ok {
		command = script
	} else if len(c.Argv) > 0 {
		return match{c, t, nil}, sameProgram(c.Argv, exec)
	}
	for _, r := range t.shell.readings {
		if shell.Same(command, r.command) || masked(exec) && sameMasked(command, r.command) {
			return match{c, t, r}, true
		}
	}
	if exec.Fidelity == sensor.Cut && shell.IsShell(exec.Argv) && shell.Begins(t.shell.script, command, t.agent.profile.Shell.Forms) {
		return match{c, t, &reading{command: command}}, true
	}
	return match{}, false
}

// sameProgram compares a claimed argv with an exec, encoding the claim as the
// source encoded the exec.
func sameProgram(argv []string, exec *sensor.Effect) bool {
	ran := profile.Words(exec)
	if len(ran) == 0 || baseName(argv[0]) != baseName(ran[0]) {
		return false
	}
	if exec.Fidelity == sensor.Exact {
		return slices.Equal(argv[1:], ran[1:])
	}
	flat := func(args []string) string {
		return strings.Join(strings.Fields(strings.ReplaceAll(strings.Join(args, " "), `"`, "")), " ")
	}
	want, got := flat(argv[1:]), flat(ran[1:])
	return want == got || exec.Fidelity == sensor.Cut && strings.HasPrefix(want, got)
}
