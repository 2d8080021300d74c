package batch

import (
	"cmp"
	"time"

	"tracekit/pipeline"
	"tracekit/pipeline/places"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// tickEvery is the step of log time.
const tickEvery = 50 * time.Millisecond

// A merger puts transcript entries among effects in the order in which a live
// pipeline would have seen them, and ticks on the inputs' own time.
type merger struct {
	*pipeline.Pipeline
	// setup comes before anything else, whatever its time.
	setup   []*transcript.Entry
	waiting queue
	// written is each file's latest stated time, and latest that of all files.
	written map[string]time.Time
	latest  time.Time
	// boundary is the next tick's time.
	boundary time.Time
	begun    bool
	places   places.Stored
}

func newMerger() *merger { return &merger{written: map[string]time.Time{}} }

func (m *merger) failure() error { return cmp.Or(m.Err(), m.waiting.err) }

// hold keeps an entry until its time. A line is written no earlier than any time
// stated before it in its file, so that order by time keeps each file's order.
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
	m.waiting.push(at, e)
}

func (m *merger) effect(e *sensor.Effect) reconcile.Place {
	if m.begun || e.Kind != sensor.Start { // the engine must know the coverage before any call
		m.advance(e.Time)
	}
	m.begun = true
	m.places.Amend(e, m.Profiles, m.Config.Users)
	return m.Effect(e)
}

func (m *merger) giveSetup() {
	for _, e := range m.setup {
		if e.Type == transcript.Opened {
			m.places.Opened(e, m.Profiles)
		}
		m.Entry(e)
	}
	m.setup = nil
}

func (m *merger) giveNext() {
	if e := m.waiting.pop(); e != nil {
		m.Entry(e)
	}
}

// advance gives the entries and the ticks that come before t.
func (m *merger) advance(t time.Time) {
	m.giveSetup()
	for m.waiting.len() > 0 && !m.waiting.next().After(t) {
		if !m.boundary.IsZero() { // what precedes the log waits for it
			m.tickBefore(m.waiting.next())
		}
		m.giveNext()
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
	for m.waiting.len() > 0 {
		m.giveNext()
	}
	return m.Close(m.waiting.err)
}
