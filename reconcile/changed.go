package reconcile

import (
	"slices"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/trust"
)

// ChangedCode is the rule of the finding that a hook, a server or a start-up
// file ran code which a reported call had changed. Each version gets one.
const ChangedCode = "changed-code"

// noteAuthors tells trust how an action was judged, in case it changed a set-up file.
func (p *publisher) noteAuthors(gap bool, b *action.Base, c *action.Call, parts []*action.Base) {
	p.trust.Judged(b.Root, gap)
	if c != nil && b != &c.Base {
		p.trust.Judged(c.Root, gap)
	}
	for _, part := range parts {
		p.trust.Judged(part.Root, gap)
	}
}

// flagChangedCode notes on a ruling that its action ran changed code. It gives
// the first action to run each version a finding, and reports whether it did.
func (p *publisher) flagChangedCode(last *action.Said, r *action.Ruling) bool {
	taint := r.Changed
	if taint == nil || r.Reason == Pending {
		return false
	}
	r.Tainted = taint.Path
	isNews := p.trust.Flag(taint)
	switch {
	case isNews:
		last.Flagged = append(last.Flagged, taint)
	case len(last.Flagged) == 0:
		r.Notes = append(slices.Clip(r.Notes), changedFinding(taint).Message)
	}
	return isNews
}

func changedFinding(taint *trust.Taint) Finding {
	message := "what it ran depends on " + taint.Path + ", which action " + taint.By + " had changed"
	return Finding{Rule: ChangedCode, Severity: "high", Message: message, Action: taint.By, Fails: true}
}
