package reconcile

import (
	"slices"
	"strconv"

	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

const saidNothing = "nothing"

func (t *tree) settle(e *Engine) {
	if t.retired && t.alarm == nil && t.gap == nil {
		return
	}
	if e.config.Live && !e.past(t, t.start) {
		return // it began after the tick, so what explains it may not have been read
	}
	over := e.over(t)
	if !over && !e.config.Live && !e.past(t, t.start.Add(launcherWait)) {
		return
	}
	r, ready := e.judge(t, over)
	if !ready {
		if !t.seeded || t.call != nil {
			e.pend(t, t.call, t.describe())
		}
		return
	}
	if t.unseen != nil && r.reason.Label() != Gap {
		r.reason, r.rule = t.unseen.reason, t.unseen.rule
	}
	e.conclude(&t.action, t.call, r)
	e.passDown(t)
	if over && (t.call == nil || e.complete(t)) {
		e.release(t)
	}
}

// over reports whether every process of the tree has ended.
func (e *Engine) over(t *tree) bool {
	if t.live == 0 || e.closed {
		return e.config.Live || e.past(t, t.end)
	}
	if e.evidence.covers(sensor.Exit) && !e.evidence.coverage.Lossy {
		return false
	}
	return t.agent != nil && e.ended(t, t.agent) || (t.call == nil || t.call.answered()) && t.explainer == nil && e.past(t, t.end.Add(idleEnd))
}

func (e *Engine) longRunning(t *tree) bool { return e.past(t, t.start.Add(pendingAfter)) }

// complete reports whether the transcript will say no more of the tree's call.
func (e *Engine) complete(t *tree) bool {
	c := t.call
	if !c.answered() || c.Outcome == transcript.Background {
		return e.ended(t, t.agent) // however late a result comes, it is compared
	}
	return !c.Tentative || e.spoken(t, t.agent, t.ran())
}

// ran returns the life of the tree's leader. Its end is zero while that runs.
func (t *tree) ran() span {
	if i := slices.IndexFunc(t.exits, func(fx sensor.Effect) bool { return fx.Process == t.leader }); i >= 0 {
		return span{t.start, t.exits[i].Time}
	}
	if t.live == 0 || t.retired {
		return span{t.start, t.end}
	}
	return span{from: t.start}
}

// release frees a settled tree. A GAP keeps enough to be annotated by a late call.
func (e *Engine) release(t *tree) {
	e.schedule.retire(t)
	if t.call != nil {
		e.dismiss(t.call)
	}
	t.shell.whole, t.nested = nil, nil
	if t.gap != nil && t.call == nil && t.shell.image.Effect != nil {
		for _, r := range t.shell.readings {
			r.check = nil
		}
		return
	}
	if t.agent != nil {
		t.agent.unbound = slices.DeleteFunc(t.agent.unbound, func(other *tree) bool { return other == t })
	}
	t.title = t.describe()
	t.sample, t.launches, t.recent, t.first = nil, nil, nil, profile.Image{}
	t.shell = toolShell{process: t.shell.process, key: t.shell.key}
	if t.call != nil {
		t.call.reading = nil
	}
}

// judge rules on a tree, or reports false while the evidence is not all in.
func (e *Engine) judge(t *tree, over bool) (ruling, bool) {
	if t.shell.image.Effect != nil && t.call == nil && t.explainer == nil && !t.retired {
		// Its configuration may have been read after it started.
		if e.explain(t, t.shell.image); t.explainer == nil {
			e.bindOpen(t, false)
		}
	}
	switch {
	case t.alarm != nil:
		return *t.alarm, true
	case t.retired && t.gap != nil:
		return *t.gap, true
	case t.agent == nil:
		return e.judgeOutsider(t, over)
	case t.shell.hook != nil:
		return e.judgeWrappedHook(t, over)
	case t.explainer != nil:
		return t.judgeExplained(), over || t.taint != nil || e.longRunning(t)
	case t.call != nil:
		return e.judgeCommand(t, over)
	case t.seeded:
		return e.judgeSeeded(t, over)
	case t.shell.image.Effect != nil:
		return e.judgeUnclaimed(t, over)
	case len(t.strays) > 0:
		return e.judgeStrays(t, ruling{reason: Unreported, said: saidNothing}), true
	}
	r := ruling{reason: Housekeeping, did: t.describe(), rule: "it ran no program"}
	switch {
	case t.rule != nil:
		r.rule = "housekeeping rule " + strconv.Quote(t.rule.Name)
		if t.rule.Sandbox {
			r.reason = Sandbox
		}
	case t.launched != nil:
		r.rule = "the agent started itself again"
	}
	return r, over || e.longRunning(t)
}

// acted reports whether the tree has done more than exist.
func (t *tree) acted() bool {
	return t.total > t.counts[sensor.Running]+t.counts[sensor.Fork]+t.counts[sensor.Exit]
}

// judgeSeeded rules on a process that was running before the watch began.
func (e *Engine) judgeSeeded(t *tree, over bool) (ruling, bool) {
	if t.acted() {
		return ruling{reason: NotWatching, did: t.describe(), rule: "it was running before the watch began"}, true
	}
	return ruling{reason: NoEffect, did: t.describe(), rule: "it was already running, and did nothing of its own"}, over || e.config.Live && e.longRunning(t)
}

func (t *tree) judgeExplained() ruling {
	r := ruling{reason: t.explainer.reason, did: t.describe(), rule: "a hook in " + t.explainer.files[0]}
	if r.reason == MCPServer {
		r.rule = "MCP server " + strconv.Quote(t.explainer.name) + " in " + t.explainer.files[0]
	}
	if t.taint != nil {
		r.reason, r.said = Unreported, saidNothing
		return t.taint.blame(r)
	}
	return r
}

// judgeWrappedHook holds the wrapper of a hook to that hook, as it would be to a call.
func (e *Engine) judgeWrappedHook(t *tree, over bool) (ruling, bool) {
	r := ruling{reason: Unreported, said: saidNothing, did: t.describe(), deciding: []sensor.Effect{*t.shell.image.Effect}}
	ready := over || t.taint != nil || e.longRunning(t)
	switch {
	case len(t.strays) > 0:
		return e.judgeStrays(t, r), true
	case !ready, t.judgeDeeds(t.shell.hook, &r):
		return r, ready
	case t.shell.relay != "" && !t.shell.handed:
		r.rule = "a relay must become the shell that runs the hook"
		return r, true
	case len(t.shell.hook.strays) > 0 && t.taint == nil:
		return t.doubtScript(t.shell.hook) // judgeDeeds leaves strays only where a script may have run
	}
	return t.judgeExplained(), true
}

// judgeUnclaimed rules on a command that no call has claimed so far.
func (e *Engine) judgeUnclaimed(t *tree, over bool) (ruling, bool) {
	ran := t.ran()
	if over && ran.to.IsZero() && !e.closed {
		ran.to = t.end
	}
	if !e.spoken(t, t.agent, ran) {
		return ruling{}, false
	}
	if e.bindOpen(t, true) {
		return e.judgeCommand(t, over)
	}
	// A command in a skill or the like runs in the usual wrapper, with no call.
	for _, reading := range t.shell.readings {
		if e.explain(t, profile.Image{Effect: t.shell.image.Effect, Text: reading.command}); t.explainer != nil {
			t.shell.hook = reading
			return e.judgeWrappedHook(t, over)
		}
	}
	if e.cutShort(t.agent, ran) {
		return ruling{reason: NotWatching, did: t.describe(), rule: "the watch stopped before its call could be written"}, true
	}
	r := ruling{reason: Unreported, said: saidNothing, did: t.describe(), deciding: []sensor.Effect{*t.shell.image.Effect},
		rule: "no call, hook, MCP server or housekeeping rule explains this"}
	if len(t.agent.logs) == 0 && e.evidence.covers(sensor.Write) && !t.agent.seeded {
		r.rule = "this agent wrote no transcript, and nothing else explains this"
	}
	r.suggest = t.user.suggest(t.agent.profile, t.first, stray{*t.shell.image.Effect, profile.UnderAgent})
	return r, true
}

// judgeStrays completes a GAP for deeds that the housekeeping rules do not allow.
func (e *Engine) judgeStrays(t *tree, r ruling) ruling {
	r.deciding = t.strayEffects()
	r.did = Describe(&r.deciding[0])
	r.rule = "housekeeping rule " + strconv.Quote(t.strays[0].under) + " does not allow this"
	if !slices.ContainsFunc(r.deciding, func(fx sensor.Effect) bool { return fx.Flags&sensor.Unresolved == 0 }) {
		r.reason, r.rule = Truncated, "the source gives only part of this path"
		return r
	}
	if t.taint != nil {
		return t.taint.blame(r)
	}
	r.suggest = t.user.suggest(t.agent.profile, t.first, t.strays[0])
	return r
}
