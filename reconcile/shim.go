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

// isScript reports whether a command word may be a script with no #! line,
// which bash runs with no exec: one was found by that name, or a file of that
// name has had its mode set. A tainted shell gets no such benefit.
func (t *tree) isScript(name string) bool {
	_, known := t.user.scripts.Get(name)
	return known && t.shellTaint() == nil
}

// noteMode remembers the name of a file that may have become executable, unless
// it would hide an installed program.
func (e *Engine) noteMode(u *user, fx *sensor.Effect) {
	if name := baseName(fx.Path); e.config.Installed == nil || e.config.Installed(name) == "" {
		u.scripts.Put(strings.Clone(name), struct{}{}, maxFiles)
	}
}
