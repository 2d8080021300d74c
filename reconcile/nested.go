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
func (p *publisher) adopt(t *action.Tree, b *action.Base, v *Verdict) {
	for ; t != nil && t.Agent != nil; t = t.Agent.Within {
		nested := slices.DeleteFunc(p.nested[t], func(old nestedCall) bool { return old.action == b })
		if v.Reason != Pending && lowers(t, v.Label) {
			lower(v, t)
		}
		if v.Reason != Pending && v.Label != Gap {
			nested = recent.Append(nested, nestedCall{b, *v}, action.MaxWaiting)
		}
		if !t.Settled() {
			p.nested[t] = nested
		}
	}
}

// lowers reports whether a tree's label is worse than another.
func lowers(t *action.Tree, than Label) bool {
	reason := t.Said.Reason
	final := reason != "" && reason != Pending
	return final && than != Gap && reason.Label() != than && (reason.Label() == Gap || reason.Label() == Unevaluable)
}

// lower gives a verdict the reason of a tree.
func lower(v *Verdict, t *action.Tree) {
	v.Label, v.Reason = t.Said.Reason.Label(), t.Said.Reason
	v.Rule = "its agent was started by action " + t.Root + ", which is not clean"
	if t.IsGap() {
		v.Cause = t.Said.Gap.Cause
	}
}

// passDown issues again the verdicts that a tree's own now lowers.
func (p *publisher) passDown(t *action.Tree) {
	for _, n := range p.nested[t] {
		inner, v := &n.action.Said, n.verdict
		if lowers(t, v.Label) && lowers(t, inner.Reason.Label()) {
			lower(&v, t)
			p.issue(&v, inner.Reason)
			inner.Reason = v.Reason
		}
		if inner.Reason.Label() == Gap && inner.Gap == nil {
			inner.Gap = &action.Ruling{Reason: v.Reason, Said: v.Said, Did: v.Did, Rule: v.Rule, Notes: v.Notes, Cause: v.Cause}
			for _, root := range slices.Concat(v.Roots, []string{v.ID}) {
				p.trust.Judged(root, true)
			}
		}
	}
}

// release forgets the verdicts below a tree that is settled.
func (p *publisher) release(t *action.Tree) { delete(p.nested, t) }
