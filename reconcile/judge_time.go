package reconcile

import (
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/transcript"
)

// overBy returns when every process of a tree has ended.
func (j judge) overBy(t *action.Tree) clock.Deadline {
	switch {
	case t.Live == 0:
		return j.clock.Agreed(t.End)
	case j.evidence.SeesEveryExit():
		return clock.Never
	}
	over := clock.Never
	if t.Agent != nil {
		over = t.Agent.EndedBy(j.clock)
	}
	_, configured := t.Kind.(*action.Configured)
	if c := t.Bound.Call; !configured && (c == nil || c.Answered()) {
		over = min(over, j.clock.After(t.End.Add(clock.IdleEnd)))
	}
	return over
}

// firstLookAt returns when a tree can first be judged. Before its start has been
// reached, what explains it may not have been read.
func (j judge) firstLookAt(t *action.Tree) clock.Deadline {
	worthwhile := min(j.clock.WhileRunning(clock.Now), j.overBy(t), j.clock.After(t.Start.Add(clock.LauncherWait)))
	return max(j.clock.After(t.Start), worthwhile)
}

// restsBy returns when a tree has ended, or has run for so long that it is judged as it stands.
func (j judge) restsBy(t *action.Tree) clock.Deadline {
	return min(j.overBy(t), j.longRunningBy(&t.Base))
}

// doneBy returns when nothing more can come of a tree or of its call.
func (j judge) doneBy(t *action.Tree) clock.Deadline {
	over := j.overBy(t)
	switch c := t.Bound.Call; {
	case t.Quiet():
		return max(over, j.recordedBy(t)) // a call may yet claim it
	case c == nil:
	case !c.Answered() || c.Outcome == transcript.Background:
		return max(over, t.Agent.EndedBy(j.clock)) // however late a result comes, it is compared
	case c.Tentative:
		return max(over, t.Agent.RecordedBy(j.clock, t.Ran()))
	}
	return over
}

func (j judge) configuredDue(t *action.Tree) clock.Deadline {
	if t.Taint != nil {
		return clock.Now
	}
	return j.restsBy(t)
}

// lifeOf returns the life of a command's leader. Where exits are not recorded it ends with the tree.
func (j judge) lifeOf(t *action.Tree) clock.Span {
	ran := t.Ran()
	if ran.Open() && !j.clock.Closed() && j.clock.Reached(j.overBy(t)) {
		ran.To = t.End
	}
	return ran
}

// recordedBy returns when a command's call should have been written.
func (j judge) recordedBy(t *action.Tree) clock.Deadline {
	return t.Agent.RecordedBy(j.clock, j.lifeOf(t))
}

// shellEnded reports whether a command's leader has ended.
func (j judge) shellEnded(t *action.Tree) bool {
	return !t.Ran().Open() || j.clock.Reached(j.overBy(t))
}

// shellRestsBy returns when a command's leader has ended, or has run for so long that it is judged as it stands.
func (j judge) shellRestsBy(t *action.Tree) clock.Deadline {
	if j.shellEnded(t) {
		return clock.Now
	}
	return j.longRunningBy(&t.Base)
}

// answeredBy returns when a command's call has its result, or is not going to get one.
func (j judge) answeredBy(t *action.Tree, shellEnded bool) clock.Deadline {
	switch {
	case t.Bound.Call.Answered():
		return clock.Now
	case shellEnded:
		return t.Agent.RecordedBy(j.clock, t.Ran())
	}
	return t.Agent.EndedBy(j.clock)
}
