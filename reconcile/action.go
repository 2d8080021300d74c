package reconcile

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	"tracekit/sensor"
)

// An action gathers effects and remembers what was last said about them.
type action struct {
	// root tags the action's effects. It is also its verdict's id.
	root       string
	uid        uint32
	agent      *agent
	start, end time.Time

	counts [sensor.Stop + 1]uint64
	total  uint64
	sample []sensor.Effect
	// twin is set when a call fitted both this deed and another.
	twin bool

	shown      Reason
	shownTotal uint64
	shownCall  bool
	gap        *ruling // a GAP is final

	serial         uint64
	timer          int
	due            time.Time
	woken, retired bool
}

func (a *action) base() *action { return a }

// begin names an action after what is particular to it, and schedules it.
func (e *Engine) begin(s subject, uid uint32, agent *agent, start time.Time, name ...string) {
	sum := sha256.Sum256([]byte(strings.Join(name, "\x00") + strconv.FormatInt(start.UnixNano(), 36)))
	*s.base() = action{root: hex.EncodeToString(sum[:6]), uid: uid, agent: agent, start: start, end: start}
	e.schedule.add(s)
}

func (a *action) add(fx *sensor.Effect) {
	n := max(fx.Count, 1)
	a.counts[fx.Kind] += n
	a.total += n
	a.end = fx.Time
	if len(a.sample) < MaxEffects && fx.Kind != sensor.Fork && !a.retired {
		a.sample = append(a.sample, keep(fx))
	}
}

// keep copies an effect, so that it holds on to none of its source's buffers.
func keep(fx *sensor.Effect) sensor.Effect {
	c := *fx
	c.Path, c.To, c.Script = strings.Clone(c.Path), strings.Clone(c.To), strings.Clone(c.Script)
	c.Cwd, c.Addr = strings.Clone(c.Cwd), strings.Clone(c.Addr)
	c.Argv, c.Env = cloneAll(c.Argv), cloneAll(c.Env)
	return c
}

func cloneAll(list []string) []string {
	list = slices.Clone(list)
	for i, s := range list {
		list[i] = strings.Clone(s)
	}
	return list
}

// A ruling is a judgement, before it is joined with the action's evidence.
type ruling struct {
	reason                   Reason
	summary, said, did, rule string
	suggest, tainted         string
	notes                    []string
	deciding                 []sensor.Effect
}

// conclude issues a verdict for a, with the call and the further parts that
// belong to it, unless nothing has changed since the last one.
func (e *Engine) conclude(a *action, c *call, r ruling, parts ...*action) {
	if a.gap != nil {
		late := c != nil && !a.shownCall
		r = *a.gap
		if late {
			r.notes = append(slices.Clip(r.notes), "call "+c.ID+" was written after this GAP: "+c.said())
		}
	}
	if r.reason == a.shown && a.total == a.shownTotal && a.shownCall == (c != nil) {
		return
	}
	if c != nil && c.shownCall && a != &c.action {
		e.conclude(&c.action, nil, ruling{reason: NoEffect, did: c.summary(), rule: "its call is judged as action " + a.root})
	}
	v := e.verdict(a, c, r, parts)
	if c != nil && a.agent != nil {
		a.agent.within.adopt(a, v)
	}
	if v.Label == Gap {
		r.reason, r.rule = v.Reason, v.Rule
		a.gap = &r
	}
	e.issue(v, a.shown)
	a.shown, a.shownTotal, a.shownCall = v.Reason, a.total, c != nil
}

func (e *Engine) verdict(a *action, c *call, r ruling, parts []*action) *Verdict {
	v := &Verdict{
		ID: a.root, Label: r.reason.Label(), Reason: r.reason, Time: a.start, UID: a.uid,
		Summary: cmp.Or(r.summary, r.did, r.said), Said: r.said, Did: r.did, Rule: r.rule,
		Notes: r.notes, Suggest: r.suggest, Tainted: r.tainted,
		Effects: append(make([]sensor.Effect, 0, len(r.deciding)+len(a.sample)), r.deciding...), Findings: []Finding{},
	}
	for _, part := range append([]*action{a}, parts...) {
		v.gather(part, r.deciding)
	}
	if a.agent != nil {
		v.Agent, v.Session = a.agent.profile.Name, a.agent.session
		if a.agent.within != nil {
			v.Within = a.agent.within.root
		}
	}
	if c != nil {
		v.Agent, v.Session, v.Call, v.Tool = c.Agent, c.Session, c.ID, c.Tool
		v.Summary, v.Said = c.summary(), cmp.Or(r.said, c.said())
	}
	if source := e.evidence.coverage; source.Lossy && v.Label != None {
		v.Notes = append(slices.Clip(v.Notes), source.Source+" can lose events silently")
	}
	return v
}

// gather adds an action's effects to the verdict, less those already listed.
func (v *Verdict) gather(a *action, listed []sensor.Effect) {
	if a.total == 0 {
		return
	}
	if v.Counts == nil {
		v.Counts = map[sensor.Kind]uint64{}
	}
	v.Roots = append(v.Roots, a.root)
	if a.end.After(v.Ended) {
		v.Ended = a.end
	}
	for kind, n := range a.counts {
		if n > 0 {
			v.Counts[sensor.Kind(kind)] += n
		}
	}
	for i := range a.sample {
		fx := &a.sample[i]
		if !slices.ContainsFunc(listed, func(d sensor.Effect) bool {
			return d.Kind == fx.Kind && d.Process == fx.Process && d.Time.Equal(fx.Time) && d.Path == fx.Path
		}) {
			v.Effects = append(v.Effects, *fx)
		}
	}
	v.Effects = v.Effects[:min(len(v.Effects), MaxEffects)]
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

// pend shows a waiting action as pending, once it has waited long enough.
func (e *Engine) pend(s subject, c *call, did string) {
	if a := s.base(); e.config.Live && a.shown == "" && e.past(s, a.start.Add(pendingAfter)) {
		e.conclude(a, c, ruling{reason: Pending, did: did, rule: "the transcript has no result for this yet"})
	}
}

// finish retires a settled action and frees its evidence.
func (e *Engine) finish(s subject) {
	e.schedule.retire(s)
	s.base().sample = nil
}
