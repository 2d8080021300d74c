package trust

import (
	"path"
	"slices"
	"strings"
	"time"

	"tracekit/internal/glob"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A Basis is the files on whose content a permission rests. One that an action keeps must be comparable.
type Basis interface {
	// spoiledBy reports whether a taint takes away the permission of an action that began at a time.
	spoiledBy(t *Trust, taint *change, began time.Time) bool
}

// Program is the executable and the #! script of an exec. They are read at the
// exec, whenever its action began. Only a shell reads its script as it goes, so
// a later change spoils that too: the asker must know whether it still ran by then.
type Program struct{ Exec *sensor.Effect }

func (b Program) spoiledBy(_ *Trust, taint *change, _ time.Time) bool {
	return readsSince(b.Exec, taint) && slices.Contains(Programs(b.Exec), taint.Path)
}

// readsSince reports whether a program may read its code after a change.
func readsSince(exec *sensor.Effect, taint *change) bool {
	return !taint.Time.After(exec.Time) || shell.IsShell(exec.Argv)
}

// Paths is the files at some absolute paths.
type Paths []string

func (b Paths) spoiledBy(_ *Trust, taint *change, began time.Time) bool {
	return taint.Time.Before(began) && slices.Contains(b, taint.Path)
}

// Links is those on the way along a path. One that leads to a set-up file is left to what rests on its content.
type Links string

func (b Links) spoiledBy(_ *Trust, taint *change, began time.Time) bool {
	if !taint.Time.Before(began) || !glob.Within(string(b), taint.Path) {
		return false
	}
	content := taint.contentAt(began)
	return content == nil || content.Digest == ""
}

// Code is a program that a hook or server runs, and a script of its own that
// it gives to one. The agent fills in that script's folder, so it may be any.
type Code struct {
	Entry *Entry
	Exec  *sensor.Effect
}

func (b Code) spoiledBy(t *Trust, taint *change, began time.Time) bool {
	given := func(arg string) bool { return transcript.IsScript(arg) && path.Clean(arg) == taint.Path }
	if readsSince(b.Exec, taint) && slices.ContainsFunc(b.Exec.Argv, given) && t.anyNames(b.Entry.files, taint.Path) {
		return true
	}
	return Program{b.Exec}.spoiledBy(t, taint, began)
}

// Configured is all that the start of a hook or server rests on: its code, its
// configuration, the files which that names, and any [Steering]. Cwd is the agent's.
type Configured struct {
	Entry *Entry
	Exec  *sensor.Effect
	Cwd   string
}

func (b Configured) spoiledBy(t *Trust, taint *change, began time.Time) bool {
	if (Code{b.Entry, b.Exec}).spoiledBy(t, taint, began) || (Steering{}).spoiledBy(t, taint, began) {
		return true
	}
	if !taint.Time.Before(began) {
		return false
	}
	x, places := b.Entry, []string{b.Exec.Cwd, b.Cwd, b.Entry.config}
	if t.namesFrom([]string{x.File(), x.config}, taint.Path, places...) {
		return !taint.hadEntry(x) || taint.lostEntry(x, began)
	}
	return t.namesFrom(x.files, taint.Path, places...) || b.isHelper(t, taint.Path)
}

// isHelper reports whether a file is the one that the agent found under a helper's name.
func (b Configured) isHelper(t *Trust, file string) bool {
	if !b.Entry.isHelper() || files.Base(file) != files.Base(b.Entry.argv[0]) {
		return false
	}
	words := profile.Words(b.Exec)
	if slices.Contains(Programs(b.Exec), file) || len(words) > 0 && words[0] == file {
		return true
	}
	return t.files.Resolve(file, clock.At(b.Exec.Time)) == b.Exec.Path
}

// Startup is the files that a new shell reads. An agent's snapshots are not
// among them: only its commands read those.
type Startup struct{}

func (Startup) spoiledBy(t *Trust, taint *change, began time.Time) bool {
	return taint.Time.Before(began) && t.isStartup(taint.Path) || Steering{}.spoiledBy(t, taint, began)
}

// Steering is the settings that have an agent run something before each command, hook or server.
type Steering struct{}

func (Steering) spoiledBy(t *Trust, taint *change, began time.Time) bool {
	return taint.Time.Before(began) && slices.ContainsFunc(t.steerers, func(src *source) bool {
		return t.names(src.name, taint.Path) && !taint.hadPart(src.steering.key)
	})
}

func (t *Trust) isStartup(path string) bool {
	listed := false
	for _, p := range t.host.config.Profiles {
		if t.files.Matches(p.Writes, path) && t.files.Matches(p.Setup, path) {
			return false // a snapshot
		}
		listed = listed || t.files.Matches(p.Startup, path)
	}
	return listed && !t.files.InOthersHome(path) || t.IsShellFile(path) || t.anyNames(t.sourced, path)
}

// Definitions is what a shell used of its start-up files and snapshots: one
// alias or function, or a whole file with all that it sources.
type Definitions []shell.Use

func (b Definitions) spoiledBy(t *Trust, taint *change, began time.Time) bool {
	return taint.Time.Before(began) && slices.ContainsFunc(b, func(use shell.Use) bool {
		if use.Definition == "" {
			return t.namesFrom(t.withSourced([]string{use.File}), taint.Path)
		}
		return t.namesFrom([]string{use.File}, taint.Path) && !taint.hadPart(use.Definition)
	})
}

// NamedIn is any file whose name a shell's script holds, as it does that of its snapshot.
type NamedIn string

func (b NamedIn) spoiledBy(t *Trust, taint *change, began time.Time) bool {
	named := strings.Contains(string(b), files.Base(taint.Path))
	return named && taint.Time.Before(began) && !t.files.InOthersHome(taint.Path)
}

// Named is any file with the name of a command word.
type Named string

func (b Named) spoiledBy(t *Trust, taint *change, began time.Time) bool {
	named := files.Base(taint.Path) == files.Base(string(b))
	return named && taint.Time.Before(began) && !t.files.InOthersHome(taint.Path)
}
