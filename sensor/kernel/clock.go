package kernel

import (
	"math"
	"time"

	"golang.org/x/sys/unix"
)

// sinceBoot reads the clock that dates records.
func sinceBoot() uint64 {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &now) // every supported kernel has it
	return uint64(now.Nano())
}

// A clock turns nanoseconds since boot into wall times that never go back.
// It follows a step forward at once. After a step back it runs at half speed
// until the wall clock has caught up.
type clock struct {
	offset int64  // wall minus boot
	set    uint64 // when offset was last set
	last   time.Time
}

func (c *clock) adjust(boot uint64, offset int64) {
	if c.set != 0 {
		offset = max(offset, c.offset-int64(boot-c.set)/2)
	}
	c.offset, c.set = offset, boot
}

// sync adjusts the clock and returns the present. Of a few readings it takes
// the least delayed, and errs late, so that the present is never in the past.
func (c *clock) sync() (now uint64) {
	offset := int64(math.MaxInt64)
	for range 3 {
		now = sinceBoot()
		offset = min(offset, time.Now().UnixNano()-int64(now))
	}
	c.adjust(now, offset)
	return now
}

func (c *clock) wall(boot uint64) time.Time {
	if t := time.Unix(0, int64(boot)+c.offset); t.After(c.last) {
		c.last = t
	}
	return c.last
}
