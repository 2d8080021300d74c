package attribute

import (
	"path"
	"strings"

	"tracekit/reconcile/internal/action"
	"tracekit/sensor"
)

// Codex has a subagent with no transcript tidy its memories. Its commands cannot
// be told from hidden ones, so they are never clean. They are no GAP either, for
// as long as they keep to the agent's own files.

// noteBrief takes an agent's change to its own files, which may begin or end such a subagent's work.
func noteBrief(a *action.Agent, fx *sensor.Effect) {
	if len(a.Profile.Briefs) == 0 || !a.Account.Files.Matches(a.Profile.Briefs, fx.Path) {
		return
	}
	a.Briefed = ""
	if fx.Kind == sensor.Write {
		a.Briefed = strings.Clone(path.Dir(fx.Path))
	}
}

// holdToBrief takes an effect of a tree that may be such a subagent's command.
func (s *Stage) holdToBrief(t *action.Tree, fx *sensor.Effect) {
	c := t.Command()
	if c == nil || !c.Briefed || fx.Kind == sensor.Exec || isQuiet(t, fx) {
		return
	}
	c.Briefed = false
	s.Schedule.Wake(t)
}
