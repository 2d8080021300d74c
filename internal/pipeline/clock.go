package pipeline

import (
	"time"

	"tracekit/transcript"
)

// minSkew is the least difference between two clocks that is worth correcting.
const minSkew = 100 * time.Millisecond

// onSensorClock moves an entry's stamps from the wall clock to the sensor's,
// which never goes back and so is ahead after the wall clock has stepped back.
// A stamp that would then lie in the future is from before the step, and stays.
func onSensorClock(e *transcript.Entry, sensorNow, wallNow time.Time) {
	skew := sensorNow.Sub(wallNow.Round(0))
	if skew < minSkew || e.Backlog {
		return
	}
	stamps := []*time.Time{&e.Time}
	if e.Call != nil {
		stamps = append(stamps, &e.Call.Time, &e.Call.Ended)
	}
	for _, stamp := range stamps {
		if !stamp.IsZero() && !stamp.After(wallNow) {
			*stamp = stamp.Add(skew)
		}
	}
}
