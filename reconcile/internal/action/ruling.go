package action

import (
	"tracekit/reconcile/internal/label"
	"tracekit/reconcile/internal/trust"
	"tracekit/sensor"
)

// A Ruling is a judgement, before it is joined with the action's evidence. The
// fields without a comment are those of a verdict.
type Ruling struct {
	Reason          label.Reason
	Said, Did, Rule string
	Notes           []string
	// Deciding are the effects that the verdict lists first.
	Deciding []sensor.Effect

	Suggest, Tainted string
	Unchecked        bool
	// Cause names the GAP that this follows from. As after a GAP of its own, the
	// action's changes to set-up files then count as hidden.
	Cause string

	// Changed is the taint on code that the action ran, after a reported call changed it.
	Changed *trust.Taint
	// Timing is set for a confirmed call whose order later ones are held to.
	Timing *CallTiming
	// NoTranscript is set for the one GAP of an agent whose transcript cannot be found.
	NoTranscript bool
}

// Said is what the latest verdict on an action said. Only the publisher of verdicts writes it.
type Said struct {
	// Reason is empty until there has been one.
	Reason   label.Reason
	Effects  uint64
	WithCall bool
	// Gap is its ruling, if that is a GAP, which is final.
	Gap *Ruling
	// Flagged are the changes of code for which it has a finding.
	Flagged []*trust.Taint
}

// SaidOfAgent is what the verdicts on an agent's actions mean for its later ones. Only the publisher writes it.
type SaidOfAgent struct {
	// NoTranscript is the root of the GAP which says that none of its transcripts can be found, if any.
	NoTranscript string
	// Confirmed are its latest confirmed calls, whose order a new one is held against.
	Confirmed []CallTiming
}
