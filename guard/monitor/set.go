// Package monitor checks temporal rules over a stream of steps.
//
// A [Step] is a call or an effect, reduced to named events. A [Set] runs every
// [Rule] over the steps, in bounded memory and with no clock of its own. It says
// which steps changed it, and those steps alone, given to a new Set, yield the
// same violations. That is how a ledger's findings are verified.
package monitor

import (
	"fmt"
	"math"
	"time"
)

// maxTraces is how many traces one rule remembers. The oldest is then ended.
const maxTraces = 1 << 14

// A Set is the state of some rules. It is for one goroutine.
type Set struct {
	rules []*rule
	idle  kinds
	due   int64 // no timed obligation expires before this

	changed, obliged bool
	violations       []Violation
	spare            *trace
}

// A RuleError says which rule is wrong.
type RuleError struct {
	Rule string
	Err  error
}

func (e *RuleError) Error() string { return fmt.Sprintf("rule %s: %v", e.Rule, e.Err) }
func (e *RuleError) Unwrap() error { return e.Err }

// New returns a set that has seen nothing.
func New(events []Event, rules []Rule) (*Set, error) {
	if len(events) > MaxEvents {
		return nil, fmt.Errorf("%d events, but at most %d are allowed", len(events), MaxEvents)
	}
	s := &Set{due: math.MaxInt64, spare: new(trace)}
	for _, spec := range rules {
		r, err := compile(spec, events)
		if err != nil {
			return nil, &RuleError{spec.Name, err}
		}
		s.rules = append(s.rules, r)
		for k := range End {
			if r.idle(k) {
				s.idle |= 1 << k
			}
		}
	}
	return s, nil
}

// Stateless returns the test of whether a step breaks a valid rule, or nil if
// that depends on earlier steps. The test is safe for concurrent use.
func Stateless(events []Event, spec Rule) func(Kind, Events) bool {
	r, err := compile(spec, events)
	if err != nil || !r.isStateless() {
		return nil
	}
	return func(kind Kind, now Events) bool {
		return r.firstKinds.has(kind) && r.first.holds(now, now) == (r.Monitor == Never)
	}
}

// Wants reports whether a step could matter, before the work of describing it.
func (s *Set) Wants(kind Kind, events Events) bool { return events != 0 || s.idle.has(kind) }

// Due returns the time after which a [Tick] can next find a missed deadline.
func (s *Set) Due() (at time.Time, waiting bool) { return time.Unix(0, s.due), s.due != math.MaxInt64 }

// Step takes the next step, and reports what it broke and whether it changed
// the set. The violations are valid until the next call.
func (s *Set) Step(step *Step) (violations []Violation, changed bool) {
	s.violations, s.changed, s.obliged = s.violations[:0], false, false
	if step.Kind == Tick || step.Kind == End {
		s.sweep(step)
		return s.violations, s.changed
	}
	for _, r := range s.rules {
		if r.listens.has(step.Kind) {
			s.advance(r, step)
		}
	}
	return s.violations, s.changed
}

// Obliged reports whether the last step triggered a response, so that a
// violation may name it much later.
func (s *Set) Obliged() bool { return s.obliged }

// sweep applies a Tick or an End to every trace.
func (s *Set) sweep(step *Step) {
	s.due = math.MaxInt64
	for _, r := range s.rules {
		if r.Monitor != Response {
			continue
		}
		for _, key := range r.order {
			t := r.traces[key]
			if r.clock == 0 {
				s.expire(r, t, step.Time.UnixNano())
			}
			if step.Kind == End {
				s.end(r, t)
			} else if r.clock == 0 && t.waiting.len() > 0 {
				s.due = min(s.due, t.waiting.front().due)
			}
		}
	}
}
