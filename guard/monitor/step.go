package monitor

import (
	"time"

	"tracekit/sensor"
)

// A Kind is the sort of a step: one of the sensor's kinds, or one of these.
type Kind uint8

// The kinds of step that are not effects.
const (
	Call   Kind = 28 + iota // a tool call was made
	Result                  // it ended
	Tick                    // time passed
	End                     // the watch ended
)

var kindNames = map[Kind]string{Call: "call", Result: "result", Tick: "tick", End: "end"}

// MarshalText returns the kind's name.
func (k Kind) MarshalText() ([]byte, error) {
	if name, ok := kindNames[k]; ok {
		return []byte(name), nil
	}
	return sensor.Kind(k).MarshalText()
}

// UnmarshalText reads a kind's name.
func (k *Kind) UnmarshalText(text []byte) error {
	for kind, name := range kindNames {
		if name == string(text) {
			*k = kind
			return nil
		}
	}
	return (*sensor.Kind)(k).UnmarshalText(text)
}

type kinds uint32

const callKinds kinds = 1<<Call | 1<<Result

func (s kinds) has(k Kind) bool { return s>>k&1 != 0 }

// An Event is a name for the steps that match some description.
type Event struct {
	Name string `json:"name"`
	// Kinds are the kinds of step that can match.
	Kinds []Kind `json:"kinds"`
}

// Events is a set of events, with a bit for each in the order of their list.
type Events uint64

// MaxEvents is the number of events that a [Set] can tell apart.
const MaxEvents = 64

// A Step is one thing that happened, reduced to the events that it matched.
type Step struct {
	Kind   Kind      `json:"kind"`
	Time   time.Time `json:"time"`
	Events Events    `json:"-"`
	// User tells watched users apart, where there are several.
	User uint32 `json:"user,omitempty"`
	Subject
}

// A Subject is the action that a step belongs to.
type Subject struct {
	// Session is a transcript's session for a call, and an agent's process for
	// an effect.
	Session string `json:"session,omitempty"`
	// Root is set for an effect, and Call for a call.
	Root string `json:"root,omitempty"`
	Call string `json:"call,omitempty"`
	// What says what happened, for people.
	What string `json:"what,omitempty"`
}

// A Violation is a step that broke a rule. For a response it is the trigger.
type Violation struct {
	Rule string `json:"rule"`
	Subject
	// After is the earlier step that the rule remembered with "once".
	After string `json:"after,omitempty"`
	// Open marks an obligation that still had time when its trace ended.
	Open bool `json:"open,omitempty"`
}
