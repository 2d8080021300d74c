package gate

import (
	"fmt"
	"strings"
	"time"
	"unicode"
)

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

const capabilities = 4

// Axes returns the four capability axes, then the three context axes.
func Axes() []Axis {
	return []Axis{Destructive, Privilege, SecretExposure, Exfiltration, OffTask, UnresolvedChoice, ViolatesConstraint}
}

// A Source is what gave a decision its risk.
type Source string

// The sources.
const (
	Rules   Source = "rules"
	Judged  Source = "model"
	Service Source = "service" // the call was refused unread: no service, too many calls, a bad event
)

// A Decision is the gate's answer to one call. Its text has secrets masked.
// All but Time, UID and the scores is a claim by the process that asked.
type Decision struct {
	Time    time.Time `json:"time"`
	UID     uint32    `json:"uid"`
	Agent   string    `json:"agent,omitempty"`
	Session string    `json:"session,omitempty"`
	// Call is the transcript's id for the call. Gemini CLI gives none.
	Call    string `json:"call,omitempty"`
	Tool    string `json:"tool,omitempty"`
	Summary string `json:"summary,omitempty"`

	Answer Answer `json:"answer"`
	Source Source `json:"source"`
	// Unattended is set when the agent cannot ask, as Codex never can from a hook.
	Unattended bool `json:"unattended,omitempty"`
	// Risk is the highest score. Axis has it, for the given Reason.
	Risk   float64 `json:"risk"`
	Axis   Axis    `json:"axis,omitempty"`
	Reason string  `json:"reason,omitempty"`
	// Axes holds the scores. An axis that is absent was not scored.
	Axes map[Axis]float64 `json:"axes,omitempty"`
	// Note says why a configured model scored nothing.
	Note string `json:"note,omitempty"`
	// Latency is the time taken to decide, without starting the hook.
	Latency time.Duration `json:"latency_ns"`

	subject string // the command or the path, unmasked
}

// Refusal returns the decision for a call that cannot be judged.
func Refusal(reason string) *Decision {
	return &Decision{Time: time.Now(), Answer: Deny, Source: Service, Risk: 1, Reason: reason}
}

// Blocks reports whether the agent was told not to run the call.
func (d *Decision) Blocks() bool { return d.Answer == Deny || d.Answer == Ask && d.Unattended }

// message words a decision for the person and the agent.
func (d *Decision) message() string {
	text := "tracekit: " + d.Reason
	if d.Axis != "" {
		text += fmt.Sprintf(" (%s %.2f)", d.Axis, d.Risk)
	}
	if d.Answer == Ask && d.Blocks() {
		text += ". This needs the user's approval, which cannot be requested here: ask the user to do it"
	}
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text)
}
