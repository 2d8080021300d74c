package attribute

import (
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/trust"
	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

// A startupShell is a housekeeping shell that runs the user's start-up files, as one that takes a snapshot does.
type startupShell struct {
	script string
	check  *shell.Check // made when first needed
}

func (sh *startupShell) checkOf(t *action.Tree) *shell.Check {
	if sh.check == nil {
		cwd, account := t.Agent.Cwd, t.Account
		env := shell.Env{Cwd: cwd, Home: account.Files.Home(cwd), Startup: account.Trust.ShellStartup()}
		sh.check = shell.NewCheck(sh.script, env)
	}
	return sh.check
}

// mayHaveDone reports whether an effect can be the work of start-up files,
// because the shell's own script does not ask for it.
func (sh *startupShell) mayHaveDone(t *action.Tree, fx *sensor.Effect) bool {
	return fx.Kind != sensor.Control && !sh.checkOf(t).Spells(fx)
}

// takeAsHomes returns whether the user's own start-up files account for an
// effect. They get the benefit of the doubt when none has been read, or a change
// to one has not been read yet, which then gets its finding.
func (sh *startupShell) takeAsHomes(t *action.Tree, fx *sensor.Effect) bool {
	taint := t.Account.Trust.Tainted(trust.Startup{}, t.Start)
	if taint != nil && taint.Unread || !t.Account.Trust.KnowsOwnStartup() {
		return true
	}
	return sh.checkOf(t).TakeAsHomes(fx)
}

// A prefixLicence is that of a program to which the person has the agent give each
// script. It is start-up code, until it starts a shell with that script.
type prefixLicence struct{ *action.Command }

func (prefixLicence) traits() traits { return 0 }

func (prefixLicence) take(s *Stage, p *process, fx *sensor.Effect) finding {
	return startupLicence{}.take(s, p, fx)
}

func (l prefixLicence) exec(s *Stage, p *process, fx *sensor.Effect) (finding, licence) {
	if script, ok := shell.Script(fx.Argv); ok && l.InPrefix && script == l.Script {
		l.InPrefix, l.Process, l.Argv = false, p.ID, action.Clone(fx).Argv
		return l.take(s, p, fx), commandLicence(l)
	}
	return l.take(s, p, fx), l
}

// A startupLicence is that of a program which start-up files ran, and of its
// descendants. A new line can steer an old program, through BASH_ENV or PATH, so
// all that they do rests on those files. own is set outside a command.
type startupLicence struct{ own bool }

func (l startupLicence) traits() traits {
	if l.own {
		return ownWork
	}
	return 0
}

func (startupLicence) take(_ *Stage, _ *process, fx *sensor.Effect) finding {
	if isPassive(fx) || isNameLookup(fx) {
		return finding{}
	}
	return finding{under: profile.UnderAgent, restsOn: trust.Startup{}}
}

func (l startupLicence) exec(s *Stage, p *process, fx *sensor.Effect) (finding, licence) {
	return l.take(s, p, fx), l
}
