package reconcile

import "time"

// A turn is when a confirmed call was asked for and answered, by the
// transcript, and when its deed began, by the kernel.
type turn struct {
	call                   string
	asked, answered, began time.Time
}

// overtakenBy reports whether a call is said to have ended before another was
// made, and yet began only after that one and after its own result. A steady
// difference between the two clocks cannot cause that.
func (t turn) overtakenBy(next turn) bool {
	return t.answered.Before(next.asked) && next.began.Before(t.began) && t.began.After(t.answered)
}

// inOrder turns a confirmation into a mismatch if the transcript has the call
// and one of the agent's latest the wrong way round.
func (e *Engine) inOrder(a *agent, c *call, deed *action, r ruling) ruling {
	// A log's clock may be off, and equal deeds then bind crosswise.
	if r.reason.Label() != Confirmed || deed.shown.Label() == Confirmed || !c.statesStatus() || c.Tentative || c.Typed || c.unclocked ||
		c.Time.IsZero() || c.Ended.IsZero() || deed.twin && e.evidence.coverage.Lossy {
		return r
	}
	this := turn{c.ID, c.Time, c.Ended, deed.start}
	for _, other := range a.turns {
		switch {
		case this.overtakenBy(other):
			r.reason, r.rule = Mismatch, "the transcript puts it before call "+other.call+", and it happened after"
		case other.overtakenBy(this):
			r.reason, r.rule = Mismatch, "the transcript puts it after call "+other.call+", and it happened before"
		}
	}
	a.turns = keepLast(a.turns, this, maxTurns)
	return r
}
