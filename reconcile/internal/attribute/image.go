package attribute

import (
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

// imageOf keeps an exec, with the script and the commands that it holds if it is a shell of the agent.
func imageOf(a *action.Agent, fx *sensor.Effect) profile.Image {
	image := profile.Image{Effect: new(action.Clone(fx))}
	if script, ok := shell.Script(image.Argv); ok && a != nil {
		image.Text, image.Commands = script, unwrap(a, script)
	}
	return image
}

// unwrap returns the commands that a script is the agent's wrapper for.
func unwrap(a *action.Agent, script string) []string {
	if commands := shell.Unwrap(script, a.Profile.Shell.Forms); len(commands) > 1 {
		return commands[:len(commands)-1]
	}
	return nil
}

// restorePersona gives back the argv[0] that a source left out, where an agent's
// executable ran as another program that the command or a rule asks for.
func (s *Stage) restorePersona(p *process, fx *sensor.Effect) *sensor.Effect {
	prof := p.State.tree.Agent.Profile
	if len(fx.Argv) == 0 || s.recognise(fx) != prof {
		return fx
	}
	names := prof.Personas
	if _, ok := p.State.licence.(*ruleLicence); ok {
		names = prof.NamesOf(fx.Path)
	}
	command, isCommand := p.State.licence.(commandLicence)
	if isCommand {
		command.beginChecks()
	}
	for _, name := range names {
		as := *fx
		as.Argv = append([]string{name}, fx.Argv[1:]...)
		if isCommand && command.spells(&as) {
			return &as
		}
		if p.State.licence.traits().has(asAgent) && prof.Rule(profile.UnderAgent, profile.Image{Effect: &as}) != nil {
			return &as
		}
	}
	return fx
}

// noteImage keeps an exec of an agent's child, and notes it if it is the tree's first.
func noteImage(t *action.Tree, fx *sensor.Effect) profile.Image {
	image := imageOf(t.Agent, fx)
	if t.First.Effect == nil {
		t.First = image
	}
	return image
}

// isWrapper reports whether a shell was given a command in the way that the agent gives a call's.
func isWrapper(image profile.Image) bool {
	_, _, relayed := shell.Relay(image.Argv, image.Fidelity == sensor.Exact)
	return relayed || len(image.Commands) > 0 || shell.IsShell(image.Argv) && image.Fidelity == sensor.Cut
}

// isToolShell reports whether an agent's child may be the shell of a call. An
// agent that wraps every command uses plain sh only as the C library's system() does.
func isToolShell(a *action.Agent, image profile.Image) bool {
	if isWrapper(image) {
		return true
	}
	return image.Text != "" && (a.Profile.Shell.Bare || files.Base(image.Argv[0]) != "sh")
}
