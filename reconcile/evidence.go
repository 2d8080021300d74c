package reconcile

import (
	"fmt"
	"slices"
	"time"

	"tracekit/sensor"
)

// evidence knows when the source watched, what it covered and what it lost.
// It limits the conclusions that are drawn from absence, and no others.
type evidence struct {
	coverage sensor.Coverage
	watched  []span
	losses   []lost
	current  *lossRun
	// latest is the time of the latest effect.
	latest time.Time
}

// A span is a stretch of time. A zero end is open.
type span struct{ from, to time.Time }

func (s span) overlaps(o span) bool {
	return (s.to.IsZero() || !s.to.Before(o.from)) && (o.to.IsZero() || !o.to.Before(s.from))
}

func (s span) holds(t time.Time) bool { return s.overlaps(span{t, t}) }

func (s span) widen(d time.Duration) span {
	if !s.from.IsZero() {
		s.from = s.from.Add(-d)
	}
	if !s.to.IsZero() {
		s.to = s.to.Add(d)
	}
	return s
}

type lost struct {
	span
	kinds sensor.Kinds
	cause string
}

func (ev *evidence) mark(fx *sensor.Effect) {
	watching := len(ev.watched) > 0 && ev.watched[len(ev.watched)-1].to.IsZero()
	switch {
	case fx.Kind == sensor.Stop && watching:
		ev.watched[len(ev.watched)-1].to = fx.Time
	case fx.Kind == sensor.Start && !watching:
		ev.watched = keepLast(ev.watched, span{from: fx.Time}, maxLosses)
	}
	if fx.Coverage != nil {
		ev.coverage = *fx.Coverage
	}
}

func (ev *evidence) covers(kind sensor.Kind) bool { return ev.coverage.Kinds.Has(kind) }

// touches reports whether any part of s was watched.
func (ev *evidence) touches(s span) bool { return slices.ContainsFunc(ev.watched, s.overlaps) }

// doubt says why an effect of this kind during s might not have been seen.
func (ev *evidence) doubt(kind sensor.Kind, s span) (ruling, bool) {
	if !ev.covers(kind) {
		return ruling{reason: NotCovered, rule: fmt.Sprintf("this %s log does not cover %s effects", ev.coverage.Source, kind)}, true
	}
	return ev.missed(kind, s)
}

// missed is doubt for a kind that the source records.
func (ev *evidence) missed(kind sensor.Kind, s span) (ruling, bool) {
	if !slices.ContainsFunc(ev.watched, func(w span) bool {
		return (s.from.IsZero() || w.holds(s.from)) && (s.to.IsZero() || w.holds(s.to))
	}) {
		return ruling{reason: NotWatching, rule: "part of this call lies outside the watched time"}, true
	}
	return ev.lostDuring(kind, s)
}

func (ev *evidence) lostDuring(kind sensor.Kind, s span) (ruling, bool) {
	for _, l := range ev.losses {
		if l.kinds.Has(kind) && l.overlaps(s) {
			return ruling{reason: EventsLost, rule: fmt.Sprintf("%s effects were lost at the time: %s", kind, l.cause)}, true
		}
	}
	return ruling{}, false
}

// A lossRun is the action for losses that follow one another closely.
type lossRun struct {
	action
	cause string
}

// loss files a Loss under its process's action, if it has one, or on its own.
func (e *Engine) loss(fx *sensor.Effect) Place {
	detail := sensor.LossDetail{Kinds: sensor.AllKinds, Cause: "cause unknown"}
	if fx.Loss != nil {
		detail = *fx.Loss
	}
	if fx.Process != (sensor.ProcessID{}) {
		p := e.process(fx)
		if p == nil {
			return Place{}
		}
		if p.agent == nil {
			p.tree.add(fx)
			p.tree.unseen = &ruling{reason: EventsLost, rule: "the sensor could not follow this process: " + detail.Cause}
			e.schedule.wake(p.tree)
			return p.tree.place(p)
		}
	}
	l := lost{span{detail.Since, fx.Time}, detail.Kinds, detail.Cause}
	if l.from.IsZero() {
		l.from = fx.Time.Add(-time.Second)
	}
	ev := &e.evidence
	if n := len(ev.losses); n > 0 && (n == maxLosses || ev.losses[n-1].kinds == l.kinds && ev.losses[n-1].overlaps(l.span)) {
		ev.losses[n-1].to = l.to
		ev.losses[n-1].kinds |= l.kinds
	} else {
		ev.losses = append(ev.losses, l)
	}
	if ev.current == nil || ev.current.retired {
		ev.current = &lossRun{cause: detail.Cause}
		e.begin(ev.current, fx.UID, nil, fx.Time, "loss", detail.Cause)
	}
	ev.current.add(fx)
	e.schedule.wake(ev.current)
	return Place{Root: ev.current.root}
}

// overflow records that one of the engine's own tables dropped evidence.
func (e *Engine) overflow(table string, kinds sensor.Kinds, s span) {
	e.loss(&sensor.Effect{Kind: sensor.Loss, Time: s.to, Loss: &sensor.LossDetail{Kinds: kinds, Since: s.from, Cause: "too many " + table}})
}

func (l *lossRun) settle(e *Engine) {
	if e.past(l, l.end.Add(time.Second)) || e.past(l, l.start.Add(pendingAfter)) {
		e.conclude(&l.action, nil, ruling{reason: EventsLost, did: "evidence was lost: " + l.cause,
			rule: "what was not recorded cannot be called clean"})
		e.finish(l)
	}
}
