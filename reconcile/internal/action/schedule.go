package action

import (
	"cmp"
	"container/heap"
	"slices"
	"time"

	"tracekit/reconcile/internal/clock"
	"tracekit/sensor"
)

// A Schedule holds the unsettled actions, so that a tick visits only those that
// have something new. The zero value is empty.
type Schedule struct {
	open   map[uint64]Action
	woken  []Action
	timers timers
	serial uint64
	// spare holds the emptied samples of settled actions, for new ones to fill.
	spare [][]sensor.Effect
}

const maxSpare = 1 << 6

// scheduled is an action's place in the schedule.
type scheduled struct {
	serial uint64
	// timer is its index among the timers, plus one.
	timer          int
	due            clock.Deadline
	woken, settled bool
}

// Serial numbers the actions in the order in which they began.
func (s *scheduled) Serial() uint64 { return s.serial }

// Settled reports whether the action has had what should be its last verdict. A [Call] is
// also settled once it is bound to a tree, which is judged in its place. It is then
// still the binder's, and takes new records, until it is dismissed.
func (s *scheduled) Settled() bool { return s.settled }

// Begin names an action after what is particular to it, and wakes it.
func (s *Schedule) Begin(x Action, uid uint32, agent *Agent, start time.Time, name ...string) {
	if s.open == nil {
		s.open = map[uint64]Action{}
	}
	s.serial++
	b := x.Common()
	b.Root, b.UID, b.Agent, b.Start, b.End, b.serial = NewID(start, name...), uid, agent, start, start, s.serial
	if _, isCall := x.(*Call); !isCall && len(s.spare) > 0 {
		last := len(s.spare) - 1
		b.Sample, s.spare = s.spare[last], s.spare[:last]
	}
	s.open[s.serial] = x
	s.Wake(x)
}

// Settle forgets an action. It may still be woken, by a later alarm.
func (s *Schedule) Settle(x Action) {
	b := x.Common()
	delete(s.open, b.serial)
	if b.timer > 0 {
		heap.Remove(&s.timers, b.timer-1)
	}
	b.settled = true
}

// Free takes the sample of a settled action that no verdict will list again.
func (s *Schedule) Free(x Action) {
	b := x.Common()
	if cap(b.Sample) > 0 && len(s.spare) < maxSpare {
		clear(b.Sample)
		s.spare = append(s.spare, b.Sample[:0])
	}
	b.Sample = nil
}

// Wake has an action looked at on the next tick.
func (s *Schedule) Wake(x Action) {
	if b := x.Common(); !b.woken {
		b.woken = true
		s.woken = append(s.woken, x)
	}
}

// WakeAt has an action looked at once a deadline is reached, or an earlier one that it already has.
func (s *Schedule) WakeAt(x Action, d clock.Deadline) {
	switch b := x.Common(); {
	case d == clock.Never:
	case b.timer == 0:
		b.due = d
		heap.Push(&s.timers, x)
	case d < b.due:
		b.due = d
		heap.Fix(&s.timers, b.timer-1)
	}
}

// WakeDue wakes the actions whose deadlines the clock has reached: all, once it is closed.
func (s *Schedule) WakeDue(c *clock.Clock) {
	for len(s.timers) > 0 && c.Reached(s.timers[0].Common().due) {
		s.Wake(heap.Pop(&s.timers).(Action))
	}
	if c.Closed() {
		for _, x := range s.open {
			s.Wake(x)
		}
	}
}

// Next returns when some action is next to be looked at.
func (s *Schedule) Next() clock.Deadline {
	switch {
	case len(s.woken) > 0:
		return clock.Now
	case len(s.timers) > 0:
		return s.timers[0].Common().due
	}
	return clock.Never
}

// TakeWoken returns the woken actions, oldest first.
func (s *Schedule) TakeWoken() []Action {
	woken := s.woken
	s.woken = nil
	slices.SortFunc(woken, func(a, b Action) int { return cmp.Compare(a.Common().serial, b.Common().serial) })
	for _, x := range woken {
		x.Common().woken = false
	}
	return woken
}

// timers is a heap by deadline.
type timers []Action

func (t timers) Len() int           { return len(t) }
func (t timers) Less(i, j int) bool { return t[i].Common().due < t[j].Common().due }

func (t timers) Swap(i, j int) {
	t[i], t[j] = t[j], t[i]
	t[i].Common().timer, t[j].Common().timer = i+1, j+1
}

func (t *timers) Push(x any) {
	*t = append(*t, x.(Action))
	x.(Action).Common().timer = len(*t)
}

func (t *timers) Pop() any {
	last := len(*t) - 1
	x := (*t)[last]
	(*t)[last], *t = nil, (*t)[:last]
	x.Common().timer = 0
	return x
}
