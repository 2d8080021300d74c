package bind

import (
	"cmp"
	"time"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
)

// restamp replaces times that cannot be true. The watched party states them,
// and could otherwise put a false claim outside the watch. A log's history,
// also where a fork copies it, comes before its first watched call.
func (b *Binder) restamp(c *action.Call) {
	now := b.evidence.Latest
	if b.clock.Now().After(now) {
		now = b.clock.Now()
	}
	soon := now.Add(time.Minute)
	if !c.Ended.IsZero() && c.Ended.Before(c.Time) {
		c.Ended = c.Time
	}
	future := c.Time.After(soon)
	if b.clock.AsWritten && !future {
		if c.Ended.After(soon) {
			c.Ended = now
		}
		if c.Learned.After(soon) {
			c.Learned = now
		}
	}
	last := c.Log.LastWatched
	backdated := !c.Time.IsZero() && c.Time.Before(last.Add(-time.Minute)) && b.Outside(c)
	postdated := future && b.clock.AsWritten && len(c.Log.Writers) > 0
	switch {
	case c.Backlog:
	case backdated || postdated:
		c.Time, c.Ended, c.Learned = cmp.Or(last, now), time.Time{}, now
		if c.Answered() {
			c.Ended = now
		}
		c.Start = c.Time
	case !future && c.Time.After(last) && b.evidence.Watched(clock.At(c.Time)):
		c.Log.LastWatched = c.Time
	}
}
