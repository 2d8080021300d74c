package reconcile

import (
	"path"
	"slices"

	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// A helper is a hook that runs without a shell, such as a formatter or a
// language server. The agent looks it up, so little but its name is known.

func (x *explainer) isHelper() bool { return x.reason == Hook && len(x.argv) > 0 }

// programs returns the executable of an exec, and its script if it has one.
func programs(fx *sensor.Effect) []string {
	switch {
	case fx.Script == "":
		return []string{fx.Path}
	case path.IsAbs(fx.Script):
		return []string{fx.Path, path.Clean(fx.Script)}
	}
	return []string{fx.Path, path.Join(fx.Cwd, fx.Script)}
}

// borrowsName reports whether a program with a helper's name has no file, or
// lies in a scratch folder that is not the project, the home or the one configured.
func (a *agent) borrowsName(x *explainer, fx *sensor.Effect) bool {
	return x.isHelper() && (fx.Kind == sensor.Exec && fx.Flags&sensor.Deleted != 0 || slices.ContainsFunc(programs(fx), func(file string) bool {
		inProject := profile.Scratch(a.cwd) && beneath(a.cwd, file)
		return profile.Scratch(file) && !inProject && a.user.inHome(file) == "" && !profile.Scratch(x.argv[0])
	}))
}

// explainerTaint returns the taint on anything that the hook or server of a tree rests on.
func (t *tree) explainerTaint(fx *sensor.Effect) *Taint {
	u, x := t.user, t.explainer
	if taint := u.taintOf(x.files, t.start, fx.Cwd, t.agent.cwd, x.config); taint != nil || !x.isHelper() {
		return taint
	}
	name, ran := baseName(x.argv[0]), append(programs(fx), profile.Words(fx)[0])
	return u.firstTaint(t.start, func(file string) bool {
		return baseName(file) == name && (slices.Contains(ran, file) || u.throughLinks(file, span{fx.Time, fx.Time}) == fx.Path)
	})
}
