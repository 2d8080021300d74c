// Package clock holds the engine's idea of time: how far its inputs are
// complete, and how long it waits for the rest.
//
// A question about waiting is answered with a [Deadline], so that the asker
// learns both whether to go on and when to look again. Of two deadlines, min is
// "either has passed" and max is "both have".
package clock

import (
	"math"
	"time"
)

// How long the engine waits, and how far it lets stated times be off.
const (
	// LongRunning is when a waiting action shows as pending, and a running one is judged.
	LongRunning = 30 * time.Second
	// RecordWait is how long a call may trail its process, if the profile is silent.
	RecordWait = time.Minute
	// LauncherWait is how long a process may take to start an agent.
	LauncherWait = 10 * time.Minute
	// IdleEnd is when a silent process counts as ended, if exits are not covered.
	IdleEnd = time.Minute
	// LogSkew is how far a log's times may be from a transcript's.
	LogSkew = 5 * time.Second
	// StartLag is how long after its result a background command may start, and
	// how long before its first record any other.
	StartLag = 2 * time.Second
	// Rounding is the most that is cut from a time that is stated in milliseconds.
	// On a busy host an effect and its result often share one.
	Rounding = time.Millisecond - 1
	// Slack is how far a process may lie outside the times of its call. Agents
	// stamp some records well before or after the effect.
	Slack = 10 * time.Second
)

// Timing is all that differs between watching a host and reading its logs.
type Timing struct {
	// Skew is how far the inputs' clocks may disagree. It delays every deadline.
	Skew time.Duration
	// JudgeRunning has waiting actions shown as pending, and running ones judged before they end.
	JudgeRunning bool
	// AsWritten says that the agents' files are read on their own host as they
	// are written. Their paths and inodes are then the kernel's, an entry is no
	// newer than the present, and what was there before is marked as backlog.
	AsWritten bool
}

// The timings of a live watch and of finished logs.
var (
	Live  = Timing{JudgeRunning: true, AsWritten: true}
	Batch = Timing{Skew: LogSkew}
)

// A Deadline is a moment that the inputs must reach, in nanoseconds since 1970.
type Deadline int64

// Now has always been reached, and Never is reached only by the end of the inputs.
const (
	Now   Deadline = 0
	Never Deadline = math.MaxInt64
)

func deadline(t time.Time) Deadline {
	switch seconds := t.Unix(); {
	case seconds < 0:
		return Now
	case seconds >= int64(Never/1e9):
		return Never
	}
	return Deadline(t.UnixNano())
}

// Time returns the deadline as a time.
func (d Deadline) Time() time.Time { return time.Unix(0, int64(d)) }

// A Clock knows how far the inputs are complete.
type Clock struct {
	Timing
	now     time.Time
	reached Deadline
	stepped time.Time
	closed  bool
}

// Advance notes that every input up to now has been given.
func (c *Clock) Advance(now time.Time) {
	if now.After(c.now) && !c.closed {
		c.now, c.reached = now, min(deadline(now), Never-1)
	}
}

// Close notes the end of the inputs, which reaches every deadline.
func (c *Clock) Close() { c.closed, c.reached = true, Never }

// Step notes that the host's clock was set, and then showed at.
func (c *Clock) Step(at time.Time) { c.stepped = at }

// Now returns the time up to which the inputs are complete.
func (c *Clock) Now() time.Time { return c.now }

// Closed reports whether the inputs have ended.
func (c *Clock) Closed() bool { return c.closed }

// JustStepped reports whether stated times may lie on the other side of a step of the host's clock.
func (c *Clock) JustStepped() bool { return c.now.Before(c.stepped.Add(Slack)) }

// Reached reports whether the inputs are complete up to a deadline.
func (c *Clock) Reached(d Deadline) bool { return d <= c.reached }

// After returns when every input up to t has come.
func (c *Clock) After(t time.Time) Deadline { return deadline(t.Add(c.Skew)) }

// Agreed returns when the other inputs have caught up with one that was read
// and states t. On one clock they have already.
func (c *Clock) Agreed(t time.Time) Deadline {
	if c.Skew == 0 {
		return Now
	}
	return c.After(t)
}

// WhileRunning returns d, unless only actions that have ended are judged.
func (c *Clock) WhileRunning(d Deadline) Deadline {
	if c.JudgeRunning {
		return d
	}
	return Never
}
