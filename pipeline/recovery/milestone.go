// Package recovery carries a watch on from where the last one ended, and judges
// what that one left unsettled if it was killed.
//
// The service hands a [Milestone] from one watch to the next. A [Handover] stands
// between the new watch's inputs and its pipeline: it adds the processes that it
// inherits, drops the effects that are stored already, and after a kill replays the
// last records of the ledger. [Finish] does the last of these for a run or a watch,
// which has no successor.
package recovery

import (
	"time"

	"tracekit/pipeline/seen"
	"tracekit/sensor"
	"tracekit/signer/ledger"
)

// A Milestone is what a watch knew at one moment, for the next to go on from.
type Milestone struct {
	Time time.Time `json:"time"`
	// Processes holds a Running effect for each living process, parents first. The
	// next watch's sensor finds only those that still run when it is opened.
	Processes []sensor.Effect `json:"processes,omitempty"`
	// Inherited holds more of them, of which the engine had not yet been told.
	Inherited []sensor.Effect `json:"inherited,omitempty"`
	// MountStubs are the files that sandboxes have made and agents will remove, by uid.
	MountStubs map[uint32][]string `json:"placeholders,omitempty"`
	// Calls are the latest calls that were stored.
	Calls []seen.Key `json:"calls,omitempty"`
}

// A Predecessor is the watch that came before, on the same ledger.
type Predecessor struct {
	// Milestone is where it stopped, or if it was killed an earlier one, before
	// which every action had some verdict.
	Milestone
	// Records is set if it was killed. It gives what it stored since the milestone.
	Records func(func(ledger.Record) error) error
	// Freed is the time up to which it had freed the kernel's rings, if that is
	// known. If the kill came just then, it was still FreedBefore.
	Freed, FreedBefore time.Time
}

// freedAt returns whichever of the two times is nearer to where the rings begin.
func (p *Predecessor) freedAt(ringsBegin time.Time) time.Time {
	if ringsBegin.Sub(p.FreedBefore).Abs() < ringsBegin.Sub(p.Freed).Abs() {
		return p.FreedBefore
	}
	return p.Freed
}
