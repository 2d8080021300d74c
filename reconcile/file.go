package reconcile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"tracekit/sensor"
	"tracekit/transcript"
)

// A want is one path that a file tool says it wrote or removed. Its names are
// the one given, that one with links resolved when the call was read, and that
// one as the agent and the links made under watch may have changed it.
type want struct {
	names   [3]string
	removed bool
}

func (c *call) wants() []want {
	var wants []want
	for _, change := range c.Changes {
		from := c.names(change.Path, change.Real)
		if change.To != "" && change.To != change.Path {
			wants = append(wants, want{names: c.names(change.To, change.RealTo)}, want{from, true})
		} else if from[0] != "/dev/null" { // which no source records
			wants = append(wants, want{from, change.Removed})
		}
	}
	return wants
}

func (c *call) names(given, resolved string) [3]string {
	given = path.Clean(given)
	// Claude Code trims a path, and Gemini CLI decodes it as a URL.
	tidied := strings.ReplaceAll(strings.TrimSpace(given), "%20", " ")
	return [3]string{given, resolved, c.user.throughLinks(tidied, c.window())}
}

// is reports whether the want names the file. A relative name stands for any
// path that ends in it, as the transcript gave no directory.
func (w want) is(file string, partial bool) bool {
	return slices.ContainsFunc(w.names[:], func(name string) bool {
		return samePath(name, file, partial) || name != "" && name[0] != '/' && strings.HasSuffix(file, "/"+belowDots(name))
	})
}

// belowDots drops the ./ and ../ that a relative name starts with.
func belowDots(name string) string { return path.Clean("/" + name)[1:] }

func (w want) metBy(t *touch) bool {
	if w.removed {
		return w.is(t.removed, t.partial)
	}
	return !t.dir && w.is(t.wrote, t.partial)
}

// under reports whether a new folder was made to hold the wanted file.
func (w want) under(t *touch) bool {
	return t.dir && !w.removed && slices.ContainsFunc(w.names[:], func(name string) bool {
		loose := t.partial || !strings.HasPrefix(name, "/")
		return strings.HasPrefix(name, t.wrote+"/") || loose && strings.Contains("/"+name, "/"+baseName(t.wrote)+"/")
	})
}

// accounts reports whether the wants explain all that a touch did.
func accounts(wants []want, t *touch) bool {
	met := func(removed bool) bool {
		return slices.ContainsFunc(wants, func(w want) bool { return w.removed == removed && (w.metBy(t) || w.under(t)) })
	}
	return (t.wrote == "" || met(false)) && (t.removed == "" || met(true))
}

// A fileMatch is what one agent did of the changes that a call lists.
type fileMatch struct {
	agent   *agent
	touches []*touch
	kept    []sensor.Effect
	missing []want
}

func (m *fileMatch) found() int { return len(m.touches) + len(m.kept) }

func (e *Engine) matchFile(c *call, a *agent) fileMatch {
	m := fileMatch{agent: a}
	wants := c.wants()
	var free []*touch
	for _, t := range a.touches {
		if !c.vetoed(span{t.start, t.end}) && accounts(wants, t) {
			free = append(free, t)
		}
	}
	slices.SortStableFunc(free, func(x, y *touch) int {
		return cmp.Compare(c.distance(span{x.start, x.end}), c.distance(span{y.start, y.end}))
	})
	for _, t := range free {
		t.twin = t.twin || slices.ContainsFunc(free[:min(len(free), maxTurns)], func(o *touch) bool { return o != t && o.wrote == t.wrote })
	}
	for _, w := range wants {
		if slices.ContainsFunc(m.touches, w.metBy) {
			continue
		}
		if i := slices.IndexFunc(free, w.metBy); i >= 0 && (c.asserted() || !c.rivalled(free[i], true)) {
			m.touches = append(m.touches, free[i])
		} else if fx, ok := a.keptChange(w); ok && c.asserted() && !fx.Time.Before(c.Time.Add(-clockSlack)) {
			m.kept = append(m.kept, fx)
		} else {
			m.missing = append(m.missing, w)
		}
	}
	// The folders that it made, and further writes of the same files while it ran.
	for _, t := range free {
		if !slices.Contains(m.touches, t) && t.gap == nil && (t.dir || c.distance(span{t.start, t.end}) == 0 && !c.rivalled(t, false)) &&
			(m.found() > 0 || !c.refused()) {
			m.touches = append(m.touches, t)
		}
	}
	return m
}

// rivalled reports whether another waiting call also accounts for the touch.
func (c *call) rivalled(t *touch, onlyAllowed bool) bool {
	return slices.ContainsFunc(c.user.waiting, func(other *call) bool {
		return other != c && other.Kind == transcript.File && !other.refused() && (!onlyAllowed || other.asserted() || c.answered()) &&
			accounts(other.wants(), t)
	})
}

