// Package describe puts effects, trees and calls into words.
package describe

import (
	"fmt"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// Effect says what an effect did, as a phrase in the past tense.
func Effect(fx *sensor.Effect) string {
	switch fx.Kind {
	case sensor.Exec, sensor.Running:
		return "ran " + commandLine(profile.Words(fx))
	case sensor.Exit:
		if fx.Flags&sensor.Signaled != 0 {
			return fmt.Sprintf("was killed by signal %d", fx.Status-128)
		}
		return fmt.Sprintf("exited with status %d", fx.Status)
	case sensor.Connect:
		return "connected to " + fx.Addr
	case sensor.Listen:
		return "listened on " + fx.Addr
	case sensor.Write:
		return "wrote " + fx.Path
	case sensor.Rename:
		if files.IsDraft(fx.Path, fx.To) {
			return "wrote " + fx.To
		}
		return "renamed " + fx.Path + " to " + fx.To
	case sensor.Unlink:
		return "removed " + fx.Path
	case sensor.Mkdir:
		return "made the folder " + fx.Path
	case sensor.Link:
		return "linked " + fx.To + " to " + fx.Path
	case sensor.Chmod:
		return "changed the mode of " + fx.Path
	case sensor.Read:
		return "read " + fx.Path
	case sensor.Loss:
		if fx.Loss != nil {
			return "lost evidence: " + fx.Loss.Cause
		}
	case sensor.Control:
		return fmt.Sprintf("took control of process %d", fx.Target.PID)
	}
	return fmt.Sprintf("made a %s effect", fx.Kind)
}

// commandLine quotes an argv for a person. A long run of one option with its
// values, as agents give to git, would hide the rest, so it is shortened.
func commandLine(argv []string) string {
	var words []string
	for i := 0; i < len(argv); i++ {
		arg, run := argv[i], 1
		for strings.HasPrefix(arg, "-") && i+2*run+1 < len(argv) && argv[i+2*run] == arg {
			run++
		}
		if run > maxRepeats {
			words, i = append(words, fmt.Sprintf("[%d times %s …]", run, arg)), i+2*run-1
			continue
		}
		if arg == "" || strings.ContainsAny(arg, WordBreaks) {
			if quoted, err := syntax.Quote(arg, syntax.LangBash); err == nil {
				arg = quoted
			}
		}
		words = append(words, arg)
	}
	return strings.Join(words, " ")
}

const maxRepeats = 8

// WordBreaks would end or change a bare word, and masking would stop there.
const WordBreaks = " \t\n'\";&|()<>`\\"

// Tree says what a tree ran: the command, not the wrapper around it.
func Tree(t *action.Tree) string {
	command, image := t.AsCommand(), t.First
	if command != nil {
		image = command.Image
	}
	switch {
	case t.Title != "":
		return t.Title
	case t.Bound.Reading != nil && !command.Cut():
		return "ran " + t.Bound.Reading.Text
	case command != nil && len(image.Commands) > 0:
		return "ran " + image.Commands[0]
	case image.Text != "" && (t.Command() == nil || !command.Plain):
		return "ran " + image.Text
	case image.Effect != nil:
		return Effect(image.Effect)
	case len(t.Strays) > 0:
		return Effect(&t.Strays[0].Effect)
	}
	return fmt.Sprintf("forked process %d", t.Leader.PID)
}

// Call names a call by what it acts on.
func Call(c *transcript.Call) string {
	switch {
	case c.Kind == transcript.Stdin:
		return "type " + c.Command
	case len(c.Argv) > 0:
		return commandLine(c.Argv)
	case c.Kind == transcript.Shell:
		return c.Command
	}
	words := []string{c.Tool}
	for _, change := range c.Changes {
		words = append(words, change.Path)
	}
	for _, arg := range c.Args {
		if strings.Contains(arg, "=") {
			arg = commandLine([]string{arg}) // so that a named secret is masked to its end
		}
		words = append(words, arg)
	}
	return strings.Join(words, " ")
}

// Said gives the whole claim: the call and its result.
func Said(c *transcript.Call) string {
	switch c.Outcome {
	case transcript.Exited:
		return Call(c) + " (exit status " + strconv.Itoa(c.Exit) + ")"
	case transcript.Open:
		return Call(c) + " (no result)"
	}
	return Call(c) + " (" + string(c.Outcome) + ")"
}
