package reconcile

import (
	"cmp"
	"slices"

	"tracekit/internal/recent"
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/describe"
	"tracekit/reconcile/internal/evidence"
	"tracekit/reconcile/internal/trust"
	"tracekit/sensor"
)

// A publisher turns rulings into verdicts. It alone writes what has been said of
// an action or an agent, and it tells trust how the author of a change was judged.
type publisher struct {
	evidence  *evidence.Evidence
	trust     *trust.Host
	onVerdict func(*Verdict)
	tally     tally
	// nested holds, for each unsettled tree, the verdicts on the calls of the agents that it started.
	nested map[*action.Tree][]nestedCall
}

// conclude issues a verdict for an action, with the call and the further parts
// that belong to it, unless nothing has changed since the last one.
func (p *publisher) conclude(b *action.Base, c *action.Call, r action.Ruling, parts ...*action.Base) {
	last := &b.Said
	if last.Gap == nil {
		remember(b, &r)
	} else {
		r = *last.Gap
		if c != nil && !last.WithCall {
			r.Notes = append(slices.Clip(r.Notes), "call "+c.ID+" was written after this GAP: "+describe.Said(&c.Call))
		}
	}
	if r.Reason != Pending {
		unaccounted := r.Reason.Label() == Gap || r.Cause != "" || c != nil && c.Refused()
		p.noteAuthors(unaccounted, b, c, parts)
	}
	flagged := p.flagChangedCode(last, &r)
	if r.Reason == last.Reason && b.Total == last.Effects && last.WithCall == (c != nil) && !flagged {
		return
	}
	if c != nil && b != &c.Base && c.Said.WithCall {
		moved := action.Ruling{Reason: NoEffect, Did: describe.Call(&c.Call), Rule: "its call is judged as action " + b.Root}
		p.conclude(&c.Base, nil, moved)
	}
	v := p.verdict(b, c, r, parts)
	for _, taint := range last.Flagged {
		v.Findings = append(v.Findings, changedFinding(taint))
	}
	if c != nil && b.Agent != nil {
		p.adopt(b.Agent.Within, b, v)
	}
	if v.Label == Gap {
		r.Reason, r.Rule, r.Cause = v.Reason, v.Rule, v.Cause
		last.Gap = new(r)
		p.noteAuthors(true, b, c, parts) // it may be one only by the command that started its agent
	}
	p.issue(v, last.Reason)
	last.Reason, last.Effects, last.WithCall = v.Reason, b.Total, c != nil
}

// concludeFlaw issues the one verdict for a flaw, which belongs to a session and to no process.
func (p *publisher) concludeFlaw(f *action.Flaw, r action.Ruling) {
	v := p.verdict(&f.Base, nil, r, nil)
	v.Agent, v.Session = f.Entry.Agent, f.Entry.Session
	p.issue(v, "")
}

// maxOrdered is how many of an agent's confirmed calls a new one's order is held against.
const maxOrdered = 1 << 5

// remember keeps what later judgements of an agent's actions need to know of this one's.
func remember(b *action.Base, r *action.Ruling) {
	if r.Timing != nil {
		b.Agent.Said.Confirmed = recent.Append(b.Agent.Said.Confirmed, *r.Timing, maxOrdered)
	}
	if r.NoTranscript {
		b.Agent.Said.NoTranscript = b.Root
	}
}

// recall has a call whose verdict was that it did not run start from that verdict, when it turns out to have.
func (*publisher) recall(c *action.Call) {
	if c.Revived && c.Said.Reason == "" {
		c.Said = action.Said{Reason: NotRun, WithCall: true}
	}
}

func (p *publisher) verdict(b *action.Base, c *action.Call, r action.Ruling, parts []*action.Base) *Verdict {
	v := &Verdict{
		ID: b.Root, Label: r.Reason.Label(), Reason: r.Reason, Time: b.Start, UID: b.UID, Cause: r.Cause,
		Summary: cmp.Or(r.Did, r.Said), Said: r.Said, Did: r.Did, Rule: r.Rule,
		Notes: r.Notes, Suggest: r.Suggest, Tainted: r.Tainted, Unchecked: r.Unchecked, Findings: []Finding{},
	}
	if v.Label == Gap {
		v.Cause = cmp.Or(v.Cause, v.ID)
	}
	v.gather(b, parts, r.Deciding)
	if a := b.Agent; a != nil {
		v.Agent, v.Session = a.Profile.Name, a.Session
		if a.Within != nil {
			v.Within = a.Within.Root
		}
	}
	if c != nil {
		v.Agent, v.Session, v.Call, v.Tool = c.Call.Agent, c.Session, c.ID, c.Tool
		v.Summary = describe.Call(&c.Call)
		if v.Said == "" {
			v.Said = describe.Said(&c.Call)
		}
	}
	if p.evidence.Lossy && v.Label != None {
		v.Notes = append(slices.Clip(v.Notes), p.evidence.Source+" can lose events silently")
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
func (p *publisher) issue(v *Verdict, before Reason) {
	p.tally.count(v, before)
	p.onVerdict(v)
}
