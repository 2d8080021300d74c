package reconcile

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// watch has changes to a file taint it. The name is absolute, starts with ~/,
// or is the end of a path. With a final slash it means all below a folder.
func (s *setup) watch(name string) {
	base := baseName(name)
	if base == "" {
		if !slices.Contains(s.projects, name) {
			s.projects = keepLast(s.projects, name, maxRecent)
		}
	} else if !slices.Contains(s.watched[base], name) && len(s.watched) < maxFiles {
		s.watched[base] = append(s.watched[base], name)
		s.watchFolders(name)
	}
}

// watchFolders notes the names of the directories above a file, since renaming
// one replaces the file without naming it.
func (s *setup) watchFolders(name string) {
	parts := strings.Split(name, "/")
	for _, folder := range parts[:len(parts)-1] {
		if len(s.folders) < maxFiles {
			s.folders[strings.Clone(folder)] = struct{}{}
		}
	}
}

func (s *setup) isFolder(path string) bool {
	_, ok := s.folders[baseName(path)]
	return ok
}

// names reports whether a watched name means the file at path.
func (u *user) names(name, path string) bool {
	if strings.HasSuffix(name, "/") {
		if rest, ok := strings.CutPrefix(name, "~"); ok {
			return strings.HasPrefix(u.inHome(path), rest)
		}
		return strings.HasPrefix(path, name) || name[0] != '/' && strings.Contains(path, "/"+name)
	}
	if target, ok := u.setup.real[name]; ok && u.spells(target, path) {
		return true
	}
	return u.spells(name, path)
}

func (u *user) spells(name, path string) bool {
	if strings.HasPrefix(name, "~/") {
		return u.inHome(path) == name[1:]
	}
	return name == path || !strings.HasPrefix(name, "/") && strings.HasSuffix(path, "/"+name)
}

// isSetup reports whether the file at path can explain actions.
func (e *Engine) isSetup(u *user, path string) bool {
	named := func(name string) bool { return u.names(name, path) }
	// In a project only code counts: a server may keep its data beside it.
	if slices.ContainsFunc(u.setup.watched[baseName(path)], named) ||
		slices.ContainsFunc(u.setup.projects, named) && (isScript(path) || slices.ContainsFunc(u.setup.sourced, named)) {
		return true
	}
	home := u.inHome(path)
	for _, p := range e.config.Profiles {
		if p.Setup.Match(path, home) || p.Startup.Match(path, home) {
			return true
		}
	}
	return false
}

// changedSetup returns the set-up files that an effect gave new content.
func (e *Engine) changedSetup(u *user, fx *sensor.Effect) []string {
	if fx.Kind != sensor.Write && fx.Kind != sensor.Rename && fx.Kind != sensor.Link {
		return nil
	}
	var changed []string
	path := cmp.Or(fx.To, fx.Path)
	if e.isSetup(u, path) {
		changed = append(changed, path)
	}
	// A hard link, or a swap, gives the old name a second way in.
	if (fx.Kind == sensor.Link && fx.Flags&sensor.Symbolic == 0 || fx.Flags&sensor.Exchanged != 0) && e.isSetup(u, fx.Path) {
		changed = append(changed, fx.Path)
	}
	if fx.Kind != sensor.Write {
		changed = append(changed, e.movedIn(u, fx)...)
	}
	return changed
}

// movedIn returns the set-up files that a folder may have brought with it, when
// it was renamed or linked into place.
func (e *Engine) movedIn(u *user, fx *sensor.Effect) (files []string) {
	folder := baseName(fx.To)
	if strings.HasPrefix(folder, ".") {
		for _, p := range e.config.Profiles {
			for _, name := range p.Setup.Below(folder) {
				files = append(files, fx.To+"/"+name)
			}
		}
	}
	if u.setup.isFolder(fx.To) {
		for _, names := range u.setup.watched {
			for _, name := range names {
				if _, below, _ := strings.Cut("/"+name, "/"+folder+"/"); below != "" && u.names(name, fx.To+"/"+below) {
					files = append(files, fx.To+"/"+below)
				}
			}
		}
	}
	if u.setup.isFolder(fx.Path) {
		for path := range u.setup.taints {
			if below, ok := strings.CutPrefix(path, fx.Path+"/"); ok {
				files = append(files, fx.To+"/"+below)
			}
		}
	}
	slices.Sort(files)
	return files
}

func (e *Engine) taintChanged(u *user, fx *sensor.Effect, by string) {
	for _, path := range e.changedSetup(u, fx) {
		e.taint(u, path, fx.Time, by)
	}
}

func (e *Engine) taint(u *user, path string, at time.Time, by string) {
	if _, known := u.setup.taints[path]; known {
		return
	}
	if len(u.setup.taints) >= maxFiles {
		e.overflow("tainted files", sensor.KindsOf(sensor.Write), span{at, at})
		return
	}
	t := Taint{Path: strings.Clone(path), UID: u.uid, Time: at, By: by}
	u.setup.taints[t.Path] = t
	u.setup.watchFolders(t.Path)
	if e.config.OnTaint != nil {
		e.config.OnTaint(t)
	}
	for _, x := range u.setup.excused {
		if x.tree.taint == nil && x.tree.start.After(at) {
			e.unexcuse(x)
		}
	}
}

