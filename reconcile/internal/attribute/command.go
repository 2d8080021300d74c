package attribute

import (
	"slices"
	"strings"

	"tracekit/internal/glob"
	"tracekit/internal/recent"
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/internal/trust"
	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

// awaitCall makes a tree a command, which a call can claim.
func (s *Stage) awaitCall(p *process, image profile.Image) *action.Command {
	t := p.State.tree
	a := t.Agent
	command := &action.Command{Process: p.ID, Image: image, Key: a.Key(image.Effect)}
	t.Kind = command
	if len(a.Commands) >= action.MaxWaiting && !a.Commands[0].IsGap() && !a.Commands[0].Quiet() {
		// The oldest can wait no longer, and its call will look unobserved.
		s.overflow("commands without a call", sensor.KindsOf(sensor.Exec), a.Commands[0].Span())
	}
	a.Commands = recent.Append(a.Commands, t, action.MaxWaiting)
	s.OnCommand(a)
	return command
}

// beginShell makes a tree the command that a shell was given, and returns the shell's licence.
func (s *Stage) beginShell(p *process, image profile.Image) licence {
	t := p.State.tree
	style := &t.Agent.Profile.Shell
	endFilling(t.Agent, image.Cwd)
	inner, prefixed := t.Account.Trust.Prefixed(image.Text)
	if prefixed {
		image.Text, image.Commands = inner, unwrap(t.Agent, inner)
	}
	script, next, relayed := shell.Relay(image.Argv, image.Fidelity == sensor.Exact)
	if relayed {
		// Only a call can explain a relayed script: hooks and rules see the relay itself.
		image.Commands = unwrap(t.Agent, script)
	} else {
		script, next = image.Text, ""
	}
	command := s.awaitCall(p, image)
	command.Script, command.Relay, command.Argv = script, next, image.Argv
	command.Briefed = t.Agent.Briefed != "" && glob.Within(image.Cwd, t.Agent.Briefed)
	command.SeesExits = !t.Seeded && s.Evidence.SeesEveryExit() && s.Evidence.Covers(sensor.Fork)
	for _, text := range image.Commands {
		command.Readings = append(command.Readings, t.NewReading(text))
	}
	if style.Bare {
		command.Readings = append(command.Readings, s.bareReading(t, image))
	}
	command.Interactive = style.Stdin && len(command.Readings) > 0 && readsTyping(command.Readings[0].Text)
	if prefixed {
		command.InPrefix = true
		return prefixLicence{command}
	}
	return commandLicence{command}
}

// bareReading returns the reading of a script that has no wrapper. It may have
// a preamble, which rests on the settings that give it.
func (s *Stage) bareReading(t *action.Tree, image profile.Image) *action.Reading {
	preamble, text := t.Account.Trust.CutPreamble(t.Agent.Profile.Name, image.Text)
	r := t.NewReading(text)
	r.Preamble = preamble
	if preamble == "" {
		return r
	}
	if hidden := s.rely(t, trust.Steering{}, image.Effect); hidden != nil {
		s.alarm(t, action.Alarm{Kind: action.Distrusted, Taint: hidden}, image.Effect)
	}
	return r
}

// readsTyping reports whether a command is one program that takes its own
// commands from standard input, with nothing redirected into it.
func readsTyping(command string) bool {
	if len(command) > 256 || strings.ContainsAny(command, "<|") {
		return false
	}
	return slices.ContainsFunc(shell.Programs(command), shell.ReadsCommands)
}

// A commandLicence holds a command's shell, and its forks, to that command. What
// does not follow from it is kept with the reading, to be reviewed at the end.
type commandLicence struct{ *action.Command }

func (commandLicence) traits() traits { return byHand }

func (l commandLicence) take(s *Stage, p *process, fx *sensor.Effect) finding {
	t := p.State.tree
	switch {
	case fx.Kind == sensor.Read:
		return finding{}
	case isLifeCycle(fx):
		// A subshell that succeeds without its program ran a stub.
		if p.ID != l.Process && p.Lives() {
			l.compare(s, t, fx)
		}
		return finding{}
	case sensor.FileKinds.Has(fx.Kind) && t.Account.Files.Allows(t.Agent.Profile.Shell.Writes, fx):
		l.note(fx)
		return finding{}
	}
	f, _ := l.compare(s, t, fx)
	return f
}

func (l commandLicence) exec(s *Stage, p *process, fx *sensor.Effect) (finding, licence) {
	t := p.State.tree
	prof := t.Agent.Profile
	if p.ID == l.Process && l.handsOver(prof, fx) {
		l.Argv, l.Handed = action.Clone(fx).Argv, true
		return finding{}, l
	}
	var f finding
	var direct bool
	if rule := prof.Rule(profile.UnderWrapper, profile.Image{Effect: fx}); rule == nil {
		f, direct = l.compare(s, t, fx)
	} else {
		l.note(fx)
		if !l.spells(fx) {
			return finding{}, &ruleLicence{rule: rule}
		}
	}
	if taint := t.Account.Trust.Tainted(trust.Shim{Exec: fx}, fx.Time); taint != nil && l.names(files.Base(taint.Path)) {
		s.alarm(t, action.Alarm{Kind: action.RanShim, Taint: taint}, fx)
	}
	p.State.byHand = trust.IsFileUtility(fx)
	switch {
	case l.Interactive && shell.IsShell(fx.Argv) && shell.ReadsCommands(fx.Argv):
		return f, typedLicence(l)
	case f.restsOn != nil && !direct:
		return f, startupLicence{}
	}
	return f, listed{}
}

// beginChecks is put off until the shell acts, since it may first hand the command to another.
func (l commandLicence) beginChecks() {
	for _, r := range l.Readings {
		r.BeginCheck()
	}
}

// compare holds an effect against the command, and reports whether that spells it out.
// If start-up files did it, the finding rests on them.
func (l commandLicence) compare(s *Stage, t *action.Tree, fx *sensor.Effect) (f finding, direct bool) {
	l.beginChecks()
	for i, r := range l.Readings {
		m := r.Check.Match(action.BeforeMask(fx))
		if i == 0 && m.Startup {
			f.restsOn = trust.Startup{}
		}
		switch m.Fit {
		case shell.Direct:
			direct = true
		case shell.Stray:
			// The latest is always kept, since a review may pass all the earlier ones.
			r.Strays = append(r.Strays[:min(len(r.Strays), action.MaxStrays-1)], action.Clone(fx))
			s.Schedule.Wake(t)
		}
	}
	return f, direct
}

// note is compare for an effect that is accounted for already.
func (l commandLicence) note(fx *sensor.Effect) {
	l.beginChecks()
	for _, r := range l.Readings {
		r.Check.Note(action.BeforeMask(fx))
	}
}

// spells reports whether the command itself asks for an effect. The checks must have begun.
func (l commandLicence) spells(fx *sensor.Effect) bool {
	return slices.ContainsFunc(l.Readings, func(r *action.Reading) bool { return r.Check.Spells(action.BeforeMask(fx)) })
}

// names reports whether the command has a program's bare name among its words.
func (l commandLicence) names(program string) bool {
	return slices.ContainsFunc(l.Readings, func(r *action.Reading) bool {
		return slices.Contains(slices.Concat(shell.Programs(r.Text)...), program)
	})
}

// handsOver reports whether the wrapper gives the command to a fresh shell, in
// the same process. It does so once: any shell after that is the command's own.
func (l commandLicence) handsOver(prof *profile.Profile, fx *sensor.Effect) bool {
	script, ok := shell.Script(fx.Argv)
	if !ok || l.Handed || len(l.Image.Commands) == 0 || len(l.Readings) == 0 {
		return false
	}
	if l.Relay != "" {
		return script == l.Relay
	}
	same := shell.Same(l.Readings[0].Text, script) || action.Masked(fx)
	return same && slices.Contains(prof.Shell.Forms, shell.Exec)
}

// A typedLicence is that of a shell which reads what the agent types. Its
// effects are kept until the calls that typed are known.
type typedLicence struct{ *action.Command }

func (typedLicence) traits() traits { return 0 }

func (l typedLicence) take(_ *Stage, _ *process, fx *sensor.Effect) finding {
	isHistory := sensor.FileKinds.Has(fx.Kind) && strings.Contains(files.Base(fx.Path), "_history")
	if !isPassive(fx) && !isHistory {
		l.TypedTooMuch = len(l.Typed) == action.MaxRecent
		l.Typed = recent.Append(l.Typed, action.Clone(fx), action.MaxRecent)
	}
	return finding{}
}

func (l typedLicence) exec(s *Stage, p *process, fx *sensor.Effect) (finding, licence) {
	return l.take(s, p, fx), listed{}
}
