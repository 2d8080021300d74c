package action

import (
	"cmp"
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

// NameSession tells the log's writers which session they are in.
func (l *Log) NameSession(session string) {
	for _, a := range l.Writers {
		if a.Life.Open() || a.Session == "" {
			a.Session = cmp.Or(session, a.Session)
		}
	}
}

// EndPause ends the pause in which a call was made or a turn began.
func (l *Log) EndPause(at time.Time) {
	for i, pause := range l.Pauses {
		if pause.Open() && at.After(pause.From) {
			l.Pauses[i].To = at
		}
	}
}
