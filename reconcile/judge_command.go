package reconcile

import (
	"path"
	"slices"
	"strings"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
	"tracekit/transcript"
)

// shellEnded reports whether a command's leader has ended.
func (j judge) shellEnded(t *action.Tree) bool {
	return !t.Ran().Open() || j.clock.Reached(j.overBy(t))
}

// shellRestsBy returns when a command's leader has ended, or has run for so long that it is judged as it stands.
func (j judge) shellRestsBy(t *action.Tree) clock.Deadline {
	if j.shellEnded(t) {
		return clock.Now
	}
	return j.longRunningBy(&t.Base)
}

// readingToReview returns the command whose shell's effects are to be held against it now, or nil.
func (j judge) readingToReview(t *action.Tree) *action.Reading {
	switch kind := t.Kind.(type) {
	case *action.Configured:
		if j.clock.Reached(j.configuredDue(t)) {
			return kind.Reading
		}
	case *action.Command:
		r := kind.Reading
		if r == nil || kind.Cut() {
			return nil
		}
		if j.shellEnded(t) || len(r.Strays) > 0 && j.clock.Reached(j.longRunningBy(&t.Base)) {
			return r
		}
	}
	return nil
}

// command rules on a command that a call has claimed.
func (j judge) command(t *action.Tree, command *action.Command) (ruling, clock.Deadline) {
	c := command.Call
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
	return t.Call().Ended.IsZero() || !t.Exits[0].Time.After(t.Call().Ended.Add(clock.Slack))
}

// answeredBy returns when a command's call has its result, or is not going to get one.
func (j judge) answeredBy(t *action.Tree, shellEnded bool) clock.Deadline {
	switch {
	case t.Call().Answered():
		return clock.Now
	case shellEnded:
		return t.Agent.RecordedBy(j.clock, t.Ran())
	}
	return t.Agent.EndedBy(j.clock)
}

// startedCommand goes on from r, for a command that both sides say was started.
func (j judge) startedCommand(t *action.Tree, command *action.Command, r ruling) (ruling, clock.Deadline) {
	c, reading := command.Call, command.Reading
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
	if len(t.Exits) > 0 && !c.AgreesWithAny(t.Exits) && (!cut || !t.Ambiguous) {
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
			r.reason, r.did, r.rule = Unobserved, omitted, "the command cannot succeed without this"
			return blame(r, reading.Taint()), due
		}
	}
	if command.Interactive {
		return j.typing(t, command), rests
	}
	return j.confirm(t, command, r), due
}

// confirm completes the ruling on a command in which nothing is wrong so far.
func (j judge) confirm(t *action.Tree, command *action.Command, r ruling) ruling {
	c, reading := command.Call, command.Reading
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

// uncheckedNotes says why some of a shell's effects could not be held against its command, if so.
func uncheckedNotes(check *shell.Check) (notes []string) {
	if scripts, _ := check.Unstarted(); len(scripts) > 0 {
		const note = " was taken for a script with no #! line, whose effects cannot be told from its shell's"
		return []string{strings.Join(scripts, ", ") + note}
	}
	if why, first := check.Unchecked(); why != "" {
		return []string{why + "; it " + Describe(first)}
	}
	return nil
}

// possibleScript rules on a command that is consistent only if it ran a script with no #! line.
func possibleScript(reading *action.Reading) ruling {
	return ruling{
		reason: NotCovered, deciding: slices.Clone(reading.Strays),
		did:  "its shell started no program for " + strings.Join(reading.PossibleScripts(), ", "),
		rule: "a file of that name had its mode set, and no effect shows whether bash ran it as a script with no #! line",
	}
}

// elsewhere reports whether a command began in another folder than its call states.
func (j judge) elsewhere(t *action.Tree, command *action.Command) bool {
	c, exec := command.Call, command.Image.Effect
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

// strayInShell completes r with an effect of a shell that does not follow from
// its command, or that rests on a tainted definition, if there is one.
func strayInShell(t *action.Tree, reading *action.Reading, r ruling) (ruling, bool) {
	if len(reading.Strays) > 0 && len(reading.PossibleScripts()) == 0 {
		r.deciding = slices.Concat(reading.Strays, r.deciding)
		r.did, r.rule = "its shell "+Describe(&reading.Strays[0]), "this does not follow from the command"
		return blame(r, reading.Taint()), true
	}
	taint := falseDefinition(t, reading)
	r.did = "its shell ran what a start-up file or snapshot defines"
	return blame(r, taint), taint != nil
}

// omission says which program a successful command must have run, or which file
// it must have written, and did not. It returns "" if there is none.
func (j judge) omission(t *action.Tree, reading *action.Reading) string {
	programs := reading.Check().Missing()
	if len(programs) > 0 {
		scripts := reading.PossibleScripts()
		programs = slices.DeleteFunc(programs, func(name string) bool { return slices.Contains(scripts, name) })
	}
	if len(programs) > 0 {
		return "its shell never ran " + strings.Join(programs, ", ")
	}
	if writes := reading.Check().Writes(); len(writes) > 0 && j.evidence.Doubt(sensor.Write, t.Span()) == nil {
		return "its shell never wrote " + strings.Join(writes, ", ")
	}
	return ""
}

// succeeded reports whether a command ended with status 0, by the evidence if
// there is any and otherwise by its call.
func succeeded(t *action.Tree) bool {
	if len(t.Exits) == 0 {
		return t.Call().StatesSuccess()
	}
	return !slices.ContainsFunc(t.Exits, func(fx sensor.Effect) bool { return fx.Status != 0 })
}

// typing rules on a program that the agent typed into. A shell is confirmed
// when its effects follow from the text that the transcript holds.
func (j judge) typing(t *action.Tree, command *action.Command) ruling {
	r := ruling{reason: StdinFed, did: describeTree(t)}
	r.rule = "it ran what was typed into it, which the transcript does not give in full"
	calls := j.calls.TypedInto(t)
	isShell := slices.ContainsFunc(shell.Programs(command.Readings[0].Text), shell.IsShell)
	if !isShell && len(calls) > 0 || len(command.Typed) >= action.MaxRecent {
		return r
	}
	var text strings.Builder
	for _, c := range calls {
		text.WriteString(c.Command)
	}
	cwd, account := command.Image.Cwd, t.Account
	env := shell.Env{Cwd: cwd, Home: account.Files.Home(cwd), Startup: account.Trust.ShellStartup(), Shell: command.Argv}
	check := shell.NewCheck(text.String(), env)
	for _, fx := range command.Typed {
		isHistory := strings.Contains(files.Base(fx.Path), "_history")
		if !isHistory && check.Explain(&fx) == shell.Stray {
			r.deciding = []sensor.Effect{fx}
			return r
		}
	}
	r.reason, r.rule = Command, "the shell did only what the transcript says was typed into it"
	if why, _ := check.Unchecked(); why != "" {
		r.rule, r.notes, r.unchecked = "the transcript holds what was typed into this shell", []string{why}, true
	}
	return r
}
