package evidence

import (
	"math/rand/v2"
	"testing"
	"time"

	"tracekit/reconcile/internal/clock"
	"tracekit/sensor"
)

func TestALaterLossTakesNoDoubtAway(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var ev Evidence
		var ends []time.Time
		for range 5 {
			from := time.Unix(1+random.Int64N(100), 0)
			to := from.Add(time.Duration(random.IntN(50)) * time.Second)
			ev.Lose(sensor.AllKinds, clock.Span{From: from, To: to}, "full")
			ends = append(ends, from, to)
		}
		for _, at := range ends {
			if ev.LostDuring(sensor.Exec, clock.At(at)) == nil {
				t.Fatalf("no doubt at %v, after losses between %v", at, ends)
			}
		}
	}
}
