package attribute

import (
	"slices"
	"strings"

	"tracekit/internal/glob"
	"tracekit/internal/recent"
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/files"
	"tracekit/sensor"
)

// beginFilling notes a Git work tree that an agent's housekeeping makes. Claude
// Code 2.1 then copies into it what .worktreeinclude names, and links the
// folders in worktree.symlinkDirectories.
func beginFilling(a *action.Agent, fx *sensor.Effect) {
	if dir := files.NewWorkTree(fx); dir != "" && a.Profile.FillsWorkTrees {
		a.Filling = recent.Append(a.Filling, strings.Clone(dir), action.MaxRecent)
	}
}

// endFilling takes a path at which a tool has set to work.
func endFilling(a *action.Agent, path string) {
	a.Filling = slices.DeleteFunc(a.Filling, func(dir string) bool { return glob.Within(path, dir) })
}

// fills reports whether an effect adds to a work tree that no tool has used yet: a
// file, a folder, or a link to the same name in a project above.
func fills(a *action.Agent, fx *sensor.Effect) bool {
	return slices.ContainsFunc(a.Filling, func(dir string) bool {
		name, inside := glob.Beneath(files.Target(fx), dir)
		switch {
		case !inside:
			return false
		case fx.Kind == sensor.Link && fx.Flags&sensor.Symbolic != 0:
			project, same := strings.CutSuffix(fx.Path, name)
			return same && project != "" && glob.Within(dir, project)
		case fx.Kind == sensor.Write:
			return fx.Flags&(sensor.Created|sensor.Truncated) == sensor.Created
		}
		return fx.Kind == sensor.Mkdir
	})
}
