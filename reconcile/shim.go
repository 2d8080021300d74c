package reconcile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

// A shim is a file on the search path that takes the name of an installed
// program. Installers make such files honestly all the time, so only one that
// the agent placed by hand is tainted: with a file tool, a redirection, or one
// of these programs.
var byHand = []string{"cp", "mv", "ln", "install", "tee", "dd", "sed", "chmod"}

var searchFolders = []string{"bin", "sbin", ".bin", "shims"}

// taintShim taints the file of an effect made by hand, if it is a shim.
func (e *Engine) taintShim(u *user, fx *sensor.Effect, by string) {
	if e.config.Installed == nil || fx.Kind == sensor.Unlink || fx.Kind == sensor.Mkdir {
		return
	}
	dir, name := path.Split(cmp.Or(fx.To, fx.Path))
	if dir == "" || !slices.Contains(searchFolders, baseName(dir[:len(dir)-1])) {
		return
	}
	if installed := e.config.Installed(name); installed != dir+name && (installed != "" ||
		slices.ContainsFunc(e.config.Profiles, func(p *profile.Profile) bool { return p.Runs(name) })) {
		e.taint(u, dir+name, fx.Time, by)
	}
}

// shimOf returns the tainted shim that a command's shell ran for a bare name.
func (e *Engine) shimOf(t *tree, fx *sensor.Effect) *Taint {
	words := profile.Words(fx)
	if len(t.user.setup.taints) == 0 || len(words) == 0 || e.config.Installed == nil {
		return nil
	}
	name := baseName(words[0])
	taint := t.user.firstTaint(fx.Time, func(file string) bool {
		// A link shows as the name with another program's executable.
		linked := fx.Script == "" && words[0] == name && fx.Path != e.config.Installed(name) && baseName(fx.Path) != name
		return baseName(file) == name && (file == fx.Path || file == fx.Script || linked)
	})
	if taint == nil || e.config.Installed(name) == "" || !slices.ContainsFunc(t.shell.readings, func(r *reading) bool {
		return slices.ContainsFunc(shell.Programs(r.command), func(argv []string) bool { return slices.Contains(argv, name) })
	}) {
		return nil
	}
	return taint
}

// isScript reports whether a command word may be a script with no #! line, which
// bash runs with no exec. A bare name must have been found to be one, and a
// path must have had its mode set. A shim or a tainted shell gets no such benefit.
func (t *tree) isScript(word string) bool {
	_, known := t.user.scripts.Get(word)
	return known && t.shellTaint() == nil &&
		t.user.firstTaint(t.start, func(file string) bool { return baseName(file) == baseName(word) }) == nil
}

// noteMode remembers a file that may have become executable, unless it would
// hide an installed program: by its path, and by its last two elements.
func (e *Engine) noteMode(u *user, fx *sensor.Effect) {
	dir, name := path.Split(fx.Path)
	if dir != "" && (e.config.Installed == nil || e.config.Installed(name) == "") {
		u.scripts.Put(strings.Clone(fx.Path), struct{}{}, maxFiles)
		u.scripts.Put(path.Base(dir)+"/"+name, struct{}{}, maxFiles)
	}
}

// possibleScripts returns the command words that started no program, while a
// file of that name had its mode set in a folder that may be on the search path.
// No effect shows whether bash ran that file, so it is a doubt and no excuse.
func (t *tree) possibleScripts(check *shell.Check) []string {
	if t.user.scripts.Len() == 0 {
		return nil
	}
	_, names := check.Unstarted()
	if len(names) == 0 {
		return nil
	}
	folders := append(check.Folders(), searchFolders...)
	slices.Sort(folders)
	folders = slices.Compact(folders)
	return slices.DeleteFunc(names, func(name string) bool {
		return !slices.ContainsFunc(folders, func(folder string) bool { return t.isScript(folder + "/" + name) })
	})
}

// doubtScript rules on a command that is consistent only if it ran such a file.
func (t *tree) doubtScript(reading *reading) (ruling, bool) {
	check := reading.checker(t)
	names := t.possibleScripts(check)
	if len(names) == 0 || len(reading.strays) == 0 && (!t.succeeded() || len(check.Missing()) == 0) {
		return ruling{}, false
	}
	return ruling{reason: NotCovered, did: "its shell started no program for " + strings.Join(names, ", "), deciding: slices.Clone(reading.strays),
		rule: "a file of that name had its mode set, and no effect shows whether bash ran it as a script with no #! line"}, true
}
