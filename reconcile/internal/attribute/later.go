package attribute

import (
	"slices"
	"time"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

// This file has all that the stage is told from further down the line: what
// binding has found, that an action can wait no longer, and that it is settled.

// CallRead takes the session and the time of a new call in a log.
func (s *Stage) CallRead(l *action.Log, session string, at time.Time) {
	nameSession(l, session)
	endPause(l, at)
}

// NoteOldCommand remembers a command that was called before the watch, and may still be running.
func (s *Stage) NoteOldCommand(uid uint32, command string) {
	s.user(uid).oldCommands.Put(commandHash(command), struct{}{}, maxFiles)
}

// LogClaimed notes that a call in a log has turned out to be an agent's.
func (s *Stage) LogClaimed(l *action.Log, a *action.Agent, session string) {
	addWriter(l, a)
	a.Session = session
}

// CommandClaimed takes a command from those that wait for a call. From now on
// its shell is held to the one reading, unless that is nil.
func (s *Stage) CommandClaimed(t *action.Tree, r *action.Reading) {
	command := t.Command()
	command.Claimed = true
	if r != nil {
		command.Readings = []*action.Reading{r}
	}
	t.Agent.Commands = without(t.Agent.Commands, t)
}

// ChangeClaimed takes a change from those that wait for a call. The person can
// undo it if the call is said to have taken place.
func (s *Stage) ChangeClaimed(c *action.FileChange, asserted bool) {
	a := c.Agent
	a.Changes = without(a.Changes, c)
	if _, known := a.Edited.Get(c.Wrote); !known && a.Profile.Undo && asserted {
		a.Edited.Put(c.Wrote, c.End, action.MaxWaiting)
	}
}

// OwnWriteClaimed has what was taken for an agent's housekeeping taint as the change of the action with this root.
func (s *Stage) OwnWriteClaimed(a *action.Agent, write *action.OwnWrite, root string) {
	a.Account.Trust.Changed(&write.Effect, root)
}

// RecogniseLate looks again at an unclaimed command, whose configuration as a
// hook or a server may have been read after it started.
func (s *Stage) RecogniseLate(t *action.Tree) {
	image := t.Command().Image
	if entry := entryOf(t.Agent, image); entry != nil {
		s.becomeConfigured(t, entry, image)
	}
}

// RecogniseWrapped looks at a command that no call is going to claim. A hook in
// a skill or the like runs in the agent's usual wrapper.
func (s *Stage) RecogniseWrapped(t *action.Tree) {
	command := t.Command()
	for _, r := range command.Readings {
		image := profile.Image{Effect: command.Image.Effect, Text: r.Text}
		if entry := entryOf(t.Agent, image); entry != nil {
			s.becomeConfigured(t, entry, image).Reading = r
			return
		}
	}
}

// Excuse looks at a change that no call is going to claim.
func (s *Stage) Excuse(c *action.FileChange) { c.Excuse = ownLicence{c.Agent}.excuse(c) }

// Review tries a reading's strays again, as a definition may have been read after
// the effect that it explains. It is for a shell that has ended, or that has run so long
// that it is judged as it stands. From then on its check is as lenient as [shell.Check.Done] says.
func (s *Stage) Review(r *action.Reading) {
	r.BeginCheck()
	r.Check.Done()
	strays := r.Strays[:0]
	for _, fx := range r.Strays {
		fit := r.Check.Explain(action.BeforeMask(&fx))
		if fit == shell.Stray {
			strays = append(strays, fx)
		}
	}
	r.Strays = strays
}

// Distrust takes the news from trust. Call it after each input and each verdict.
func (s *Stage) Distrust() {
	news := s.Trust.TakeNews()
	for _, at := range news.Dropped {
		s.overflow("tainted files", sensor.KindsOf(sensor.Write), clock.At(at))
	}
	for _, taint := range news.Taints {
		s.distrust(taint)
	}
}

// ReleaseTree frees a settled tree's evidence, and leaves a title in its place. A
// command that is a GAP for lack of a call keeps enough to be annotated by a late one.
func (s *Stage) ReleaseTree(t *action.Tree, title string) {
	if t.AwaitsLateCall() {
		for _, r := range t.Command().Readings {
			r.Check = nil
		}
		return
	}
	t.Title, t.First = title, profile.Image{}
	switch kind := t.Kind.(type) {
	case *action.Command:
		t.Agent.Commands = without(t.Agent.Commands, t)
		*kind = action.Command{Process: kind.Process, Key: kind.Key, Plain: kind.Plain, Claimed: kind.Claimed}
	case *action.Configured:
		kind.Recent, kind.Was, kind.Reading = nil, nil, nil
	}
}

// ReleaseChange forgets a settled change that has had no call, unless it is a GAP, which a late one may annotate.
func (s *Stage) ReleaseChange(c *action.FileChange) {
	if !c.IsGap() {
		c.Agent.Changes = without(c.Agent.Changes, c)
	}
}

func without[T comparable](list []T, v T) []T {
	if i := slices.Index(list, v); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return list
}
