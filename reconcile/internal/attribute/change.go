package attribute

import (
	"slices"
	"strconv"
	"time"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/files"
	"tracekit/sensor"
)

// ownChange takes a file effect of an agent's own process. It is tampering,
// housekeeping, or a change for a file tool's call to claim.
func (s *Stage) ownChange(p *process, a *action.Agent, fx *sensor.Effect) Place {
	u := p.State.user
	if len(a.Logs) == 0 && fx.Kind == sensor.Write && !s.Clock.AsWritten {
		u.Files.LearnHome(a.Profile, fx.Path)
	}
	if !s.Evidence.Covers(sensor.Write) {
		inferCoverage(a, fx)
	}
	u.Files.LearnLink(fx, true)
	recording, tampered := s.keepRecords(u, a, fx)
	f := finding{routine: true}
	if !recording {
		f = ownLicence{a}.take(s, p, fx)
	}
	if tampered == "" && f.routine {
		noteOwnWrite(a, fx)
		noteBrief(a, fx)
		return addOwn(a.Own, fx)
	}
	if tampered == "" {
		tampered = s.noteTampering(u, fx)
	}
	var place Place
	switch {
	case tampered != "":
		c := s.newChange(a, fx)
		c.Transcript = tampered
		c.Add(fx)
		return Place{Root: c.Root, Agent: a.Process}
	case !f.stray:
		a.OwnWrites.Note(fx)
		place = addOwn(a.Own, fx)
	default:
		place = s.addToChange(a, fx)
	}
	u.Trust.Changed(fx, place.Root)
	u.Trust.ChangedByHand(fx, place.Root)
	return place
}

// noteOwnWrite takes a change that counts as an agent's housekeeping. If a call
// started that agent, the change may still be that call's way to the set-up.
func noteOwnWrite(a *action.Agent, fx *sensor.Effect) {
	a.OwnWrites.Note(fx)
	if a.Within == nil {
		return
	}
	a.Account.Trust.Rewrote(fx, a.Within.Root, func(path string) bool {
		return slices.ContainsFunc(a.Account.Agents, func(other *action.Agent) bool {
			return other.Within != a.Within && other.OwnWrites.To(path) != nil
		})
	})
}

func (s *Stage) newChange(a *action.Agent, fx *sensor.Effect) *action.FileChange {
	c := &action.FileChange{Last: action.Clone(fx), Partial: fx.Flags&sensor.Unresolved != 0}
	kind, number := strconv.Itoa(int(fx.Kind)), strconv.FormatUint(a.Changed, 10)
	s.Schedule.Begin(c, fx.UID, a, fx.Time, "touch", a.Process.String(), fx.Path, kind, number)
	a.Changed++
	return c
}

// addToChange adds an effect to the change that it continues, or begins a new one.
func (s *Stage) addToChange(a *action.Agent, fx *sensor.Effect) Place {
	if fx.Kind == sensor.Rename {
		endFilling(a, fx.To)
	}
	c := continued(a, fx)
	switch {
	case c != nil && fx.To != "":
		c.Last = action.Clone(fx)
		c.Wrote, c.Partial, c.Fills = c.Last.To, fx.Flags&sensor.Unresolved != 0, false
	case c != nil:
	case len(a.Changes) >= action.MaxWaiting && !a.Changes[0].IsGap():
		s.overflow("file changes without a call", sensor.FileKinds, clock.At(fx.Time))
		return s.unclaimable(a, fx)
	default:
		c = s.beginChange(a, fx)
	}
	c.Add(fx)
	return Place{Root: c.Root, Agent: a.Process}
}

func (s *Stage) beginChange(a *action.Agent, fx *sensor.Effect) *action.FileChange {
	c := s.newChange(a, fx)
	c.Wrote, c.Fills = files.Target(&c.Last), fills(a, fx)
	switch {
	case fx.Kind == sensor.Unlink:
		c.Wrote, c.Removed = "", c.Last.Path
	case fx.Kind == sensor.Rename && !a.Account.Files.Matches(a.Profile.Writes, fx.Path):
		c.Removed = c.Last.Path
	}
	if len(a.Changes) >= action.MaxWaiting {
		a.Changes = a.Changes[1:] // a GAP, which a late call can no longer annotate
	}
	a.Changes = append(a.Changes, c)
	return c
}

// continued returns the open change that an effect is a later step of, or nil.
func continued(a *action.Agent, fx *sensor.Effect) *action.FileChange {
	for _, c := range slices.Backward(a.Changes[max(0, len(a.Changes)-action.MaxRecent):]) {
		if dropsDraft(c, fx) {
			return c
		}
		partial := c.Partial || fx.Flags&sensor.Unresolved != 0
		if c.Settled() || c.IsGap() || !files.Same(c.Wrote, fx.Path, partial) {
			continue
		}
		if isNextStep(c, fx) {
			return c
		}
		return nil
	}
	return nil
}

// isNextStep reports whether an effect on a change's file sets its mode, cuts it once it is open, or gives it its name.
func isNextStep(c *action.FileChange, fx *sensor.Effect) bool {
	after := fx.Time.Sub(c.End)
	switch {
	case fx.Kind == sensor.Chmod:
		return true
	case c.Last.Kind != sensor.Write:
		return false
	case fx.Kind == sensor.Write:
		return fx.Flags&(sensor.Created|sensor.Truncated) == sensor.Truncated && after < time.Second
	}
	names := fx.Kind == sensor.Rename || fx.Kind == sensor.Link && fx.Flags&sensor.Symbolic == 0
	return names && after < clock.Slack && files.IsDraft(fx.Path, fx.To)
}

// dropsDraft reports whether an effect removes the draft that a change has linked to its name.
func dropsDraft(c *action.FileChange, fx *sensor.Effect) bool {
	linked := c.Last.Kind == sensor.Link && c.Total > 1 && !c.Settled()
	return linked && fx.Kind == sensor.Unlink && fx.Path == c.Last.Path
}
