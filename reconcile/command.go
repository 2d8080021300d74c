package reconcile

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"tracekit/reconcile/shell"
	"tracekit/sensor"
	"tracekit/transcript"
)

// judgeCommand rules on a tree that a call has claimed.
func (e *Engine) judgeCommand(t *tree, over bool) (ruling, bool) {
	c := t.call
	r := ruling{reason: Mismatch, did: t.describe(), deciding: []sensor.Effect{*t.shell.image.Effect}}
	reading := c.reading
	exact := reading == nil || t.shell.image.Fidelity != sensor.Cut
	switch {
	case c.Conflict != "":
		r.rule = "the transcript contradicts itself: " + c.Conflict
		return r, true
	case c.paired:
		r.rule = "no process ran the command of this call, and this one ran in its place"
		return r, true
	case c.refused():
		r.reason, r.rule = DeniedButRan, "the transcript says that this command never started"
		return r, true
	case len(t.strays) > 0:
		return e.judgeStrays(t, ruling{reason: Mismatch}), true
	case t.seeded:
		return ruling{reason: NotWatching, did: r.did, rule: "it was running before the watch began"}, c.answered() || e.ended(t, t.agent)
	}

	ended := over || !t.ran().to.IsZero()
	if reading != nil && exact && (ended || len(reading.strays) > 0 && e.longRunning(t)) && t.judgeDeeds(reading, &r) {
		return r, true
	}
	if !c.answered() && !e.ended(t, t.agent) && (!ended || !e.spoken(t, t.agent, t.ran())) {
		return r, false
	}
	if !ended && c.Outcome != transcript.Background && !e.longRunning(t) {
		return r, false
	}
	// A cut command that fitted several processes may have been given another's.
	if exit := t.contradictingExit(); exit != nil && (exact || !t.twin) {
		r.deciding = append(r.deciding, *exit)
		r.did, r.rule = fmt.Sprintf("%s, which %s", r.did, Describe(exit)), "the exit status is not the one reported"
		return r, true
	}
	if e.elsewhere(c, t) {
		r.said, r.did = c.said()+" in "+c.Cwd, r.did+" in "+t.shell.image.Cwd
		r.rule = "the folder is not the one reported"
		return r, true
	}
	if !exact {
		return ruling{reason: Truncated, did: r.did, rule: "the source cut this command short, and what is left matches"}, true
	}
	if doubt, ok := e.evidence.lostDuring(sensor.Exec, span{t.start, t.end}); ok {
		doubt.did = r.did
		return doubt, true
	}
	if t.shell.relay != "" && !t.shell.handed && t.unseen == nil {
		r.reason, r.did, r.rule = Unobserved, "its shell never evaluated the command", "a relay must become the shell that runs it"
		return r, ended || e.longRunning(t)
	}
	if reading != nil && ended && t.succeeded() && t.unseen == nil && e.judgeMissing(t, reading, &r) {
		return r, true
	}
	if t.shell.interactive {
		return t.judgeTyping(), ended || e.longRunning(t)
	}
	r.reason, r.rule = Command, "a child of the agent ran exactly this command"
	if reading != nil {
		if scripts, _ := reading.checker(t).Unstarted(); len(scripts) > 0 {
			r.notes = []string{strings.Join(scripts, ", ") + " was taken for a script with no #! line, whose deeds cannot be told from its shell's"}
		} else {
			r.rule += ", and its shell did only what the command asks"
		}
	}
	if len(t.exits) == 0 && c.statesStatus() && ended {
		r.notes = append(r.notes, "its exit status was not recorded")
	}
	if r = e.inOrder(t.agent, c, &t.action, r); r.reason == Command && reading != nil && (ended || e.longRunning(t)) {
		if doubt, ok := t.doubtScript(reading); ok {
			return doubt, true
		}
	}
	return r, true
}

// elsewhere reports whether a command began in another folder than its call states.
func (e *Engine) elsewhere(c *call, t *tree) bool {
	exec, stated := t.shell.image.Effect, path.Clean(c.Cwd)
	if !t.agent.profile.Shell.StatesCwd || c.Typed || exec.Fidelity != sensor.Exact || !path.IsAbs(stated) || !path.IsAbs(exec.Cwd) {
		return false
	}
	// A folder that is not on this host may have been a link on another.
	known := e.config.Live || c.RealCwd != "" || beneath(t.agent.cwd, stated+"/")
	ran := path.Clean(exec.Cwd)
	return known && ran != stated && ran != c.RealCwd && ran != c.user.throughLinks(stated, c.window())
}

