package trust

import (
	"path"
	"slices"
	"strings"
	"time"

	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// A shim is a file on the search path that takes the name of an installed
// program. Installers make such files honestly all the time, so only one that
// the agent placed by hand is tainted: with a file tool, a redirection, or one
// of these programs.
var fileUtilities = []string{"cp", "mv", "ln", "install", "tee", "dd", "sed", "chmod"}

// SearchFolders are the names of folders that are commonly on the search path.
var SearchFolders = []string{"bin", "sbin", ".bin", "shims"}

// IsFileUtility reports whether what an exec changes counts as changed by hand.
func IsFileUtility(fx *sensor.Effect) bool {
	return slices.Contains(fileUtilities, files.Base(fx.Path))
}

// ChangedByHand taints the file of an effect, if it is a shim.
func (t *Trust) ChangedByHand(fx *sensor.Effect, by string) {
	if t.host.config.Installed == nil || fx.Kind == sensor.Unlink || fx.Kind == sensor.Mkdir {
		return
	}
	file := files.Target(fx)
	dir, name := path.Split(file)
	if !slices.Contains(SearchFolders, files.Base(strings.TrimSuffix(dir, "/"))) {
		return
	}
	runsIt := func(p *profile.Profile) bool { return p.Runs(name) }
	installed := t.installed(name)
	if installed != file && (installed != "" || slices.ContainsFunc(t.host.config.Profiles, runsIt)) {
		t.taint(file, fx.Time, by)
	}
}

func (t *Trust) installed(name string) string {
	if t.host.config.Installed == nil {
		return ""
	}
	return t.host.config.Installed(name)
}

// Shim is the file that an exec ran in place of the installed program of its name.
type Shim struct{ Exec *sensor.Effect }

func (b Shim) spoiledBy(t *Trust, taint *change, began time.Time) bool {
	fx, name := b.Exec, files.Base(taint.Path)
	words := profile.Words(fx)
	if len(words) == 0 || files.Base(words[0]) != name || !taint.Time.Before(began) {
		return false
	}
	installed := t.installed(name)
	// A link shows as the name with another program's executable.
	linked := fx.Script == "" && words[0] == name && fx.Path != installed && files.Base(fx.Path) != name
	ran := slices.Contains(Programs(fx), taint.Path) || linked && !t.files.InOthersHome(taint.Path)
	return ran && installed != ""
}

// NoteMode remembers a file that may have become executable, unless it would
// hide an installed program: by its path, and by its last two elements.
func (t *Trust) NoteMode(file string) {
	dir, name := path.Split(file)
	if dir != "" && t.installed(name) == "" {
		t.scripts.Put(strings.Clone(file), struct{}{}, maxFiles)
		t.scripts.Put(path.Base(dir)+"/"+name, struct{}{}, maxFiles)
	}
}

// KnowsScripts reports whether any file may be a script with no #! line.
func (t *Trust) KnowsScripts() bool { return t.scripts.Len() > 0 }

// MayBeScript reports whether a command word may be a script with no #! line,
// which bash runs with no exec. A bare name must have been found to be one, and
// a path must have had its mode set.
func (t *Trust) MayBeScript(word string) bool {
	_, known := t.scripts.Get(word)
	return known
}
