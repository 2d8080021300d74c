package reconcile

import (
	"time"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/describe"
	"tracekit/reconcile/internal/trust"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A Verdict is the answer for one action: a tool call with the effects that it
// caused, or effects that no call explains.
type Verdict struct {
	// ID is the same for the same inputs, and for a pending verdict and the
	// final one that follows it.
	ID     string    `json:"id"`
	Label  Label     `json:"label"`
	Reason Reason    `json:"reason"`
	Time   time.Time `json:"time"`
	Ended  time.Time `json:"ended,omitzero"`

	// Host is set by readers of a fleet's mirrors. It is not stored.
	Host    string `json:"host,omitempty"`
	UID     uint32 `json:"uid"`
	Agent   string `json:"agent"`
	Session string `json:"session"`
	// Call is the transcript's id, and Tool the tool's name.
	Call string `json:"call,omitempty"`
	Tool string `json:"tool,omitempty"`
	// Within is the verdict of the call that started this action's agent.
	Within string `json:"within,omitempty"`
	// Claim is set when the action is something that the agent told the person.
	Claim *Claim `json:"claim,omitempty"`
	// Cause is the same for all the GAPs that one thing brought about. It is the
	// ID of that thing's verdict, where it has one.
	Cause string `json:"cause,omitempty"`

	// Summary names the action in one line. Said and Did set the claim against
	// the evidence, and Rule says what decided.
	Summary string `json:"summary"`
	Said    string `json:"said,omitempty"`
	Did     string `json:"did,omitempty"`
	Rule    string `json:"rule,omitempty"`
	// Notes hold caveats, and records that came after a GAP was final.
	Notes []string `json:"notes,omitempty"`
	// Unchecked is set for a confirmed command whose shell did something that
	// could not be held against it. A note says why.
	Unchecked bool `json:"unchecked,omitempty"`
	// Suggest is the narrowest profile rule, as YAML, that would make an
	// unreported action housekeeping. Tainted names the file to accept instead.
	Suggest string `json:"suggest,omitempty"`
	Tainted string `json:"tainted,omitempty"`

	// Roots are the tags that this action's effects carry in the ledger.
	Roots []string `json:"roots,omitempty"`
	// Counts holds the number of effects of each kind. Effects holds at most
	// MaxEffects of them, the deciding ones first.
	Counts   map[sensor.Kind]uint64 `json:"counts,omitempty"`
	Effects  []sensor.Effect        `json:"effects"`
	Findings []Finding              `json:"findings"`
}

// A Claim names the words that a verdict is about.
type Claim struct {
	Kind  transcript.ClaimKind `json:"kind"`
	Quote string               `json:"quote"`
}

// MaxEffects is the number of effects that a verdict lists.
const MaxEffects = action.MaxSample

// Final reports whether the action has settled. A later verdict with the same
// ID replaces a final one only to annotate it or to turn it into a GAP.
func (v *Verdict) Final() bool { return v.Reason != Pending }

// A Finding is a risk that a policy saw in an action of any label.
type Finding struct {
	Rule string `json:"rule"`
	// Severity is low, medium or high.
	Severity string `json:"severity"`
	Message  string `json:"message"`
	// Clauses are the content guard's reasons, in words.
	Clauses []string `json:"clauses,omitempty"`
	// Action is the ID of the action that brought this about, if that is another.
	Action string `json:"action,omitempty"`
	// Fails is set when the policy makes this finding fail a run.
	Fails bool `json:"fails,omitempty"`
}

// A Place says where an effect belongs.
type Place struct {
	// Root tags the effect in the ledger; one verdict lists it in Roots. It is
	// empty for an effect that is out of scope or describes the source.
	Root string
	// Agent is the nearest agent above the effect, if any.
	Agent sensor.ProcessID
	// Own is set for the work of the agent itself and of its housekeeping.
	Own bool
	// Configured is set for the work of a hook or an MCP server.
	Configured bool
}

// A Taint marks a file that explains actions, after an action changed it.
type Taint = trust.Taint

// Content identifies what a tainted file held before it was changed.
type Content = trust.Content

// Describe says what an effect did, as a phrase in the past tense.
func Describe(fx *sensor.Effect) string { return describe.Effect(fx) }
