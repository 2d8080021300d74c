package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"time"

	"tracekit/reconcile"
	"tracekit/sensor"
)

// Unchecked is a stretch of time in which something may have happened that no
// verdict tells of.
type Unchecked struct {
	Kind UncheckedKind `json:"kind"`
	// From and To bound it. Each is zero if it is not known.
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
	What string    `json:"what"`
	// Host is set for a fleet's mirror.
	Host string `json:"host,omitempty"`

	// Action is the id of the one action that it tells of, if it does.
	Action string `json:"-"`
	// Users are those whom it concerns, if it does not concern all.
	Users []uint32 `json:"-"`
	// RunBegan is set if it concerns the sessions from then on, though it came after their last record.
	RunBegan time.Time `json:"-"`
	// UnderWay is set if it is only a run that is still at work.
	UnderWay bool `json:"-"`
}

func (u Unchecked) String() string { return fmt.Sprintf("Not checked, %s: %s", u.When(), u.What) }

// An UncheckedKind says why something was not checked.
type UncheckedKind string

// The kinds.
const (
	Lost        UncheckedKind = "lost"         // effects or records were dropped
	Unfinished  UncheckedKind = "unfinished"   // a run was killed, failed or is under way
	LeftRunning UncheckedKind = "left-running" // a job outlived its watch
	Unplaced    UncheckedKind = "unplaced"     // an alarm in no session may be of the one asked about
	Elsewhere   UncheckedKind = "elsewhere"    // runs are in a ledger that was not read
	Pruned      UncheckedKind = "pruned"
	Damaged     UncheckedKind = "damaged"   // records are missing, or not as they were signed
	Rewritten   UncheckedKind = "rewritten" // a fleet's collector caught the host
)

// brief words it for a headline.
func (u Unchecked) brief() string {
	switch u.Kind {
	case Lost:
		return "part of the time was not recorded"
	case Unfinished:
		if u.UnderWay {
			return "a run is still at work"
		}
		return "a run did not finish"
	case LeftRunning:
		return "a job was still running when the watch ended"
	case Unplaced:
		return "an alarm of that time is in no session"
	case Elsewhere:
		return "some runs are in another ledger"
	case Pruned:
		return "older records were pruned"
	}
	return "the ledger does not verify"
}

// When words its times.
func (u Unchecked) When() string {
	from, to := localTime(u.From), localTime(u.To)
	switch {
	case u.From.IsZero() && u.To.IsZero():
		return "at an unknown time"
	case u.From.IsZero():
		return "before " + to
	case u.To.IsZero():
		return "from " + from
	case from == to:
		return "at " + from
	}
	return from + " to " + to
}

// ID names it, as a verdict's id names an action. One with no known start
// gets a new id as it grows, so that an acknowledgement covers only what was seen.
func (u Unchecked) ID() string {
	sum := sha256.Sum256(fmt.Append(nil, u.Kind, cmp.Or(u.From, u.To).UnixNano(), u.What))
	return cmp.Or(u.Action, fmt.Sprintf("%x", sum[:6]))
}

// Verdict returns it as an UNEVALUABLE action, for programs that read verdicts.
func (u Unchecked) Verdict() *reconcile.Verdict {
	reason := reconcile.NotWatching
	switch u.Kind {
	case Lost:
		reason = reconcile.EventsLost
	case Damaged, Rewritten:
		reason = reconcile.Unreadable
	}
	return &reconcile.Verdict{
		ID: u.ID(), Label: reconcile.Unevaluable, Reason: reason, Time: cmp.Or(u.From, u.To), Ended: u.To, Host: u.Host,
		Summary: u.What, Rule: fmt.Sprintf("not checked, %s: %s", u.When(), u.brief()),
		Effects: []sensor.Effect{}, Findings: []reconcile.Finding{},
	}
}

// Loss returns it as a loss of effects, for programs that read effects.
func (u Unchecked) Loss() *sensor.Effect {
	detail := &sensor.LossDetail{Kinds: sensor.AllKinds, Since: u.From, Cause: u.What}
	return &sensor.Effect{Kind: sensor.Loss, Time: cmp.Or(u.To, u.From, time.Now()), Loss: detail}
}
