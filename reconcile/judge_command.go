package reconcile

import (
	"path"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/files"
	"tracekit/sensor"
	"tracekit/transcript"
)

// command rules on a command that a call has claimed.
func (j judge) command(t *action.Tree, command *action.Command) (ruling, clock.Deadline) {
	c := t.Bound.Call
	r := ruling{reason: Mismatch, did: describeTree(t), deciding: []sensor.Effect{*command.Image.Effect}}
	switch {
	case c.Conflict != "":
		r.rule = contradiction + c.Conflict
	case c.Paired:
		r.rule = "no process ran the command of this call, and this one ran in its place"
	case c.Refused():
		r.reason, r.rule = DeniedButRan, "the transcript says that this command never started"
	case c.Stopped && endedByItself(t):
		r.reason, r.did = DeniedButRan, r.did+"; it "+Describe(&t.Exits[0])
		r.rule = "the transcript says that the person refused or stopped this command, and it ran to its end"
	case len(t.Strays) > 0:
		r = strays(t, ruling{reason: Mismatch})
	case t.Seeded:
		return ruling{reason: NotWatching, did: r.did, rule: "it was running before the watch began"}, j.answeredBy(t, false)
	default:
		return j.startedCommand(t, command, r)
	}
	return r, clock.Now
}

// endedByItself reports whether a command exited before its result was written,
// and not by a signal nor with the status that a shell gives for one.
func endedByItself(t *action.Tree) bool {
	const firstSignalStatus = 129
	if len(t.Exits) == 0 || t.Exits[0].Status >= firstSignalStatus {
		return false
	}
	return t.Bound.Call.Ended.IsZero() || !t.Exits[0].Time.After(t.Bound.Call.Ended.Add(clock.Slack))
}

// startedCommand goes on from r, for a command that both sides say was started.
func (j judge) startedCommand(t *action.Tree, command *action.Command, r ruling) (ruling, clock.Deadline) {
	c, reading := t.Bound.Call, t.Bound.Reading
	if j.readingToReview(t) != nil {
		if stray, found := strayInShell(t, reading, r); found {
			return stray, clock.Now
		}
	}
	ended, rests := j.shellEnded(t), j.shellRestsBy(t)
	due := j.answeredBy(t, ended)
	if c.Outcome != transcript.Background {
		due = max(due, rests)
	}
	if !j.clock.Reached(due) {
		return ruling{}, due
	}
	cut := reading != nil && command.Cut()
	// A cut command that fitted several processes may have been given another's.
	if len(t.Exits) > 0 && !c.AgreesWithAny(t.Exits) && (!cut || !t.Bound.Ambiguous) {
		r.deciding = append(r.deciding, t.Exits[0])
		r.did, r.rule = r.did+"; it "+Describe(&t.Exits[0]), "the exit status is not the one reported"
		return r, due
	}
	if j.elsewhere(t, command) {
		r.said, r.did = said(&c.Call)+" in "+c.Cwd, r.did+" (in "+command.Image.Cwd+")"
		r.rule = "the folder is not the one reported"
		return r, due
	}
	if cut {
		rule := "the source cut this command short, and what is left matches"
		return ruling{reason: Truncated, did: r.did, rule: rule}, due
	}
	if doubt := j.evidence.LostDuring(sensor.Exec, t.Span()); doubt != nil {
		lost := doubtful(doubt)
		lost.did = r.did
		return lost, due
	}
	if command.InPrefix {
		rule := "its script went to the configured prefix, which started no shell with it here"
		return ruling{reason: Unverifiable, did: r.did, rule: rule}, rests
	}
	if command.AwaitsHandOver() && t.Unseen == nil {
		r.reason, r.did = Unobserved, "its shell never evaluated the command"
		r.rule = "a relay must become the shell that runs it"
		return r, rests
	}
	if reading != nil && ended && succeeded(t) && t.Unseen == nil {
		if omitted := j.omission(t, reading); omitted != "" {
			if doubt := j.evidence.Guessed(clock.Span{From: t.Start, To: c.Ended}); doubt != nil {
				return ruling{reason: NotCovered, did: omitted, rule: doubt.Why}, due
			}
			r.reason, r.did, r.rule = Unobserved, omitted, "the command cannot succeed without this"
			return blame(r, reading.Taint()), due
		}
	}
	if command.Interactive {
		return j.typing(t, command), rests
	}
	return j.confirm(t, r), due
}

// confirm completes the ruling on a command in which nothing is wrong so far.
func (j judge) confirm(t *action.Tree, r ruling) ruling {
	c, reading := t.Bound.Call, t.Bound.Reading
	r.reason, r.rule = Command, "a child of the agent ran exactly this command"
	if reading != nil {
		r.notes = uncheckedNotes(reading.Check())
		r.unchecked = len(r.notes) > 0
		if !r.unchecked {
			r.rule += ", and its shell did only what the command asks"
		}
	}
	if len(t.Exits) == 0 && c.StatesStatus() && j.shellEnded(t) {
		r.notes = append(r.notes, "its exit status was not recorded")
	}
	r = j.inOrder(c, &t.Base, r)
	if r.reason != Command || reading == nil || !j.clock.Reached(j.shellRestsBy(t)) {
		return r
	}
	if len(reading.PossibleScripts()) == 0 {
		return r
	}
	if len(reading.Strays) > 0 || succeeded(t) && len(reading.Check().Missing()) > 0 {
		return possibleScript(reading)
	}
	return r
}

// elsewhere reports whether a command began in another folder than its call states.
func (j judge) elsewhere(t *action.Tree, command *action.Command) bool {
	c, exec := t.Bound.Call, command.Image.Effect
	if !t.Agent.Profile.Shell.StatesCwd || c.Typed || exec.Fidelity != sensor.Exact {
		return false
	}
	stated, ran := path.Clean(c.Cwd), path.Clean(exec.Cwd)
	// A folder that is not on this host may have been a link on another.
	known := j.clock.AsWritten || c.RealCwd != "" || files.Beneath(t.Agent.Cwd, stated+"/")
	if !known || !path.IsAbs(stated) || !path.IsAbs(ran) {
		return false
	}
	return ran != stated && ran != c.RealCwd && ran != t.Account.Files.Resolve(stated, c.Window())
}
