package judge

import (
	"slices"
	"strings"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/describe"
	"tracekit/reconcile/internal/label"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

// ReadingToReview returns the command whose shell's effects are to be held against it now, or nil.
func (j Judge) ReadingToReview(t *action.Tree) *action.Reading {
	switch kind := t.Kind.(type) {
	case *action.Configured:
		if j.Clock.Reached(j.configuredDue(t)) {
			return kind.Reading
		}
	case *action.Command:
		r := t.Bound.Reading
		if r == nil || kind.Cut() {
			return nil
		}
		if j.shellEnded(t) || len(r.Strays) > 0 && j.Clock.Reached(j.LongRunningBy(&t.Base)) {
			return r
		}
	}
	return nil
}

// strayInShell completes r with an effect of a shell that does not follow from
// its command, or that rests on a tainted definition, if there is one.
func strayInShell(t *action.Tree, reading *action.Reading, r ruling) (ruling, bool) {
	if len(reading.Strays) > 0 && len(reading.PossibleScripts()) == 0 {
		r.Deciding = slices.Concat(reading.Strays, r.Deciding)
		r.Did, r.Rule = "its shell "+describe.Effect(&reading.Strays[0]), "this does not follow from the command"
		return blame(r, reading.Taint()), true
	}
	taint := falseDefinition(t, reading)
	r.Did = "its shell ran what a start-up file or snapshot defines"
	return blame(r, taint), taint != nil
}

// omission says which program a successful command must have run, or which file
// it must have written, and did not. It returns "" if there is none.
func (j Judge) omission(t *action.Tree, reading *action.Reading) string {
	programs := reading.Check.Missing()
	if len(programs) > 0 {
		scripts := reading.PossibleScripts()
		programs = slices.DeleteFunc(programs, func(name string) bool { return slices.Contains(scripts, name) })
	}
	if len(programs) > 0 {
		return "its shell never ran " + strings.Join(programs, ", ")
	}
	if writes := reading.Check.Writes(); len(writes) > 0 && j.Evidence.Doubt(sensor.Write, t.Span()) == nil {
		return "its shell never wrote " + strings.Join(writes, ", ")
	}
	return ""
}

// succeeded reports whether a command ended with status 0, by the evidence if
// there is any and otherwise by its call.
func succeeded(t *action.Tree) bool {
	if len(t.Exits) == 0 {
		return t.Bound.Call.StatesSuccess()
	}
	return !slices.ContainsFunc(t.Exits, func(fx sensor.Effect) bool { return fx.Status != 0 })
}

// uncheckedNotes says why some of a shell's effects could not be held against its command, if so.
func uncheckedNotes(check *shell.Check) (notes []string) {
	if check == nil {
		return nil
	}
	if scripts, _ := check.Unstarted(); len(scripts) > 0 {
		const note = " was taken for a script with no #! line, whose effects cannot be told from its shell's"
		return []string{strings.Join(scripts, ", ") + note}
	}
	if why, first := check.Unchecked(); why != "" {
		return []string{why + "; it " + describe.Effect(first)}
	}
	return nil
}

// possibleScript rules on a command that is consistent only if it ran a script with no #! line.
func possibleScript(reading *action.Reading) ruling {
	return ruling{
		Reason: label.NotCovered, Deciding: slices.Clone(reading.Strays),
		Did:  "its shell started no program for " + strings.Join(reading.PossibleScripts(), ", "),
		Rule: "a file of that name had its mode set, and no effect shows whether bash ran it as a script with no #! line",
	}
}

// typing rules on a program that the agent typed into. A shell is confirmed
// when its effects follow from the text that the transcript holds.
func (j Judge) typing(t *action.Tree, command *action.Command) ruling {
	r := ruling{Reason: label.StdinFed, Did: describe.Tree(t)}
	r.Rule = "it ran what was typed into it, which the transcript does not give in full"
	calls := j.Calls.TypedInto(t)
	isShell := slices.ContainsFunc(shell.Programs(command.Readings[0].Text), shell.IsShell)
	if !isShell && len(calls) > 0 || command.TypedTooMuch {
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
		fit := check.Explain(&fx)
		if fit == shell.Stray {
			r.Deciding = []sensor.Effect{fx}
			return r
		}
	}
	r.Reason, r.Rule = label.Command, "the shell did only what the transcript says was typed into it"
	if why, _ := check.Unchecked(); why != "" {
		r.Rule, r.Notes, r.Unchecked = "the transcript holds what was typed into this shell", []string{why}, true
	}
	return r
}
