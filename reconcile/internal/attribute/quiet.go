package attribute

import (
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/trust"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// A quietLicence is that of a helper which no rule names. The agent's own process
// may read and compute unseen, so its child may too: it must only change no file
// but the agent's own, read nothing sensitive and connect nowhere.
type quietLicence struct {
	// under names the nearest rule above it, or the agent.
	under   string
	program *sensor.Effect
}

// beginQuiet returns the licence of a program that no rule names.
func beginQuiet(t *action.Tree, image profile.Image, under string) (finding, licence) {
	t.Unruled = true
	f := finding{under: under, restsOn: trust.Program{Exec: image.Effect}}
	return f, &quietLicence{under, image.Effect}
}

func (l *quietLicence) traits() traits {
	if l.under == profile.UnderAgent {
		return narrow // a call may yet claim it
	}
	return narrow | ownWork
}

func (l *quietLicence) take(_ *Stage, p *process, fx *sensor.Effect) finding {
	if isQuiet(p.State.tree, fx) {
		return finding{}
	}
	return finding{stray: true, under: l.under, program: l.program}
}

func (l *quietLicence) exec(s *Stage, p *process, fx *sensor.Effect) (finding, licence) {
	t := p.State.tree
	image := imageOf(t.Agent, fx)
	if rule := ruleFor(t.Agent, l.under, image); rule != nil && !rule.FileTools {
		return underRule(t, rule, image, l.under)
	}
	return s.unruled(t, image, l.under)
}

// unruled judges a helper's program that no rule names. An agent or a command's wrapper is never quiet.
func (s *Stage) unruled(t *action.Tree, image profile.Image, under string) (finding, licence) {
	if isWrapper(image) || s.recognise(image.Effect) != nil {
		return strayUnder(under), listed{}
	}
	return beginQuiet(t, image, under)
}

// isQuiet reports whether an effect, which is no exec, is one that an agent's child needs no rule for.
func isQuiet(t *action.Tree, fx *sensor.Effect) bool {
	return isLifeCycle(fx) || isNameLookup(fx) || keepsOwnFiles(t, fx)
}

// keepsOwnFiles reports whether an effect changes only the agent's own files, and none that says what to run.
func keepsOwnFiles(t *action.Tree, fx *sensor.Effect) bool {
	return sensor.FileKinds.Has(fx.Kind) && t.Agent.Owns(fx) && len(t.Account.Trust.SetupChangedBy(fx)) == 0
}
