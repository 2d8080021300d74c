package reconcile

import (
	"cmp"
	"container/heap"
	"maps"
	"slices"
	"time"
)

// A subject is an action that knows how to judge itself.
type subject interface {
	base() *action
	// settle concludes if it can, and otherwise arranges to be woken.
	settle(*Engine)
}

// A schedule holds the unsettled actions, so that a tick visits only those
// that have something new.
type schedule struct {
	open   map[uint64]subject
	woken  []subject
	timers timers
	serial uint64
}

func (s *schedule) add(x subject) {
	if s.open == nil {
		s.open = map[uint64]subject{}
	}
	s.serial++
	x.base().serial = s.serial
	s.open[s.serial] = x
}

// retire forgets a settled action. It may still be woken, by a later alarm.
func (s *schedule) retire(x subject) {
	a := x.base()
	delete(s.open, a.serial)
	if a.timer > 0 {
		heap.Remove(&s.timers, a.timer-1)
	}
	a.retired = true
}

func (s *schedule) wake(x subject) {
	if a := x.base(); !a.woken {
		a.woken = true
		s.woken = append(s.woken, x)
	}
}

// wakeAt keeps the earliest time asked for.
func (s *schedule) wakeAt(x subject, t time.Time) {
	switch a := x.base(); {
	case a.timer == 0:
		a.due = t
		heap.Push(&s.timers, x)
	case t.Before(a.due):
		a.due = t
		heap.Fix(&s.timers, a.timer-1)
	}
}

func (s *schedule) wakeDue(now time.Time) {
	for len(s.timers) > 0 && !s.timers[0].base().due.After(now) {
		s.wake(heap.Pop(&s.timers).(subject))
	}
}

func (s *schedule) wakeAll() {
	for x := range maps.Values(s.open) {
		s.wake(x)
	}
}

// take returns the woken actions, oldest first.
func (s *schedule) take() []subject {
	woken := s.woken
	s.woken = nil
	slices.SortFunc(woken, func(a, b subject) int { return cmp.Compare(a.base().serial, b.base().serial) })
	for _, x := range woken {
		x.base().woken = false
	}
	return woken
}

// timers is a heap by due time. An action's timer field is its index plus one.
type timers []subject

func (t timers) Len() int           { return len(t) }
func (t timers) Less(i, j int) bool { return t[i].base().due.Before(t[j].base().due) }

func (t timers) Swap(i, j int) {
	t[i], t[j] = t[j], t[i]
	t[i].base().timer, t[j].base().timer = i+1, j+1
}

func (t *timers) Push(x any) {
	*t = append(*t, x.(subject))
	x.(subject).base().timer = len(*t)
}

func (t *timers) Pop() any {
	last := len(*t) - 1
	x := (*t)[last]
	(*t)[last], *t = nil, (*t)[:last]
	x.base().timer = 0
	return x
}
