package live

import (
	"time"

	"tracekit/transcript"
)

// minSkew is the least difference between two clocks that is worth correcting.
const minSkew = 100 * time.Millisecond

// A clock is all that a watch does about steps of the wall clock. It knows
// how far the sensor's clock is ahead: that never goes back, so it is ahead for
// a while after the wall clock has stepped back.
type clock struct {
	read func() time.Time
	// wall is the last reading.
	wall time.Time
	// now holds since the latest step, and before held up to it.
	now, before time.Duration
}

// observe reports whether the wall clock has stepped, either way, since the last
// reading. It tells that from wallNow's monotonic reading.
func (c *clock) observe(sensorNow, wallNow time.Time) (stepped bool) {
	passed := wallNow.Round(0).Sub(c.wall.Round(0))
	stepped = !c.wall.IsZero() && (passed-wallNow.Sub(c.wall)).Abs() > time.Second
	if passed < 0 {
		c.before = c.now
	}
	c.wall, c.now = wallNow, sensorNow.Sub(wallNow.Round(0))
	if c.now < minSkew {
		c.now = 0
	}
	return stepped
}

// onSensor returns the sensor's time for the wall clock's last reading, or a little less.
func (c *clock) onSensor() time.Time { return c.wall.Round(0).Add(c.now) }

// correct moves an entry's stamps from the wall clock to the sensor's. A stamp
// in the wall clock's future is from before the latest step.
func (c *clock) correct(e *transcript.Entry) {
	if c.now == 0 || e.Backlog {
		return
	}
	stamps := []*time.Time{&e.Time}
	if e.Call != nil {
		stamps = append(stamps, &e.Call.Time, &e.Call.Ended)
	}
	for _, stamp := range stamps {
		switch {
		case stamp.IsZero():
		case stamp.After(c.wall.Round(0)):
			*stamp = stamp.Add(min(c.before, c.now))
		default:
			*stamp = stamp.Add(c.now)
		}
	}
}

func (w *Watch) readClocks() {
	stepped := w.clock.observe(w.source.Watermark(), w.clock.read())
	if stepped {
		w.Engine.ClockStepped(w.clock.onSensor())
	}
}
