package attribute

import (
	"path"
	"slices"
	"time"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/sensor"
)

// An ownLicence is that of an agent's own process, and of the file effects of a
// helper that does the work of its file tools. What it finds stray waits for a
// call, and [ownLicence.excuse] is asked of a change that none has claimed.
//
// Those effects belong to no tree, so of its findings only stray and routine count:
// one that rests on a file must ask trust itself. No process stores or inherits it.
type ownLicence struct{ *action.Agent }

func (ownLicence) traits() traits { return ownWork | ownChanges }

func (l ownLicence) take(_ *Stage, _ *process, fx *sensor.Effect) finding {
	switch {
	case !sensor.FileKinds.Has(fx.Kind):
		return finding{stray: fx.Kind == sensor.Control}
	case l.Owns(fx):
		return finding{routine: true}
	}
	return finding{stray: !isOutput(l.Agent, fx)}
}

func (l ownLicence) exec(s *Stage, p *process, fx *sensor.Effect) (finding, licence) {
	if p.Lives() && s.recognise(fx) != l.Profile {
		return finding{}, forkLicence{}
	}
	return finding{}, l
}

// excuse says why a change needs no call after all, or returns "". These would
// also fit what a file tool did, so the calls have their pick first.
func (l ownLicence) excuse(c *action.FileChange) string {
	switch {
	case l.Owns(&c.Last): // its home has been learned since
		return "the profile lists this path as the agent's own"
	case l.Account.Trust.IsOutput(l.Profile.Name, l.Cwd, &c.Last):
		return "the agent's settings have it write this file"
	case c.Fills:
		return "the agent was filling a work tree that it had just made"
	case undoes(l.Agent, &c.Last, c.Start):
		return "the person undid an edit of an earlier turn"
	}
	return ""
}

// isOutput reports whether an effect writes a file that the agent was told to
// write, or makes a link to it in the same folder, as Claude Code's --debug-file does.
func isOutput(a *action.Agent, fx *sensor.Effect) bool {
	beside := fx.Kind == sensor.Link && path.Dir(fx.Path) == path.Dir(fx.To)
	return (fx.Kind == sensor.Write || beside) && slices.Contains(a.Outputs, fx.Path)
}

// undoes reports whether an effect rewrites in place, or removes, a file that a
// call changed, and began in a pause after that call's turn.
func undoes(a *action.Agent, fx *sensor.Effect, began time.Time) bool {
	edited, ok := a.Edited.Get(fx.Path)
	if !ok || fx.Kind != sensor.Write && fx.Kind != sensor.Unlink {
		return false
	}
	holds := func(pause clock.Span) bool { return pause.Holds(began) && !pause.From.Before(edited) }
	return slices.ContainsFunc(a.Logs, func(l *action.Log) bool { return slices.ContainsFunc(l.Pauses, holds) })
}
