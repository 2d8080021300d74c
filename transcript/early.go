package transcript

import "time"

// maxEarly is how many lines before its call a result may be.
const maxEarly = 16

// An earlyResult is one whose call has not been read.
type earlyResult struct {
	id   string
	line int
	time time.Time
	read func()
}

// Await holds back the reading of a result until its call is claimed. If that
// does not come within a few lines, the result is damage.
func (l *Log) Await(id string, read func()) {
	if len(l.early) >= maxEarly {
		l.dropEarly(l.Line + 1)
	}
	l.early = append(l.early, earlyResult{id, l.Line, l.Time, read})
}

// Resume reads the results that were waiting for calls which are now claimed.
func (l *Log) Resume() {
	if len(l.early) == 0 {
		return
	}
	waiting, now := l.early, l.Time
	l.early = nil
	for _, r := range waiting {
		if l.Knows(r.id) {
			l.Time = r.time
			r.read()
		} else {
			l.early = append(l.early, r)
		}
	}
	l.Time = now
	l.dropEarly(l.Line - maxEarly)
}

// dropEarly gives up on the results that are above a line.
func (l *Log) dropEarly(above int) {
	line := l.Line
	for len(l.early) > 0 && l.early[0].line < above {
		l.Line = l.early[0].line
		l.Finish(l.early[0].id, Result{Outcome: Ran})
		l.early = l.early[1:]
	}
	l.Line = line
}
