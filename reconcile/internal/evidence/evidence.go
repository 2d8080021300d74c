// Package evidence knows when the source watched, what it covered and what it
// lost. That limits the conclusions that are drawn from absence, and no others.
package evidence

import (
	"fmt"
	"slices"
	"time"

	"tracekit/internal/recent"
	"tracekit/reconcile/internal/clock"
	"tracekit/sensor"
)

// maxSpans bounds the watched times and the losses. Further losses lengthen the last.
const maxSpans = 1 << 10

// Evidence is what a source has said of itself. The zero value has watched nothing.
type Evidence struct {
	sensor.Coverage
	// Latest is the time of the latest effect.
	Latest  time.Time
	watched []clock.Span
	losses  []loss
	// guesses are when the source guessed at a parent.
	guesses []clock.Span
}

type loss struct {
	clock.Span
	kinds sensor.Kinds
	cause string
}

// A Doubt says why something may have happened unseen.
type Doubt struct {
	Kind DoubtKind
	Why  string
}

// DoubtKind tells doubts apart.
type DoubtKind uint8

// The kinds of doubt.
const (
	Lost      DoubtKind = iota // the source or a full table dropped effects
	Unwatched                  // the source was not running
	Uncovered                  // the source does not record such effects
	Unbounded                  // nothing says what the program should do
)

// Take notes the time of each effect, and what a source's Start or Stop says.
func (ev *Evidence) Take(fx *sensor.Effect) {
	ev.Latest = fx.Time
	if fx.Kind != sensor.Start && fx.Kind != sensor.Stop {
		return
	}
	last := len(ev.watched) - 1
	watching := last >= 0 && ev.watched[last].Open()
	switch {
	case fx.Kind == sensor.Stop && watching:
		ev.watched[last].To = fx.Time
	case fx.Kind == sensor.Start && !watching:
		ev.watched = recent.Append(ev.watched, clock.Span{From: fx.Time}, maxSpans)
	}
	if fx.Coverage != nil {
		ev.Coverage = *fx.Coverage
	}
}

// Lose notes that effects of some kinds were dropped.
func (ev *Evidence) Lose(kinds sensor.Kinds, during clock.Span, cause string) {
	if n := len(ev.losses); n > 0 {
		last := &ev.losses[n-1]
		if n == maxSpans || last.kinds == kinds && last.Overlaps(during) {
			last.Span = last.Union(during)
			last.kinds |= kinds
			return
		}
	}
	ev.losses = append(ev.losses, loss{during, kinds, cause})
}

// Guess notes that the source guessed who had forked a process. Further guesses lengthen the last.
func (ev *Evidence) Guess(at time.Time) {
	if len(ev.guesses) == maxSpans {
		ev.guesses[maxSpans-1].To = at
		return
	}
	ev.guesses = append(ev.guesses, clock.At(at))
}

// Guessed says why a process that began during s may have been put under the wrong command, or returns nil.
func (ev *Evidence) Guessed(s clock.Span) *Doubt {
	if !slices.ContainsFunc(ev.guesses, s.Overlaps) {
		return nil
	}
	return &Doubt{Uncovered, fmt.Sprintf("this %s log does not say who forked a process at the time", ev.Source)}
}

// Covers reports whether the source records every effect of a kind.
func (ev *Evidence) Covers(kind sensor.Kind) bool { return ev.Kinds.Has(kind) }

// SeesEveryExit reports whether a process that has shown no exit still runs.
func (ev *Evidence) SeesEveryExit() bool { return ev.Covers(sensor.Exit) && !ev.Lossy }

// LostAny reports whether anything was ever dropped.
func (ev *Evidence) LostAny() bool { return len(ev.losses) > 0 }

// Watched reports whether any part of s was watched.
func (ev *Evidence) Watched(s clock.Span) bool { return slices.ContainsFunc(ev.watched, s.Overlaps) }

// Doubt says why an effect of this kind during s might not have been seen, or returns nil.
func (ev *Evidence) Doubt(kind sensor.Kind, s clock.Span) *Doubt {
	if !ev.Covers(kind) {
		return &Doubt{Uncovered, fmt.Sprintf("this %s log does not cover %s effects", ev.Source, kind)}
	}
	return ev.Missed(kind, s)
}

// Missed is Doubt for a kind that the source is known to record.
func (ev *Evidence) Missed(kind sensor.Kind, s clock.Span) *Doubt {
	holdsAll := func(w clock.Span) bool {
		return (s.From.IsZero() || w.Holds(s.From)) && (s.To.IsZero() || w.Holds(s.To))
	}
	if !slices.ContainsFunc(ev.watched, holdsAll) {
		return &Doubt{Unwatched, "part of this call lies outside the watched time"}
	}
	return ev.LostDuring(kind, s)
}

// LostDuring is Doubt for a span that is known to have been watched.
func (ev *Evidence) LostDuring(kind sensor.Kind, s clock.Span) *Doubt {
	for _, l := range ev.losses {
		if l.kinds.Has(kind) && l.Overlaps(s) {
			return &Doubt{Lost, fmt.Sprintf("%s effects were lost at the time: %s", kind, l.cause)}
		}
	}
	return nil
}
