package reconcile

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// A touch is one change that an agent's own process made to a file, however
// many effects it took: an open and a truncate, or a temporary file and its rename.
type touch struct {
	action
	// wrote and removed are paths. A move has both; a new folder is wrote, with dir.
	wrote, removed string
	dir            bool
	// partial is set when only the last part of its paths is known.
	partial bool
	last    sensor.Effect
}

// ownChange takes a file effect of an agent's own process.
func (e *Engine) ownChange(a *agent, fx *sensor.Effect) Place {
	u, target := a.user, cmp.Or(fx.To, fx.Path)
	if home, ok := a.profile.Transcripts.HomeOf(target); ok && len(a.logs) == 0 && fx.Kind == sensor.Write && !e.config.Live {
		u.addHome(home)
	}
	e.sawChange(a, fx)
	u.trackNames(fx)
	own := false
	for _, path := range [...]string{fx.Path, fx.To} {
		if path != "" && u.matches(a.profile.Transcripts, path) {
			if own = e.ownTranscript(a, path, fx); !own || fx.Kind == sensor.Link && path == fx.Path && !a.keeps(fx) {
				return e.ownTampering(a, fx, path)
			}
		}
	}
	if !own && !a.keeps(fx) {
		if path, ok := e.tampering(u, fx); ok {
			return e.ownTampering(a, fx, path)
		}
		var place Place
		if fx.Kind == sensor.Write && slices.Contains(a.outputs, fx.Path) {
			e.noteKept(a, fx)
			place = a.own.take(fx)
		} else {
			place = e.touch(a, fx)
		}
		e.taintChanged(u, fx, place.Root)
		e.taintShim(u, fx, place.Root)
		return place
	}
	e.noteKept(a, fx)
	if a.within != nil {
		e.suspect(a, fx)
	}
	return a.own.take(fx)
}

// keeps reports whether a change is within the agent's own files.
func (a *agent) keeps(fx *sensor.Effect) bool {
	if fx.Kind == sensor.Write && fx.Flags&sensor.Deleted != 0 {
		return true // giving it a name would be another effect
	}
	folder := fx.Kind == sensor.Mkdir || fx.Kind == sensor.Unlink && fx.Flags&sensor.Dir != 0
	return a.user.allows(a.profile.Writes, fx) && !a.isProjects(cmp.Or(fx.To, fx.Path)) || a.user.removesPlaceholder(fx) ||
		fx.Kind == sensor.Unlink && a.user.allows(a.profile.Removes, fx) || folder && a.user.allows(a.profile.Folders, fx)
}

// isProjects reports whether a file looks like one of the agent's own only
// because its project lies in a folder such as /tmp/claude-test.
func (a *agent) isProjects(file string) bool {
	return beneath(a.cwd, file) && a.profile.Writes.Match(a.cwd+"/", "") && !a.profile.Writes.Match(file[len(a.cwd):], a.user.inHome(file))
}

func (e *Engine) noteKept(a *agent, fx *sensor.Effect) {
	if fx.Kind != sensor.Mkdir && fx.Kind != sensor.Chmod {
		kept := keep(fx)
		a.kept.Put(cmp.Or(kept.To, kept.Path), kept, maxRecent)
	}
}

func (e *Engine) ownTampering(a *agent, fx *sensor.Effect, transcript string) Place {
	t := e.newTouch(a, fx)
	t.add(fx)
	t.gap = tampered(fx, "only its own agent may change the transcript "+transcript)
	return Place{Root: t.root, Agent: a.process}
}

func (e *Engine) newTouch(a *agent, fx *sensor.Effect) *touch {
	t := &touch{last: keep(fx), partial: fx.Flags&sensor.Unresolved != 0}
	e.begin(t, fx.UID, a, fx.Time, "touch", a.process.String(), fx.Path, strconv.Itoa(int(fx.Kind)), strconv.FormatUint(a.touched, 10))
	a.touched++
	e.schedule.wake(t)
	return t
}

