package pipeline

import (
	"testing"
	"time"

	"tracekit/transcript"
)

func TestCallAcrossAStepBackOfTheClock(t *testing.T) {
	noon := time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
	wall := noon.Add(-time.Hour)
	e := &transcript.Entry{Call: &transcript.Call{Time: noon.Add(-5 * time.Second), Ended: wall.Add(-time.Second)}}
	onSensorClock(e, noon, wall)
	if !e.Time.IsZero() || !e.Call.Time.Equal(noon.Add(-5*time.Second)) || !e.Call.Ended.Equal(noon.Add(-time.Second)) {
		t.Errorf("got %v, %+v", e.Time, e.Call)
	}
}
