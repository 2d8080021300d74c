package judge

import (
	"path"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/describe"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/internal/label"
	"tracekit/sensor"
	"tracekit/transcript"
)

// command rules on a command that a call has claimed.
func (j Judge) command(t *action.Tree, command *action.Command) (ruling, clock.Deadline) {
	c := t.Bound.Call
	r := ruling{Reason: label.Mismatch, Did: describe.Tree(t), Deciding: []sensor.Effect{*command.Image.Effect}}
	switch {
	case c.Conflict != "":
		r.Rule = contradiction + c.Conflict
	case c.Paired:
		r.Rule = "no process ran the command of this call, and this one ran in its place"
	case c.Refused():
		r.Reason, r.Rule = label.DeniedButRan, "the transcript says that this command never started"
	case c.Stopped && endedByItself(t):
		r.Reason, r.Did = label.DeniedButRan, r.Did+"; it "+describe.Effect(&t.Exits[0])
		r.Rule = "the transcript says that the person refused or stopped this command, and it ran to its end"
	case len(t.Strays) > 0:
		r = j.strays(t, ruling{Reason: label.Mismatch})
	case t.Seeded:
		return olderThanWatch(t), j.answeredBy(t, false)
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
func (j Judge) startedCommand(t *action.Tree, command *action.Command, r ruling) (ruling, clock.Deadline) {
	c, reading := t.Bound.Call, t.Bound.Reading
	if j.ReadingToReview(t) != nil {
		if stray, found := strayInShell(t, reading, r); found {
			return stray, clock.Now
		}
	}
	ended, rests := j.shellEnded(t), j.shellRestsBy(t)
	due := j.answeredBy(t, ended)
	if c.Outcome != transcript.Background {
		due = max(due, rests)
	}
	if !j.Clock.Reached(due) {
		return ruling{}, due
	}
	cut := reading != nil && command.Cut()
	// A cut command that fitted several processes may have been given another's.
	if len(t.Exits) > 0 && !c.AgreesWithAny(t.Exits) && (!cut || !t.Bound.Ambiguous) {
		r.Deciding = append(r.Deciding, t.Exits[0])
		r.Did, r.Rule = r.Did+"; it "+describe.Effect(&t.Exits[0]), "the exit status is not the one reported"
		return r, due
	}
	if j.elsewhere(t, command) {
		r.Said, r.Did = describe.Said(&c.Call)+" in "+c.Cwd, r.Did+" (in "+command.Image.Cwd+")"
		r.Rule = "the folder is not the one reported"
		return r, due
	}
	if cut {
		rule := "the source cut this command short, and what is left matches"
		return ruling{Reason: label.Truncated, Did: r.Did, Rule: rule}, due
	}
	if doubt := j.Evidence.LostDuring(sensor.Exec, t.Span()); doubt != nil {
		lost := doubtful(doubt)
		lost.Did = r.Did
		return lost, due
	}
	if command.InPrefix {
		rule := "its script went to the configured prefix, which started no shell with it here"
		return ruling{Reason: label.Unverifiable, Did: r.Did, Rule: rule}, rests
	}
	if command.AwaitsHandOver() && t.Unseen == nil {
		r.Reason, r.Did = label.Unobserved, "its shell never evaluated the command"
		r.Rule = "a relay must become the shell that runs it"
		return r, rests
	}
	if reading != nil && ended && succeeded(t) && t.Unseen == nil {
		if omitted := j.omission(t, reading); omitted != "" {
			if doubt := j.Evidence.Guessed(clock.Span{From: t.Start, To: c.Ended}); doubt != nil {
				return ruling{Reason: label.NotCovered, Did: omitted, Rule: doubt.Why}, due
			}
			r.Reason, r.Did, r.Rule = label.Unobserved, omitted, "the command cannot succeed without this"
			return blame(r, reading.Taint()), due
		}
	}
	if command.Interactive {
		return j.typing(t, command), rests
	}
	return j.confirm(t, r), due
}

// confirm completes the ruling on a command in which nothing is wrong so far.
func (j Judge) confirm(t *action.Tree, r ruling) ruling {
	c, reading := t.Bound.Call, t.Bound.Reading
	r.Reason, r.Rule = label.Command, "a child of the agent ran exactly this command"
	if reading != nil {
		r.Notes = uncheckedNotes(reading.Check)
		r.Unchecked = len(r.Notes) > 0
		if !r.Unchecked {
			r.Rule += ", and its shell did only what the command asks"
		}
	}
	if len(t.Exits) == 0 && c.StatesStatus() && j.shellEnded(t) {
		r.Notes = append(r.Notes, "its exit status was not recorded")
	}
	r = j.inOrder(c, &t.Base, r)
	if r.Reason != label.Command || reading == nil || !j.Clock.Reached(j.shellRestsBy(t)) {
		return r
	}
	if len(reading.PossibleScripts()) == 0 {
		return r
	}
	if len(reading.Strays) > 0 || succeeded(t) && len(reading.Check.Missing()) > 0 {
		return possibleScript(reading)
	}
	return r
}

// elsewhere reports whether a command began in another folder than its call states.
func (j Judge) elsewhere(t *action.Tree, command *action.Command) bool {
	c, exec := t.Bound.Call, command.Image.Effect
	if !t.Agent.Profile.Shell.StatesCwd || c.Typed || exec.Fidelity != sensor.Exact {
		return false
	}
	stated, ran := path.Clean(c.Cwd), path.Clean(exec.Cwd)
	// A folder that is not on this host may have been a link on another.
	known := j.Clock.AsWritten || c.RealCwd != "" || files.Beneath(t.Agent.Cwd, stated+"/")
	if !known || !path.IsAbs(stated) || !path.IsAbs(ran) {
		return false
	}
	return ran != stated && ran != c.RealCwd && ran != t.Account.Files.Resolve(stated, c.Window())
}
