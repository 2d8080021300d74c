package reconcile

import (
	"slices"

	"tracekit/sensor"
)

// Unjudged returns the verdict of an action that a killed watch stored under root,
// beginning with the effect first, when nothing more can be learned of it.
func Unjudged(root string, first *sensor.Effect) *Verdict {
	did := Describe(first)
	return &Verdict{
		ID: root, Label: Unevaluable, Reason: NotWatching, Time: first.Time, UID: first.UID, Summary: did, Did: did,
		Rule: "tracekit was killed before it had judged this", Roots: []string{root}, Effects: []sensor.Effect{*first},
	}
}

// FromLedger amends a verdict whose effects were read back from a ledger, which
// keeps only part of a long command line. With that a call can bind to the wrong
// command, and honest work can seem to taint a file. So a GAP stands only if it rests
// on neither; tainted reports whether the killed watch held a file to be tainted.
func FromLedger(v *Verdict, tainted func(path string) bool) {
	v.Notes = append(slices.Clip(v.Notes), "tracekit was killed meanwhile, and judged this from the ledger")
	cutMismatch := v.Reason == Mismatch && v.HasCutCommand()
	newTaint := v.Label == Gap && v.Tainted != "" && !tainted(v.Tainted)
	if cutMismatch || newTaint {
		v.Label, v.Reason, v.Rule = Unevaluable, Truncated, "the ledger has only part of a command line"
		v.Suggest, v.Tainted = "", ""
	}
}

// HasCutCommand reports whether only part of some command line of the action is known.
func (v *Verdict) HasCutCommand() bool {
	return slices.ContainsFunc(v.Effects, func(e sensor.Effect) bool {
		return e.Kind == sensor.Exec && e.Fidelity == sensor.Cut
	})
}
