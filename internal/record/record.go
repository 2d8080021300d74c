// Package record defines what tracekit stores in a ledger. The signer treats
// records as opaque lines; this package gives them their meaning.
package record

import (
	"time"

	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A Record is one line of a ledger. Type names the field that is set.
type Record struct {
	Type string `json:"type"`
	// Root ties an effect to the verdict that lists it in Roots.
	Root string `json:"root,omitempty"`

	// Effect also carries a source's starts, stops and losses.
	Effect  *sensor.Effect     `json:"effect,omitempty"`
	Call    *transcript.Call   `json:"call,omitempty"`
	Verdict *reconcile.Verdict `json:"verdict,omitempty"`
	Taint   *reconcile.Taint   `json:"taint,omitempty"`
	Blind   *Blind             `json:"blind,omitempty"`
}

// Blind is a stretch of time for which nothing was recorded.
type Blind struct {
	From  time.Time `json:"from"`
	To    time.Time `json:"to"`
	Cause string    `json:"cause"`
}
