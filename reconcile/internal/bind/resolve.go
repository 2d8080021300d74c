package bind

import (
	"cmp"
	"slices"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
)

// A Standing is where a call that no tree has claimed stands.
type Standing uint8

// The standings of a call.
const (
	Waiting Standing = iota // until the deadline that comes with it, or new input
	Bound                   // it has just been bound, and its tree is judged in its place
	NotOurs                 // it lies outside the watched time or tree
	Unbound                 // no command is going to claim it, so it can be judged
)

// Resolve binds a call if it must be now or never, and says where it stands. A call with a
// firm result is bound only by [Binder.BindAnswered], so give it to that first.
func (b *Binder) Resolve(c *action.Call) (Standing, clock.Deadline) {
	owners := b.Owners(c)
	if complete := b.completeBy(c, owners); !b.clock.Reached(complete) {
		return Waiting, complete
	}
	if !c.Answered() || c.Tentative {
		b.bindCall(c, owners)
	}
	if c.Tree != nil {
		return Bound, clock.Now
	}
	c.Base.Agent = writerDuring(c, owners)
	inScope, certain := b.scopeOf(c, owners)
	switch {
	case !b.clock.Reached(certain):
		return Waiting, certain
	case !inScope || b.Outside(c) || !c.Answered() && !b.evidence.Watched(clock.At(c.Time)):
		return NotOurs, clock.Now
	}
	return Unbound, clock.Now
}

// completeBy returns when a call has all its records, and all its effects have been seen.
func (b *Binder) completeBy(c *action.Call, owners []*action.Agent) clock.Deadline {
	if b.untimed(c) {
		return clock.Never
	}
	seen := b.clock.After(cmp.Or(c.Window().To, c.Learned))
	refusedWhileOpen := c.Refused() && c.Ended.IsZero() && !c.Time.IsZero()
	if c.Answered() && (!c.Tentative || c.Refused()) && !refusedWhileOpen {
		return seen
	}
	// It may yet be answered, or found to have run, while its agent lives.
	recorded := clock.Now
	for _, a := range owners {
		recorded = max(recorded, a.EndedBy(b.clock))
	}
	if c.Answered() {
		recorded = min(recorded, b.clock.After(c.Learned.Add(clock.RecordWait)))
	}
	return max(seen, recorded)
}

// writerDuring picks, for a call that bound to nothing, the agent that wrote its log at its time.
func writerDuring(c *action.Call, owners []*action.Agent) *action.Agent {
	for _, a := range slices.Backward(owners) {
		if a.Life.Overlaps(c.Window()) && c.Log.WrittenBy(a) {
			return a
		}
	}
	return nil
}
