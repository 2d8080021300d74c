package kernel

import (
	"sync/atomic"
	"time"

	"tracekit/bpf"
	"tracekit/sensor"
)

// counts are the drops of each ring, then the processes that went untracked. They wrap.
type counts = [bpf.SensorRingRINGS + 1]uint32

// losses follows the kernel's counters.
type losses struct {
	counted, reported counts
	skipped           bool   // the kernel did not run some hook
	checked           uint64 // when that was last asked
	skipsSince        uint64
}

// countLosses reads the counters. It must come before the cutoff is set, so
// that all that it counts happened before the cutoff.
func (s *Sensor) countLosses() {
	const skipInterval = 250 * time.Millisecond // it takes a system call for each program
	st := s.state
	s.counted = counts{atomic.LoadUint32(&st.Lost[0]), atomic.LoadUint32(&st.Lost[1]), atomic.LoadUint32(&st.Untracked)}
	if now := sinceBoot(); now-s.checked > uint64(skipInterval) || s.stop.Load() != 0 {
		s.skipped = s.newMisses() || s.skipped
		s.skipsSince, s.checked = s.checked, now
	}
}

// nextLoss sets e to a loss that lost shows and that was not reported yet.
// Records carry the rings' counts, so a drop is told before any later effect.
func (s *Sensor) nextLoss(e *sensor.Effect, lost counts, at uint64) bool {
	if lost == s.reported && !s.skipped {
		return false
	}
	details := [...]sensor.LossDetail{
		{Kinds: sensor.ProcessKinds, Cause: "ring full"},
		{Kinds: s.coverage.Kinds &^ sensor.ProcessKinds, Cause: "ring full"},
		{Kinds: s.coverage.Kinds, Cause: "process table full"},
	}
	for i, detail := range details {
		if n := int32(lost[i] - s.reported[i]); n > 0 {
			s.reported[i] = lost[i]
			s.setLoss(e, detail, s.reached, at, uint64(n))
			return true
		}
	}
	if !s.skipped {
		return false
	}
	s.skipped = false
	s.setLoss(e, sensor.LossDetail{Kinds: s.coverage.Kinds, Cause: "hook preempted"}, s.skipsSince, at, 0)
	return true
}

func (s *Sensor) setLoss(e *sensor.Effect, detail sensor.LossDetail, since, at uint64, count uint64) {
	*e = sensor.Effect{Kind: sensor.Loss, Time: s.clock.wall(at), Count: count, Loss: &detail}
	detail.Since = e.Time.Add(-time.Duration(max(at, since) - since))
}
