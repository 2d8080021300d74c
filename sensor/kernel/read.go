package kernel

import (
	"errors"
	"io"
	"sync/atomic"
	"time"
	"unsafe"

	"tracekit/bpf"
	"tracekit/sensor"
)

const (
	// While effects keep coming, the reader polls, so the watched never pay to wake it.
	pollInterval = 40 * time.Millisecond
	// Once they have for a while, as in a build, it polls less. A flood still wakes it.
	steadyInterval, steadyAfter = 160 * time.Millisecond, time.Second
	// An idle reader still looks now and then, for losses that no record follows.
	idleInterval = time.Second
)

// stream is the reader's state. Its times are nanoseconds since boot.
type stream struct {
	decoder
	rings      [bpf.SensorRingRINGS]*ring
	clock      clock
	queue      []sensor.Effect // to deliver before any more records
	cutoff     uint64          // records up to here are being delivered
	reached    uint64          // every record up to here was delivered
	drained    bool            // reached is cutoff
	flushed    uint64          // the last Flush that was answered
	woken      uint64          // the end of the last idle stretch
	lastEffect uint64          // the last cutoff that gave any
	quiet      int             // looks in a row that found nothing
	ended      bool
	losses
}

// begin opens the stream. With seed, it first lists the running processes that are in scope.
func (s *Sensor) begin(seed bool) (err error) {
	for i, m := range s.ringMaps() {
		if s.rings[i], err = openRing(m); err != nil {
			return err
		}
	}
	if s.mounts, err = openMounts(); err != nil {
		return err
	}
	s.clock.sync()
	if !s.resumed || s.state.AckedTime == 0 {
		s.state.AckedTime = s.since
	}
	s.reached, s.reported, s.checked = s.state.AckedTime, s.state.Acked, s.state.AckedTime
	var running []sensor.Effect
	if seed {
		if running, err = s.seed(); err != nil {
			return err
		}
	}
	s.queue = append([]sensor.Effect{{Kind: sensor.Start, Coverage: &s.coverage}}, running...)
	for i := range s.queue {
		s.queue[i].Time = s.clock.wall(s.reached)
	}
	s.woken = sinceBoot()
	s.look()
	return nil
}

// Read fills buf with the next effects, and waits if there are none. After a
// Flush it may return none. It returns io.EOF once it has returned the Stop.
func (s *Sensor) Read(buf []sensor.Effect) (int, error) {
	for {
		n, err := s.fill(buf)
		if !s.pinned {
			s.Ack(s.Position())
		}
		flush := s.flush.Load()
		answered := flush != s.flushed && flush <= s.reached && len(s.queue) == 0
		if answered {
			s.flushed = flush
		}
		if n > 0 {
			s.quiet, s.lastEffect = 0, s.cutoff
		}
		switch {
		case n > 0 || err != nil || answered || len(buf) == 0:
			return n, err
		case s.ended:
			return 0, io.EOF
		case flush == s.flushed && s.stop.Load() == 0 || !s.drained:
			s.pause()
		}
		s.look()
	}
}

func (s *Sensor) pause() {
	s.quiet++
	switch {
	case !s.drained:
		s.waiter.wait(time.Millisecond)
	case s.quiet <= 2:
		interval := pollInterval
		if time.Duration(s.cutoff-s.woken) > steadyAfter && !s.followsLinks() {
			interval = steadyInterval
		}
		s.waiter.wait(interval - time.Duration(sinceBoot()-s.cutoff))
	case atomic.SwapUint32(&s.state.Asleep, 1) == 0:
		// A program may have seen the old value and not have sent its record yet.
		s.waiter.wait(pollInterval)
	default:
		s.waiter.wait(idleInterval)
		if now := sinceBoot(); time.Duration(now-s.lastEffect) > steadyAfter {
			s.woken = now
		}
	}
}

// look moves the cutoff to the present. Whatever caused a record from before
// the cutoff was sent before it, and so lies within what the rings now show.
func (s *Sensor) look() {
	s.countLosses()
	s.cutoff, s.drained = s.clock.sync(), false
	if stop := s.stop.Load(); stop != 0 {
		s.cutoff = max(stop, s.reached)
	}
	for _, r := range s.rings {
		r.look()
	}
	s.mounts.refresh()
	clear(s.directories)
}

// fill delivers what it can without waiting.
func (s *Sensor) fill(buf []sensor.Effect) (n int, err error) {
	for n < len(buf) {
		if len(s.queue) > 0 {
			copied := copy(buf[n:], s.queue)
			n, s.queue = n+copied, s.queue[copied:]
			continue
		}
		if s.drained {
			break
		}
		from, raw, err := s.earliest()
		if errors.Is(err, errBusy) {
			break
		} else if err != nil {
			return n, err
		}
		lost, at := s.counted, s.cutoff
		if raw != nil {
			rec := header(raw)
			lost[0], lost[1], at = rec.Lost[0], rec.Lost[1], rec.Time
		}
		if s.nextLoss(&buf[n], lost, at) {
			n++
			continue
		}
		s.reached = max(s.reached, at)
		now := s.clock.wall(at)
		if raw == nil {
			s.finish(now)
			continue
		}
		if s.decode(&buf[n], raw) {
			buf[n].Time = now
			if !coalesce(buf[:n+1]) {
				n++
			}
		}
		from.skip()
	}
	return n, nil
}

// finish notes that everything up to the cutoff was delivered.
func (s *Sensor) finish(now time.Time) {
	s.drained = true
	if stop := s.stop.Load(); stop != 0 && stop <= s.cutoff {
		s.queue, s.ended = []sensor.Effect{{Kind: sensor.Stop, Time: now}}, true
	}
}

func header(raw []byte) *bpf.SensorRecord {
	return (*bpf.SensorRecord)(unsafe.Pointer(&raw[:recordSize][0]))
}

// earliest returns the first record of both rings, if it is from before the cutoff.
func (s *Sensor) earliest() (from *ring, first []byte, err error) {
	limit := s.cutoff + 1
	for _, r := range s.rings {
		raw, err := r.peek()
		if err != nil {
			return nil, nil, err
		}
		if raw != nil && header(raw).Time < limit {
			from, first, limit = r, raw, header(raw).Time
		}
	}
	return from, first, nil
}

// coalesce folds the last effect into the one before, if it only prolongs a
// quick run of the same. The first of a run stay apart, because parallel tool
// calls may each write the same file.
func coalesce(effects []sensor.Effect) bool {
	const apart, window = 8, 10 * time.Millisecond
	if len(effects) < apart+2 {
		return false
	}
	run := effects[len(effects)-apart-2:]
	e, into := &run[apart+1], &run[apart]
	if !sensor.KindsOf(sensor.Write, sensor.Read, sensor.Connect, sensor.Control).Has(e.Kind) {
		return false
	}
	for i := apart; i >= 0; i-- {
		if r := &run[i]; r.Kind != e.Kind || r.Process != e.Process || r.Flags != e.Flags || r.File != e.File ||
			r.Path != e.Path || r.Addr != e.Addr || r.Proto != e.Proto || r.Target != e.Target || r.UID != e.UID {
			return false
		}
	}
	if e.Time.Sub(into.Time) > window {
		return false
	}
	into.Count = max(into.Count, 1) + 1
	return true
}

func (s *stream) close() error {
	for _, r := range s.rings {
		r.close()
	}
	return s.mounts.close()
}
