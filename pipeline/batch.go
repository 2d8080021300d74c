package pipeline

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"tracekit/internal/tail"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

const (
	// tickEvery is the step of log time.
	tickEvery = 50 * time.Millisecond
	// maxInMemory is how many entries wait in memory. The rest wait on disk.
	maxInMemory = 2048
	// readAhead is how many batches of effects are read while the engine judges.
	readAhead = 8
)

// A Log gives effects in time order, as [importer.Reader] does. An empty batch
// means that a growing log has nothing more for now.
type Log interface {
	Next(context.Context) ([]sensor.Effect, error)
}

// Batch reconciles a finished log with the transcripts at paths, and closes the pipeline.
func Batch(ctx context.Context, p *Pipeline, log Log, paths []string) error {
	ctx, cancel := context.WithCancel(ctx)
	batches, readErr := make(chan []sensor.Effect, readAhead), error(nil)
	var reading sync.WaitGroup
	reading.Go(func() {
		defer close(batches)
		for readErr == nil {
			var effects []sensor.Effect
			effects, readErr = log.Next(ctx)
			select {
			case batches <- effects:
			case <-ctx.Done():
				readErr = ctx.Err()
			}
		}
	})
	defer reading.Wait() // so that the caller has the log to itself again
	defer cancel()
	m := newMerger(p)
	if err := tail.Read(paths, p.tailOptions(nil), m.hold); err != nil {
		return p.stop(err)
	}
	if !p.Records.Stores() {
		p.aside = startAside(p.Options)
	}
	for effects := range batches {
		for i := range effects {
			m.effect(&effects[i])
		}
		if p.err != nil {
			return m.close()
		}
	}
	if !errors.Is(readErr, io.EOF) {
		return p.stop(readErr)
	}
	return m.close()
}

// A merger puts transcript entries among effects in the order in which a live
// pipeline would have seen them, and ticks on the inputs' own time.
type merger struct {
	*Pipeline
	// setup comes before anything else, whatever its time.
	setup  []*transcript.Entry
	held   []heldEntry
	shelf  *shelf
	sorted bool
	// written is each file's latest stated time, and latest that of all files.
	written map[string]time.Time
	latest  time.Time
	// boundary is the next tick's time.
	boundary time.Time
	begun    bool
}

// A heldEntry waits for its time. A line is written no earlier than any time
// stated before it in its file, so that order by time keeps each file's order.
type heldEntry struct {
	at time.Time
	// entry is nil when it is on the shelf.
	entry *transcript.Entry
	slot  slot
}

func newMerger(p *Pipeline) *merger { return &merger{Pipeline: p, written: map[string]time.Time{}} }

func (m *merger) hold(e *transcript.Entry) {
	if e.Type == transcript.Configured || e.Type == transcript.Opened {
		m.setup = append(m.setup, e)
		return
	}
	at := m.written[e.File]
	if e.Time.After(at) {
		at, m.written[e.File] = e.Time, e.Time
	}
	if at.After(m.latest) {
		m.latest = at
	}
	held := heldEntry{at: at, entry: e}
	if len(m.held) >= maxInMemory && m.err == nil {
		var err error
		if m.shelf == nil {
			m.shelf, err = newShelf()
		}
		if err == nil {
			held.slot, err = m.shelf.put(e)
		}
		if m.fail(err); err == nil {
			held.entry = nil
		}
	}
	m.held, m.sorted = append(m.held, held), false
}

func (m *merger) give(held heldEntry) {
	if held.entry == nil {
		var err error
		if held.entry, err = m.shelf.get(held.slot); err != nil {
			m.fail(err)
			return
		}
	}
	m.Entry(held.entry)
}

// first returns the entry whose turn is next.
func (m *merger) first() (heldEntry, bool) {
	if len(m.held) == 0 {
		return heldEntry{}, false
	}
	if !m.sorted {
		slices.SortStableFunc(m.held, func(a, b heldEntry) int { return a.at.Compare(b.at) })
		m.sorted = true
	}
	return m.held[0], true
}

func (m *merger) effect(e *sensor.Effect) reconcile.Place {
	if m.begun || e.Kind != sensor.Start { // the engine must know the coverage before any call
		m.advance(e.Time)
	} else if e.Coverage != nil && e.Coverage.Source != "kernel" && len(m.Config.Users) == 0 {
		m.warn(errors.New("no --user, and the log may hold the whole host: judging only agents and what they start"))
		m.config.Shared[0] = true
		m.engine = reconcile.New(m.config)
	}
	m.begun = true
	return m.Effect(e)
}

func (m *merger) giveSetup() {
	for _, e := range m.setup {
		m.Entry(e)
	}
	m.setup = nil
}

// advance gives the entries and the ticks that come before t.
func (m *merger) advance(t time.Time) {
	m.giveSetup()
	for next, ok := m.first(); ok && !next.at.After(t); next, ok = m.first() {
		if !m.boundary.IsZero() { // what precedes the log waits for it
			m.tickBefore(next.at)
		}
		m.give(next)
		m.held[0], m.held = heldEntry{}, m.held[1:]
	}
	m.tickBefore(t)
}

func (m *merger) tickBefore(t time.Time) {
	if t.After(m.boundary) {
		last := t.Add(-1).Truncate(tickEvery)
		m.Tick(last)
		m.boundary = last.Add(tickEvery)
	}
}

// close gives the entries that follow the log's end, and settles everything.
func (m *merger) close() error {
	m.giveSetup()
	m.first()
	for _, next := range m.held {
		m.give(next)
	}
	return m.Close(nil)
}
