package livetest

import (
	"cmp"
	"io"
	"net"
	"slices"
	"time"

	"tracekit/internal/tail"
	"tracekit/pipeline/reader"
	"tracekit/transcript"
)

// readers are the host's readers, which speak the real protocol.
type readers struct {
	conns []net.Conn
	// delay is how long their next answer takes.
	delay time.Duration
}

// Dial starts a reader of the user's home.
func (h *Host) Dial() (io.ReadWriteCloser, error) {
	client, server := net.Pipe()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.conns = append(h.conns, server)
	gone := make(chan struct{})
	go func() {
		defer server.Close()
		open := func(spec reader.Spec) (reader.Home, error) {
			return &home{host: h, wake: h.newWake(), since: cmp.Or(spec.Options.Since, time.Now()), gone: gone}, nil
		}
		_ = reader.ServeHome(server, server, open, func() { close(gone) }) // tests break the connection
	}()
	return client, nil
}

// Readers returns how many readers have been started.
func (h *Host) Readers() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.conns)
}

// KillReader ends the latest reader.
func (h *Host) KillReader() { h.happen(func() { h.conns[len(h.conns)-1].Close() }) }

// StallReader has the next answer of a reader take some time.
func (h *Host) StallReader(d time.Duration) { h.happen(func() { h.delay = d }) }

// RemoveTranscripts leaves later readers nothing of what was written so far.
func (h *Host) RemoveTranscripts() { h.happen(func() { clear(h.entries) }) }

type home struct {
	host       *Host
	wake, gone chan struct{}
	since      time.Time
	next       int
}

func (h *home) Wake() <-chan struct{}                         { return h.wake }
func (h *home) Launched(tail.Launch, func(*transcript.Entry)) {}
func (h *home) Finish(emit func(*transcript.Entry)) error     { return h.Sync(emit) }
func (h *home) Close() error                                  { return nil }

func (h *home) Sync(emit func(*transcript.Entry)) error {
	h.host.mu.Lock()
	entries, delay := slices.Clone(h.host.entries[max(h.next-h.host.oldEntries, 0):]), h.host.delay
	h.next, h.host.delay = h.host.oldEntries+len(h.host.entries), 0
	h.host.mu.Unlock()
	select {
	case <-time.After(delay):
	case <-h.gone:
	}
	for _, e := range entries {
		e.Backlog = e.Time.Before(h.since)
		if e.Type != 0 {
			emit(&e)
		}
	}
	return nil
}
