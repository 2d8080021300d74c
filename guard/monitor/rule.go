package monitor

import (
	"errors"
	"fmt"
	"time"
)

// The five monitors.
const (
	Always       = "always"        // First holds at every step
	Never        = "never"         // First holds at no step
	BoundedCount = "bounded_count" // First holds at most Max times in any window
	Response     = "response"      // each First is answered by a Second in time
	Precedence   = "precedence"    // no Second comes before a First
)

// The ways to split steps into traces, which are monitored apart.
const (
	PerAction  = "action"
	PerSession = "session"
	PerUser    = "user"
)

// MaxWaiting bounds the Max of a count, and the open obligations of one trace.
const MaxWaiting = 4096

// A Rule is one monitor over conditions on events.
type Rule struct {
	Name    string `json:"name"`
	Monitor string `json:"monitor"`
	First   string `json:"first"`
	Second  string `json:"second,omitempty"`
	Max     int    `json:"max,omitempty"`
	// A window or deadline is a Duration, or else a number of Calls.
	Calls    int64         `json:"calls,omitempty"`
	Duration time.Duration `json:"duration,omitempty"`
	// Per is empty for the narrowest of session and user that the rule allows.
	Per string `json:"per,omitempty"`
}

// A rule is a Rule ready to run, with its traces.
type rule struct {
	Rule
	first, second condition
	remembered    Events
	// The rule listens to some kinds of step. It tests each condition only on
	// the kinds that the condition's events can match.
	listens, firstKinds, secondKinds kinds
	// clock is the kind of step that a window or deadline counts, if any.
	clock kinds

	traces map[traceKey]*trace
	order  []traceKey // oldest first
}

func compile(spec Rule, events []Event) (*rule, error) {
	r := &rule{Rule: spec, traces: map[traceKey]*trace{}}
	var err error
	r.first, err = parseCondition(r.First, events)
	if err != nil {
		return nil, err
	}
	if r.Monitor == Response || r.Monitor == Precedence {
		r.second, err = parseCondition(r.Second, events)
		if err != nil {
			return nil, err
		}
	}
	kindsOf := func(set Events) (all kinds) {
		for i, e := range events {
			for _, k := range e.Kinds {
				all |= kinds(set>>i&1) << k
			}
		}
		return all
	}
	first, firstOnce := r.first.events()
	second, secondOnce := r.second.events()
	if first == 0 || r.second != nil && second == 0 {
		return nil, errors.New(`a condition needs an event without "once", to say which steps it is about`)
	}
	r.remembered = firstOnce | secondOnce
	r.firstKinds, r.secondKinds = kindsOf(first), kindsOf(second)
	r.listens = r.firstKinds | r.secondKinds | kindsOf(r.remembered)
	if windowed := r.Monitor == BoundedCount || r.Monitor == Response; windowed && r.Duration == 0 {
		r.clock = 1 << Call
		r.listens |= r.clock
	}
	if r.listens.has(Result) { // it then meets each call once, at its result
		for _, set := range []*kinds{&r.listens, &r.firstKinds, &r.secondKinds, &r.clock} {
			if set.has(Call) {
				*set = *set&^(1<<Call) | 1<<Result
			}
		}
	}
	return r, r.check()
}

func (r *rule) isStateless() bool {
	return r.remembered == 0 && (r.Monitor == Always || r.Monitor == Never)
}

func (r *rule) check() error {
	switch r.Monitor {
	case Always, Never, Response, Precedence:
	case BoundedCount:
		if r.Max < 0 || r.Max > MaxWaiting {
			return fmt.Errorf("max must be from 0 to %d", MaxWaiting)
		}
		if r.Calls == 0 && r.Duration == 0 {
			return errors.New("the window must be above zero")
		}
	default:
		return fmt.Errorf("no monitor is named %q", r.Monitor)
	}
	if r.Calls < 0 || r.Duration < 0 {
		return errors.New("a window or deadline cannot be negative")
	}
	// Which call an effect belongs to is known only once its action has settled.
	mixed := r.listens&callKinds != 0 && r.listens&^callKinds != 0 && !r.isStateless()
	switch r.Per {
	case "":
		r.Per = PerSession
		if mixed {
			r.Per = PerUser
		}
	case PerAction, PerSession:
		if mixed {
			return errors.New("a rule that relates effects to calls, or counts a window for effects in calls, must be per user")
		}
	case PerUser:
	default:
		return fmt.Errorf("per is action, session or user, not %q", r.Per)
	}
	return nil
}

// idle reports whether a step of this kind that matches no event can matter.
func (r *rule) idle(k Kind) bool {
	vacuous := func(c condition) bool {
		for _, t := range c {
			if t.now == 0 {
				return true
			}
		}
		return false
	}
	testsFirst := r.firstKinds.has(k) && (r.Monitor == Always || vacuous(r.first))
	return r.clock.has(k) || testsFirst || r.secondKinds.has(k) && vacuous(r.second)
}
