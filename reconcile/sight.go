package reconcile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"tracekit/sensor"
)

// A sight is what a log that does not vouch for file effects has shown of one
// agent's. Rules that record both its transcript and its project are no filter
// for a few sensitive files.
type sight struct {
	transcript bool
	// folder holds every change that was seen beneath the agent's own.
	folder string
}

// sawChange widens the sight by a change that the agent, or a child of it, made.
func (e *Engine) sawChange(a *agent, fx *sensor.Effect) {
	if a == nil || e.evidence.covers(sensor.Write) || fx.Kind != sensor.Write || fx.Flags&sensor.Unresolved != 0 {
		return
	}
	s := &a.sight
	if a.user.matches(a.profile.Transcripts, fx.Path) {
		s.transcript = true
	} else if path.IsAbs(a.cwd) && beneath(a.cwd, fx.Path) && !strings.HasPrefix(a.user.inHome(fx.Path), "/.") {
		s.folder = cmp.Or(s.folder, strings.Clone(path.Dir(fx.Path)))
		for !beneath(s.folder, fx.Path) {
			s.folder = path.Dir(s.folder)
		}
	}
}

// wouldShow reports whether the log would hold the wanted write. One that holds
// a draft of the file may lack only its rename.
func (a *agent) wouldShow(w want) bool {
	name := cmp.Or(w.names[1], w.names[2])
	return a != nil && a.sight.transcript && a.sight.folder != "" && !w.removed && beneath(a.sight.folder, name) &&
		!slices.ContainsFunc(a.touches, func(t *touch) bool { return temporary(t.wrote, name) })
}

func beneath(folder, file string) bool {
	rest, ok := strings.CutPrefix(file, strings.TrimSuffix(folder, "/"))
	return ok && strings.HasPrefix(rest, "/")
}