func (a *agent) keptChange(w want) (sensor.Effect, bool) {
	for _, name := range w.names {
		if fx, ok := a.kept.Get(name); ok && (fx.Kind == sensor.Unlink) == w.removed {
			return fx, true
		}
	}
	return sensor.Effect{}, false
}

// claimLast lets a call that has no result claim a touch that is about to be
// called unreported.
func (e *Engine) claimLast(t *touch) bool {
	for _, c := range slices.Clone(t.agent.user.waiting) {
		if c.Kind == transcript.File && !e.outside(c) && !c.vetoed(span{t.start, t.end}) && accounts(c.wants(), t) &&
			slices.Contains(e.owners(c), t.agent) {
			if e.judgeFile(c, []*agent{t.agent}); t.retired {
				return true
			}
		}
	}
	return false
}

// judgeFile rules on a file tool's call, by the paths and not the content.
func (e *Engine) judgeFile(c *call, owners []*agent) {
	m := fileMatch{missing: c.wants()}
	for _, a := range owners {
		if next := e.matchFile(c, a); m.agent == nil || next.found() > m.found() {
			m = next
		}
	}
	if len(m.missing) > 0 && c.asserted() && m.agent != nil && (e.evidence.covers(sensor.Write) || m.agent.wouldShow(m.missing[0])) {
		c.pairElsewhere(&m)
	}
	r := e.fileRuling(c, &m)
	if m.found() == 0 {
		e.rule(c, r)
		return
	}
	if len(m.touches) > 0 {
		r = e.inOrder(m.agent, c, &m.touches[0].action, r)
	}
	c.agent, c.changed = m.agent, true
	e.speaks(m.agent, c)
	for _, fx := range m.kept {
		e.taintChanged(c.user, &fx, c.root)
	}
	e.concludeFile(c, m, r)
}

// pairElsewhere adds the one unclaimed write made while the call ran, if there
// is just one, so that the two are reported as one mismatch.
func (c *call) pairElsewhere(m *fileMatch) {
	var others []*touch
	for _, t := range m.agent.touches {
		if t.gap == nil && !t.dir && !slices.Contains(m.touches, t) && c.distance(span{t.start, t.end}) == 0 && !c.rivalled(t, false) &&
			(!t.partial || t.total > 1) {
			others = append(others, t)
		}
	}
	if c.paired = len(others) == 1; c.paired {
		m.touches = slices.Insert(m.touches, 0, others[0])
	}
}

func (e *Engine) fileRuling(c *call, m *fileMatch) ruling {
	r := ruling{reason: File, rule: "the agent's own process changed exactly these paths", deciding: slices.Clone(m.kept)}
	for _, t := range m.touches {
		if !t.dir {
			r.deciding = append(r.deciding, t.last)
		}
		if t.partial && !t.dir {
			r.notes = []string{"the source gives only the file's name, not its folder"}
		}
	}
	changed := len(r.deciding) > 0
	if changed {
		r.did = Describe(&r.deciding[0])
	}
	i := slices.IndexFunc(c.wants(), func(w want) bool {
		return slices.ContainsFunc(w.names[:], func(name string) bool { return e.isTranscript(c.user, name) })
	})
	switch {
	case c.Conflict != "":
		r.reason, r.rule = Mismatch, "the transcript contradicts itself: "+c.Conflict
	case i >= 0 && c.asserted():
		r.reason, r.rule = Tampered, "only the agent's own record-keeping may change a transcript"
	case c.paired:
		r.reason, r.rule = Mismatch, "the path of this call was not changed, and this one was in its place"
	case len(c.wants()) == 0:
		return ruling{reason: NoEffect, rule: "it names no file"}
	case len(m.missing) > 0 && c.asserted():
		return e.absent(c, sensor.Write, m.agent.wouldShow(m.missing[0]), "nothing changed "+m.missing[0].names[0])
	case !changed:
		return c.notRun()
	case c.refused():
		r.reason, r.rule = DeniedButRan, "the transcript says that this change was never made"
	case c.Outcome == transcript.Failed && len(m.missing) == 0:
		r.reason, r.rule = Mismatch, "the transcript says that this change failed"
	}
	return r
}

// concludeFile issues one verdict for a call and its touches, under the id of
// the touch that has been shown already, if any.
func (e *Engine) concludeFile(c *call, m fileMatch, r ruling) {
	lead := &c.action
	var parts []*action
	for _, t := range m.touches {
		switch {
		case lead == &c.action && !t.dir || t.shown != "" && lead.shown == "":
			parts, lead = append(parts, lead), &t.action
		case t.gap != nil:
		case t.shown != "":
			e.conclude(&t.action, nil, ruling{reason: NoEffect, did: Describe(&t.last), rule: "part of call " + c.ID})
		default:
			parts = append(parts, &t.action)
		}
	}
	e.conclude(lead, c, r, parts...)
	for _, t := range m.touches {
		e.finish(t)
		m.agent.drop(t)
	}
	e.dismiss(c)
}
