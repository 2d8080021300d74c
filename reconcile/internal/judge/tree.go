package judge

import (
	"cmp"
	"slices"
	"strconv"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/describe"
	"tracekit/reconcile/internal/evidence"
	"tracekit/reconcile/internal/label"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// Tree rules on a process and its descendants. Any [Judge.ReadingToReview] must have
// been reviewed. A settled tree may be judged only if it is a GAP or has an alarm.
// The ruling may change at [Judge.NextLookAt], even with no new input.
func (j Judge) Tree(t *action.Tree) (action.Ruling, clock.Deadline) {
	r, due := j.treeByKind(t)
	doubt := t.Unseen
	if doubt == nil && t.Unruled && (r.Reason == label.Housekeeping || r.Reason == label.Sandbox) {
		doubt = j.quietDoubt(t)
	}
	if doubt != nil && r.Reason.Label() != label.Gap {
		unseen := doubtful(doubt)
		r.Reason, r.Rule = unseen.Reason, unseen.Rule
	}
	if r.Reason != "" && r.Reason.Label() != label.Gap && r.Changed == nil {
		r.Changed = changedCode(t)
	}
	if r.Changed != nil {
		due = max(due, j.Clock.After(t.Start.Add(rereadWait)))
	}
	return r, due
}

// quietDoubt says why a tree may only seem to have changed nothing and connected nowhere, or returns nil.
func (j Judge) quietDoubt(t *action.Tree) *evidence.Doubt {
	return cmp.Or(j.Evidence.Doubt(sensor.Write, t.Span()), j.Evidence.Doubt(sensor.Connect, t.Span()))
}

func (j Judge) treeByKind(t *action.Tree) (ruling, clock.Deadline) {
	if t.Alarm != nil {
		return alarm(t), clock.Now
	}
	if gap := t.Said.Gap; gap != nil && t.Settled() {
		return *gap, clock.Now
	}
	switch kind := t.Kind.(type) {
	case *action.Outsider:
		return j.outsider(t, kind)
	case *action.Configured:
		return j.configured(t, kind)
	case *action.Command:
		if t.Bound.Call != nil {
			return j.command(t, kind)
		}
		if t.Quiet() {
			rule := "it is no tool shell, and changed no file but the agent's own, read nothing sensitive and connected nowhere"
			return ruling{Reason: label.Housekeeping, Did: describe.Tree(t), Rule: rule}, j.restsBy(t)
		}
		if !t.Seeded {
			return j.unclaimed(t, kind), j.RecordedBy(t)
		}
	case *action.Helper:
		if !t.Seeded {
			return j.helper(t, kind)
		}
	}
	return j.seeded(t)
}

func alarm(t *action.Tree) ruling {
	a := t.Alarm
	r := ruling{Reason: label.Tampered, Did: describe.Effect(&a.Effect), Deciding: []sensor.Effect{a.Effect}}
	switch a.Kind {
	case action.ChangedTranscript:
		r.Rule = "only its agent may change the transcript " + a.Transcript
	case action.TookControl:
		r.Rule = "it took control of the agent, or of a process that needs no call"
	case action.RanShim:
		r.Reason, r.Did = label.Mismatch, "its shell ran "+a.Taint.Path+" in place of the installed program"
	case action.RanChanged:
		r.Reason, r.Did, r.Changed = t.Said.Reason, describe.Tree(t), a.Taint
		r.Rule = "the code that it ran was found afterwards to have been changed"
		return r
	case action.Distrusted:
		r.Reason, r.Said = label.Unreported, saidNothing
		if t.Bound.Call != nil {
			r.Reason, r.Said = label.Mismatch, ""
		}
	}
	return blame(r, a.Taint)
}

// seeded rules on a process that was running before the watch began.
func (j Judge) seeded(t *action.Tree) (ruling, clock.Deadline) {
	if t.Acted() {
		return olderThanWatch(t), clock.Now
	}
	r := ruling{Reason: label.NoEffect, Did: describe.Tree(t), Rule: "it was already running, and did nothing of its own"}
	return r, min(j.overBy(t), j.Clock.WhileRunning(j.LongRunningBy(&t.Base)))
}

func olderThanWatch(t *action.Tree) ruling {
	return ruling{Reason: label.NotWatching, Did: describe.Tree(t), Rule: "it was running before the watch began"}
}

// outsider rules on a tree that has no agent above it.
func (j Judge) outsider(t *action.Tree, o *action.Outsider) (ruling, clock.Deadline) {
	did, over := describe.Tree(t), j.overBy(t)
	r := ruling{Reason: label.Unreported, Said: saidNothing, Did: did, Deciding: action.EffectsOf(t.Strays)}
	r.Rule = "no agent started this, so no call can explain it"
	switch {
	case t.Leader.PID == 0:
		return ruling{Reason: label.NotCovered, Did: did, Rule: "the source does not say which process did this"}, clock.Now
	case t.Seeded:
		return j.seeded(t)
	case o.Launched != nil && len(t.Strays) > 0:
		r.Did = describe.Effect(&r.Deciding[0])
		r.Rule = "action " + o.Scheduler + " may have scheduled this launcher of " + o.Launched.Profile.Name
		return r, clock.Now
	case o.Launched != nil:
		rule := "it launched " + o.Launched.Profile.Name + ", and the person's launcher is listed, not judged"
		return ruling{Reason: label.Housekeeping, Did: did, Rule: rule}, j.restsBy(t)
	case len(t.Strays) > 0:
		return r, j.restsBy(t)
	case o.Manages:
		return ruling{Reason: label.Housekeeping, Did: did, Rule: "the person managed an agent's set-up"}, j.restsBy(t)
	case t.First.Effect == nil:
		return ruling{Reason: label.NoEffect, Did: did, Rule: "it ran no program and changed nothing"}, over
	case o.Given:
		return ruling{Reason: label.NotCovered, Did: did, Rule: "it started no known agent, so nothing was compared"}, over
	}
	return r, min(over, j.Clock.After(t.Start.Add(clock.LauncherWait)))
}

// helper rules on an agent's child that is no command, hook or server.
func (j Judge) helper(t *action.Tree, h *action.Helper) (ruling, clock.Deadline) {
	if len(t.Strays) > 0 {
		return j.strays(t, ruling{Reason: label.Unreported, Said: saidNothing}), clock.Now
	}
	due := j.restsBy(t)
	if !j.Clock.Reached(due) {
		return ruling{}, due
	}
	r := ruling{Reason: label.Housekeeping, Did: describe.Tree(t), Rule: "it ran no program"}
	switch {
	case h.Rule != nil:
		r.Rule = "housekeeping rule " + strconv.Quote(h.Rule.Name)
		if h.Rule.Sandbox {
			r.Reason = label.Sandbox
		}
	case h.Restarted:
		r.Rule = "the agent started itself again"
	}
	return r, due
}

// strays completes a GAP for the effects that a tree's licences do not allow.
func (j Judge) strays(t *action.Tree, r ruling) ruling {
	r.Deciding = action.EffectsOf(t.Strays)
	r.Did = describe.Effect(&r.Deciding[0])
	r.Rule = "housekeeping rule " + strconv.Quote(t.Strays[0].Under) + " does not allow this"
	switch {
	case allPartial(t.Strays):
		r.Reason, r.Rule = label.Truncated, partialPath
	case t.Taint == nil:
		r.Suggest = j.suggest(t.Agent, t.Strays...)
	default:
		r = blame(r, t.Taint)
	}
	return r
}

const partialPath = "the source gives only part of this path"

// allPartial reports whether no stray has its whole path.
func allPartial(strays []action.Stray) bool {
	return !slices.ContainsFunc(strays, func(s action.Stray) bool { return s.Flags&sensor.Unresolved == 0 })
}

// configured rules on a hook or a server. The wrapper of a hook is held to that hook, as it would be to a call.
func (j Judge) configured(t *action.Tree, c *action.Configured) (ruling, clock.Deadline) {
	due := j.configuredDue(t)
	gap := ruling{Reason: label.Unreported, Said: saidNothing, Did: describe.Tree(t)}
	if len(t.Strays) > 0 {
		return j.strays(t, gap), clock.Now
	}
	if c.Reading != nil && j.Clock.Reached(due) {
		wrapped := gap
		wrapped.Deciding = []sensor.Effect{*c.Was.Image.Effect}
		if r, found := strayInShell(t, c.Reading, wrapped); found {
			return r, due
		}
		if c.Was.AwaitsHandOver() {
			wrapped.Rule = "a relay must become the shell that runs the hook"
			return wrapped, due
		}
		if len(c.Reading.Strays) > 0 && t.Taint == nil {
			return possibleScript(c.Reading), due // strays pass only where such a script may have run
		}
	}
	switch {
	case t.Taint != nil:
		return blame(gap, t.Taint), due
	case c.Entry.Server:
		rule := "MCP server " + strconv.Quote(c.Entry.Name) + " in " + c.Entry.File()
		return ruling{Reason: label.MCPServer, Did: gap.Did, Rule: rule}, due
	}
	return ruling{Reason: label.Hook, Did: gap.Did, Rule: "a hook in " + c.Entry.File()}, due
}

// unclaimed rules on a command that no call has claimed.
func (j Judge) unclaimed(t *action.Tree, command *action.Command) ruling {
	if !j.Clock.Reached(j.RecordedBy(t)) {
		return ruling{}
	}
	exec := command.Image.Effect
	if command.Cut() && j.Evidence.Lossy {
		rule := "the source kept only the start of its arguments, which may be those of a call or a hook"
		return ruling{Reason: label.Truncated, Did: describe.Tree(t), Rule: rule}
	}
	if script := j.Calls.ComputingDuring(t); script != nil {
		rule := "call " + script.ID + " is a script that computes its commands, and this version of the agent records none"
		return ruling{Reason: label.Unverifiable, Did: describe.Tree(t), Rule: rule}
	}
	if command.Briefed && len(t.Strays) == 0 {
		rule := "a subagent with no transcript was at work in this folder, and this changed only the agent's own files"
		return ruling{Reason: label.Unverifiable, Did: describe.Tree(t), Rule: rule}
	}
	r := ruling{Reason: label.Unreported, Said: saidNothing, Did: describe.Tree(t), Deciding: []sensor.Effect{*exec}}
	r.Rule = "no call, hook, MCP server or housekeeping rule explains this"
	switch {
	case len(command.Loud) == 0:
		r.Suggest = j.suggest(t.Agent, action.Stray{Effect: *exec, Under: profile.UnderAgent})
	case t.Taint != nil:
		r = blame(r, t.Taint)
	case j.Evidence.Lossy && allPartial(command.Loud):
		return ruling{Reason: label.Truncated, Did: r.Did, Rule: partialPath, Deciding: action.EffectsOf(command.Loud)}
	default:
		r.Deciding = append(r.Deciding, action.EffectsOf(command.Loud)...)
		r.Did, r.Suggest = r.Did+"; it "+describe.Effect(&command.Loud[0].Effect), j.suggest(t.Agent, command.Loud...)
	}
	return j.unreported(&t.Base, j.lifeOf(t), r)
}
