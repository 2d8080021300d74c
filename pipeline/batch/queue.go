package batch

import (
	"cmp"
	"slices"
	"time"

	"tracekit/transcript"
)

// A queue gives entries in the order of their times, and else in the order in which they came.
type queue struct {
	items  []queued
	sorted bool
	spool  spool
	// err is the first failure of the spool.
	err error
}

type queued struct {
	at   time.Time
	slot slot
}

func (q *queue) len() int { return len(q.items) }

func (q *queue) push(at time.Time, e *transcript.Entry) {
	slot, err := q.spool.put(e)
	if err != nil {
		q.err = cmp.Or(q.err, err)
		return
	}
	q.items, q.sorted = append(q.items, queued{at, slot}), false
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
	e, err := q.spool.take(item.slot)
	if err != nil {
		q.err = cmp.Or(q.err, err)
		return nil
	}
	return e
}

// close frees the spool's file.
func (q *queue) close() { q.spool.close() }
