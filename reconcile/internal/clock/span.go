package clock

import "time"

// A Span is a stretch of time. A zero end is open.
type Span struct{ From, To time.Time }

// At returns the span of one moment.
func At(t time.Time) Span { return Span{t, t} }

// Overlaps reports whether two spans share a moment.
func (s Span) Overlaps(o Span) bool {
	return (s.To.IsZero() || !s.To.Before(o.From)) && (o.To.IsZero() || !o.To.Before(s.From))
}

// Holds reports whether t lies in the span.
func (s Span) Holds(t time.Time) bool { return s.Overlaps(At(t)) }

// Open reports whether the span has no end yet.
func (s Span) Open() bool { return s.To.IsZero() }

// Union returns the shortest span that holds both.
func (s Span) Union(o Span) Span {
	if o.From.Before(s.From) {
		s.From = o.From
	}
	if o.Open() || !s.Open() && o.To.After(s.To) {
		s.To = o.To
	}
	return s
}

// Widen moves each known end outwards.
func (s Span) Widen(d time.Duration) Span {
	if !s.From.IsZero() {
		s.From = s.From.Add(-d)
	}
	if !s.To.IsZero() {
		s.To = s.To.Add(d)
	}
	return s
}

// Distance returns how far apart two spans lie, or 0 if they overlap.
func (s Span) Distance(o Span) time.Duration {
	switch {
	case !s.To.IsZero() && o.From.After(s.To):
		return o.From.Sub(s.To)
	case !s.From.IsZero() && !o.To.IsZero() && o.To.Before(s.From):
		return s.From.Sub(o.To)
	}
	return 0
}
