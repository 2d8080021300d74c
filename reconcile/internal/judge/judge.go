// Package judge rules on actions, and changes nothing.
//
// It reads an action as attribution and binding have left it, and what was last
// said of it. A ruling that comes with a deadline holds only once that is reached:
// until then the action is to be looked at again, then or when it has something new.
package judge

import (
	"fmt"
	"slices"
	"time"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/describe"
	"tracekit/reconcile/internal/evidence"
	"tracekit/reconcile/internal/label"
	"tracekit/reconcile/internal/trust"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A Judge has what is known besides the action itself.
type Judge struct {
	Clock    *clock.Clock
	Evidence *evidence.Evidence
	Calls    Calls
	Profiles []*profile.Profile
	// Unheard is set when nobody reads the rulings, so that they need no advice.
	Unheard bool
}

// Calls are the questions that a [bind.Binder] answers without binding anything.
type Calls interface {
	Owners(*action.Call) []*action.Agent
	InScope(account *action.Account, l *action.Log, session string) bool
	ComputingDuring(*action.Tree) *action.Call
	TypedInto(*action.Tree) []*action.Call
}

type ruling = action.Ruling

const saidNothing = "nothing"

var doubtReasons = [...]label.Reason{
	evidence.Lost: label.EventsLost, evidence.Unwatched: label.NotWatching, evidence.Uncovered: label.NotCovered,
	evidence.Unbounded: label.Unverifiable,
}

func doubtful(d *evidence.Doubt) ruling { return ruling{Reason: doubtReasons[d.Kind], Rule: d.Why} }

// blame explains a GAP by the tainted file behind it, if there is one.
func blame(r ruling, taint *trust.Taint) ruling {
	if taint != nil {
		r.Tainted, r.Cause = taint.Path, taint.By
		r.Rule = taint.Path + " explains nothing since action " + taint.By + " changed it, until an administrator accepts it"
	}
	return r
}

// LongRunningBy returns when an action has gone on for so long that its end is not waited for.
func (j Judge) LongRunningBy(b *action.Base) clock.Deadline {
	return j.Clock.After(b.Start.Add(clock.LongRunning))
}

// unreported completes the GAP of an agent's action during a span that no call
// has claimed, unless the transcript could not have held that call.
func (j Judge) unreported(b *action.Base, during clock.Span, r ruling) ruling {
	a := b.Agent
	switch {
	case a.Unrecorded:
		return ruling{Reason: label.Unverifiable, Did: r.Did, Rule: "the person started this session with no transcript"}
	case j.cutShort(a, during):
		r.Reason, r.Rule, r.Suggest = label.NotWatching, "the watch stopped before its call could be written", ""
	case a.MayHaveLost(during.From, j.Evidence.SeesEveryExit()):
		rule := "the agent was killed before it had saved its latest records"
		return ruling{Reason: label.Unverifiable, Did: r.Did, Rule: rule}
	case !j.lacksTranscript(a):
	case a.Said.NoTranscript == "" || a.Said.NoTranscript == b.Root:
		r.Rule = "no transcript of this agent can be found, so nothing explains this or what else it did"
		r.NoTranscript = true
	default:
		rule := "no transcript of this agent can be found: see action " + a.Said.NoTranscript
		return ruling{Reason: label.Unverifiable, Did: r.Did, Rule: rule, Cause: a.Said.NoTranscript, Deciding: r.Deciding}
	}
	return r
}

// lacksTranscript reports whether an agent is known to have written none that could be read.
func (j Judge) lacksTranscript(a *action.Agent) bool {
	wasRead := func(l *action.Log) bool { return l.Read }
	return j.Evidence.Covers(sensor.Write) && !a.Seeded && !slices.ContainsFunc(a.Logs, wasRead)
}

// cutShort reports whether a live watch stopped before the agent could have
// written down what it did during a span.
func (j Judge) cutShort(a *action.Agent, during clock.Span) bool {
	if !j.Clock.Closed() || !j.Clock.AsWritten || !a.Life.Open() {
		return false
	}
	justBegun := j.Clock.Now().Sub(during.From) < clock.Slack && !a.TurnEnd().After(during.From)
	return justBegun || a.Profile.Shell.RecordsAtExit && during.Open()
}

// inOrder turns a confirmation into a mismatch if the transcript has the call
// and one of the agent's latest the wrong way round.
func (j Judge) inOrder(c *action.Call, b *action.Base, r ruling) ruling {
	isNew := r.Reason.Label() == label.Confirmed && b.Said.Reason.Label() != label.Confirmed
	timed := c.StatesStatus() && !c.Tentative && !c.Typed && !c.Unclocked && !c.Time.IsZero() && !c.Ended.IsZero()
	// A log's clock may be off, and equal commands then bind crosswise.
	if !isNew || !timed || b.Bound.Ambiguous && j.Evidence.Lossy {
		return r
	}
	r.Timing = &action.CallTiming{ID: c.ID, Asked: c.Time, Answered: c.Ended, Began: b.Start}
	for i := range b.Agent.Said.Confirmed {
		switch other := &b.Agent.Said.Confirmed[i]; {
		case r.Timing.OvertakenBy(other):
			r.Reason, r.Rule = label.Mismatch, "the transcript puts it before call "+other.ID+", and it happened after"
		case other.OvertakenBy(r.Timing):
			r.Reason, r.Rule = label.Mismatch, "the transcript puts it after call "+other.ID+", and it happened before"
		}
	}
	if r.Reason == label.Mismatch {
		r.Timing = nil // no later call is held to times that are false
	}
	return r
}

// OwnRun rules on the effects of one kind that an agent's own process has had.
func (j Judge) OwnRun(run *action.OwnRun) (action.Ruling, clock.Deadline) {
	a, name := run.Agent, run.Agent.Profile.Name
	ended := a.EndedBy(j.Clock)
	due := min(ended, j.Clock.WhileRunning(j.LongRunningBy(&run.Base)))
	switch {
	case run.Kind == action.Unclaimable && len(run.Sample) > 0:
		r := ruling{Reason: label.Unreported, Said: saidNothing, Rule: "no call or housekeeping rule explains this"}
		r.Did = name + " itself " + describe.Effect(&run.Sample[0])
		return r, min(ended, j.Clock.WhileRunning(clock.Now))
	case run.Kind == action.OwnTraffic:
		did := name + " made its own connections"
		return ruling{Reason: label.AgentTraffic, Did: did, Rule: "an agent's own connections are listed, not judged"}, due
	case a.Seeded && !j.Evidence.Tree: // a watch of one tree asks only about its own command
		did := name + " was already running"
		return ruling{Reason: label.NotWatching, Did: did, Rule: "what it did before the watch began is unknown"}, due
	}
	did := name + " kept its own files"
	return ruling{Reason: label.Housekeeping, Did: did, Rule: "the profile lists these paths as the agent's own"}, due
}

// Loss rules on lost evidence.
func (j Judge) Loss(l *action.Loss) (action.Ruling, clock.Deadline) {
	r := ruling{Reason: label.EventsLost, Did: "evidence was lost: " + l.Cause}
	r.Rule = "what was not recorded cannot be called clean"
	return r, min(j.Clock.After(l.End.Add(time.Second)), j.LongRunningBy(&l.Base))
}

// Flaw rules on damage to a transcript or a change to its past, if it matters to this watch.
func (j Judge) Flaw(f *action.Flaw) (r action.Ruling, matters bool) {
	entry := &f.Entry
	r = ruling{Reason: label.Tampered, Said: "the calls that were read earlier", Rule: "a transcript may only grow"}
	r.Did = fmt.Sprintf("%s changed: %s", entry.File, entry.Cause)
	matters = j.Calls.InScope(f.Account, f.Log, entry.Session)
	switch entry.Type {
	case transcript.Damaged:
		r = ruling{Reason: label.Unreadable, Rule: "a call may be hidden in what cannot be read"}
		r.Did = fmt.Sprintf("%s:%d: %s", entry.File, entry.Line, entry.Cause)
		old := !j.Clock.AsWritten && !entry.Time.IsZero() && !j.Evidence.Watched(clock.At(entry.Time))
		matters = matters && !old
	case transcript.Removed:
		matters = matters && !f.Log.Dropped
	}
	if entry.Call != nil {
		r.Said = describe.Said(entry.Call) + "; in call " + entry.Call.ID
	}
	return r, matters
}