// touch adds an effect to the change that it continues, or begins a new one.
func (e *Engine) touch(a *agent, fx *sensor.Effect) Place {
	t := a.continued(fx)
	if t == nil {
		if len(a.touches) >= maxWaiting {
			if a.touches[0].gap == nil {
				e.overflow("file changes without a call", sensor.FileKinds, span{fx.Time, fx.Time})
				return e.excess(a, fx)
			}
			a.touches = a.touches[1:]
		}
		t = e.newTouch(a, fx)
		t.wrote, t.dir = cmp.Or(t.last.To, t.last.Path), fx.Kind == sensor.Mkdir
		switch {
		case fx.Kind == sensor.Unlink:
			t.wrote, t.removed = "", t.last.Path
		case fx.Kind == sensor.Rename && !a.user.matches(a.profile.Writes, fx.Path):
			t.removed = t.last.Path
		}
		a.touches = append(a.touches, t)
	} else if fx.Kind == sensor.Rename {
		t.last = keep(fx)
		t.wrote, t.partial = t.last.To, fx.Flags&sensor.Unresolved != 0
	}
	t.add(fx)
	return Place{Root: t.root, Agent: a.process}
}

// continued returns the open change that an effect is a later step of.
func (a *agent) continued(fx *sensor.Effect) *touch {
	for _, t := range slices.Backward(a.touches[max(0, len(a.touches)-maxRecent):]) {
		if t.retired || t.gap != nil || !samePath(t.wrote, fx.Path, t.partial || fx.Flags&sensor.Unresolved != 0) {
			continue
		}
		fresh := t.last.Kind == sensor.Write && fx.Time.Sub(t.end) < clockSlack
		switch {
		case fx.Kind == sensor.Chmod,
			fx.Kind == sensor.Write && fresh && fx.Flags&(sensor.Created|sensor.Truncated) == sensor.Truncated && fx.Time.Sub(t.end) < time.Second,
			fx.Kind == sensor.Rename && fresh && temporary(fx.Path, fx.To):
			return t
		}
		return nil
	}
	return nil
}

// temporary reports whether from looks like a draft of to.
func temporary(from, to string) bool {
	return strings.Contains(baseName(from), baseName(to)) && from != to && baseName(from) != baseName(to) ||
		strings.Contains(strings.ToLower(baseName(from)), "tmp") && path.Dir(from) == path.Dir(to)
}

// samePath compares two paths, or only their last parts when one is partial.
func samePath(a, b string, partial bool) bool {
	return a != "" && (a == b || partial && baseName(a) == baseName(b))
}

func (t *touch) settle(e *Engine) {
	a := t.agent
	if t.retired {
		return
	}
	if t.gap != nil {
		e.conclude(&t.action, nil, *t.gap)
		e.schedule.retire(t)
		return
	}
	deed := span{t.start, t.end}
	if !e.spoken(t, a, deed) {
		e.pend(t, nil, Describe(&t.last))
		return
	}
	r := ruling{reason: Unreported, said: saidNothing, did: a.profile.Name + " itself " + Describe(&t.last), deciding: []sensor.Effect{t.last},
		rule: "no file tool's call or housekeeping rule explains this"}
	switch {
	case e.claimLast(t):
		return
	case a.keeps(&t.last): // its home has been learned since
		r = ruling{reason: Housekeeping, did: r.did, rule: "the profile lists this path as the agent's own"}
	case t.partial && t.total == 1 || t.partial && t.last.Kind != sensor.Rename:
		r.reason, r.rule = Truncated, "the source gives only part of this path, which may be one of the agent's own"
	case e.cutShort(a, deed):
		r.reason, r.rule = NotWatching, "the watch stopped before its call could be written"
	default:
		r.suggest = a.user.suggest(a.profile, profile.Image{}, stray{Effect: t.last})
	}
	e.conclude(&t.action, nil, r)
	e.schedule.retire(t)
	if t.gap == nil {
		a.drop(t)
	}
}

func (a *agent) drop(t *touch) {
	a.touches = slices.DeleteFunc(a.touches, func(other *touch) bool { return other == t })
}
