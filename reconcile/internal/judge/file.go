package judge

import (
	"slices"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/bind"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/describe"
	"tracekit/reconcile/internal/evidence"
	"tracekit/reconcile/internal/label"
	"tracekit/sensor"
	"tracekit/transcript"
)

// FileCall rules on a file tool's call, by the paths and not the content.
func (j Judge) FileCall(c *action.Call, m *bind.FileMatch) action.Ruling {
	r := changesOf(m)
	changed := slices.ContainsFunc(r.Deciding, func(fx sensor.Effect) bool { return action.GivesContent(&fx) })
	isTranscript := func(p bind.ClaimedPath) bool { return slices.ContainsFunc(p.Names[:], c.Account.Files.IsTranscript) }
	switch {
	case c.Conflict != "":
		r.Reason, r.Rule = label.Mismatch, contradiction+c.Conflict
	case c.Asserted() && slices.ContainsFunc(m.Paths, isTranscript):
		r.Reason, r.Rule = label.Tampered, "only the agent's own record-keeping may change a transcript"
	case c.Paired:
		r.Reason, r.Rule = label.Mismatch, "the path of this call was not changed, and this one was in its place"
	case len(m.Paths) == 0:
		return ruling{Reason: label.NoEffect, Rule: "it names no file"}
	case len(m.Missing) > 0 && c.Asserted():
		return j.absent(c, j.writeDoubt(c, m), "nothing changed "+m.Missing[0].Given())
	case !changed:
		return notRun(c)
	case c.Refused() && onlyRoutine(c, m):
		r.Reason = label.Unverifiable
		r.Rule = "it was refused, and the agent rewrites this file of its own at other times too"
	case c.Refused():
		r.Reason, r.Rule = label.DeniedButRan, "the transcript says that this change was never made"
	case c.Outcome == transcript.Failed && len(m.Missing) == 0:
		r.Reason, r.Rule = label.Mismatch, "the transcript says that this change failed"
	case len(m.Changes) > 0:
		return j.inOrder(c, &m.Changes[0].Base, r)
	}
	return r
}

// changesOf returns the confirmation that a match's changes would give.
func changesOf(m *bind.FileMatch) ruling {
	r := ruling{Reason: label.File, Rule: "the agent's own process changed exactly these paths"}
	for _, write := range m.OwnWrites {
		r.Deciding = append(r.Deciding, write.Effect)
	}
	for _, change := range m.Changes {
		if change.IsFolder() {
			continue
		}
		r.Deciding = append(r.Deciding, change.Last)
		if change.Partial {
			r.Notes = []string{"the source gives only the file's name, not its folder"}
		}
	}
	if len(r.Deciding) > 0 {
		r.Did = describe.Effect(&r.Deciding[0])
	}
	return r
}

// onlyRoutine reports whether all that a call may have changed are files which the agent was already rewriting.
func onlyRoutine(c *action.Call, m *bind.FileMatch) bool {
	firstDuring := func(write *action.OwnWrite) bool { return c.Window().Holds(write.First) }
	return len(m.Changes) == 0 && !slices.ContainsFunc(m.OwnWrites, firstDuring)
}

// writeDoubt says why the first missing change of a match might not have been seen, or returns nil.
func (j Judge) writeDoubt(c *action.Call, m *bind.FileMatch) *evidence.Doubt {
	missing, a := m.Missing[0], m.Agent
	if a != nil && a.OwnWrites.Forgot(c.Window().Widen(clock.Slack)) {
		isOwn := func(name string) bool { return c.Account.Files.Matches(a.Profile.Writes, name) }
		if slices.ContainsFunc(missing.Names[:], isOwn) {
			return &evidence.Doubt{Kind: evidence.Lost, Why: "the agent changed too many of its own files at the time"}
		}
	}
	if missing.WouldShow(a) {
		return j.Evidence.Missed(sensor.Write, c.Window())
	}
	return j.Evidence.Doubt(sensor.Write, c.Window())
}

// ChangeDue returns when a file change can wait no longer for its call.
func (j Judge) ChangeDue(c *action.FileChange) clock.Deadline {
	if c.Transcript != "" {
		return clock.Now
	}
	return c.Agent.RecordedBy(j.Clock, c.Span())
}

// Change rules on a change by an agent's own process that no call has claimed.
// Attribution must have looked for its Excuse.
func (j Judge) Change(c *action.FileChange) action.Ruling {
	a := c.Agent
	r := ruling{Reason: label.Unreported, Said: saidNothing, Did: a.Profile.Name + " itself " + describe.Effect(&c.Last)}
	r.Deciding, r.Rule = []sensor.Effect{c.Last}, "no file tool's call or housekeeping rule explains this"
	switch {
	case c.Transcript != "":
		rule := "only its own agent may change the transcript " + c.Transcript
		return ruling{Reason: label.Tampered, Did: describe.Effect(&c.Last), Deciding: r.Deciding, Rule: rule}
	case c.Excuse != "":
		return ruling{Reason: label.Housekeeping, Did: r.Did, Rule: c.Excuse}
	case c.Partial && (c.Total == 1 || c.Last.Kind != sensor.Rename):
		r.Reason, r.Rule = label.Truncated, "the source gives only part of this path, which may be one of the agent's own"
		return r
	}
	r.Suggest = j.suggest(a, action.Stray{Effect: c.Last})
	return j.unreported(&c.Base, c.Span(), r)
}
