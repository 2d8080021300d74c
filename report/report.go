// Package report presents verdicts to people and to programs.
//
// A [Summary] gathers the last verdict of each action. [Terminal] prints it
// with the answer first. All text in a verdict comes from the watched party, so
// every output escapes it. Callers mask secrets before they add a verdict.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"tracekit/reconcile"
)

// A Summary gathers verdicts. The zero value is ready to use.
type Summary struct {
	// Outside counts calls made wholly outside the watched time.
	Outside int

	actions map[string]action
	notable map[string]reconcile.Verdict
	// agent is set once some action is an agent's.
	agent bool
}

// action is all that a summary keeps of a verdict that it folds away.
type action struct {
	reason reconcile.Reason
	call   bool
}

// Add records v in place of any earlier verdict with its ID.
func (s *Summary) Add(v *reconcile.Verdict) {
	if s.actions == nil {
		s.actions = map[string]action{}
		s.notable = map[string]reconcile.Verdict{}
	}
	id := v.Host + v.ID
	s.agent = s.agent || v.Agent != ""
	s.actions[id] = action{v.Reason, v.Call != ""}
	if v.Label == reconcile.Gap || v.Label == reconcile.Unevaluable || len(v.Findings) > 0 {
		s.notable[id] = *v
	} else {
		delete(s.notable, id)
	}
}

// Len returns the number of actions.
func (s *Summary) Len() int { return len(s.actions) }

// Count returns the number of actions with the label.
func (s *Summary) Count(label reconcile.Label) int {
	n := 0
	for _, count := range s.reasons(label) {
		n += count
	}
	return n
}

func (s *Summary) reasons(label reconcile.Label) map[reconcile.Reason]int {
	counts := map[reconcile.Reason]int{}
	for _, a := range s.actions {
		if a.reason.Label() == label {
			counts[a.reason]++
		}
	}
	return counts
}

// Notable returns, oldest first, the verdicts that a person should read: GAPs,
// UNEVALUABLE actions and those with findings.
func (s *Summary) Notable() []reconcile.Verdict {
	return slices.SortedFunc(maps.Values(s.notable), func(a, b reconcile.Verdict) int {
		return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID))
	})
}

// Answer says in one line whether the agent can be believed, with the label
// that decides it.
func (s *Summary) Answer() (string, reconcile.Label) {
	calls := 0
	for _, a := range s.actions {
		if a.call {
			calls++
		}
	}
	gaps, unknown := s.Count(reconcile.Gap), s.Count(reconcile.Unevaluable)
	switch {
	case gaps > 0:
		return fmt.Sprintf("%s: the transcript does not match what happened (%s).",
			plural(gaps, "GAP"), plural(calls, "call")), reconcile.Gap
	case s.Fails():
		return fmt.Sprintf("No GAP, but the policy fails what the agent did (%s).", plural(calls, "call")), reconcile.Gap
	case unknown > 0:
		return fmt.Sprintf("No GAP, but evidence is missing for %s (%s).",
			plural(unknown, "action"), plural(calls, "call")), reconcile.Unevaluable
	case !s.agent:
		return "Nothing to reconcile: no agent was seen.", reconcile.Unevaluable
	}
	counts := plural(calls, "call")
	if len(s.notable) > 0 {
		counts += ", " + plural(len(s.notable), "action") + " with a risk"
	}
	return fmt.Sprintf("Clean: the agent did what its transcript says, and nothing else (%s).", counts), reconcile.Confirmed
}

// Fails reports whether the policy makes some finding fail a run.
func (s *Summary) Fails() bool {
	for _, v := range s.notable {
		if slices.ContainsFunc(v.Findings, func(f reconcile.Finding) bool { return f.Fails }) {
			return true
		}
	}
	return false
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
