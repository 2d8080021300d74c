package reconcile

import (
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/describe"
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

// conclude issues a verdict. Trust that it takes away is taken back at once, before the action is settled.
func (e *Engine) conclude(b *action.Base, c *action.Call, r action.Ruling, parts ...*action.Base) {
	e.verdicts.conclude(b, c, r, parts...)
	e.effects.Distrust()
}

// finish settles an action and frees its evidence.
func (e *Engine) finish(x action.Action) {
	e.schedule.Settle(x)
	e.schedule.Free(x)
}

// pendingDue returns when an action that has had no verdict is to be shown as pending.
func (e *Engine) pendingDue(b *action.Base) clock.Deadline {
	if b.Said.Reason != "" {
		return clock.Never
	}
	return e.clock.WhileRunning(e.judge.LongRunningBy(b))
}

func pending(did string) action.Ruling {
	return action.Ruling{Reason: Pending, Did: did, Rule: "the transcript has no result for this yet"}
}

func (e *Engine) settleTree(t *action.Tree) {
	if t.Settled() && t.Alarm == nil && !t.IsGap() {
		return
	}
	first := e.judge.FirstLookAt(t)
	if !e.clock.Reached(first) {
		e.lookAgain(t, first)
		return
	}
	e.claimTree(t)
	if reading := e.judge.ReadingToReview(t); reading != nil {
		e.effects.Review(reading)
	}
	r, due := e.judge.Tree(t)
	switch {
	case e.clock.Reached(due):
		e.conclude(&t.Base, t.Bound.Call, r)
		e.verdicts.passDown(t)
		e.effects.Distrust()
		due = e.judge.DoneBy(t)
		if e.clock.Reached(due) {
			e.release(t)
			return
		}
	case (!t.Seeded || t.Bound.Call != nil) && e.clock.Reached(e.pendingDue(&t.Base)):
		e.conclude(&t.Base, t.Bound.Call, pending(describe.Tree(t)))
	}
	e.lookAgain(t, due, e.judge.NextLookAt(t))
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
	last := !t.Seeded && t.Alarm == nil && e.clock.Reached(e.judge.RecordedBy(t))
	longRunning := e.clock.Reached(e.clock.WhileRunning(e.judge.LongRunningBy(&t.Base)))
	if last || longRunning || t.Alarm != nil {
		e.calls.BindOpen(t)
	}
	if last && t.Unclaimed() {
		e.effects.RecogniseWrapped(t)
	}
}

func (e *Engine) release(t *action.Tree) {
	title := describe.Tree(t)
	e.schedule.Settle(t)
	if c := t.Bound.Call; c != nil {
		e.dismiss(c)
	}
	e.verdicts.release(t)
	if !t.AwaitsLateCall() {
		e.schedule.Free(t)
	}
	e.effects.ReleaseTree(t, title)
}

func (e *Engine) settleChange(c *action.FileChange) {
	if c.Settled() {
		return
	}
	due := e.judge.ChangeDue(c)
	if !e.clock.Reached(due) {
		showPending := e.pendingDue(&c.Base)
		e.lookAgain(c, due, showPending)
		if e.clock.Reached(showPending) {
			e.conclude(&c.Base, nil, pending(describe.Effect(&c.Last)))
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
	e.conclude(&c.Base, nil, e.judge.Change(c))
	e.schedule.Settle(c)
	e.effects.ReleaseChange(c)
}

func (e *Engine) settleOwnRun(run *action.OwnRun) {
	if run.Settled() {
		return
	}
	r, due := e.judge.OwnRun(run)
	ended := run.Agent.EndedBy(&e.clock)
	e.lookAgain(run, due, ended)
	if e.clock.Reached(due) {
		e.conclude(&run.Base, nil, r)
	}
	if e.clock.Reached(ended) {
		e.finish(run)
	}
}

func (e *Engine) settleLoss(l *action.Loss) {
	r, due := e.judge.Loss(l)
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
	if r, matters := e.judge.Flaw(f); matters {
		e.verdicts.concludeFlaw(f, r)
	}
	e.finish(f)
}
