package trust

import (
	"path"
	"slices"
	"strings"

	"tracekit/reconcile/internal/files"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A watchList holds the names of the files that matter. A name is absolute,
// starts with ~/, or is the end of a path. With a final slash it means all below a folder.
type watchList struct {
	watched map[string][]string // by base name
	folders folderNames         // above those
	// projects are the folders in which all code matters.
	projects []string
	// sourced are the names that start-up files read.
	sourced []string
	// real maps a name to the file that it links to.
	real map[string]string
	// full is set once there was no room for a name. Every script matters from then on.
	full bool
}

func newWatchList() watchList {
	return watchList{watched: map[string][]string{}, folders: folderNames{}, real: map[string]string{}}
}

// folderNames holds the names of the folders above some files, since renaming
// one replaces a file without naming it.
type folderNames map[string]struct{}

func (names folderNames) addAbove(file string) {
	parts := strings.Split(file, "/")
	for _, folder := range parts[:len(parts)-1] {
		if len(names) < maxFiles {
			names[strings.Clone(folder)] = struct{}{}
		}
	}
}

func (names folderNames) has(path string) bool {
	_, ok := names[files.Base(path)]
	return ok
}

// Watch has changes to the file of a name taint it.
func (w *watchList) Watch(name string) {
	base := files.Base(name)
	switch {
	case name == "" || slices.Contains(w.watched[base], name) || slices.Contains(w.projects, name):
	case len(w.watched) == maxFiles || len(w.watched[base]) == maxSourced || base == "" && len(w.projects) == maxNamed:
		w.full = true
	case base == "":
		w.projects = append(w.projects, name)
	default:
		w.watched[base] = append(w.watched[base], name)
		w.folders.addAbove(name)
	}
}

// names reports whether a watched name means the file at path.
func (t *Trust) names(name, path string) bool {
	target := t.real[name]
	return t.files.Called(path, func(known string) bool {
		return spells(name, known) || target != "" && spells(target, known)
	})
}

// spells reports whether a watched name means a file that is known by a path, or from ~.
func spells(name, known string) bool {
	isEnd := !strings.HasPrefix(name, "/") && !strings.HasPrefix(name, "~")
	if strings.HasSuffix(name, "/") {
		return strings.HasPrefix(known, name) || isEnd && strings.Contains(known, "/"+name)
	}
	return name == known || isEnd && strings.HasSuffix(known, "/"+name)
}

func (t *Trust) anyNames(names []string, path string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return t.names(name, path) })
}

// namesFrom is anyNames, but a relative name counts only from a folder that
// holds one of the places, so that a copy of a project does not taint the original.
func (t *Trust) namesFrom(names []string, path string, places ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		folder, relative := strings.CutSuffix(path, "/"+name)
		inFolder := func(place string) bool { return strings.HasPrefix(place+"/", folder+"/") }
		return t.names(name, path) && (!relative || slices.ContainsFunc(places, inFolder))
	})
}

// Changed taints the set-up files, of any user, to which an action's effect gave new content.
func (t *Trust) Changed(fx *sensor.Effect, by string) {
	for _, path := range t.SetupChangedBy(fx) {
		t.taint(path, fx.Time, by)
	}
}

// Rewrote is Changed for the housekeeping of an agent that the action by started.
// Agents rewrite their settings all the time, so those are tainted only where their
// content will be compared. A shell file is tainted if it is another agent's.
func (t *Trust) Rewrote(fx *sensor.Effect, by string, isAnothers func(path string) bool) {
	for _, file := range t.SetupChangedBy(fx) {
		isSettings := slices.Contains([]string{".json", ".jsonc", ".toml"}, path.Ext(file))
		if isSettings && t.host.config.Rereads || t.IsShellFile(file) && isAnothers(file) {
			t.taint(file, fx.Time, by)
		}
	}
}

// SetupChangedBy returns the files that [Trust.Changed] would taint.
func (t *Trust) SetupChangedBy(fx *sensor.Effect) (changed []string) {
	if fx.Kind != sensor.Write && fx.Kind != sensor.Rename && fx.Kind != sensor.Link {
		return nil
	}
	if path := files.Target(fx); t.isSetup(path) {
		changed = append(changed, path)
	}
	// A hard link, or a swap, gives the old name a second way in.
	hardLink := fx.Kind == sensor.Link && fx.Flags&sensor.Symbolic == 0
	if (hardLink || fx.Flags&sensor.Exchanged != 0) && t.isSetup(fx.Path) {
		changed = append(changed, fx.Path)
	}
	if fx.Kind != sensor.Write {
		changed = append(changed, t.host.movedIn(fx)...)
	}
	if name := t.files.Redirects(fx); name != "" {
		changed = append(changed, name)
	}
	return changed
}

// isSetup reports whether the file at path can explain any user's actions.
func (t *Trust) isSetup(path string) bool {
	for _, user := range t.host.users {
		if user.watches(path) {
			return true
		}
	}
	return t.files.IsSetup(path)
}

func (t *Trust) watches(path string) bool {
	if t.anyNames(t.watched[files.Base(path)], path) || t.full && transcript.IsScript(path) {
		return true
	}
	// In a project only code counts: a server may keep its data beside it.
	return t.anyNames(t.projects, path) && (transcript.IsScript(path) || t.anyNames(t.sourced, path))
}

// movedIn returns the set-up files that a folder may have brought with it, when
// it was renamed or linked into place.
func (h *Host) movedIn(fx *sensor.Effect) (paths []string) {
	if folder := files.Base(fx.To); strings.HasPrefix(folder, ".") {
		for _, p := range h.config.Profiles {
			for _, name := range p.Setup.Below(folder) {
				paths = append(paths, fx.To+"/"+name)
			}
		}
	}
	for _, user := range h.users {
		paths = append(paths, user.watchedBelow(fx.To)...)
	}
	if h.folders.has(fx.Path) {
		for path := range h.changes {
			if below, ok := strings.CutPrefix(path, fx.Path+"/"); ok {
				paths = append(paths, fx.To+"/"+below)
			}
		}
	}
	slices.Sort(paths)
	return paths
}

func (t *Trust) watchedBelow(folder string) (paths []string) {
	if !t.folders.has(folder) {
		return nil
	}
	for _, names := range t.watched {
		for _, name := range names {
			_, below, _ := strings.Cut("/"+name, "/"+files.Base(folder)+"/")
			if below != "" && t.names(name, folder+"/"+below) {
				paths = append(paths, folder+"/"+below)
			}
		}
	}
	return paths
}
