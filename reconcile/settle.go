package reconcile

import (
	"tracekit/internal/recent"
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
)

// settle concludes a woken action if it can, and otherwise has it woken again.
func (e *Engine) settle(x action.Action) {
	switch x := x.(type) {
	case *action.Tree:
		e.settleTree(x)
	case *action.FileChange:
		e.settleChange(x)
	case *action.OwnRun:
		e.settleOwnRun(x)
	case *action.Loss:
		e.settleLoss(x)
	case *action.Flaw:
		e.settleFlaw(x)
	}
}

// lookAgain has an action woken at the first of some deadlines that is still to come.
func (e *Engine) lookAgain(x action.Action, deadlines ...clock.Deadline) {
	for _, d := range deadlines {
		if !e.clock.Reached(d) {
			e.schedule.WakeAt(x, d)
		}
	}
}

// finish settles an action and frees its evidence.
func (e *Engine) finish(x action.Action) {
	e.schedule.Settle(x)
	e.schedule.Free(x)
}

// pendingDue returns when an action that has had no verdict is to be shown as pending.
func (e *Engine) pendingDue(b *action.Base) clock.Deadline {
	if lastShown(b).reason != "" {
		return clock.Never
	}
	return e.clock.WhileRunning(e.judge.longRunningBy(b))
}

func pending(did string) ruling {
	return ruling{reason: Pending, did: did, rule: "the transcript has no result for this yet"}
}

func (e *Engine) settleTree(t *action.Tree) {
	if t.Settled() && t.Alarm == nil && !t.Gap {
		return
	}
	over, longRunning := e.judge.overBy(t), e.judge.longRunningBy(&t.Base)
	first := e.judge.firstLookAt(t)
	if !e.clock.Reached(first) {
		e.lookAgain(t, first)
		return
	}
	e.claimTree(t)
	if reading := e.judge.readingToReview(t); reading != nil {
		e.effects.Review(reading)
	}
	r, due := e.judge.tree(t)
	switch {
	case e.clock.Reached(due):
		e.conclude(&t.Base, t.Bound.Call, r)
		e.passDown(t)
		due = e.judge.doneBy(t)
		if e.clock.Reached(due) {
			e.release(t)
			return
		}
	case (!t.Seeded || t.Bound.Call != nil) && e.clock.Reached(e.pendingDue(&t.Base)):
		e.conclude(&t.Base, t.Bound.Call, pending(describeTree(t)))
	}
	e.lookAgain(t, due, over, longRunning)
}

// claimTree finds what explains a command that cannot wait for its call's result:
// it has run long, has raised an alarm, or is about to be called unreported.
func (e *Engine) claimTree(t *action.Tree) {
	if !t.Unclaimed() || t.Settled() {
		return
	}
	e.effects.RecogniseLate(t)
	if !t.Unclaimed() {
		return
	}
	last := !t.Seeded && t.Alarm == nil && e.clock.Reached(e.judge.recordedBy(t))
	longRunning := e.clock.Reached(e.clock.WhileRunning(e.judge.longRunningBy(&t.Base)))
	if last || longRunning || t.Alarm != nil {
		e.calls.BindOpen(t)
	}
	if last && t.Unclaimed() {
		e.effects.RecogniseWrapped(t)
	}
}

func (e *Engine) release(t *action.Tree) {
	title := describeTree(t)
	e.schedule.Settle(t)
	if c := t.Bound.Call; c != nil {
		e.dismiss(c)
	}
	shownOf(&t.Base).nested = nil
	if !t.Gap {
		e.schedule.Free(t)
	}
	e.effects.ReleaseTree(t, title)
}

func (e *Engine) settleChange(c *action.FileChange) {
	if c.Settled() {
		return
	}
	due := e.judge.changeDue(c)
	if !e.clock.Reached(due) {
		showPending := e.pendingDue(&c.Base)
		e.lookAgain(c, due, showPending)
		if e.clock.Reached(showPending) {
			e.conclude(&c.Base, nil, pending(Describe(&c.Last)))
		}
		return
	}
	if c.Transcript == "" {
		// A call that has no result may claim it before it is called unreported.
		for _, call := range e.calls.Claimants(c) {
			e.settleFileCall(call, []*action.Agent{c.Agent})
			if c.Settled() {
				return
			}
		}
	}
	e.effects.Excuse(c)
	e.conclude(&c.Base, nil, e.judge.change(c))
	e.schedule.Settle(c)
	e.effects.ReleaseChange(c)
}

func (e *Engine) settleOwnRun(run *action.OwnRun) {
	if run.Settled() {
		return
	}
	r, due := e.judge.ownRun(run)
	ended := run.Agent.EndedBy(&e.clock)
	e.lookAgain(run, due, ended)
	if e.clock.Reached(due) {
		e.conclude(&run.Base, nil, r)
	}
	if e.clock.Reached(ended) {
		e.finish(run)
		e.effects.ReleaseAgent(run.Agent) // its calls were woken by its end too, and have been judged first
	}
}

func (e *Engine) settleLoss(l *action.Loss) {
	r, due := e.judge.loss(l)
	e.lookAgain(l, due)
	if e.clock.Reached(due) {
		e.conclude(&l.Base, nil, r)
		e.finish(l)
	}
}

func (e *Engine) settleFlaw(f *action.Flaw) {
	due := e.clock.Agreed(f.Start)
	if !e.clock.Reached(due) {
		e.lookAgain(f, due)
		return
	}
	if r, matters := e.judge.flaw(f); matters {
		v := e.verdict(&f.Base, nil, r, nil)
		v.Agent, v.Session = f.Entry.Agent, f.Entry.Session
		e.issue(v, "")
	}
	e.finish(f)
}

// maxOrdered is how many of an agent's confirmed calls a new one's order is held against.
const maxOrdered = 1 << 5

// remember keeps what later judgements of an agent's actions need to know of this one's.
func remember(b *action.Base, r *ruling) {
	a := b.Agent
	if r.timing != nil {
		a.Confirmed = recent.Append(a.Confirmed, *r.timing, maxOrdered)
	}
	if r.noTranscript {
		a.NoTranscript = b.Root
	}
}
