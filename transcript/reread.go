package transcript

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Rewind prepares for reading the file again from its start, because bytes
// that were read have changed. Until Settle, what the earlier readings emitted
// is not emitted again.
func (l *Log) Rewind() {
	l.wake()
	if l.before == nil {
		l.before = map[string]*state{}
	}
	next := 0
	for _, old := range l.before {
		next = max(next, old.order+1)
	}
	for id, s := range l.calls {
		old := l.before[id]
		switch {
		case old == nil:
			s.order += next
			l.before[id] = s
		case old.claim == s.claim && !old.final:
			s.order = old.order
			l.before[id] = s
		}
	}
	l.calls, l.whole, l.early, l.reuse = nil, nil, nil, reuse{}
	l.Discard()
	l.notes, l.quiet = 0, max(l.notes, l.quiet)
	l.Line = 0
}

// Settle ends the comparison that Rewind began, and emits Altered if the calls
// read since then lack or contradict earlier ones. With mayDrop, the agent is
// known to remove calls itself, and only changed ones count.
func (l *Log) Settle(mayDrop bool) {
	if ids, how := l.differences(mayDrop); len(ids) > 0 {
		cause := "call " + ids[0] + " " + how
		if len(ids) > 1 {
			cause += fmt.Sprintf(", and %d more changed", len(ids)-1)
		}
		l.emit(&Entry{Type: Altered, Call: l.last(l.before[ids[0]]), Cause: cause})
	}
	l.before, l.quiet = nil, 0
}

// Intact reports whether Settle would find nothing.
func (l *Log) Intact(mayDrop bool) bool {
	ids, _ := l.differences(mayDrop)
	return len(ids) == 0
}

// differences lists the earlier calls that the present reading does not bear
// out, and says what became of the first.
func (l *Log) differences(mayDrop bool) (ids []string, first string) {
	last := -1
	for _, id := range slices.SortedFunc(maps.Keys(l.before), func(a, b string) int {
		return cmp.Compare(l.before[a].order, l.before[b].order)
	}) {
		old, now := l.before[id], l.calls[id]
		var how string
		switch {
		case now == nil && mayDrop:
			continue
		case now == nil:
			how = "was removed"
		case now.claim != old.claim, old.final && now.revised != old.revised:
			how = "was reworded"
		case !mayDrop && old.final && (now.outcome != old.outcome || now.exit != old.exit),
			stated(old.outcome) && stated(now.outcome) && now.exit != old.exit:
			how = "has another result"
		case !mayDrop && now.order < last:
			how = "was moved"
		default:
			last = now.order
			continue
		}
		ids = append(ids, id)
		if first == "" {
			first = how
		}
	}
	return ids, first
}

// last returns a copy of a call, or a stand-in if it is no longer kept whole.
func (l *Log) last(s *state) *Call {
	c := Call{Session: l.Session, ID: s.id, Kind: Passive, Outcome: Ran}
	if s.call != nil {
		c = *s.call
		c.Changes = slices.Clone(c.Changes)
	}
	return &c
}
