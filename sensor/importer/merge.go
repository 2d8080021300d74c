package importer

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"tracekit/internal/recent"
	"tracekit/sensor/internal/stream"
)

// errIdle says that a followed source has nothing more for now.
var errIdle = errors.New("no more input yet")

// pollInterval is the length of an idle moment.
const pollInterval = 150 * time.Millisecond

// A cursor is the reading position in a running source.
type cursor struct {
	*source
	entries []entry
	last    int64 // the time of the last entry that had one
	offset  int64
	idle    bool
}

// merge interleaves the sources by time. It starts each only when its time has
// come, so a rotated set is read one file after the other.
type merge struct {
	opts        *Options
	stats       *Stats
	waiting     []*source // by their first time
	running     []*cursor
	done, total int64
	firstBad    *LineError
	// seen holds the source of each recent record.
	seen recent.Map[uint64, *source]
}

func newMerge(sources []*source, opts *Options, stats *Stats) merge {
	m := merge{opts: opts, stats: stats, waiting: sources}
	for _, s := range sources {
		m.total += s.size
	}
	return m
}

// next returns the earliest entry at hand, errIdle or io.EOF.
func (m *merge) next(ctx context.Context) (entry, error) {
	for {
		first, err := m.earliest(ctx)
		switch {
		case err != nil:
			return entry{}, err
		case len(m.waiting) > 0 && (first == nil || m.waiting[0].first < first.entries[0].Time):
			m.waiting[0].start()
			m.running = append(m.running, &cursor{source: m.waiting[0], last: m.waiting[0].first})
			m.waiting = m.waiting[1:]
		case first != nil:
			e := first.entries[0]
			first.entries = first.entries[1:]
			if !m.isCopy(e, first.source) {
				return e, nil
			}
		case len(m.running) == 0:
			return entry{}, io.EOF
		default:
			for _, c := range m.running {
				c.idle = false
			}
			return entry{}, errIdle
		}
	}
}

// isCopy reports whether the record has been read before, as in logs that overlap.
func (m *merge) isCopy(e entry, from *source) bool {
	if e.sum == 0 {
		return false
	}
	key := e.sum ^ uint64(e.Time) // a record that has no time may truly recur
	first, again := m.seen.Use(key, stream.Remembered)
	if !again {
		m.seen.Put(key, from, stream.Remembered)
	}
	// Effects that came from a log with a coarse clock can be alike.
	return again && (first != from || !e.format.Ordered)
}

// earliest returns the running source with the earliest entry, or nil if all are idle.
func (m *merge) earliest(ctx context.Context) (first *cursor, err error) {
	for i := 0; i < len(m.running); i++ {
		c := m.running[i]
		for len(c.entries) == 0 && !c.idle && err == nil {
			err = m.fill(ctx, c)
		}
		switch {
		case errors.Is(err, io.EOF):
			m.running, err = slices.Delete(m.running, i, i+1), nil
			i--
		case err != nil:
			return nil, err
		case !c.idle && (first == nil || c.entries[0].Time < first.entries[0].Time):
			first = c
		}
	}
	return first, nil
}

// fill waits for the next chunk of c.
func (m *merge) fill(ctx context.Context, c *cursor) error {
	var silence <-chan time.Time
	if c.blocks && m.opts.Follow {
		silence = time.After(pollInterval)
	}
	var next *chunk
	select {
	case next = <-c.chunks:
	case <-silence:
		c.idle = true
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
	<-next.decoded
	c.entries, c.idle = next.entries, errors.Is(next.err, errIdle)
	for i := range c.entries {
		if c.entries[i].Time == 0 {
			c.entries[i].Time = c.last
		}
		c.last = c.entries[i].Time
	}
	m.account(c, next)
	if c.idle {
		return nil
	}
	return next.err
}

func (m *merge) account(c *cursor, read *chunk) {
	m.stats.Lines += read.lines
	m.stats.BadLines += int64(len(read.bad))
	if m.firstBad == nil && len(read.bad) > 0 {
		m.firstBad = read.bad[0]
	}
	if m.opts.BadLine != nil {
		for _, bad := range read.bad {
			m.opts.BadLine(bad)
		}
	}
	if offset := min(read.offset, c.size); m.opts.Progress != nil && offset > c.offset {
		m.done, c.offset = m.done+offset-c.offset, offset
		m.opts.Progress(m.done, m.total)
	}
}
