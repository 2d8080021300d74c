package attribute

import (
	"slices"
	"strings"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/internal/trust"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// locate sets where a new agent works, and returns its exec as it would name it.
// Only a person's launch says where things are: what a call gives an agent is the
// watched party's choice, so that one stays in the places of the agent above it.
func (s *Stage) locate(a *action.Agent, t *action.Tree, exec *sensor.Effect) *sensor.Effect {
	o, isOutsider := t.Kind.(*action.Outsider)
	switch {
	case t.Agent != nil:
		a.Container = t.Agent.Container
	case isOutsider && o.IsPersons() && exec.View != nil:
		s.learnPlaces(t, exec)
		if exec.View.Contained {
			a.Container = exec.View
			exec = new(files.Inside(a.Container, exec))
		}
	}
	a.Cwd, a.Outputs = strings.Clone(exec.Cwd), a.Profile.OutputsOf(exec)
	a.Project, a.Executable = a.Cwd, strings.Clone(exec.Path)
	if t.Agent != nil && a.Within == t.Agent.Within { // it started itself again, perhaps in a folder of its own
		a.Project = t.Agent.Project
	}
	return exec
}

// learnPlaces takes over the home and the places of an agent that a person
// started. Each place rests on the links that lead to it, which an agent may have made.
func (s *Stage) learnPlaces(t *action.Tree, exec *sensor.Effect) {
	view, home := t.Account.Files, exec.View.Home
	view.AddHome(home)
	for _, p := range exec.View.Folders {
		if rest, inHome := strings.CutPrefix(p.Name, "~"); inHome {
			p.Name = home + rest
		}
		if hidden := s.relyAtLaunch(t, trust.Links(p.Name), exec); hidden == nil {
			view.AddPlace(p)
		}
	}
}

// asNamedBy returns an effect in the names that its process's agent has for
// files, which are also those of its transcript. It is valid until the next call.
func (s *Stage) asNamedBy(p *process, fx *sensor.Effect) *sensor.Effect {
	a := p.State.agent
	if a == nil {
		a = p.State.tree.Agent
	}
	if a == nil || a.Container == nil {
		return fx
	}
	s.inside = files.Inside(a.Container, fx)
	return &s.inside
}

// taintOutside has a change from within a container also taint the file under the host's name for it.
func (s *Stage) taintOutside(p *process, outside, inside *sensor.Effect, place Place) {
	if place.Own || files.Target(outside) == files.Target(inside) {
		return
	}
	p.State.user.Trust.Changed(outside, place.Root)
	if t := p.State.tree; t.Root == place.Root {
		s.repeatVerdict(t)
	}
}

// ruleFor returns an agent's rule for an image, or nil. A rule gives the usual
// names of the agent's folders, and the image has those that they are moved to.
func ruleFor(a *action.Agent, under string, image profile.Image) *profile.Rule {
	rule, view := a.Profile.Rule(under, image), a.Account.Files
	if rule != nil || !slices.ContainsFunc(image.Argv, view.Mentions) {
		return rule
	}
	usual := *image.Effect
	usual.Argv = slices.Clone(usual.Argv)
	for i, arg := range usual.Argv {
		if view.Mentions(arg) {
			usual.Argv[i] = view.Respell(arg)
		}
	}
	return a.Profile.Rule(under, imageOf(a, &usual))
}
