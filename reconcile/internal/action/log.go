package action

import (
	"slices"
	"time"

	"tracekit/reconcile/internal/clock"
)

// A Log is one transcript.
type Log struct {
	Name string
	// Writers are the agents that wrote it, or whose effects its calls explained.
	Writers []*Agent
	// Read is set once the file has been found and read.
	Read bool
	// Foreign is set when a process that is no agent wrote it.
	Foreign bool
	// Dropped is set when its agent removed or renamed it.
	Dropped bool
	// Pauses last from the end of each of its latest turns to the next turn or call.
	Pauses []clock.Span
	// LastWatched is the time of its latest call within the watch.
	LastWatched time.Time
}

// WrittenBy reports whether an agent is among the log's writers.
func (l *Log) WrittenBy(a *Agent) bool { return slices.Contains(l.Writers, a) }
