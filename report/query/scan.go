package query

import (
	"slices"

	"tracekit/internal/catalog"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/signer/ledger"
)

// A located action is one with the place of its verdict.
type located struct {
	*catalog.Action
	segment *catalog.Segment
	blocks  []ledger.Block
}

func (a located) isDoubtful() bool {
	label := a.Reason.Label()
	return label == reconcile.Gap || label == reconcile.Unevaluable
}

func (a located) isAlarm() bool { return a.isDoubtful() || len(a.Findings) > 0 }

func (a located) asSeen() record.Acked {
	return record.Acked{ID: a.ID, Reason: a.Reason, Findings: len(a.Findings)}
}

// lastEditions calls fn with the last verdict of each action in the segments
// that reach into a stretch of time, from the newest back. An action's later
// verdicts cover the time of its earlier ones, so none is missed.
func (s *source) lastEditions(times catalog.Times, search *search, fn func(located)) error {
	seen := map[string]struct{}{}
	for _, segment := range slices.Backward(s.Segments) {
		if times != catalog.Always && !segment.Times.Overlaps(times) || !search.reaches(segment) {
			continue
		}
		d, err := s.Details(segment)
		if err != nil {
			return err
		}
		for i := range slices.Backward(d.Actions) {
			known := len(seen)
			seen[d.Actions[i].ID] = struct{}{}
			if len(seen) > known {
				fn(located{&d.Actions[i], segment, d.Blocks})
			}
		}
	}
	return nil
}

// scan calls fn with each action that the filter picks, from each ledger's newest back.
func (r *reader) scan(f *Filter, fn func(*source, located)) error {
	times := r.span(f)
	for _, s := range r.sources {
		_, err := s.scan(f, times, func(a located) { fn(s, a) }, func(located) {})
		if err != nil {
			return err
		}
	}
	return nil
}

// scan calls picked with each action that the filter picks, and other with the
// rest of those in the times. It returns the search for the filter's effects.
func (s *source) scan(f *Filter, times catalog.Times, picked, other func(located)) (*search, error) {
	search, err := s.search(f, s.Since(f.Since))
	if err != nil {
		return nil, err
	}
	var candidates selection
	err = s.lastEditions(times, search, func(a located) {
		switch {
		case !a.Times.Overlaps(times):
		case !f.picks(a.Action) || !search.mayPick(a):
			other(a)
		case search != nil:
			candidates.add(a)
		default:
			picked(a)
		}
	})
	if err != nil {
		return nil, err
	}
	missed := map[int64]bool{}
	doubtful := slices.DeleteFunc(slices.Clone(candidates), search.surelyPicks)
	err = doubtful.verdicts(s, func(a located, v *reconcile.Verdict) error {
		missed[a.Record] = !search.picks(v)
		return nil
	})
	for _, a := range candidates {
		if !missed[a.Record] {
			picked(a)
		}
	}
	return search, err
}

// A selection is some actions of one ledger, from the newest back.
type selection []located

// add copies the action, so that the rest of its segment's can be freed.
func (sel *selection) add(a located) {
	action := *a.Action
	a.Action = &action
	*sel = append(*sel, a)
}

// records calls fn with each action's stored verdict, in the ledger's order.
func (sel selection) records(fn func(located, ledger.Record) error) error {
	for len(sel) > 0 {
		first := sel[len(sel)-1]
		part := first.segment.Part(first.blocks, func(block int) bool { return block == first.Block })
		left := len(sel)
		err := part.Read(func(r ledger.Record) error {
			if len(sel) == 0 || sel[len(sel)-1].segment != first.segment || sel[len(sel)-1].Record != r.Index {
				return nil
			}
			a := sel[len(sel)-1]
			sel = sel[:len(sel)-1]
			return fn(a, r)
		})
		if err == nil && len(sel) == left {
			err = ledger.ErrChanged
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// verdicts is records, decoded.
func (sel selection) verdicts(s *source, fn func(located, *reconcile.Verdict) error) error {
	return sel.records(func(a located, stored ledger.Record) error { return fn(a, s.decode(a, stored)) })
}

// decode returns an action's verdict, or what the catalog has of it if the record makes no sense.
func (s *source) decode(a located, stored ledger.Record) *reconcile.Verdict {
	r, err := record.Decode(stored)
	if err != nil || r.Verdict == nil {
		return &reconcile.Verdict{
			ID: a.ID, Label: a.Reason.Label(), Reason: a.Reason, Host: s.host, Summary: "this verdict cannot be read",
		}
	}
	r.Verdict.Host = s.host
	return r.Verdict
}

// times returns the stretch that holds the actions.
func (sel selection) times() catalog.Times {
	times := catalog.Never
	for _, a := range sel {
		times = times.With(a.Times)
	}
	return times
}
