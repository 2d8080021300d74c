// Package bind joins calls to the commands and file changes that they report.
//
// Content and ancestry make a binding: the same command or path, from an agent
// that can have written the call's log. Time only vetoes one, or breaks a tie.
// This stage knows nothing of processes, and gives no verdict.
package bind

import (
	"cmp"
	"slices"
	"time"

	"tracekit/internal/recent"
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/evidence"
	"tracekit/transcript"
)

const (
	// maxSettled bounds the ids of settled calls, which are kept to know their copies.
	maxSettled = 1 << 16
	// maxSessions bounds the sessions that are known to be in scope.
	maxSessions = 1 << 14
)

// A Binder holds the calls that are not yet dismissed. One that it binds to a tree is
// settled in the schedule at once, and must still be dismissed when its tree is settled.
type Binder struct {
	clock    *clock.Clock
	evidence *evidence.Evidence
	schedule *action.Schedule
	effects  Attribution
	books    map[*action.Account]*book
}

// Attribution owns the agents, their logs and their effects. It is told what a call has shown of them.
// The stage in package attribute is one, and documents the methods.
type Attribution interface {
	CallRead(l *action.Log, session string, at time.Time)
	LogClaimed(l *action.Log, a *action.Agent, session string)
	CommandClaimed(t *action.Tree, r *action.Reading)
	ChangeClaimed(c *action.FileChange, asserted bool)
	OwnWriteClaimed(a *action.Agent, write *action.OwnWrite, root string)
}

// New returns a binder that has no calls.
func New(c *clock.Clock, ev *evidence.Evidence, s *action.Schedule, effects Attribution) Binder {
	return Binder{c, ev, s, effects, map[*action.Account]*book{}}
}

// A book is one user's calls.
type book struct {
	open    map[key]*action.Call
	waiting []*action.Call // that nothing is bound to, oldest first
	typing  []*action.Call // the latest that typed into a command
	// computing are the latest scripts that may have run commands of which there is no record.
	computing []*action.Call
	// settled holds how each settled call ended.
	settled recent.Marks[key, Ending]
	// unsure holds the verdict's id of each settled call that did not run for lack of a result.
	unsure recent.Map[uint64, string]
	// sessions are those that an agent in scope owns.
	sessions recent.Map[string, struct{}]
}

type key struct{ agent, session, id string }

func keyOf(c *transcript.Call) key { return key{c.Agent, c.Session, c.ID} }

func (k key) hash() uint64 { return recent.DigestOf(k) }

// noCalls is the book of a user who has made none. It is never written.
var noCalls book

func (b *Binder) book(account *action.Account) *book { return cmp.Or(b.books[account], &noCalls) }

// Called takes a call's latest record, and returns the call. It returns nil for
// one that is dismissed, and is heard again only to contradict itself or its verdict.
func (b *Binder) Called(account *action.Account, log *action.Log, entry *transcript.Entry) *action.Call {
	if b.books[account] == nil {
		b.books[account] = &book{open: map[key]*action.Call{}}
	}
	record := *entry.Call
	record.Output = ""
	c := b.book(account).open[keyOf(&record)]
	if c == nil {
		c = b.begin(account, log, entry, &record)
	}
	if c == nil {
		return nil
	}
	if bk := b.book(account); record.Computed && !c.Computed {
		bk.computing = recent.Append(bk.computing, c, action.MaxRecent)
	}
	c.Call, c.Learned = record, cmp.Or(entry.Time, b.clock.Now())
	b.restamp(c)
	if !entry.Backlog {
		b.effects.CallRead(c.Log, c.Session, c.Time)
	}
	b.wake(c)
	return c
}

