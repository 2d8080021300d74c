package recovery

import (
	"math/rand/v2"
	"testing"
	"time"

	"tracekit/sensor"
)

func TestOverlapLeavesWhatWasNotStoredHoweverItIsCoalesced(t *testing.T) {
	random, noon := rand.New(rand.NewPCG(1, 2)), time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
	// runs gives n writes of one process in runs of any length.
	runs := func(n uint64, take func(*sensor.Effect)) {
		for n > 0 {
			count := 1 + random.Uint64N(n)
			take(&sensor.Effect{Kind: sensor.Write, Time: noon, Process: sensor.ProcessID{PID: 7}, Count: count})
			n -= count
		}
	}
	for range 1000 {
		stored, more := random.Uint64N(20), random.Uint64N(20)
		var o overlap
		var left uint64
		runs(stored, o.add)
		runs(stored+more, func(e *sensor.Effect) {
			if !o.consume(e) {
				left += e.Count
			}
		})
		if left != more {
			t.Fatalf("of %d stored and %d more, %d are left", stored, more, left)
		}
	}
}
