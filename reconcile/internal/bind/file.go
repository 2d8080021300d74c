package bind

import (
	"cmp"
	"slices"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A FileMatch is what one agent did of the changes that a file tool's call lists.
type FileMatch struct {
	Agent   *action.Agent
	Paths   []ClaimedPath
	Changes []*action.FileChange
	// OwnWrites are the changes that had been taken for the agent's housekeeping.
	OwnWrites []*action.OwnWrite
	Missing   []ClaimedPath

	candidates []*action.FileChange
}

// Found returns the number of changes that the call claims.
func (m *FileMatch) Found() int { return len(m.Changes) + len(m.OwnWrites) }

// maxRivals is how many of the nearest changes are looked at for one that would have fitted as well.
const maxRivals = 1 << 5

// PickChanges picks the changes of a file tool's call, by the one of its owners that made
// the most, for [Binder.BindFile]. It marks those that are Ambiguous. If one is
// missing and just one other went unclaimed at the time, it marks the call as Paired.
func (b *Binder) PickChanges(c *action.Call, owners []*action.Agent) *FileMatch {
	var best *FileMatch
	for _, a := range owners {
		m := b.matchFile(c, a)
		markAmbiguous(m.candidates)
		if best == nil || m.Found() > best.Found() {
			best = m
		}
	}
	if best == nil {
		paths := claimedPaths(c)
		return &FileMatch{Paths: paths, Missing: paths}
	}
	if len(best.Missing) == 0 || !c.Asserted() {
		return best
	}
	if b.evidence.Covers(sensor.Write) || best.Missing[0].WouldShow(best.Agent) {
		b.pairFile(c, best)
	}
	return best
}

func (b *Binder) matchFile(c *action.Call, a *action.Agent) *FileMatch {
	m := &FileMatch{Agent: a, Paths: claimedPaths(c)}
	candidates := candidatesFor(c, m)
	m.candidates = candidates
	for _, p := range m.Paths {
		if slices.ContainsFunc(m.Changes, p.metBy) {
			continue
		}
		i := slices.IndexFunc(candidates, p.metBy)
		if i >= 0 && (c.Asserted() || !b.outranked(c, candidates[i])) {
			m.Changes = append(m.Changes, candidates[i])
		} else if write := ownWriteOf(c, a, p); write != nil {
			m.OwnWrites = append(m.OwnWrites, write)
		} else {
			m.Missing = append(m.Missing, p)
		}
	}
	// The folders that it made, and further changes to the same files while it ran.
	for _, change := range candidates {
		if change.IsGap() || slices.Contains(m.Changes, change) {
			continue
		}
		needsWrite := c.Refused() || change.Last.Kind == sensor.Chmod
		belongs := change.IsFolder() || c.Distance(change.Span()) == 0 && !b.rivalled(c, change)
		if belongs && (m.Found() > 0 || !needsWrite) {
			m.Changes = append(m.Changes, change)
		}
	}
	return m
}

// candidatesFor returns the agent's changes that the call could account for, the nearest in time first.
func candidatesFor(c *action.Call, m *FileMatch) (candidates []*action.FileChange) {
	for _, change := range m.Agent.Changes {
		if !vetoed(c, change.Span()) && accountFor(m.Paths, change) {
			candidates = append(candidates, change)
		}
	}
	slices.SortStableFunc(candidates, func(x, y *action.FileChange) int {
		return cmp.Compare(c.Distance(x.Span()), c.Distance(y.Span()))
	})
	return candidates
}

// markAmbiguous marks the changes that fit one call as well as another change of their file does.
func markAmbiguous(candidates []*action.FileChange) {
	for _, change := range candidates {
		sameFile := func(other *action.FileChange) bool { return other != change && other.Wrote == change.Wrote }
		if slices.ContainsFunc(candidates[:min(len(candidates), maxRivals)], sameFile) {
			change.Bound.Ambiguous = true
		}
	}
}

// ownWriteOf returns the change to a claimed path among the agent's own files
// that a call made, or may have made although it was refused.
func ownWriteOf(c *action.Call, a *action.Agent, p ClaimedPath) *action.OwnWrite {
	for _, name := range p.Names {
		write := a.OwnWrites.To(name)
		if write == nil || (write.Kind == sensor.Unlink) != p.Removed {
			continue
		}
		if c.Asserted() && !write.Time.Before(c.Time.Add(-clock.Slack)) {
			return write
		}
		if c.Refused() && !vetoed(c, clock.Span{From: write.First, To: write.Time}) {
			return write
		}
	}
	return nil
}

// rivalled reports whether another waiting call also accounts for a change.
func (b *Binder) rivalled(c *action.Call, change *action.FileChange) bool {
	return b.anyRival(c, change, func(*action.Call) bool { return true })
}

// outranked reports whether such a call has a better claim than c, which may not have run.
func (b *Binder) outranked(c *action.Call, change *action.FileChange) bool {
	return b.anyRival(c, change, func(other *action.Call) bool { return other.Asserted() || c.Answered() })
}

func (b *Binder) anyRival(c *action.Call, change *action.FileChange, counts func(*action.Call) bool) bool {
	return slices.ContainsFunc(b.book(c.Account).waiting, func(other *action.Call) bool {
		isRival := other != c && other.Kind == transcript.File && !other.Refused()
		return isRival && counts(other) && accountFor(claimedPaths(other), change)
	})
}

func (b *Binder) pairFile(c *action.Call, m *FileMatch) {
	var others []*action.FileChange
	for _, change := range m.Agent.Changes {
		free := !change.IsGap() && !change.IsFolder() && !slices.Contains(m.Changes, change)
		legible := !change.Partial || change.Total > 1
		if free && legible && c.Distance(change.Span()) == 0 && !b.rivalled(c, change) {
			others = append(others, change)
		}
	}
	c.Paired = len(others) == 1
	if c.Paired {
		m.Changes = slices.Insert(m.Changes, 0, others[0])
	}
}

// Claimants returns the waiting calls that could account for a change that can wait no longer.
func (b *Binder) Claimants(change *action.FileChange) (calls []*action.Call) {
	for _, c := range b.book(change.Agent.Account).waiting {
		timely := c.Kind == transcript.File && !b.Outside(c) && !vetoed(c, change.Span())
		if timely && accountFor(claimedPaths(c), change) && b.mayHaveMade(change.Agent, c) {
			calls = append(calls, c)
		}
	}
	return calls
}

// BindFile makes the changes of a match its call's.
func (b *Binder) BindFile(c *action.Call, m *FileMatch) {
	c.Base.Agent = m.Agent
	b.claimSession(m.Agent, c)
	for _, change := range m.Changes {
		b.effects.ChangeClaimed(change, c.Asserted())
	}
	for _, write := range m.OwnWrites {
		b.effects.OwnWriteClaimed(m.Agent, write, c.Root)
	}
}
