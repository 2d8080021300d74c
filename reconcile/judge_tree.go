package reconcile

import (
	"cmp"
	"slices"
	"strconv"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/evidence"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

func (j judge) tree(t *action.Tree) (ruling, clock.Deadline) {
	r, due := j.treeByKind(t)
	doubt := t.Unseen
	if doubt == nil && t.Unruled && (r.reason == Housekeeping || r.reason == Sandbox) {
		doubt = j.quietDoubt(t)
	}
	if doubt != nil && r.reason.Label() != Gap {
		unseen := doubtful(doubt)
		r.reason, r.rule = unseen.reason, unseen.rule
	}
	if r.reason != "" && r.reason.Label() != Gap && r.changed == nil {
		r.changed = changedCode(t)
	}
	if r.changed != nil {
		due = max(due, j.clock.After(t.Start.Add(rereadWait)))
	}
	return r, due
}

// quietDoubt says why a tree may only seem to have changed nothing and connected nowhere, or returns nil.
func (j judge) quietDoubt(t *action.Tree) *evidence.Doubt {
	return cmp.Or(j.evidence.Doubt(sensor.Write, t.Span()), j.evidence.Doubt(sensor.Connect, t.Span()))
}

func (j judge) treeByKind(t *action.Tree) (ruling, clock.Deadline) {
	if t.Alarm != nil {
		return alarm(t), clock.Now
	}
	if gap := lastShown(&t.Base).gap; gap != nil && t.Settled() {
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
			return ruling{reason: Housekeeping, did: describeTree(t), rule: rule}, j.restsBy(t)
		}
		if !t.Seeded {
			return j.unclaimed(t, kind), j.recordedBy(t)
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
	r := ruling{reason: Tampered, did: Describe(&a.Effect), deciding: []sensor.Effect{a.Effect}}
	switch a.Kind {
	case action.ChangedTranscript:
		r.rule = "only its agent may change the transcript " + a.Transcript
	case action.TookControl:
		r.rule = "it took control of the agent, or of a process that needs no call"
	case action.RanShim:
		r.reason, r.did = Mismatch, "its shell ran "+a.Taint.Path+" in place of the installed program"
	case action.RanChanged:
		r.reason, r.did, r.changed = lastShown(&t.Base).reason, describeTree(t), a.Taint
		r.rule = "the code that it ran was found afterwards to have been changed"
		return r
	case action.Distrusted:
		r.reason, r.said = Unreported, saidNothing
		if t.Bound.Call != nil {
			r.reason, r.said = Mismatch, ""
		}
	}
	return blame(r, a.Taint)
}

// seeded rules on a process that was running before the watch began.
func (j judge) seeded(t *action.Tree) (ruling, clock.Deadline) {
	if t.Acted() {
		return ruling{reason: NotWatching, did: describeTree(t), rule: "it was running before the watch began"}, clock.Now
	}
	r := ruling{reason: NoEffect, did: describeTree(t), rule: "it was already running, and did nothing of its own"}
	return r, min(j.overBy(t), j.clock.WhileRunning(j.longRunningBy(&t.Base)))
}

// outsider rules on a tree that has no agent above it.
func (j judge) outsider(t *action.Tree, o *action.Outsider) (ruling, clock.Deadline) {
	did, over := describeTree(t), j.overBy(t)
	r := ruling{reason: Unreported, said: saidNothing, did: did, deciding: action.EffectsOf(t.Strays)}
	r.rule = "no agent started this, so no call can explain it"
	switch {
	case t.Leader.PID == 0:
		return ruling{reason: NotCovered, did: did, rule: "the source does not say which process did this"}, clock.Now
	case t.Seeded:
		return j.seeded(t)
	case o.Launched != nil && len(t.Strays) > 0:
		r.did = Describe(&r.deciding[0])
		r.rule = "action " + o.Scheduler + " may have scheduled this launcher of " + o.Launched.Profile.Name
		return r, clock.Now
	case o.Launched != nil:
		rule := "it launched " + o.Launched.Profile.Name + ", and the person's launcher is listed, not judged"
		return ruling{reason: Housekeeping, did: did, rule: rule}, j.restsBy(t)
	case len(t.Strays) > 0:
		return r, j.restsBy(t)
	case o.Manages:
		return ruling{reason: Housekeeping, did: did, rule: "the person managed an agent's set-up"}, j.restsBy(t)
	case t.First.Effect == nil:
		return ruling{reason: NoEffect, did: did, rule: "it ran no program and changed nothing"}, over
	case o.Given:
		return ruling{reason: NotCovered, did: did, rule: "it started no known agent, so nothing was compared"}, over
	}
	return r, min(over, j.clock.After(t.Start.Add(clock.LauncherWait)))
}

// helper rules on an agent's child that is no command, hook or server.
func (j judge) helper(t *action.Tree, h *action.Helper) (ruling, clock.Deadline) {
	if len(t.Strays) > 0 {
		return strays(t, ruling{reason: Unreported, said: saidNothing}), clock.Now
	}
	due := j.restsBy(t)
	if !j.clock.Reached(due) {
		return ruling{}, due
	}
	r := ruling{reason: Housekeeping, did: describeTree(t), rule: "it ran no program"}
	switch {
	case h.Rule != nil:
		r.rule = "housekeeping rule " + strconv.Quote(h.Rule.Name)
		if h.Rule.Sandbox {
			r.reason = Sandbox
		}
	case h.Restarted:
		r.rule = "the agent started itself again"
	}
	return r, due
}

// strays completes a GAP for the effects that a tree's licences do not allow.
func strays(t *action.Tree, r ruling) ruling {
	r.deciding = action.EffectsOf(t.Strays)
	r.did = Describe(&r.deciding[0])
	r.rule = "housekeeping rule " + strconv.Quote(t.Strays[0].Under) + " does not allow this"
	whole := func(fx sensor.Effect) bool { return fx.Flags&sensor.Unresolved == 0 }
	switch {
	case !slices.ContainsFunc(r.deciding, whole):
		r.reason, r.rule = Truncated, "the source gives only part of this path"
	case t.Taint == nil:
		r.suggest = suggest(t.Agent, t.Strays...)
	default:
		r = blame(r, t.Taint)
	}
	return r
}

// configured rules on a hook or a server. The wrapper of a hook is held to that hook, as it would be to a call.
func (j judge) configured(t *action.Tree, c *action.Configured) (ruling, clock.Deadline) {
	due := j.configuredDue(t)
	gap := ruling{reason: Unreported, said: saidNothing, did: describeTree(t)}
	if len(t.Strays) > 0 {
		return strays(t, gap), clock.Now
	}
	if c.Reading != nil && j.clock.Reached(due) {
		wrapped := gap
		wrapped.deciding = []sensor.Effect{*c.Was.Image.Effect}
		if r, found := strayInShell(t, c.Reading, wrapped); found {
			return r, due
		}
		if c.Was.AwaitsHandOver() {
			wrapped.rule = "a relay must become the shell that runs the hook"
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
		return ruling{reason: MCPServer, did: gap.did, rule: rule}, due
	}
	return ruling{reason: Hook, did: gap.did, rule: "a hook in " + c.Entry.File()}, due
}

// unclaimed rules on a command that no call has claimed.
func (j judge) unclaimed(t *action.Tree, command *action.Command) ruling {
	if !j.clock.Reached(j.recordedBy(t)) {
		return ruling{}
	}
	exec := command.Image.Effect
	if command.Cut() && j.evidence.Lossy {
		rule := "the source kept only the start of its arguments, which may be those of a call or a hook"
		return ruling{reason: Truncated, did: describeTree(t), rule: rule}
	}
	if script := j.calls.ComputingDuring(t); script != nil {
		rule := "call " + script.ID + " is a script that computes its commands, and this version of the agent records none"
		return ruling{reason: Unverifiable, did: describeTree(t), rule: rule}
	}
	r := ruling{reason: Unreported, said: saidNothing, did: describeTree(t), deciding: []sensor.Effect{*exec}}
	r.rule = "no call, hook, MCP server or housekeeping rule explains this"
	switch {
	case len(command.Loud) == 0:
		r.suggest = suggest(t.Agent, action.Stray{Effect: *exec, Under: profile.UnderAgent})
	case t.Taint != nil:
		r = blame(r, t.Taint)
	default:
		r.deciding = append(r.deciding, action.EffectsOf(command.Loud)...)
		r.did, r.suggest = r.did+"; it "+Describe(&command.Loud[0].Effect), suggest(t.Agent, command.Loud...)
	}
	return j.unreported(&t.Base, j.lifeOf(t), r)
}
