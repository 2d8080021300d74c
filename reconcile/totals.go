package reconcile

import (
	"slices"

	"tracekit/internal/recent"
)

// Totals counts what an engine has concluded.
type Totals struct {
	Confirmed   int `json:"confirmed"`
	Gap         int `json:"gap"`
	None        int `json:"none"`
	Unevaluable int `json:"unevaluable"`
	// Outside counts calls made wholly outside the watched time.
	Outside int `json:"outside"`
}

// Add counts n more of a label.
func (t *Totals) Add(label Label, n int) {
	switch label {
	case Confirmed:
		t.Confirmed += n
	case Gap:
		t.Gap += n
	case None:
		t.None += n
	default:
		t.Unevaluable += n
	}
}

// maxCounted bounds the calls whose labels a tally remembers.
const maxCounted = 1 << 15

// A tally counts each action under its latest label.
type tally struct {
	Totals
	// calls holds a place in Labels for each verdict on a call. A record that
	// contradicts a dismissed call begins it again, with nothing said of it.
	calls recent.Marks[string, uint8]
}

// count takes a verdict that replaces one with the reason before, if any.
func (t *tally) count(v *Verdict, before Reason) {
	if before != "" {
		t.Add(before.Label(), -1)
	} else if i, ok := t.calls.Get(v.ID); ok {
		t.Add(Labels[i], -1)
	}
	t.Add(v.Label, 1)
	if v.Call != "" {
		t.calls.Put(v.ID, uint8(slices.Index(Labels, v.Label)), maxCounted)
	}
}
