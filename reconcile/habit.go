package reconcile

import (
	"hash/maphash"
	"slices"

	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// A habit is a deed that the user's start-up files did in full trust. Agents
// and installers often add a line to such a file, and what it did before is not
// the work of that line.
type habit struct {
	deed uint64
	// below is set when a program that they ran did it, and not the shell.
	below bool
}

func habitOf(fx *sensor.Effect) uint64 {
	var h maphash.Hash
	h.SetSeed(keySeed)
	maphash.WriteComparable(&h, fx.Kind)
	for _, list := range [][]string{{fx.Path, fx.To, fx.Script, fx.Addr}, fx.Argv} {
		for _, s := range list {
			maphash.WriteComparable(&h, s)
		}
	}
	return h.Sum64()
}

// noteHabit remembers a deed of a tree's start-up files, unless one is tainted.
func (e *Engine) noteHabit(t *tree, fx *sensor.Effect) { e.learnHabit(t, fx, habit{deed: habitOf(fx)}) }

func (e *Engine) learnHabit(t *tree, fx *sensor.Effect, h habit) {
	if e.startupTaint(t.user, fx.Time) != nil {
		return
	}
	s := &t.user.setup
	since, known := s.habits.Get(h)
	if !known {
		since = fx.Time
		s.excuse(t, fx)
	}
	s.habits.Put(h, since, maxFiles)
}

// isHabit reports whether a shell's deed is a habit, where a taint makes that matter.
func (e *Engine) isHabit(t *tree, fx *sensor.Effect) bool {
	if s := &t.user.setup; len(s.taints) == 0 || s.habits.Len() == 0 {
		return false
	}
	taint := e.startupTaint(t.user, t.start)
	return taint != nil && t.user.didBefore(taint, fx, habit{deed: habitOf(fx)})
}

// didBefore reports whether a habit is older than a taint, which may have been found late.
func (u *user) didBefore(taint *Taint, fx *sensor.Effect, h habit) bool {
	since, known := u.setup.habits.Get(h)
	return known && since.Before(taint.Time) && u.programTaint(fx) == nil
}

// holdToHabits takes an effect of a program that start-up files ran, or of its
// descendant. A new line can steer an old program, through BASH_ENV or PATH.
func (e *Engine) holdToHabits(t *tree, fx *sensor.Effect) {
	if fx.Kind == sensor.Fork || fx.Kind == sensor.Exit || fx.Kind == sensor.Read || fx.Kind == sensor.Running || nameService(fx) {
		return
	}
	h := habit{deed: habitOf(fx), below: true}
	if taint := e.startupTaint(t.user, t.start); taint == nil {
		e.learnHabit(t, fx, h)
	} else if !t.user.didBefore(taint, fx, h) {
		t.taint = taint
		e.stray(t, fx, profile.UnderAgent)
	}
}

// excuse notes the first deed of a tree that rests on trust in start-up files.
func (s *setup) excuse(t *tree, fx *sensor.Effect) {
	if !slices.ContainsFunc(s.excused, func(x excused) bool { return x.tree == t }) {
		s.excused = keepLast(s.excused, excused{t, new(keep(fx))}, maxRecent)
	}
}