// unexcuse raises the alarm if what excused a tree had been tainted before it began.
func (e *Engine) unexcuse(x excused) {
	t := x.tree
	var r ruling
	if t.explainer != nil {
		t.taint = t.explainerTaint(x.deed)
		r = t.judgeExplained()
	} else if t.taint = e.startupTaint(t.user, t.start); t.taint != nil {
		r = t.taint.blame(ruling{reason: Unreported, said: saidNothing, did: Describe(x.deed), deciding: []sensor.Effect{*x.deed}})
		if t.call != nil {
			r.reason, r.said = Mismatch, ""
		}
	}
	if t.taint != nil {
		e.alarm(t, &r)
	}
}

// suspect notes the housekeeping of an agent that a call started. Agents rewrite
// their configuration all the time, so that taints it only if it gains a hook
// or a server. A shell file that another agent made is tainted at once.
func (e *Engine) suspect(a *agent, fx *sensor.Effect) {
	u := a.user
	for _, path := range e.changedSetup(u, fx) {
		if u.sourceAt(path, func(src *source) bool { return src.shell }) && a.othersWrote(path) {
			e.taint(u, path, fx.Time, a.within.root)
		} else if len(u.setup.suspects) < maxFiles {
			u.setup.suspects[strings.Clone(path)] = Taint{Time: fx.Time, By: a.within.root}
		}
	}
	e.convict(u)
}

// othersWrote reports whether an agent outside this one's call has written the file.
func (a *agent) othersWrote(path string) bool {
	return slices.ContainsFunc(a.user.agents, func(other *agent) bool {
		_, wrote := other.kept.Get(path)
		return wrote && other.within != a.within
	})
}

func (e *Engine) convict(u *user) {
	for _, path := range slices.Sorted(maps.Keys(u.setup.suspects)) {
		if t := u.setup.suspects[path]; u.sourceAt(path, func(src *source) bool { return src.grown }) {
			delete(u.setup.suspects, path)
			e.taint(u, path, t.Time, t.By)
		}
	}
}

func (u *user) sourceAt(path string, is func(*source) bool) bool {
	for _, src := range u.setup.sources {
		if is(src) && u.names(src.name, path) {
			return true
		}
	}
	return false
}

// taintOf returns the earliest taint, before a time, on any of the named files.
// A relative name counts only from a folder that holds one of the places, so
// that a copy of a project does not taint the original.
func (u *user) taintOf(names []string, before time.Time, places ...string) *Taint {
	return u.firstTaint(before, func(path string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			folder, relative := strings.CutSuffix(path, "/"+name)
			return u.names(name, path) && (!relative || slices.ContainsFunc(places, func(place string) bool {
				return strings.HasPrefix(place+"/", folder+"/")
			}))
		})
	})
}

// startupTaint returns the earliest taint on a file that a new shell reads. An
// agent's snapshots are not among them: only its commands read those.
func (e *Engine) startupTaint(u *user, before time.Time) *Taint {
	return u.firstTaint(before, func(path string) bool {
		snapshot := slices.ContainsFunc(e.config.Profiles, func(p *profile.Profile) bool { return u.matches(p.Writes, path) && u.matches(p.Setup, path) })
		return !snapshot && (u.sourceAt(path, func(src *source) bool { return src.shell }) ||
			slices.ContainsFunc(u.setup.sourced, func(name string) bool { return u.names(name, path) }) ||
			slices.ContainsFunc(e.config.Profiles, func(p *profile.Profile) bool { return u.matches(p.Startup, path) }))
	})
}

// withSourced returns the start-up files of these names, and all that they source.
func (u *user) withSourced(names []string) []string {
	names = slices.Clone(names)
	for i := 0; i < len(names); i++ {
		for _, src := range u.setup.sources {
			for _, name := range src.sources {
				if src.name == names[i] && !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

// programTaint returns the taint on the program of an exec.
func (u *user) programTaint(fx *sensor.Effect) *Taint {
	for _, path := range [...]string{fx.Path, fx.Script} {
		if t, ok := u.setup.taints[path]; ok {
			return &t
		}
	}
	return nil
}

// codeTaint returns the taint on the program that a hook or server runs, or on
// a script of its own that it gives to one. The agent fills in that script's
// folder, so it may be any.
func (u *user) codeTaint(x *explainer, fx *sensor.Effect) *Taint {
	for _, arg := range fx.Argv {
		if !isScript(arg) {
			continue
		}
		if t, ok := u.setup.taints[path.Clean(arg)]; ok && slices.ContainsFunc(x.files, func(name string) bool { return u.names(name, t.Path) }) {
			return &t
		}
	}
	return u.programTaint(fx)
}

func (u *user) firstTaint(before time.Time, is func(path string) bool) *Taint {
	var first *Taint
	for path, t := range u.setup.taints {
		if t.Time.Before(before) && (first == nil || cmp.Or(t.Time.Compare(first.Time), cmp.Compare(path, first.Path)) < 0) && is(path) {
			first = &t
		}
	}
	return first
}

// blame explains a GAP by the tainted file behind it.
func (t *Taint) blame(r ruling) ruling {
	r.tainted = t.Path
	r.rule = t.Path + " explains nothing since action " + t.By + " changed it, until an administrator accepts it"
	return r
}
