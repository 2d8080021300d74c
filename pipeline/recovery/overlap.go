package recovery

import (
	"time"

	"tracekit/sensor"
)

// clockError is how far two processes may disagree on the time of one effect.
const clockError = 10 * time.Millisecond

// An overlap is the effects that a killed watch had stored and not yet freed in
// the kernel's rings, which give them again. A process's effects keep their
// order, so counting them is enough, however they are coalesced.
type overlap struct {
	left map[processKind]uint64
	end  time.Time
}

type processKind struct {
	process sensor.ProcessID
	kind    sensor.Kind
}

// fromRing reports whether a process did e, and the source did not merely state it.
func fromRing(e *sensor.Effect) bool {
	return e.Kind != sensor.Start && e.Kind != sensor.Stop && e.Kind != sensor.Running && e.Process != (sensor.ProcessID{})
}

func (o *overlap) add(e *sensor.Effect) {
	if o.left == nil {
		o.left = map[processKind]uint64{}
	}
	if fromRing(e) {
		o.left[processKind{e.Process, e.Kind}] += max(e.Count, 1)
		o.end = e.Time
	}
}

// consume takes the repeats that are stored out of e, and reports whether that was all.
func (o *overlap) consume(e *sensor.Effect) bool {
	if len(o.left) == 0 || !fromRing(e) {
		return false
	}
	if e.Time.After(o.end.Add(clockError)) {
		o.left = nil
		return false
	}
	key, repeats := processKind{e.Process, e.Kind}, max(e.Count, 1)
	stored := min(o.left[key], repeats)
	if stored > 0 {
		o.left[key] -= stored
		e.Count = repeats - stored
	}
	return stored == repeats
}
