package attribute

import (
	"slices"
	"time"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/trust"
	"tracekit/sensor"
)

// reliances are the latest trees that passed on trust in some files. The call
// that tainted those files may be judged after them.
type reliances struct {
	list []reliance
	// forgotten is the start of the latest tree that there was no room for.
	forgotten time.Time
}

type reliance struct {
	action.Reliance
	tree   *action.Tree
	effect *sensor.Effect
}

const maxReliances = 1 << 9

// rely lets an effect pass as the work of a hook, a server or start-up code. It
// returns the taint that forbids that, which is one from a hidden change. A
// reported change is left to judgement, when the file's content is known.
func (s *Stage) rely(t *action.Tree, basis trust.Basis, fx *sensor.Effect) *trust.Taint {
	return s.relyOn(t, action.Reliance{Basis: basis, At: t.Start}, fx)
}

// relyAtLaunch is rely for a launcher, which may outlive many agents and what they change.
func (s *Stage) relyAtLaunch(t *action.Tree, basis trust.Basis, fx *sensor.Effect) *trust.Taint {
	if t.Account.Trust.Tainted(basis, fx.Time) == nil {
		return nil
	}
	return s.relyOn(t, action.Reliance{Basis: basis, At: fx.Time}, fx)
}

func (s *Stage) relyOn(t *action.Tree, on action.Reliance, fx *sensor.Effect) *trust.Taint {
	taint := t.Account.Trust.Tainted(on.Basis, on.At)
	if taint != nil && !taint.Reported {
		return taint
	}
	full := len(t.RestsOn) == action.MaxStrays
	if slices.Contains(t.RestsOn, on) || full && !taint.IsNews() {
		return nil
	}
	t.RestsOn = append(t.RestsOn[:min(len(t.RestsOn), action.MaxStrays-1)], on)
	r := &s.reliances
	if len(r.list) == maxReliances {
		r.forgotten = r.list[0].At
		r.list[0], r.list = reliance{}, r.list[1:]
	}
	r.list = append(r.list, reliance{on, t, new(action.Clone(fx))})
	return nil
}

// distrust has each tree that has passed on trust since the time of a taint judged again.
func (s *Stage) distrust(taint trust.Taint) {
	if forgotten := s.reliances.forgotten; forgotten.After(taint.Latest) {
		s.overflow("hooks and shells since a file was changed", 0, clock.Span{From: taint.Time, To: forgotten})
	}
	for _, r := range s.reliances.list {
		t := r.tree
		if t.Taint != nil || !r.At.After(taint.Time) {
			continue
		}
		switch found := t.Account.Trust.Tainted(r.Basis, r.At); {
		case found == nil:
		case !found.Reported:
			t.Taint = found
			s.alarm(t, action.Alarm{Kind: action.Distrusted, Taint: found}, r.effect)
		case t.Settled() && t.End.After(taint.Latest):
			s.alarm(t, action.Alarm{Kind: action.RanChanged, Taint: found}, r.effect)
		}
	}
}
