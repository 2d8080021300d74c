package reconcile

import (
	"fmt"
	"slices"
	"time"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/bind"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/evidence"
	"tracekit/reconcile/internal/trust"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A judge rules on actions, and changes nothing. A ruling that comes with a
// deadline holds only once that is reached: until then the action is to be
// looked at again, then or when it has something new.
type judge struct {
	clock    *clock.Clock
	evidence *evidence.Evidence
	calls    *bind.Binder
	profiles []*profile.Profile
}

// A ruling is a judgement, before it is joined with the action's evidence.
type ruling struct {
	reason          Reason
	said, did, rule string
	notes           []string
	deciding        []sensor.Effect

	suggest, tainted, cause string
	unchecked               bool

	// changed is the taint on code that the action ran, after a reported call changed it.
	changed *trust.Taint

	// timing is set for a confirmed call whose order later ones are held to.
	timing *action.CallTiming
	// noTranscript is set for the one GAP of an agent whose transcript cannot be found.
	noTranscript bool
}

const saidNothing = "nothing"

var doubtReasons = [...]Reason{
	evidence.Lost: EventsLost, evidence.Unwatched: NotWatching, evidence.Uncovered: NotCovered,
}

func doubtful(d *evidence.Doubt) ruling { return ruling{reason: doubtReasons[d.Kind], rule: d.Why} }

// blame explains a GAP by the tainted file behind it, if there is one.
func blame(r ruling, taint *trust.Taint) ruling {
	if taint != nil {
		r.tainted, r.cause = taint.Path, taint.By
		r.rule = taint.Path + " explains nothing since action " + taint.By + " changed it, until an administrator accepts it"
	}
	return r
}

// longRunningBy returns when an action has gone on for so long that its end is not waited for.
func (j judge) longRunningBy(b *action.Base) clock.Deadline {
	return j.clock.After(b.Start.Add(clock.LongRunning))
}

// unreported completes the GAP of an agent's action during a span that no call
// has claimed, unless the transcript could not have held that call.
func (j judge) unreported(b *action.Base, during clock.Span, r ruling) ruling {
	a := b.Agent
	switch {
	case a.Unrecorded:
		return ruling{reason: Unverifiable, did: r.did, rule: "the person started this session with no transcript"}
	case j.cutShort(a, during):
		r.reason, r.rule, r.suggest = NotWatching, "the watch stopped before its call could be written", ""
	case a.MayHaveLost(during.From, j.evidence.SeesEveryExit()):
		return ruling{reason: Unverifiable, did: r.did, rule: "the agent was killed before it had saved its latest records"}
	case !j.lacksTranscript(a):
	case a.NoTranscript == "" || a.NoTranscript == b.Root:
		r.rule = "no transcript of this agent can be found, so nothing explains this or what else it did"
		r.noTranscript = true
	default:
		rule := "no transcript of this agent can be found: see action " + a.NoTranscript
		return ruling{reason: Unverifiable, did: r.did, rule: rule, cause: a.NoTranscript, deciding: r.deciding}
	}
	return r
}

// lacksTranscript reports whether an agent is known to have written none that could be read.
func (j judge) lacksTranscript(a *action.Agent) bool {
	wasRead := func(l *action.Log) bool { return l.Read }
	return j.evidence.Covers(sensor.Write) && !a.Seeded && !slices.ContainsFunc(a.Logs, wasRead)
}

// cutShort reports whether a live watch stopped before the agent could have
// written down what it did during a span.
func (j judge) cutShort(a *action.Agent, during clock.Span) bool {
	if !j.clock.Closed() || !j.clock.AsWritten || !a.Life.Open() {
		return false
	}
	justBegun := j.clock.Now().Sub(during.From) < clock.Slack && !a.TurnEnd().After(during.From)
	return justBegun || a.Profile.Shell.RecordsAtExit && during.Open()
}

// inOrder turns a confirmation into a mismatch if the transcript has the call
// and one of the agent's latest the wrong way round.
func (j judge) inOrder(c *action.Call, b *action.Base, r ruling) ruling {
	isNew := r.reason.Label() == Confirmed && lastShown(b).reason.Label() != Confirmed
	timed := c.StatesStatus() && !c.Tentative && !c.Typed && !c.Unclocked && !c.Time.IsZero() && !c.Ended.IsZero()
	// A log's clock may be off, and equal commands then bind crosswise.
	if !isNew || !timed || b.Bound.Ambiguous && j.evidence.Lossy {
		return r
	}
	r.timing = &action.CallTiming{ID: c.ID, Asked: c.Time, Answered: c.Ended, Began: b.Start}
	for _, other := range b.Agent.Confirmed {
		switch {
		case r.timing.OvertakenBy(other):
			r.reason, r.rule = Mismatch, "the transcript puts it before call "+other.ID+", and it happened after"
		case other.OvertakenBy(*r.timing):
			r.reason, r.rule = Mismatch, "the transcript puts it after call "+other.ID+", and it happened before"
		}
	}
	return r
}

func (j judge) ownRun(run *action.OwnRun) (ruling, clock.Deadline) {
	a, name := run.Agent, run.Agent.Profile.Name
	ended := a.EndedBy(j.clock)
	due := min(ended, j.clock.WhileRunning(j.longRunningBy(&run.Base)))
	switch {
	case run.Kind == action.Unclaimable && len(run.Sample) > 0:
		r := ruling{reason: Unreported, said: saidNothing, rule: "no call or housekeeping rule explains this"}
		r.did = name + " itself " + Describe(&run.Sample[0])
		return r, min(ended, j.clock.WhileRunning(clock.Now))
	case run.Kind == action.OwnTraffic:
		did := name + " made its own connections"
		return ruling{reason: AgentTraffic, did: did, rule: "an agent's own connections are listed, not judged"}, due
	case a.Seeded && !j.evidence.Tree: // a watch of one tree asks only about its own command
		did := name + " was already running"
		return ruling{reason: NotWatching, did: did, rule: "what it did before the watch began is unknown"}, due
	}
	did := name + " kept its own files"
	return ruling{reason: Housekeeping, did: did, rule: "the profile lists these paths as the agent's own"}, due
}

func (j judge) loss(l *action.Loss) (ruling, clock.Deadline) {
	r := ruling{reason: EventsLost, did: "evidence was lost: " + l.Cause}
	r.rule = "what was not recorded cannot be called clean"
	return r, min(j.clock.After(l.End.Add(time.Second)), j.longRunningBy(&l.Base))
}

// flaw rules on damage to a transcript or a change to its past, if it matters to this watch.
func (j judge) flaw(f *action.Flaw) (r ruling, matters bool) {
	entry := &f.Entry
	r = ruling{reason: Tampered, said: "the calls that were read earlier", rule: "a transcript may only grow"}
	r.did = fmt.Sprintf("%s changed: %s", entry.File, entry.Cause)
	matters = j.calls.InScope(f.Account, f.Log, entry.Session)
	switch entry.Type {
	case transcript.Damaged:
		r = ruling{reason: Unreadable, rule: "a call may be hidden in what cannot be read"}
		r.did = fmt.Sprintf("%s:%d: %s", entry.File, entry.Line, entry.Cause)
		old := !j.clock.AsWritten && !entry.Time.IsZero() && !j.evidence.Watched(clock.At(entry.Time))
		matters = matters && !old
	case transcript.Removed:
		matters = matters && !f.Log.Dropped
	}
	if entry.Call != nil {
		r.said = said(entry.Call) + "; in call " + entry.Call.ID
	}
	return r, matters
}
