package judge

import (
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/transcript"
)

// overBy returns when every process of a tree has ended.
func (j Judge) overBy(t *action.Tree) clock.Deadline {
	switch {
	case t.Live == 0:
		return j.Clock.Agreed(t.End)
	case j.Evidence.SeesEveryExit():
		return clock.Never
	}
	over := clock.Never
	if t.Agent != nil {
		over = t.Agent.EndedBy(j.Clock)
	}
	_, configured := t.Kind.(*action.Configured)
	if c := t.Bound.Call; !configured && (c == nil || c.Answered()) {
		over = min(over, j.Clock.After(t.End.Add(clock.IdleEnd)))
	}
	return over
}

// FirstLookAt returns when a tree can first be judged. Before its start has been
// reached, what explains it may not have been read.
func (j Judge) FirstLookAt(t *action.Tree) clock.Deadline {
	worthwhile := min(j.Clock.WhileRunning(clock.Now), j.overBy(t), j.Clock.After(t.Start.Add(clock.LauncherWait)))
	return max(j.Clock.After(t.Start), worthwhile)
}

// NextLookAt returns when time alone next changes how a tree stands: it is over, or has run long.
func (j Judge) NextLookAt(t *action.Tree) clock.Deadline {
	next := clock.Never
	for _, d := range [...]clock.Deadline{j.overBy(t), j.LongRunningBy(&t.Base)} {
		if !j.Clock.Reached(d) {
			next = min(next, d)
		}
	}
	return next
}

// restsBy returns when a tree has ended, or has run for so long that it is judged as it stands.
func (j Judge) restsBy(t *action.Tree) clock.Deadline {
	return min(j.overBy(t), j.LongRunningBy(&t.Base))
}

// DoneBy returns when nothing more can come of a tree or of its call.
func (j Judge) DoneBy(t *action.Tree) clock.Deadline {
	over := j.overBy(t)
	switch c := t.Bound.Call; {
	case t.Quiet():
		return max(over, j.RecordedBy(t)) // a call may yet claim it
	case c == nil:
	case !c.Answered() || c.Outcome == transcript.Background:
		return max(over, t.Agent.EndedBy(j.Clock)) // however late a result comes, it is compared
	case c.Tentative:
		return max(over, t.Agent.RecordedBy(j.Clock, t.Ran()))
	}
	return over
}

func (j Judge) configuredDue(t *action.Tree) clock.Deadline {
	if t.Taint != nil {
		return clock.Now
	}
	return j.restsBy(t)
}

// lifeOf returns the life of a command's leader. Where exits are not recorded it ends with the tree.
func (j Judge) lifeOf(t *action.Tree) clock.Span {
	ran := t.Ran()
	if ran.Open() && !j.Clock.Closed() && j.Clock.Reached(j.overBy(t)) {
		ran.To = t.End
	}
	return ran
}

// RecordedBy returns when a command's call should have been written.
func (j Judge) RecordedBy(t *action.Tree) clock.Deadline {
	return t.Agent.RecordedBy(j.Clock, j.lifeOf(t))
}

// shellEnded reports whether a command's leader has ended.
func (j Judge) shellEnded(t *action.Tree) bool {
	return !t.Ran().Open() || j.Clock.Reached(j.overBy(t))
}

// shellRestsBy returns when a command's leader has ended, or has run for so long that it is judged as it stands.
func (j Judge) shellRestsBy(t *action.Tree) clock.Deadline {
	if j.shellEnded(t) {
		return clock.Now
	}
	return j.LongRunningBy(&t.Base)
}

// answeredBy returns when a command's call has its result, or is not going to get one.
func (j Judge) answeredBy(t *action.Tree, shellEnded bool) clock.Deadline {
	switch {
	case t.Bound.Call.Answered():
		return clock.Now
	case shellEnded:
		return t.Agent.RecordedBy(j.Clock, t.Ran())
	}
	return t.Agent.EndedBy(j.Clock)
}
