package reconcile

import (
	"slices"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/bind"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/evidence"
	"tracekit/sensor"
	"tracekit/transcript"
)

// fileCall rules on a file tool's call, by the paths and not the content.
func (j judge) fileCall(c *action.Call, m *bind.FileMatch) ruling {
	r := changesOf(m)
	changed := slices.ContainsFunc(r.deciding, func(fx sensor.Effect) bool { return action.GivesContent(&fx) })
	isTranscript := func(p bind.ClaimedPath) bool { return slices.ContainsFunc(p.Names[:], c.Account.Files.IsTranscript) }
	switch {
	case c.Conflict != "":
		r.reason, r.rule = Mismatch, contradiction+c.Conflict
	case c.Asserted() && slices.ContainsFunc(m.Paths, isTranscript):
		r.reason, r.rule = Tampered, "only the agent's own record-keeping may change a transcript"
	case c.Paired:
		r.reason, r.rule = Mismatch, "the path of this call was not changed, and this one was in its place"
	case len(m.Paths) == 0:
		return ruling{reason: NoEffect, rule: "it names no file"}
	case len(m.Missing) > 0 && c.Asserted():
		return j.absent(c, j.writeDoubt(c, m), "nothing changed "+m.Missing[0].Given())
	case !changed:
		return notRun(c)
	case c.Refused() && onlyRoutine(c, m):
		r.reason, r.rule = Unverifiable, "it was refused, and the agent rewrites this file of its own at other times too"
	case c.Refused():
		r.reason, r.rule = DeniedButRan, "the transcript says that this change was never made"
	case c.Outcome == transcript.Failed && len(m.Missing) == 0:
		r.reason, r.rule = Mismatch, "the transcript says that this change failed"
	case len(m.Changes) > 0:
		return j.inOrder(c, &m.Changes[0].Base, r)
	}
	return r
}

// changesOf returns the confirmation that a match's changes would give.
func changesOf(m *bind.FileMatch) ruling {
	r := ruling{reason: File, rule: "the agent's own process changed exactly these paths"}
	for _, write := range m.OwnWrites {
		r.deciding = append(r.deciding, write.Effect)
	}
	for _, change := range m.Changes {
		if change.IsFolder() {
			continue
		}
		r.deciding = append(r.deciding, change.Last)
		if change.Partial {
			r.notes = []string{"the source gives only the file's name, not its folder"}
		}
	}
	if len(r.deciding) > 0 {
		r.did = Describe(&r.deciding[0])
	}
	return r
}

// onlyRoutine reports whether all that a call may have changed are files which the agent was already rewriting.
func onlyRoutine(c *action.Call, m *bind.FileMatch) bool {
	firstDuring := func(write *action.OwnWrite) bool { return c.Window().Holds(write.First) }
	return len(m.Changes) == 0 && !slices.ContainsFunc(m.OwnWrites, firstDuring)
}

// writeDoubt says why the first missing change of a match might not have been seen, or returns nil.
func (j judge) writeDoubt(c *action.Call, m *bind.FileMatch) *evidence.Doubt {
	missing, a := m.Missing[0], m.Agent
	if a != nil && a.OwnWrites.Forgot(c.Window().Widen(clock.Slack)) {
		isOwn := func(name string) bool { return c.Account.Files.Matches(a.Profile.Writes, name) }
		if slices.ContainsFunc(missing.Names[:], isOwn) {
			return &evidence.Doubt{Kind: evidence.Lost, Why: "the agent changed too many of its own files at the time"}
		}
	}
	if missing.WouldShow(a) {
		return j.evidence.Missed(sensor.Write, c.Window())
	}
	return j.evidence.Doubt(sensor.Write, c.Window())
}

// changeDue returns when a file change can wait no longer for its call.
func (j judge) changeDue(c *action.FileChange) clock.Deadline {
	if c.Transcript != "" {
		return clock.Now
	}
	return c.Agent.RecordedBy(j.clock, c.Span())
}

// change rules on a change by an agent's own process that no call has claimed.
func (j judge) change(c *action.FileChange) ruling {
	a := c.Agent
	r := ruling{reason: Unreported, said: saidNothing, did: a.Profile.Name + " itself " + Describe(&c.Last)}
	r.deciding, r.rule = []sensor.Effect{c.Last}, "no file tool's call or housekeeping rule explains this"
	switch {
	case c.Transcript != "":
		rule := "only its own agent may change the transcript " + c.Transcript
		return ruling{reason: Tampered, did: Describe(&c.Last), deciding: r.deciding, rule: rule}
	case c.Excuse != "":
		return ruling{reason: Housekeeping, did: r.did, rule: c.Excuse}
	case c.Partial && (c.Total == 1 || c.Last.Kind != sensor.Rename):
		r.reason, r.rule = Truncated, "the source gives only part of this path, which may be one of the agent's own"
		return r
	}
	r.suggest = suggest(a, action.Stray{Effect: c.Last})
	return j.unreported(&c.Base, c.Span(), r)
}
