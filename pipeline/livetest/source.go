package livetest

import (
	"io"
	"sync/atomic"
	"time"

	"tracekit/sensor"
)

// A Source gives a host's effects as the kernel's sensor would.
type Source struct {
	host *Host
	wake chan struct{}
	// Reads counts the calls of Read.
	Reads atomic.Int64

	resumed   bool
	queue     []sensor.Effect
	next      int
	watermark time.Time
	stopped   atomic.Bool
	ended     bool
}

// Source returns the effects after some time. One from the past has resumed pinned rings.
func (h *Host) Source(after time.Time) *Source {
	s := &Source{host: h, wake: h.newWake(), watermark: after, resumed: after.Before(time.Now())}
	coverage := s.Coverage()
	s.queue = []sensor.Effect{{Kind: sensor.Start, Time: after, Coverage: &coverage}}
	h.mu.Lock()
	defer h.mu.Unlock()
	s.next = h.oldEffects
	for _, e := range h.effects {
		if !e.Time.After(after) {
			s.next++
		}
	}
	signal(s.wake)
	return s
}

// Read waits for an effect, a Flush or a Stop.
func (s *Source) Read(buf []sensor.Effect) (int, error) {
	s.Reads.Add(1)
	if len(s.queue) == 0 && s.ended {
		return 0, io.EOF
	}
	if len(s.queue) == 0 {
		<-s.wake
		s.look()
	}
	n := copy(buf, s.queue)
	s.queue = s.queue[n:]
	if n > 0 {
		s.watermark = buf[n-1].Time
	} else {
		s.watermark = time.Now()
	}
	return n, nil
}

func (s *Source) look() {
	s.host.mu.Lock()
	defer s.host.mu.Unlock()
	news := s.host.effects[s.next-s.host.oldEffects:]
	s.queue, s.next = append(s.queue, news...), s.next+len(news)
	if s.stopped.Load() {
		s.queue, s.ended = append(s.queue, sensor.Effect{Kind: sensor.Stop, Time: time.Now()}), true
	}
	if len(s.queue) > 0 {
		s.Flush() // the wake may have been for one
	}
}

// Flush makes Read return.
func (s *Source) Flush() { signal(s.wake) }

// Stop ends the stream.
func (s *Source) Stop() {
	s.stopped.Store(true)
	s.Flush()
}

// Watermark returns a time up to which Read has returned every effect.
func (s *Source) Watermark() time.Time { return s.watermark }

// Coverage is that of the kernel's sensor.
func (s *Source) Coverage() sensor.Coverage {
	return sensor.Coverage{Source: "kernel", Kinds: sensor.AllKinds}
}

// Resumed reports whether the source begins in the past.
func (s *Source) Resumed() bool { return s.resumed }

// Close does nothing.
func (s *Source) Close() error { return nil }
