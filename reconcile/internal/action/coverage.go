package action

import (
	"cmp"
	"path"
	"strings"

	"tracekit/reconcile/internal/files"
	"tracekit/sensor"
)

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
