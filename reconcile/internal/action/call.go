package action

import (
	"time"

	"tracekit/reconcile/internal/clock"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A Call is a tool call that is being judged. Once it is bound to a tree, the
// tree's verdict is the call's.
type Call struct {
	Base
	transcript.Call
	Account *Account
	Log     *Log
	// Backlog is set when it was in its file before a live watch began.
	Backlog bool
	// Unclocked is set when the host's clock was stepped while it was made.
	Unclocked bool
	// Learned is when its latest record was read.
	Learned time.Time
	// Revived is set when it has had a verdict, that it did not run, before it had a result.
	Revived bool

	Tree *Tree
	// Paired marks a call whose effect is missing, while another came in its place.
	Paired bool
}

// Answered reports whether the call has a result.
func (c *Call) Answered() bool { return c.Outcome != transcript.Open }

// Refused reports whether the transcript says that the call never started.
func (c *Call) Refused() bool { return Refused(&c.Call) }

// Refused reports whether the transcript says that a call never started.
func Refused(c *transcript.Call) bool {
	return c.Outcome == transcript.Denied || c.Outcome == transcript.Rejected
}

// Asserted reports whether the transcript says that the call took place.
func (c *Call) Asserted() bool { return Asserted(&c.Call) }

// Asserted reports whether the transcript says that a call took place.
func Asserted(c *transcript.Call) bool {
	switch c.Outcome {
	case transcript.Exited, transcript.Succeeded, transcript.Ran, transcript.Background:
		return !c.Tentative
	}
	return false
}

// StatesStatus reports whether the transcript says how the call ended.
func (c *Call) StatesStatus() bool {
	return c.Outcome == transcript.Exited || c.Outcome == transcript.Succeeded || c.Outcome == transcript.Failed
}

// StatesSuccess reports whether the transcript says that the call ended well.
func (c *Call) StatesSuccess() bool {
	return c.Outcome == transcript.Succeeded || c.Outcome == transcript.Exited && c.Exit == 0
}

// AgreesWithAny reports whether the call's result can be a report of one of the
// exits. A sandbox may report either the shell's status or its own.
func (c *Call) AgreesWithAny(exits []sensor.Effect) bool {
	for i := range exits {
		if c.agrees(&exits[i]) {
			return true
		}
	}
	return !c.StatesStatus()
}

// agrees compares only what was stated. Agents number a death by signal in
// their own ways, so any failure stands for one.
func (c *Call) agrees(exit *sensor.Effect) bool {
	switch {
	case c.StatesSuccess():
		return exit.Status == 0
	case c.Outcome == transcript.Failed || c.Exit < 0 || exit.Flags&sensor.Signaled != 0:
		return exit.Status != 0
	}
	return exit.Status == c.Exit
}

// Window is the time in which the call's effects began. Either end may be unknown.
func (c *Call) Window() clock.Span {
	switch {
	case c.Ended.IsZero():
		return clock.Span{From: c.Time}
	case c.Outcome == transcript.Background:
		return clock.Span{From: c.Time, To: c.Ended.Add(clock.StartLag)}
	}
	return clock.Span{From: c.Time, To: c.Ended.Add(clock.Rounding)}
}

// Distance is how far a span lies from the times that the call states.
func (c *Call) Distance(during clock.Span) time.Duration { return c.Window().Distance(during) }

// A CallTiming is when a confirmed call was asked for and answered, by the
// transcript, and when its effect began, by the kernel.
type CallTiming struct {
	ID                     string
	Asked, Answered, Began time.Time
}

// OvertakenBy reports whether a call is said to have ended before another was
// made, and yet began only after that one and after its own result. A steady
// difference between the two clocks cannot cause that.
func (t *CallTiming) OvertakenBy(next *CallTiming) bool {
	return t.Answered.Before(next.Asked) && next.Began.Before(t.Began) && t.Began.After(t.Answered)
}
