package reconcile

import (
	"cmp"
	"slices"
	"time"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/trust"
	"tracekit/reconcile/shell"
)

// ChangedCode is the rule of the finding that a hook, a server or a start-up
// file ran code which a reported call had changed. Each version gets one.
const ChangedCode = "changed-code"

// rereadWait is how long after a change its file's content may take to be read.
const rereadWait = time.Second

// changedCode returns the taint on any such code that a tree ran.
func changedCode(t *action.Tree) *trust.Taint {
	if !t.Account.Trust.AnyTaint() {
		return nil
	}
	ran := t.RanChanged()
	if ran.IsNews() || t.Bound.Reading == nil {
		return ran
	}
	return cmp.Or(t.Account.Trust.Tainted(trust.Definitions(t.Bound.Reading.Check().Uses()), t.Start), ran)
}

// falseDefinition returns the taint on an alias or function that makes a command
// a GAP: a hidden change brought it, or it took the place of the program that the call names.
func falseDefinition(t *action.Tree, reading *action.Reading) *trust.Taint {
	setup := t.Account.Trust
	if !setup.AnyTaint() {
		return nil
	}
	uses := reading.Check().Uses()
	if taint := setup.Tainted(trust.Definitions(uses), t.Start); taint == nil || !taint.Reported {
		return taint
	}
	replacing := slices.DeleteFunc(uses, func(use shell.Use) bool { return !use.Replaces })
	return setup.Tainted(trust.Definitions(replacing), t.Start)
}

// noteAuthors tells trust how an action was judged, in case it changed a set-up file.
func (e *Engine) noteAuthors(gap bool, b *action.Base, c *action.Call, parts []*action.Base) {
	e.trust.Judged(b.Root, gap)
	if c != nil && b != &c.Base {
		e.trust.Judged(c.Root, gap)
	}
	for _, part := range parts {
		e.trust.Judged(part.Root, gap)
	}
}

// flagChangedCode notes on a ruling that its action ran changed code. It gives
// the first action to run each version a finding, and reports whether it did.
func (e *Engine) flagChangedCode(last *shown, r *ruling) bool {
	taint := r.changed
	if taint == nil || r.reason == Pending {
		return false
	}
	message := "what it ran depends on " + taint.Path + ", which action " + taint.By + " had changed"
	r.tainted = taint.Path
	if !e.trust.Flag(taint) {
		if len(last.findings) == 0 {
			r.notes = append(slices.Clip(r.notes), message)
		}
		return false
	}
	finding := Finding{Rule: ChangedCode, Severity: "high", Message: message, Action: taint.By, Fails: true}
	last.findings = append(last.findings, finding)
	return true
}
