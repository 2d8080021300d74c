package tail

import (
	"bytes"
	"slices"
	"time"

	"tracekit/transcript"
)

const (
	// oldMargin is how long before Options.After a transcript must end to be left
	// unread. It allows for clocks that differ, and for commands left running.
	oldMargin = 24 * time.Hour
	// A transcript's times are looked for in the first or last minPeek bytes, and
	// then in more, up to maxPeek.
	minPeek = 8 << 10
	maxPeek = 4 << 20
)

// endsBefore reports whether a transcript found in a folder was over before the
// time that the caller asks about. A copy is newer than its content, so failing
// the file's own time, its last record decides.
func (t *Tailer) endsBefore(v visit) bool {
	r := v.file.rule
	if t.opts.After.IsZero() || r.named || r.agent == nil || namesStore(v.path) {
		return false
	}
	limit := t.opts.After.Add(-oldMargin)
	if v.stamp.modified().Before(limit) {
		return true
	}
	last := t.peekTime(r, v.path, v.stamp.size, true)
	return !last.IsZero() && last.Before(limit)
}

// peekTime returns the first or the last time that a transcript states, or zero.
// Unlike the file's own times, it survives copying.
func (t *Tailer) peekTime(r *rule, path string, size int64, last bool) time.Time {
	f, err := r.openTranscript(path)
	if err != nil {
		return time.Time{}
	}
	defer f.Close()
	for length := int64(minPeek); ; length *= 8 {
		n, offset := min(length, size), int64(0)
		if last {
			offset = size - n
		}
		t.peeked = slices.Grow(t.peeked[:0], int(n))[:n]
		read, _ := f.ReadAt(t.peeked, offset)
		lines := bytes.Split(t.peeked[:read], []byte("\n"))
		if last {
			slices.Reverse(lines)
		}
		if stated := t.firstTime(r, path, lines); !stated.IsZero() || length >= min(size, maxPeek) {
			return stated
		}
	}
}

// firstTime returns the time of the first line that is a record with one.
func (t *Tailer) firstTime(r *rule, path string, lines [][]byte) time.Time {
	for _, line := range lines {
		if !bytes.HasPrefix(line, []byte("{")) {
			continue
		}
		record, _ := t.peeker.DecodeBytes(line) // a part of a line has no time
		owner := r.agent
		if owner == nil {
			owner = t.agentOf(path, record)
		}
		if owner == nil {
			continue
		}
		log := &transcript.Log{TimeOnly: true, Emit: func(*transcript.Entry) {}}
		owner.New(log).Parse(record)
		if !log.Time.IsZero() {
			return log.Time
		}
	}
	return time.Time{}
}
