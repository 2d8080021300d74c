package action

import (
	"cmp"
	"slices"
	"time"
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
	// TurnEnds are the times at which its latest turns ended.
	TurnEnds []time.Time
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
