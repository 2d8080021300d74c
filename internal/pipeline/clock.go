package pipeline

import (
	"time"

	"tracekit/transcript"
)

// minSkew is the least difference between two clocks that is worth correcting.
const minSkew = 100 * time.Millisecond

// skews say how far the sensor's clock is ahead of the wall clock. It never goes
// back, so it is ahead for a while after the wall clock has stepped back.
type skews struct {
	wall time.Time
	// now holds since the latest step, and before held up to it.
	now, before time.Duration
}

// observe reports whether the wall clock has stepped, either way, since the last
// reading. It tells that from wallNow's monotonic reading.
func (s *skews) observe(sensorNow, wallNow time.Time) (stepped bool) {
	passed := wallNow.Round(0).Sub(s.wall.Round(0))
	stepped = !s.wall.IsZero() && (passed-wallNow.Sub(s.wall)).Abs() > time.Second
	if passed < 0 {
		s.before = s.now
	}
	if s.wall, s.now = wallNow, sensorNow.Sub(wallNow.Round(0)); s.now < minSkew {
		s.now = 0
	}
	return stepped
}

// correct moves an entry's stamps from the wall clock to the sensor's. A stamp
// in the wall clock's future is from before the latest step.
func (s *skews) correct(e *transcript.Entry) {
	if s.now == 0 || e.Backlog {
		return
	}
	stamps := []*time.Time{&e.Time}
	if e.Call != nil {
		stamps = append(stamps, &e.Call.Time, &e.Call.Ended)
	}
	for _, stamp := range stamps {
		switch {
		case stamp.IsZero():
		case stamp.After(s.wall.Round(0)):
			*stamp = stamp.Add(min(s.before, s.now))
		default:
			*stamp = stamp.Add(s.now)
		}
	}
}

func (l *Live) readClocks(now time.Time) {
	if l.skews.observe(l.Sensor.Watermark(), now) {
		l.engine.ClockStepped(now.Round(0).Add(l.skews.now))
	}
}
