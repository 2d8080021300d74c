package reconcile

import (
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/bind"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/describe"
	"tracekit/transcript"
)

// called takes a call's latest record.
func (e *Engine) called(account *action.Account, entry *transcript.Entry) {
	if entry.Call == nil {
		return
	}
	if e.config.Blocked != nil && e.config.Blocked(entry.UID, entry.Call) {
		entry = new(*entry)
		entry.Call = new(*entry.Call)
		entry.Call.Outcome = transcript.Denied
	}
	c := e.calls.Called(account, e.effects.ReadLog(entry), entry)
	if c == nil {
		return
	}
	e.verdicts.recall(c)
	isOld := c.Backlog || !e.evidence.Watched(clock.At(c.Time))
	if isOld && c.Kind == transcript.Shell {
		e.effects.NoteOldCommand(entry.UID, c.Command)
	}
	isHistory := entry.Backlog || c.Ended.Before(e.clock.Now().Add(-clock.LogSkew))
	if c.Tree == nil && c.Answered() && isHistory && e.calls.Outside(c) {
		e.countOutside(c)
	}
	if oldest := e.calls.Overdue(account); oldest != nil {
		e.giveUp(oldest)
	}
}

// giveUp settles a waiting call to make room.
func (e *Engine) giveUp(c *action.Call) {
	e.calls.BindAnswered(c)
	e.settleCall(c)
	switch {
	case c.Settled():
	case e.calls.Outside(c) || !e.calls.InScope(c.Account, c.Log, c.Session):
		e.countOutside(c)
	default:
		e.concludeCall(c, action.Ruling{Reason: EventsLost, Rule: "too many calls were waiting for their effects"})
	}
}

// settleCall concludes a call that no tree has claimed, if it can.
func (e *Engine) settleCall(c *action.Call) {
	if c.Settled() {
		return
	}
	switch standing, due := e.calls.Resolve(c); standing {
	case bind.Waiting:
		e.schedule.WakeAt(c, due)
	case bind.NotOurs:
		e.countOutside(c)
	case bind.Unbound:
		e.settleUnbound(c)
	}
}

func (e *Engine) settleUnbound(c *action.Call) {
	if c.Kind == transcript.File && c.Conflict == "" {
		e.settleFileCall(c, e.calls.Owners(c))
		return
	}
	r := e.judge.Call(c)
	if r.Reason == Unobserved {
		e.calls.Pair(c)
	}
	if c.Tree == nil {
		e.concludeCall(c, r)
	}
}

// settleFileCall concludes a file tool's call, with the changes that one of its owners made.
func (e *Engine) settleFileCall(c *action.Call, owners []*action.Agent) {
	m := e.calls.PickChanges(c, owners)
	r := e.judge.FileCall(c, m)
	if m.Found() == 0 {
		e.concludeCall(c, r)
		return
	}
	e.calls.BindFile(c, m)
	e.concludeFile(c, m.Changes, r)
	for _, change := range m.Changes {
		e.finish(change)
	}
	e.calls.Dismiss(c, bind.Changed)
}

// concludeFile issues one verdict for a call and its changes, under the id of
// the change that has been shown already, if any.
func (e *Engine) concludeFile(c *action.Call, changes []*action.FileChange, r action.Ruling) {
	lead := &c.Base
	var parts []*action.Base
	for _, change := range changes {
		wasShown := change.Said.Reason != ""
		switch {
		case lead == &c.Base && !change.IsFolder() || wasShown && lead.Said.Reason == "":
			parts, lead = append(parts, lead), &change.Base
		case change.IsGap():
		case wasShown:
			part := action.Ruling{Reason: NoEffect, Did: describe.Effect(&change.Last), Rule: "part of call " + c.ID}
			e.conclude(&change.Base, nil, part)
		default:
			parts = append(parts, &change.Base)
		}
	}
	e.conclude(lead, c, r, parts...)
}

func (e *Engine) concludeCall(c *action.Call, r action.Ruling) {
	e.conclude(&c.Base, c, r)
	e.dismiss(c)
}

// countOutside dismisses a call that this watch cannot judge.
func (e *Engine) countOutside(c *action.Call) {
	e.verdicts.tally.Outside++
	e.dismiss(c)
}

func (e *Engine) dismiss(c *action.Call) {
	ending := bind.Judged
	if c.Said.Reason == NotRun && c.Said.WithCall {
		ending = bind.NotRun
	}
	e.calls.Dismiss(c, ending)
}
