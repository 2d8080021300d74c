package reconcile

import (
	"slices"

	"tracekit/internal/recent"
	"tracekit/reconcile/internal/action"
)

// A nestedCall is the verdict on a call of an agent that a command started,
// itself or through other agents.
type nestedCall struct {
	action  *action.Base
	verdict Verdict
}

// adopt makes the verdict on a call of an agent that t started no cleaner than
// t, or than any command above t.
func adopt(t *action.Tree, b *action.Base, v *Verdict) {
	for ; t != nil && t.Agent != nil; t = t.Agent.Within {
		outer := shownOf(&t.Base)
		outer.nested = slices.DeleteFunc(outer.nested, func(old nestedCall) bool { return old.action == b })
		if v.Reason == Pending {
			continue
		}
		if outer.lowers(v.Label) {
			outer.lower(v, t.Root)
		}
		if v.Label != Gap && !t.Settled() {
			outer.nested = recent.Append(outer.nested, nestedCall{b, *v}, action.MaxWaiting)
		}
	}
}

// lowers reports whether the action's label is worse than another.
func (s *shown) lowers(than Label) bool {
	label := s.reason.Label()
	final := s.reason != "" && s.reason != Pending
	return final && than != Gap && label != than && (label == Gap || label == Unevaluable)
}

// lower gives a verdict the reason of the action with this root.
func (s *shown) lower(v *Verdict, root string) {
	v.Label, v.Reason = s.reason.Label(), s.reason
	v.Rule = "its agent was started by action " + root + ", which is not clean"
	if s.gap != nil {
		v.Cause = s.gap.cause
	}
}

// passDown issues again the verdicts that a tree's own now lowers.
func (e *Engine) passDown(t *action.Tree) {
	outer := shownOf(&t.Base)
	for _, n := range outer.nested {
		inner, v := shownOf(n.action), n.verdict
		if outer.lowers(v.Label) && outer.lowers(inner.reason.Label()) {
			outer.lower(&v, t.Root)
			e.issue(&v, inner.reason)
			inner.reason = v.Reason
		}
	}
}
