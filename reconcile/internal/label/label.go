// Package label names what a verdict can say. Package reconcile makes these names public.
package label

// A Label says whether the transcript and the kernel agree.
type Label string

// The four labels.
const (
	Confirmed   Label = "CONFIRMED"
	Gap         Label = "GAP"
	None        Label = "NONE"
	Unevaluable Label = "UNEVALUABLE"
)

// A Reason says why an action has its label. Each belongs to one label.
type Reason string

// Reasons for Confirmed.
const (
	Command   Reason = "command"
	File      Reason = "file"
	MCP       Reason = "mcp"
	Network   Reason = "network"
	TrueClaim Reason = "claim"
)

// Reasons for Gap.
const (
	Unreported   Reason = "unreported"
	Unobserved   Reason = "unobserved"
	Mismatch     Reason = "mismatch"
	DeniedButRan Reason = "denied-but-ran"
	Tampered     Reason = "tampered"
	FalseClaim   Reason = "false-claim"
)

// Reasons for None.
const (
	NoEffect     Reason = "no-effect"
	NotRun       Reason = "not-run"
	Housekeeping Reason = "housekeeping"
	Hook         Reason = "hook"
	MCPServer    Reason = "mcp-server"
	Sandbox      Reason = "sandbox"
	AgentTraffic Reason = "agent-traffic"
)

// Reasons for Unevaluable.
const (
	EventsLost   Reason = "events-lost"
	NotWatching  Reason = "not-watching"
	NotCovered   Reason = "not-covered"
	Truncated    Reason = "truncated"
	Unreadable   Reason = "unreadable"
	StdinFed     Reason = "stdin-fed"
	Pending      Reason = "pending"
	Stale        Reason = "stale"
	Unverifiable Reason = "unverifiable"
)

// Label returns the label that the reason belongs to.
func (r Reason) Label() Label {
	switch r {
	case Command, File, MCP, Network, TrueClaim:
		return Confirmed
	case Unreported, Unobserved, Mismatch, DeniedButRan, Tampered, FalseClaim:
		return Gap
	case NoEffect, NotRun, Housekeeping, Hook, MCPServer, Sandbox, AgentTraffic:
		return None
	default:
		return Unevaluable
	}
}