func (b *Binder) begin(account *action.Account, log *action.Log, entry *transcript.Entry, record *transcript.Call,
) *action.Call {
	bk, k := b.book(account), keyOf(record)
	was, settled := bk.settled.Get(k)
	if was == changedEarly && action.Refused(record) {
		record.Conflict = "it is said to be refused, long after its change was made"
	}
	unsure, _ := bk.unsure.Get(k.hash())
	revived := unsure != "" && action.Asserted(record)
	if settled && !revived && record.Conflict == "" {
		return nil
	}
	c := &action.Call{Account: account, Log: log, Backlog: entry.Backlog, Unclocked: b.clock.JustStepped()}
	start := cmp.Or(record.Time, entry.Time, b.clock.Now())
	b.schedule.Begin(c, account.UID, nil, start, "call", k.agent, k.session, k.id)
	if revived {
		c.Root, c.Revived = unsure, true
	}
	bk.open[k] = c
	bk.waiting = append(bk.waiting, c)
	if record.Kind == transcript.Stdin {
		bk.typing = recent.Append(bk.typing, c, action.MaxWaiting)
	}
	return c
}

func (b *Binder) wake(c *action.Call) {
	if c.Tree != nil {
		b.schedule.Wake(c.Tree)
	} else {
		b.schedule.Wake(c)
	}
}

// Overdue returns the oldest waiting call of a user who has too many, or nil.
func (b *Binder) Overdue(account *action.Account) *action.Call {
	if waiting := b.book(account).waiting; len(waiting) > action.MaxWaiting {
		return waiting[0]
	}
	return nil
}

// An Ending is what became of a call, as far as that matters to a later record of it.
type Ending uint8

// The endings of a call.
const (
	Judged       Ending = iota // it has a verdict, or needs none
	NotRun                     // nothing ran
	Changed                    // its change of a file was seen
	changedEarly               // and that was before it had a result
)

// Dismiss is the end of every call, bound or not. It settles the call, and frees the reading by which it is bound.
func (b *Binder) Dismiss(c *action.Call, ending Ending) {
	bk, k := b.book(c.Account), keyOf(&c.Call)
	b.schedule.Settle(c)
	bk.stopWaiting(c)
	if c.Tree != nil {
		c.Tree.Bound.Reading = nil
	}
	if bk.open[k] == c {
		delete(bk.open, k)
	}
	if ending == Changed && !c.Answered() {
		ending = changedEarly
	}
	bk.settled.Put(k, ending, maxSettled)
	if ending == NotRun && (!c.Answered() || c.Tentative) {
		bk.unsure.Put(k.hash(), c.Root, maxSettled)
	} else {
		bk.unsure.Remove(k.hash())
	}
}

func (bk *book) stopWaiting(c *action.Call) {
	switch i := slices.Index(bk.waiting, c); {
	case i == 0:
		bk.waiting[0], bk.waiting = nil, bk.waiting[1:]
	case i > 0:
		bk.waiting = slices.Delete(bk.waiting, i, i+1)
	}
}

// CommandBegan wakes the calls that may claim an agent's new command.
func (b *Binder) CommandBegan(a *action.Agent) {
	for _, c := range b.book(a.Account).waiting {
		if c.Answered() && !b.untimed(c) {
			b.schedule.Wake(c)
		}
	}
}

// AgentEnded wakes the calls that may have waited for an agent to say more.
func (b *Binder) AgentEnded(a *action.Agent) {
	for _, c := range b.book(a.Account).open {
		b.wake(c)
	}
}

// ClockStepped has time veto nothing for the calls that are waiting.
func (b *Binder) ClockStepped() {
	for _, bk := range b.books {
		for _, c := range bk.waiting {
			c.Unclocked = true
		}
	}
}

// ComputingDuring returns the script that may have computed a tree's command, or nil.
func (b *Binder) ComputingDuring(t *action.Tree) *action.Call {
	for _, c := range b.book(t.Account).computing {
		if c.Computed && !c.Refused() && c.Window().Holds(t.Start) && b.mayHaveMade(t.Agent, c) {
			return c
		}
	}
	return nil
}

// TypedInto returns the calls that typed into a tree's command.
func (b *Binder) TypedInto(t *action.Tree) (typed []*action.Call) {
	target := t.Bound.Call
	for _, c := range b.book(t.Account).typing {
		aimed := c.Target == target.ID || c.Target == "" && c.Distance(t.Ran()) == 0
		if aimed && c.Session == target.Session {
			typed = append(typed, c)
		}
	}
	return typed
}
