package files

import (
	"slices"
	"strings"

	"tracekit/internal/glob"
	"tracekit/internal/recent"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// NewWorkTree returns the folder that an effect makes a linked work tree of Git, whose .git is a file, or "".
func NewWorkTree(fx *sensor.Effect) string {
	if dir, ok := strings.CutSuffix(fx.Path, "/.git"); ok && fx.Kind == sensor.Write {
		return dir
	}
	return ""
}

func (f *Files) trackWorkTrees(fx *sensor.Effect) {
	if dir := NewWorkTree(fx); dir != "" && !slices.Contains(f.workTrees, dir) {
		f.workTrees = recent.Append(f.workTrees, strings.Clone(dir), maxPlaces)
	}
}

// inProject reports whether a file looks like one of the agent's own only because
// a project lies in a folder that does. The projects are the folder in which the
// person started the agent, and the work trees made under watch.
func (f *Files) inProject(p *profile.Profile, started, file string) bool {
	holds := func(project string) bool {
		rest, _ := glob.Beneath(file, project)
		if rest == "" || !f.Matches(p.Writes, project+"/") || p.Writes.Match(rest, "") {
			return false
		}
		return !f.anyName(project, p.Transcripts.Leads) // the person is working on the agent's own folder
	}
	return holds(started) || slices.ContainsFunc(f.workTrees, holds)
}
