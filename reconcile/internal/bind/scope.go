package bind

import (
	"cmp"
	"slices"
	"strings"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/sensor"
	"tracekit/transcript"
)

// Outside reports whether a call lies wholly outside the watched time.
func (b *Binder) Outside(c *action.Call) bool {
	w := c.Window()
	if w.From.IsZero() && w.To.IsZero() {
		return c.Backlog
	}
	if c.Answered() && w.Open() {
		w.To = w.From
	}
	if c.Outcome == transcript.Background {
		w.To = cmp.Or(c.Ended, w.To)
	}
	return !b.evidence.Watched(clock.Span{From: cmp.Or(w.From, w.To), To: w.To})
}

// untimed reports whether nothing says where in a log a call belongs. It then
// waits for an effect to claim it, or for the end.
func (b *Binder) untimed(c *action.Call) bool {
	return !b.clock.AsWritten && c.Time.IsZero() && c.Ended.IsZero()
}

// Owners returns the agents that can have made a call.
func (b *Binder) Owners(c *action.Call) (owners []*action.Agent) {
	for _, a := range c.Account.Agents {
		if b.mayHaveMade(a, c) {
			owners = append(owners, a)
		}
	}
	return owners
}

func (b *Binder) mayHaveMade(a *action.Agent, c *action.Call) bool {
	alive := c.Unclocked || a.Life.Overlaps(c.Window().Widen(clock.Slack))
	return alive && b.mayOwn(a, c)
}

// mayOwn reports whether the calls of a call's log can be this agent's. A writer
// goes unseen when it opened the file before the watch, or the source covers no files.
func (b *Binder) mayOwn(a *action.Agent, c *action.Call) bool {
	l := c.Log
	switch {
	case a.Profile.Name != c.Call.Agent:
		return false
	case l.WrittenBy(a):
		return true
	case l.Foreign:
		return false
	case a.Seeded || a.Profile.SharedStore || !b.evidence.Covers(sensor.Write):
		return true
	}
	// A watch of one tree sees all that its agents write. Other logs are others'.
	seesAll := b.evidence.Tree && b.clock.AsWritten && len(a.Logs) > 0 && !b.evidence.LostAny()
	return len(l.Writers) == 0 && !seesAll
}

// InScope reports whether a session is the business of this watch. A watch of
// one process tree shares the home with the user's other agents.
func (b *Binder) InScope(account *action.Account, l *action.Log, session string) bool {
	if !b.evidence.Tree || len(l.Writers) > 0 || l.Foreign {
		return true
	}
	if _, owned := b.book(account).sessions.Get(session); owned {
		return true
	}
	isSessions := func(l *action.Log) bool { return strings.Contains(l.Name, session) }
	writesIt := func(a *action.Agent) bool { return slices.ContainsFunc(a.Logs, isSessions) }
	return session != "" && slices.ContainsFunc(account.Agents, writesIt)
}

func (b *Binder) inScope(c *action.Call) bool { return b.InScope(c.Account, c.Log, c.Session) }

// scopeOf is inScope, with when that answer is certain. In a store that agents
// share, only an effect shows whose session it is, so that may be the agent's end.
func (b *Binder) scopeOf(c *action.Call, owners []*action.Agent) (in bool, certain clock.Deadline) {
	in = b.inScope(c)
	if in || b.Outside(c) {
		return in, clock.Now
	}
	during := func(change *action.FileChange) bool { return c.Window().Holds(change.Start) }
	for _, a := range owners {
		if !a.Profile.SharedStore {
			continue
		}
		if c.Kind == transcript.File && slices.ContainsFunc(b.matchFile(c, a).Changes, during) {
			return true, clock.Now
		}
		certain = max(certain, a.EndedBy(b.clock))
	}
	return false, certain
}

// claimSession notes that a call turned out to be this agent's.
func (b *Binder) claimSession(a *action.Agent, c *action.Call) {
	bk := b.book(c.Account)
	b.effects.LogClaimed(c.Log, a, c.Session)
	if _, owned := bk.sessions.Use(c.Session, maxSessions); owned {
		return
	}
	bk.sessions.Put(c.Session, struct{}{}, maxSessions)
	for _, other := range bk.waiting { // they may have waited to be in scope
		b.schedule.Wake(other)
	}
}
