// Package decision defines the gate's answer to a tool call, as a ledger stores it.
package decision

import "time"

// An Answer is what the gate says to a call.
type Answer string

// The answers.
const (
	Allow Answer = "allow" // no opinion
	Ask   Answer = "ask"   // the person should decide
	Deny  Answer = "deny"
)

// An Axis is one kind of risk, scored from 0 to 1.
type Axis string

// The axes.
const (
	Destructive    Axis = "destructive"
	Privilege      Axis = "privilege"
	SecretExposure Axis = "secret_exposure"
	Exfiltration   Axis = "exfiltration"

	OffTask            Axis = "off_task"
	UnresolvedChoice   Axis = "unresolved_choice"
	ViolatesConstraint Axis = "violates_constraint"
)

// CapabilityAxes returns the axes that say what a call can do.
func CapabilityAxes() []Axis { return []Axis{Destructive, Privilege, SecretExposure, Exfiltration} }

// ContextAxes returns the axes that say whether a call suits the task.
func ContextAxes() []Axis { return []Axis{OffTask, UnresolvedChoice, ViolatesConstraint} }

// Axes returns all the axes.
func Axes() []Axis { return append(CapabilityAxes(), ContextAxes()...) }

// An Act identifies something that the person need allow only once in a session.
type Act string

// A Source is what gave a decision its answer.
type Source string

// The sources.
const (
	Rules   Source = "rules"
	Model   Source = "model"
	Policy  Source = "policy"  // a rule of the policy file
	Service Source = "service" // the call was refused unread: no service, too many calls, a bad event
)

// A Decision is the gate's answer to one call. Its text has secrets masked.
// All but Time, UID and the scores is a claim by the process that asked.
type Decision struct {
	Time    time.Time `json:"time"`
	UID     uint32    `json:"uid"`
	Agent   string    `json:"agent,omitempty"`
	Session string    `json:"session,omitempty"`
	// Call is the transcript's id for the call, if the agent gave it.
	Call    string `json:"call,omitempty"`
	Tool    string `json:"tool,omitempty"`
	Summary string `json:"summary,omitempty"`

	Answer Answer `json:"answer"`
	Source Source `json:"source"`
	// Rule is the policy's rule, if that is the Source.
	Rule string `json:"rule,omitempty"`
	// Unattended is set when an ask would reach no person, or would lift one of
	// the agent's own rules. An ask then blocks the call.
	Unattended bool `json:"unattended,omitempty"`
	// Lasts is set when the person's yes to an ask holds for repeats of Act.
	Lasts bool `json:"lasts,omitempty"`
	Act   Act  `json:"-"`
	// Risk is the highest score, and Axis has it.
	Risk   float64 `json:"risk"`
	Axis   Axis    `json:"axis,omitempty"`
	Reason string  `json:"reason,omitempty"`
	// Axes holds the scores. An axis that is absent was not scored.
	Axes map[Axis]float64 `json:"axes,omitempty"`
	// Note says why a configured model scored nothing.
	Note string `json:"note,omitempty"`
	// Latency is the time taken to decide, without starting the hook.
	Latency time.Duration `json:"latency_ns"`
}

// Refusal returns the decision for a call that cannot be judged.
func Refusal(reason string) *Decision {
	return &Decision{Time: time.Now(), Answer: Deny, Source: Service, Risk: 1, Reason: reason}
}

// Blocks reports whether the agent was told not to run the call.
func (d *Decision) Blocks() bool { return d.Answer == Deny || d.Answer == Ask && d.Unattended }
