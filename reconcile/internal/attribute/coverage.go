package attribute

import (
	"cmp"
	"path"
	"strings"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/files"
	"tracekit/sensor"
)

// inferCoverage takes a change that an agent, or a child of it, made.
func inferCoverage(a *action.Agent, fx *sensor.Effect) {
	if fx.Kind != sensor.Write || fx.Flags&sensor.Unresolved != 0 {
		return
	}
	seen, view := &a.Inferred, a.Account.Files
	if view.Matches(a.Profile.Transcripts, fx.Path) {
		seen.Transcript = true
		return
	}
	inProject := path.IsAbs(a.Cwd) && files.Beneath(a.Cwd, fx.Path)
	if !inProject || strings.HasPrefix(view.InHome(fx.Path), "/.") {
		return
	}
	seen.Folder = cmp.Or(seen.Folder, strings.Clone(path.Dir(fx.Path)))
	for !files.Beneath(seen.Folder, fx.Path) {
		seen.Folder = path.Dir(seen.Folder)
	}
}
