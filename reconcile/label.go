package reconcile

import "tracekit/reconcile/internal/label"

// A Label says whether the transcript and the kernel agree.
type Label = label.Label

// The four labels.
const (
	Confirmed   = label.Confirmed   // they agree, which does not mean safe
	Gap         = label.Gap         // they disagree: the only alarm
	None        = label.None        // there is nothing to compare
	Unevaluable = label.Unevaluable // evidence is missing: never clean
)

// Labels are the four labels, the most urgent first.
var Labels = []Label{Gap, Unevaluable, Confirmed, None}

// A Reason says why an action has its label. Each belongs to one label, which its Label method returns.
type Reason = label.Reason

// Reasons for Confirmed.
const (
	Command   = label.Command
	File      = label.File
	MCP       = label.MCP
	Network   = label.Network
	TrueClaim = label.TrueClaim
)

// Reasons for Gap.
const (
	Unreported   = label.Unreported
	Unobserved   = label.Unobserved
	Mismatch     = label.Mismatch
	DeniedButRan = label.DeniedButRan
	Tampered     = label.Tampered
	FalseClaim   = label.FalseClaim
)

// Reasons for None.
const (
	NoEffect     = label.NoEffect
	NotRun       = label.NotRun
	Housekeeping = label.Housekeeping
	Hook         = label.Hook
	MCPServer    = label.MCPServer
	Sandbox      = label.Sandbox
	AgentTraffic = label.AgentTraffic
)

// Reasons for Unevaluable.
const (
	EventsLost   = label.EventsLost
	NotWatching  = label.NotWatching
	NotCovered   = label.NotCovered
	Truncated    = label.Truncated
	Unreadable   = label.Unreadable
	StdinFed     = label.StdinFed
	Pending      = label.Pending
	Stale        = label.Stale
	Unverifiable = label.Unverifiable
)
