package live

import (
	"testing"
	"time"

	"tracekit/transcript"
)

func TestCallAcrossAStepBackOfTheClock(t *testing.T) {
	noon := time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
	wall := noon.Add(-time.Hour)
	e := &transcript.Entry{Call: &transcript.Call{Time: noon.Add(-5 * time.Second), Ended: wall.Add(-time.Second)}}
	var s clock
	s.observe(noon, noon)
	s.observe(noon, wall)
	s.correct(e)
	if !e.Time.IsZero() || !e.Call.Time.Equal(noon.Add(-5*time.Second)) || !e.Call.Ended.Equal(noon.Add(-time.Second)) {
		t.Errorf("got %v, %+v", e.Time, e.Call)
	}
}

func TestStampBetweenTwoStepsGetsTheFirstSkew(t *testing.T) {
	noon := time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
	var s clock
	s.observe(noon, noon.Add(-time.Hour))
	s.observe(noon, noon.Add(-2*time.Hour))
	e := &transcript.Entry{Time: noon.Add(-time.Hour - time.Second)}
	s.correct(e)
	if !e.Time.Equal(noon.Add(-time.Second)) {
		t.Errorf("got %v", e.Time)
	}
}
