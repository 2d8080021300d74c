package attribute

import (
	"tracekit/internal/recent"
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/trust"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// entryOf returns the hook or server that a child of an agent is, or nil.
func entryOf(a *action.Agent, image profile.Image) *trust.Entry {
	if a.Key(image.Effect) != "" {
		return nil // it says that it is a call's
	}
	entry := a.Account.Trust.Find(a.Profile.Name, a.Cwd, image)
	if entry != nil && entry.Wraps && !startsAgain(a, entry, image) {
		return nil // a wrapper would run anything
	}
	return entry
}

// startsAgain reports whether a wrapper is told to run an agent's own executable as that agent.
func startsAgain(a *action.Agent, wrapper *trust.Entry, image profile.Image) bool {
	argv := wrapper.Given(image.Effect)
	if len(argv) == 0 || argv[0] != a.Executable && !a.Account.Trust.Guards(wrapper, argv[0]) {
		return false
	}
	exec := &sensor.Effect{Kind: sensor.Exec, Path: argv[0], Argv: argv}
	return profile.Recognise([]*profile.Profile{a.Profile}, exec) != nil && !a.Profile.Manages.Match(argv)
}

// A wrapperLicence is that of a hook through which an agent starts itself again.
// The agent that it starts is that same one, and no nested agent.
type wrapperLicence struct{ listed }

func (wrapperLicence) traits() traits { return asAgent }

func (l wrapperLicence) exec(*Stage, *process, *sensor.Effect) (finding, licence) {
	return finding{}, l
}

// licenceOf returns the licence under which a hook or a server runs.
func licenceOf(entry *trust.Entry) licence {
	if entry.Wraps {
		return wrapperLicence{}
	}
	return listed{}
}

// becomeConfigured makes a tree the run of a hook or a server.
func (s *Stage) becomeConfigured(t *action.Tree, entry *trust.Entry, image profile.Image) *action.Configured {
	a := t.Agent
	c := &action.Configured{Entry: entry, Was: t.Command()}
	if c.Was != nil {
		a.Commands = without(a.Commands, t)
	}
	t.Kind = c
	if image.Kind == sensor.Exec {
		basis := trust.Configured{Entry: entry, Exec: image.Effect, Cwd: a.Cwd}
		t.Taint = s.rely(t, basis, image.Effect)
		entry.Started(t.Start)
	}
	if entry.Server {
		a.Servers = recent.Append(a.Servers, c, action.MaxRecent)
	}
	return c
}

// configuredRan takes a program that a hook or a server starts.
func (s *Stage) configuredRan(t *action.Tree, c *action.Configured, fx *sensor.Effect) {
	setup := t.Account.Trust
	setup.Ran(c.Entry, fx)
	if t.Taint != nil {
		return
	}
	if setup.Tainted(trust.Code{Entry: c.Entry, Exec: fx}, t.Start) == nil {
		return
	}
	t.Taint = s.rely(t, trust.Code{Entry: c.Entry, Exec: new(action.Clone(fx))}, fx)
	if t.Taint != nil {
		s.Schedule.Wake(t)
	}
}
