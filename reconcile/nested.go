package reconcile

import "slices"

// A nestedCall is the verdict on a call of an agent that a command started,
// itself or through other agents.
type nestedCall struct {
	action  *action
	verdict Verdict
}

// adopt makes a call of an agent that t started no cleaner than t, or than any
// command above t.
func (t *tree) adopt(a *action, v *Verdict) {
	for ; t != nil; t = t.agent.within {
		t.nested = slices.DeleteFunc(t.nested, func(old nestedCall) bool { return old.action == a })
		if v.Reason == Pending {
			continue
		}
		if t.lower(v); v.Label != Gap && !t.retired {
			t.nested = keepLast(t.nested, nestedCall{a, *v}, maxWaiting)
		}
	}
}

// lower gives a verdict the tree's own reason, if that is worse.
func (t *tree) lower(v *Verdict) bool {
	if t.shown == "" || t.shown == Pending || !t.shown.Label().worse(v.Label) {
		return false
	}
	v.Label, v.Reason = t.shown.Label(), t.shown
	v.Rule = "its agent was started by action " + t.root + ", which is not clean"
	return true
}

func (l Label) worse(than Label) bool {
	return than != Gap && l != than && (l == Gap || l == Unevaluable)
}

// passDown issues again the verdicts that the tree's own now lowers.
func (e *Engine) passDown(t *tree) {
	for _, n := range t.nested {
		if v := n.verdict; t.lower(&v) && v.Label.worse(n.action.shown.Label()) {
			e.issue(&v, n.action.shown)
			n.action.shown = v.Reason
		}
	}
}
