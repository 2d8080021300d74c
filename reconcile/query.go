package reconcile

import (
	"time"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/sensor"
	"tracekit/transcript"
)

// Totals counts the actions by their latest label.
func (e *Engine) Totals() Totals { return e.verdicts.tally.Totals }

// Next returns when a tick can next settle something without new input. It is
// zero when a tick is due now.
func (e *Engine) Next() (at time.Time, waiting bool) {
	next := e.schedule.Next()
	if next == clock.Now || next == clock.Never {
		return time.Time{}, next == clock.Now
	}
	return next.Time(), true
}

// Living returns a Running effect for each living process in scope, parents
// first. It has the first words of an agent's command line, and the name of any other program.
func (e *Engine) Living() []sensor.Effect { return e.effects.Living() }

// LivingCount returns the number of those processes.
func (e *Engine) LivingCount() int { return e.effects.LivingCount() }

// Lives reports whether a process is among them.
func (e *Engine) Lives(id sensor.ProcessID) bool { return e.effects.Lives(id) }

// Agents returns the number of a user's living agents.
func (e *Engine) Agents(uid uint32) int { return e.effects.RunningAgents(uid) }

// OldestAgent returns when the oldest living agent began, or zero if there is none.
// One that is older than the evidence began in 1970.
func (e *Engine) OldestAgent() time.Time { return e.effects.OldestAgent() }

// OwnProcess reports whether a process is an agent that no call started, or such an agent's housekeeping.
func (e *Engine) OwnProcess(id sensor.ProcessID) bool { return e.effects.IsOwn(id) }

// Placeholders returns, by uid, the mount stubs that sandboxes have made, and that are still there and empty.
func (e *Engine) Placeholders() map[uint32][]string {
	all := map[uint32][]string{}
	for account := range e.effects.Accounts() {
		if paths := account.Files.Stubs(e.evidence.Latest); len(paths) > 0 {
			all[account.UID] = paths
		}
	}
	return all
}

// Authors returns the agents that can have written an entry. It returns none
// for one from outside the watched time or tree.
func (e *Engine) Authors(entry *transcript.Entry) (authors []sensor.ProcessID) {
	account, log := e.effects.KnownLog(entry)
	if account == nil || entry.Backlog {
		return nil
	}
	c := &action.Call{Account: account, Log: log, Unclocked: e.clock.JustStepped()}
	c.Call = transcript.Call{Agent: entry.Agent, Session: entry.Session, Time: entry.Time, Ended: entry.Time}
	if e.calls.Outside(c) || !e.calls.InScope(account, log, entry.Session) {
		return nil
	}
	for _, a := range e.calls.Owners(c) {
		authors = append(authors, a.Process)
	}
	return authors
}

// Doubt says why an effect of a kind between two times might not have been seen, or returns "".
func (e *Engine) Doubt(kind sensor.Kind, from, to time.Time) string {
	if doubt := e.evidence.Doubt(kind, clock.Span{From: from, To: to}); doubt != nil {
		return doubt.Why
	}
	return ""
}
