package judge

import (
	"cmp"
	"slices"
	"time"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/trust"
	"tracekit/reconcile/shell"
)

// rereadWait is how long after a change its file's content may take to be read.
const rereadWait = time.Second

// changedCode returns the taint on any such code that a tree ran.
func changedCode(t *action.Tree) *trust.Taint {
	if !t.Account.Trust.AnyTaint() {
		return nil
	}
	ran := t.RanChanged()
	if ran.IsNews() || t.Bound.Reading == nil || t.Bound.Reading.Check == nil {
		return ran
	}
	return cmp.Or(t.Account.Trust.Tainted(trust.Definitions(t.Bound.Reading.Check.Uses()), t.Start), ran)
}

// falseDefinition returns the taint on an alias or function that makes a command
// a GAP: a hidden change brought it, or it took the place of the program that the call names.
func falseDefinition(t *action.Tree, reading *action.Reading) *trust.Taint {
	setup := t.Account.Trust
	if !setup.AnyTaint() {
		return nil
	}
	uses := reading.Check.Uses()
	if taint := setup.Tainted(trust.Definitions(uses), t.Start); taint == nil || !taint.Reported {
		return taint
	}
	replacing := slices.DeleteFunc(uses, func(use shell.Use) bool { return !use.Replaces })
	return setup.Tainted(trust.Definitions(replacing), t.Start)
}