// judgeDeeds looks for a deed of the shell that does not follow from its
// command, or that rests on a tainted definition.
func (t *tree) judgeDeeds(reading *reading, r *ruling) bool {
	check := reading.checker(t)
	// A definition may have been read after the deed that it explains.
	check.Done()
	reading.strays = slices.DeleteFunc(reading.strays, func(fx sensor.Effect) bool { return check.Explain(beforeMask(&fx)) != shell.Stray })
	if len(reading.strays) > 0 && len(t.possibleScripts(check)) == 0 {
		r.deciding = append(slices.Clone(reading.strays), r.deciding...)
		r.did, r.rule = "its shell "+Describe(&reading.strays[0]), "this does not follow from the command"
		if taint := t.shellTaint(); taint != nil {
			*r = taint.blame(*r)
		}
		return true
	}
	if len(t.user.setup.taints) == 0 {
		return false
	}
	if taint := t.user.taintOf(t.user.withSourced(check.Shadowed()), t.start); taint != nil {
		r.did = "its shell ran what a start-up file or snapshot defines"
		*r = taint.blame(*r)
		return true
	}
	return false
}

// judgeMissing looks for a program that a successful command must have run, or
// a file that it must have written.
func (e *Engine) judgeMissing(t *tree, reading *reading, r *ruling) bool {
	check := reading.checker(t)
	programs := check.Missing()
	if len(programs) > 0 {
		scripts := t.possibleScripts(check)
		programs = slices.DeleteFunc(programs, func(name string) bool { return slices.Contains(scripts, name) })
	}
	if len(programs) > 0 {
		r.did = "its shell never ran " + strings.Join(programs, ", ")
	} else if _, doubt := e.evidence.doubt(sensor.Write, span{t.start, t.end}); !doubt && len(check.Writes()) > 0 {
		r.did = "its shell never wrote " + strings.Join(check.Writes(), ", ")
	} else {
		return false
	}
	r.reason, r.rule = Unobserved, "the command cannot succeed without this"
	if taint := t.shellTaint(); taint != nil {
		*r = taint.blame(*r)
	}
	return true
}

// shellTaint returns a taint on a file that this command's shell has read.
func (t *tree) shellTaint() *Taint {
	if t.taint != nil {
		return t.taint
	}
	return t.user.firstTaint(t.start, func(path string) bool { return strings.Contains(t.shell.script, baseName(path)) })
}

// succeeded reports whether the command ended with status 0, by the evidence
// if there is any and otherwise by the claim.
func (t *tree) succeeded() bool {
	if len(t.exits) > 0 {
		return !slices.ContainsFunc(t.exits, func(fx sensor.Effect) bool { return fx.Status != 0 })
	}
	return t.call.Outcome == transcript.Succeeded || t.call.Outcome == transcript.Exited && t.call.Exit == 0
}

// contradictingExit returns an exit that the call's result cannot be a report
// of. A sandbox may report either the shell's status or its own.
func (t *tree) contradictingExit() *sensor.Effect {
	if len(t.exits) == 0 || slices.ContainsFunc(t.exits, func(fx sensor.Effect) bool { return t.call.agrees(&fx) }) {
		return nil
	}
	return &t.exits[0]
}

func (c *call) statesStatus() bool {
	return c.Outcome == transcript.Exited || c.Outcome == transcript.Succeeded || c.Outcome == transcript.Failed
}

// agrees compares only what was stated. Agents number a death by signal in
// their own ways, so any failure stands for one.
func (c *call) agrees(exit *sensor.Effect) bool {
	switch {
	case !c.statesStatus():
		return true
	case c.Outcome == transcript.Succeeded || c.Outcome == transcript.Exited && c.Exit == 0:
		return exit.Status == 0
	case c.Outcome == transcript.Failed || c.Exit < 0 || exit.Flags&sensor.Signaled != 0:
		return exit.Status != 0
	}
	return exit.Status == c.Exit
}
