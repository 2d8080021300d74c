package action

import (
	"cmp"
	"path"
	"strings"
	"time"

	"tracekit/internal/recent"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/files"
	"tracekit/sensor"
)

// A FileChange is one change that an agent's own process made to a file, however
// many effects it took: an open and a truncate, or a temporary file and its rename.
type FileChange struct {
	Base
	// Wrote and Removed are paths. A move has both; a new folder is Wrote.
	Wrote, Removed string
	// Partial is set when only the last part of its paths is known.
	Partial bool
	// Last is the effect that says what the change was.
	Last sensor.Effect
	// Transcript is the one that it tampered with, if any.
	Transcript string
}

// IsFolder reports whether it made a folder.
func (c *FileChange) IsFolder() bool { return c.Last.Kind == sensor.Mkdir }

// GivesContent reports whether an effect can be what fills a file or takes it
// away. A mode, a folder or a symbolic link is not.
func GivesContent(fx *sensor.Effect) bool {
	return fx.Kind != sensor.Mkdir && fx.Kind != sensor.Chmod && fx.Flags&sensor.Symbolic == 0
}

// OwnWrites holds an agent's changes to the paths that count as housekeeping,
// since a file tool may write there too. The zero value is empty.
type OwnWrites struct {
	byPath recent.Map[string, *OwnWrite]
	// forgotten is the time of the latest change that there was no room for.
	forgotten time.Time
}

// An OwnWrite is the latest change to one path, and the time of the first.
type OwnWrite struct {
	sensor.Effect
	First time.Time
}

// maxOwnWrites is how many paths are remembered at least.
const maxOwnWrites = 1 << 10

// Note takes a change.
func (w *OwnWrites) Note(fx *sensor.Effect) {
	if !GivesContent(fx) {
		return
	}
	write, known := w.byPath.Get(files.Target(fx))
	if !known {
		write = &OwnWrite{First: fx.Time}
	}
	write.Effect = Clone(fx)
	for _, old := range w.byPath.Put(files.Target(&write.Effect), write, maxOwnWrites) {
		if old.Time.After(w.forgotten) {
			w.forgotten = old.Time
		}
	}
}

// To returns the latest change to a path, or nil.
func (w *OwnWrites) To(path string) *OwnWrite {
	write, _ := w.byPath.Get(path)
	return write
}

// Forgot reports whether a change during a span may have been forgotten.
func (w *OwnWrites) Forgot(during clock.Span) bool {
	return !w.forgotten.IsZero() && !w.forgotten.Before(during.From)
}

// InferredCoverage is what a log that does not vouch for file effects has shown
// of one agent's. Rules that record both its transcript and its project are no
// filter for a few sensitive files.
type InferredCoverage struct {
	transcript bool
	// folder holds every change that was seen beneath the agent's own.
	folder string
}

// InferCoverage takes a change that the agent, or a child of it, made.
func (a *Agent) InferCoverage(fx *sensor.Effect) {
	if fx.Kind != sensor.Write || fx.Flags&sensor.Unresolved != 0 {
		return
	}
	seen, view := &a.Inferred, a.Account.Files
	if view.Matches(a.Profile.Transcripts, fx.Path) {
		seen.transcript = true
		return
	}
	inProject := path.IsAbs(a.Cwd) && files.Beneath(a.Cwd, fx.Path)
	if !inProject || strings.HasPrefix(view.InHome(fx.Path), "/.") {
		return
	}
	seen.folder = cmp.Or(seen.folder, strings.Clone(path.Dir(fx.Path)))
	for !files.Beneath(seen.folder, fx.Path) {
		seen.folder = path.Dir(seen.folder)
	}
}

// WouldShow reports whether the log would hold a write of a file by the agent.
// One that holds a draft of the file may lack only its rename.
func (a *Agent) WouldShow(file string) bool {
	seen := a.Inferred
	if !seen.transcript || seen.folder == "" || !files.Beneath(seen.folder, file) {
		return false
	}
	for _, c := range a.Changes {
		if files.IsDraft(c.Wrote, file) {
			return false
		}
	}
	return true
}
