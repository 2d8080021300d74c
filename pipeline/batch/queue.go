package batch

import (
	"cmp"
	"slices"
	"time"

	"tracekit/transcript"
)

// maxInMemory is about how many bytes of entries wait in memory. The rest wait on disk.
const maxInMemory = 32 << 20

// size estimates the memory that an entry holds.
func size(e *transcript.Entry) int {
	const fixed = 600
	if e.Call == nil {
		return fixed
	}
	return fixed + len(e.Call.Command) + len(e.Call.Output)
}

// A queue gives entries in the order of their times, and else in the order in which they came.
type queue struct {
	items  []queued
	sorted bool
	// bytes is the size of the entries in memory.
	bytes int
	// spool is nil while no entry is on disk, and spooled counts those that are.
	spool   *spool
	spooled int
	// err is the first failure of the spool.
	err error
}

type queued struct {
	at time.Time
	// entry is nil when it is in the spool.
	entry *transcript.Entry
	slot  slot
}

func (q *queue) len() int { return len(q.items) }

func (q *queue) push(at time.Time, e *transcript.Entry) {
	item := queued{at: at, entry: e}
	full := q.bytes >= maxInMemory
	if full && q.spool == nil && q.err == nil {
		q.spool, q.err = newSpool()
	}
	if full && q.err == nil {
		item.slot, q.err = q.spool.put(e)
	}
	if full && q.err == nil {
		item.entry = nil
		q.spooled++
	} else {
		q.bytes += size(e)
	}
	q.items, q.sorted = append(q.items, item), false
}

// next returns the time of the entry whose turn it is. The queue must not be empty.
func (q *queue) next() time.Time {
	if !q.sorted {
		slices.SortStableFunc(q.items, func(a, b queued) int { return a.at.Compare(b.at) })
		q.sorted = true
	}
	return q.items[0].at
}

// pop removes that entry and returns it, or nil if the spool has lost it.
func (q *queue) pop() *transcript.Entry {
	q.next()
	item := q.items[0]
	q.items[0], q.items = queued{}, q.items[1:]
	if item.entry != nil {
		q.bytes -= size(item.entry)
		return item.entry
	}
	e, err := q.spool.get(item.slot)
	q.spooled--
	if q.spooled == 0 {
		q.close()
	}
	if err != nil {
		q.err = cmp.Or(q.err, err)
		return nil
	}
	return e
}

// close frees the spool.
func (q *queue) close() {
	if q.spool != nil {
		q.spool.file.Close()
		q.spool = nil
	}
}
