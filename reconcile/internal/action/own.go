package action

import (
	"time"

	"tracekit/internal/recent"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/files"
	"tracekit/sensor"
)

// OwnWrites holds an agent's changes to the paths that count as housekeeping,
// since a file tool may write there too. The zero value is empty.
type OwnWrites struct {
	byPath recent.Map[string, *OwnWrite]
	// forgotten is the time of the latest change that there was no room for.
	forgotten time.Time
}

// An OwnWrite is the latest change to one path, and the time of the first.
type OwnWrite struct {
	sensor.Effect
	First time.Time
}

// maxOwnWrites is how many paths are remembered at least.
const maxOwnWrites = 1 << 10

// Note takes a change.
func (w *OwnWrites) Note(fx *sensor.Effect) {
	if !GivesContent(fx) {
		return
	}
	write, known := w.byPath.Get(files.Target(fx))
	if !known {
		write = &OwnWrite{First: fx.Time}
	}
	write.Effect = Clone(fx)
	for _, old := range w.byPath.Put(files.Target(&write.Effect), write, maxOwnWrites) {
		if old.Time.After(w.forgotten) {
			w.forgotten = old.Time
		}
	}
}

// To returns the latest change to a path, or nil.
func (w *OwnWrites) To(path string) *OwnWrite {
	write, _ := w.byPath.Get(path)
	return write
}

// Forgot reports whether a change during a span may have been forgotten.
func (w *OwnWrites) Forgot(during clock.Span) bool {
	return !w.forgotten.IsZero() && !w.forgotten.Before(during.From)
}

// An OwnRun is the effects of one kind that an agent's own process has.
type OwnRun struct {
	Base
	Kind OwnKind
}

// OwnKind tells an agent's own runs apart. It is part of their ids.
type OwnKind string

// The kinds of own run.
const (
	OwnFiles    OwnKind = "housekeeping"  // its life, and changes to its own files
	OwnTraffic  OwnKind = "agent-traffic" // its connections
	Unclaimable OwnKind = "unreported"    // what no call could explain
)
