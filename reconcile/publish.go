package reconcile

import (
	"cmp"
	"slices"

	"tracekit/reconcile/internal/action"
	"tracekit/sensor"
)

// shown is what the latest verdict on an action said.
type shown struct {
	reason   Reason
	effects  uint64
	withCall bool
	// gap is its ruling, if that is a GAP, which is final.
	gap *ruling
	// findings are the engine's own, which later verdicts keep.
	findings []Finding
	// nested are the verdicts on the calls of the agents that it started.
	nested []nestedCall
}

// shownOf returns an action's record, which it makes if need be.
func shownOf(b *action.Base) *shown {
	if b.Shown == nil {
		b.Shown = &shown{}
	}
	return b.Shown.(*shown)
}

// lastShown is shownOf without making one.
func lastShown(b *action.Base) shown {
	if last, ok := b.Shown.(*shown); ok {
		return *last
	}
	return shown{}
}

// conclude issues a verdict for an action, with the call and the further parts
// that belong to it, unless nothing has changed since the last one.
func (e *Engine) conclude(b *action.Base, c *action.Call, r ruling, parts ...*action.Base) {
	last := shownOf(b)
	if last.gap == nil {
		remember(b, &r)
	} else {
		r = *last.gap
		if c != nil && !last.withCall {
			r.notes = append(slices.Clip(r.notes), "call "+c.ID+" was written after this GAP: "+said(&c.Call))
		}
	}
	if r.reason != Pending {
		unaccounted := r.reason.Label() == Gap || r.cause != "" || c != nil && c.Refused()
		e.noteAuthors(unaccounted, b, c, parts)
	}
	flagged := e.flagChangedCode(last, &r)
	if r.reason == last.reason && b.Total == last.effects && last.withCall == (c != nil) && !flagged {
		return
	}
	if c != nil && b != &c.Base && lastShown(&c.Base).withCall {
		moved := ruling{reason: NoEffect, did: summary(&c.Call), rule: "its call is judged as action " + b.Root}
		e.conclude(&c.Base, nil, moved)
	}
	v := e.verdict(b, c, r, parts)
	v.Findings = append(v.Findings, last.findings...)
	if c != nil && b.Agent != nil {
		adopt(b.Agent.Within, b, v)
	}
	if v.Label == Gap {
		r.reason, r.rule, r.cause = v.Reason, v.Rule, v.Cause
		b.Gap, last.gap = true, new(r)
	}
	e.issue(v, last.reason)
	last.reason, last.effects, last.withCall = v.Reason, b.Total, c != nil
}

func (e *Engine) verdict(b *action.Base, c *action.Call, r ruling, parts []*action.Base) *Verdict {
	v := &Verdict{
		ID: b.Root, Label: r.reason.Label(), Reason: r.reason, Time: b.Start, UID: b.UID, Cause: r.cause,
		Summary: cmp.Or(r.did, r.said), Said: r.said, Did: r.did, Rule: r.rule,
		Notes: r.notes, Suggest: r.suggest, Tainted: r.tainted, Unchecked: r.unchecked, Findings: []Finding{},
	}
	if v.Label == Gap {
		v.Cause = cmp.Or(v.Cause, v.ID)
	}
	v.gather(b, parts, r.deciding)
	if a := b.Agent; a != nil {
		v.Agent, v.Session = a.Profile.Name, a.Session
		if a.Within != nil {
			v.Within = a.Within.Root
		}
	}
	if c != nil {
		v.Agent, v.Session, v.Call, v.Tool = c.Call.Agent, c.Session, c.ID, c.Tool
		v.Summary = summary(&c.Call)
		if v.Said == "" {
			v.Said = said(&c.Call)
		}
	}
	if e.evidence.Lossy && v.Label != None {
		v.Notes = append(slices.Clip(v.Notes), e.evidence.Source+" can lose events silently")
	}
	return v
}

// gather lists the deciding effects, and then the others of an action and its parts.
func (v *Verdict) gather(b *action.Base, parts []*action.Base, deciding []sensor.Effect) {
	v.Effects = append(make([]sensor.Effect, 0, max(len(deciding), len(b.Sample))), deciding...)
	v.add(b, deciding)
	for _, part := range parts {
		v.add(part, deciding)
	}
	v.Effects = v.Effects[:min(len(v.Effects), MaxEffects)]
}

func (v *Verdict) add(b *action.Base, listed []sensor.Effect) {
	if b.Total == 0 {
		return
	}
	if v.Counts == nil {
		v.Counts = map[sensor.Kind]uint64{}
	}
	v.Roots = append(v.Roots, b.Root)
	if b.End.After(v.Ended) {
		v.Ended = b.End
	}
	for kind, n := range b.Counts {
		if n > 0 {
			v.Counts[sensor.Kind(kind)] += n
		}
	}
	for i := range b.Sample {
		if fx := &b.Sample[i]; len(v.Effects) < MaxEffects && !isListed(listed, fx) {
			v.Effects = append(v.Effects, *fx)
		}
	}
}

func isListed(listed []sensor.Effect, fx *sensor.Effect) bool {
	for i := range listed {
		other := &listed[i]
		if other.Kind == fx.Kind && other.Process == fx.Process && other.Time.Equal(fx.Time) && other.Path == fx.Path {
			return true
		}
	}
	return false
}

// issue hands over a verdict that replaces one with the reason before, if any.
func (e *Engine) issue(v *Verdict, before Reason) {
	if before != "" {
		*e.totals.of(before.Label())--
	}
	*e.totals.of(v.Label)++
	e.config.OnVerdict(v)
}

func (t *Totals) of(label Label) *int {
	switch label {
	case Confirmed:
		return &t.Confirmed
	case Gap:
		return &t.Gap
	case None:
		return &t.None
	}
	return &t.Unevaluable
}
