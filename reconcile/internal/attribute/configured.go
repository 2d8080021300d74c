package attribute

import (
	"tracekit/internal/recent"
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/trust"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// recogniseConfigured makes a child of an agent a hook or a server, if it is one.
func (s *Stage) recogniseConfigured(t *action.Tree, image profile.Image) bool {
	a, setup := t.Agent, t.Account.Trust
	if a.Key(image.Effect) != "" {
		return false // it says that it is a call's
	}
	entry := setup.Find(a.Profile.Name, a.Cwd, image)
	if entry == nil {
		return false
	}
	c := &action.Configured{Entry: entry, Was: t.Command()}
	if c.Was != nil {
		a.DropCommand(t)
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
	return true
}

// RecogniseLate looks again at an unclaimed command, whose configuration as a
// hook or a server may have been read after it started.
func (s *Stage) RecogniseLate(t *action.Tree) { s.recogniseConfigured(t, t.Command().Image) }

// RecogniseWrapped looks at a command that no call is going to claim. A hook in
// a skill or the like runs in the agent's usual wrapper.
func (s *Stage) RecogniseWrapped(t *action.Tree) {
	command := t.Command()
	for _, r := range command.Readings {
		if s.recogniseConfigured(t, profile.Image{Effect: command.Image.Effect, Text: r.Text}) {
			t.Kind.(*action.Configured).Reading = r
			return
		}
	}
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
