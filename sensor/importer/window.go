package importer

import (
	"slices"
	"sort"
	"time"
)

const (
	// lateness is how long after its time a record may be written. Tetragon
	// holds back an event for up to 30 seconds while it looks for its process.
	lateness = int64(35 * time.Second)
	// A busy log is sorted within this many records and bytes instead.
	maxHeld      = 1 << 13
	maxHeldBytes = 8 << 20
)

// A window sorts a nearly sorted run of entries.
type window struct {
	held  []entry
	bytes int
	// due is how many of the first entries may go whatever their time.
	due    int
	latest int64
	// aged holds the latest time as of the last few idle moments, oldest first.
	aged [3]int64
}

func (w *window) push(e entry) {
	if e.format.Ordered || e.Time < w.latest-lateness {
		w.release() // the clock was set back, or e is too late to be sorted
		w.latest, w.aged = e.Time, [3]int64{}
	}
	w.latest = max(w.latest, e.Time)
	w.bytes += e.size
	at := len(w.held)
	if at > w.due && isBefore(e, w.held[at-1]) {
		at = w.due + sort.Search(at-w.due, func(i int) bool { return isBefore(e, w.held[w.due+i]) })
	}
	if len(w.held) == cap(w.held) {
		w.held = slices.Grow(w.held, max(len(w.held), 1024))
	}
	w.held = slices.Insert(w.held, at, e)
	if e.format.Ordered {
		w.release()
	}
}

func isBefore(a, b entry) bool {
	return a.Time < b.Time || a.Time == b.Time && int32(a.Serial-b.Serial) < 0
}

// pop returns the first entry, unless an earlier one may still come.
func (w *window) pop() (entry, bool) {
	full := len(w.held) > maxHeld || w.bytes > maxHeldBytes
	if w.isEmpty() || w.due == 0 && w.held[0].Time > w.latest-lateness && !full {
		return entry{}, false
	}
	e := w.held[0]
	w.held[0] = entry{}
	w.held, w.bytes, w.due = w.held[1:], w.bytes-e.size, max(w.due-1, 0)
	return e, true
}

func (w *window) isEmpty() bool { return len(w.held) == 0 }

// release makes everything due.
func (w *window) release() { w.due = len(w.held) }

// age marks an idle moment. What was there a few such moments ago becomes due,
// so a followed log is delayed by under a second.
func (w *window) age() {
	for w.due < len(w.held) && w.held[w.due].Time <= w.aged[0] {
		w.due++
	}
	w.aged = [3]int64{w.aged[1], w.aged[2], w.latest}
}
