package reconcile

import (
	"hash/maphash"

	"tracekit/sensor"
)

// A habit is a deed that the user's start-up files did in full trust. Agents
// and installers often add a line to such a file, and what it did before is not
// the work of that line.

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
func (e *Engine) noteHabit(t *tree, fx *sensor.Effect) {
	if e.startupTaint(t.user, fx.Time) == nil {
		t.user.setup.habits.Put(habitOf(fx), struct{}{}, maxFiles)
	}
}

// isHabit reports whether a deed is a habit, where a taint makes that matter.
func (e *Engine) isHabit(t *tree, fx *sensor.Effect) bool {
	s := &t.user.setup
	if len(s.taints) == 0 || s.habits.Len() == 0 {
		return false
	}
	_, known := s.habits.Get(habitOf(fx))
	return known && t.user.programTaint(fx) == nil && e.startupTaint(t.user, t.start) != nil
}
