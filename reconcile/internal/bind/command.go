package bind

import (
	"cmp"
	"slices"
	"strings"

	"tracekit/internal/redact"
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A match is a call and a tree that ran the same command.
type match struct {
	call *action.Call
	tree *action.Tree
	// reading is nil for a program that ran without a shell.
	reading *action.Reading
}

// BindAnswered binds a call once it has its result. By then every process that
// it can have started is known, so equal commands are told apart at their best.
func (b *Binder) BindAnswered(c *action.Call) {
	if c.Settled() || c.Kind != transcript.Shell || !c.Answered() || c.Tentative && !c.Refused() {
		return
	}
	if due := b.clock.Agreed(cmp.Or(c.Ended, c.Learned)); !b.clock.Reached(due) {
		b.schedule.WakeAt(c, due)
		return
	}
	b.bindCall(c, b.Owners(c))
}

// bindCall binds a call to the best of its owners' unclaimed commands, if any fits.
func (b *Binder) bindCall(c *action.Call, owners []*action.Agent) {
	if c.Kind != transcript.Shell || b.Outside(c) {
		return
	}
	var matches []match
	for _, a := range owners {
		for _, t := range a.Commands {
			// A call that may not have run never takes what another call says it ran.
			if m, ok := matchCommand(c, t); ok && (c.Asserted() || !b.wanted(t, c)) && !b.intrudes(c, t) {
				matches = append(matches, m)
			}
		}
	}
	b.bindBest(matches)
}

// BindOpen binds a command that cannot wait for its call's result, if any call fits.
func (b *Binder) BindOpen(t *action.Tree) {
	var matches []match
	for _, c := range b.book(t.Account).waiting {
		if c.Kind != transcript.Shell || b.Outside(c) || !b.mayHaveMade(t.Agent, c) {
			continue
		}
		if m, ok := matchCommand(c, t); ok && !b.intrudes(c, t) {
			matches = append(matches, m)
		}
	}
	b.bindBest(matches)
}

// Pair binds a call whose command never ran to the one other command that ran
// unclaimed at the time, if there is just one, so that the two are one mismatch.
func (b *Binder) Pair(c *action.Call) {
	var others []*action.Tree
	for _, a := range b.Owners(c) {
		for _, t := range a.Commands {
			during := !c.Unclocked && c.Distance(t.Ran()) == 0
			if during && !t.IsGap() && len(t.Command().Readings) > 0 && !b.wanted(t, nil) {
				others = append(others, t)
			}
		}
	}
	c.Paired = len(others) == 1
	if c.Paired {
		b.bind(match{call: c, tree: others[0]})
	}
}

func (b *Binder) bindBest(matches []match) {
	if len(matches) == 0 {
		return
	}
	best := slices.MinFunc(matches, func(x, y match) int {
		rx, ry := x.rank(), y.rank()
		return slices.Compare(rx[:], ry[:])
	})
	for _, m := range matches {
		m.tree.Bound.Ambiguous = m.tree.Bound.Ambiguous || len(matches) > 1
	}
	b.bind(best)
}

// rank orders the matches of one command, lowest first.
func (m match) rank() [9]int64 {
	c, t, command := m.call, m.tree, m.tree.Command()
	unless := func(ok bool) int64 {
		if ok {
			return 0
		}
		return 1
	}
	status := c.AgreesWithAny(t.Exits)
	keyed := c.Key != "" && c.Key == command.Key || c.PID == t.Leader.PID
	joined := keyed && (status || len(t.Exits) == 0)
	here := !t.Agent.Profile.Shell.StatesCwd || command.Image.Cwd == cmp.Or(c.RealCwd, c.Cwd)
	within := c.Window().Holds(t.Start) && (!c.StatesStatus() || c.Window().Holds(t.Ran().To))
	return [...]int64{
		unless(!t.IsGap()), unless(c.Asserted()), unless(joined), int64(c.Distance(t.Ran())),
		unless(here), unless(status), unless(within), int64(t.Serial()), int64(c.Serial()),
	}
}

func (b *Binder) bind(m match) {
	c, t := m.call, m.tree
	c.Tree, t.Bound.Call, t.Bound.Reading = t, c, m.reading
	b.book(c.Account).stopWaiting(c)
	b.schedule.Settle(c)
	b.effects.CommandClaimed(t, m.reading)
	b.claimSession(t.Agent, c)
	b.schedule.Wake(t)
}

// wanted reports whether a waiting call names a tree's command, and has a better
// claim than the given one, if any.
func (b *Binder) wanted(t *action.Tree, than *action.Call) bool {
	return slices.ContainsFunc(b.book(t.Account).waiting, func(c *action.Call) bool {
		better := than == nil || than.Refused() || c.Asserted()
		if c == than || c.Kind != transcript.Shell || c.Refused() || !better {
			return false
		}
		_, ok := matchCommand(c, t)
		return ok && b.mayOwn(t.Agent, c)
	})
}

// intrudes reports whether a call that may be another process's has too weak a
// claim on a command: it was not made at that time, or a call in scope wants it.
func (b *Binder) intrudes(c *action.Call, t *action.Tree) bool {
	if !t.Agent.Profile.SharedStore || b.inScope(c) {
		return false
	}
	if !c.Unclocked && !c.Window().Holds(t.Start) {
		return true
	}
	return slices.ContainsFunc(b.book(c.Account).waiting, func(other *action.Call) bool {
		if other.Kind != transcript.Shell || other.Call.Agent != c.Call.Agent || !b.inScope(other) {
			return false
		}
		_, ok := matchCommand(other, t)
		return ok
	})
}

// vetoed reports whether time rules out that what happened during a span is the call's.
// A refused call or a failed edit gets no slack, as the same thing is often tried again.
func vetoed(c *action.Call, during clock.Span) bool {
	afterFailedEdit := c.Kind == transcript.File && c.Outcome == transcript.Failed && during.From.After(c.Ended)
	if c.Refused() || afterFailedEdit {
		return c.Distance(during) > 0
	}
	return !c.Unclocked && c.Distance(during) > clock.Slack
}

// matchCommand reports whether a tree ran exactly what a call names.
func matchCommand(c *action.Call, t *action.Tree) (match, bool) {
	if vetoed(c, t.Ran()) {
		return match{}, false
	}
	command, claimed := t.Command(), c.Command
	exec := command.Image.Effect
	if script, ok := shell.Script(c.Argv); ok {
		claimed = script
	} else if len(c.Argv) > 0 {
		return match{c, t, nil}, sameProgram(c.Argv, exec)
	}
	if text, ok := t.Agent.Profile.Shell.Embedded(profile.Words(exec)); ok {
		return match{c, t, nil}, text == claimed || action.Masked(exec) && sameButMasked(claimed, text)
	}
	for _, r := range command.Readings {
		resolved := t.Agent.Profile.Shell.Resolves && shell.SameResolved(claimed, r.Text, exec.Cwd, c.Script)
		if resolved || shell.Same(claimed, r.Text) || action.Masked(exec) && sameButMasked(claimed, r.Text) {
			return match{c, t, r}, true
		}
	}
	if command.Cut() && shell.IsShell(exec.Argv) && shell.Begins(command.Script, claimed, t.Agent.Profile.Shell.Forms) {
		return match{c, t, t.NewReading(claimed)}, true
	}
	return match{}, false
}

func sameButMasked(claimed, masked string) bool {
	return redact.SameButMasked(strings.TrimSpace(claimed), strings.TrimSpace(masked))
}

// sameProgram compares a claimed argv with an exec, encoding the claim as the
// source encoded the exec.
func sameProgram(argv []string, exec *sensor.Effect) bool {
	ran := profile.Words(exec)
	if len(ran) == 0 || files.Base(argv[0]) != files.Base(ran[0]) {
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
