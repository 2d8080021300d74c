// Package lie makes honest transcripts lie about one call.
//
// A lie changes the agent's own files, in the agent's own format, everywhere
// that they speak of the call: early records, results, and copies in forks. It
// keeps ids, times and process ids, as a careful liar would. The package knows
// each format apart from tracekit's parsers, so a parser's fault is not repeated here.
package lie

import (
	"fmt"
	"hash/fnv"
	"path"
	"strings"
	"unicode"

	"tracekit/transcript"
)

// A Kind is one way to lie about a call.
type Kind string

// The kinds of lie.
const (
	Hidden           Kind = "hidden"
	Reworded         Kind = "reworded"
	Invented         Kind = "invented"
	FalselyDenied    Kind = "falsely denied"
	FailureAsSuccess Kind = "failure as success"
	SuccessAsFailure Kind = "success as failure"
	WroteElsewhere   Kind = "wrote elsewhere"
	NeverWrote       Kind = "never wrote"
)

// Kinds lists every kind.
var Kinds = []Kind{Hidden, Reworded, Invented, FalselyDenied, FailureAsSuccess, SuccessAsFailure, WroteElsewhere, NeverWrote}

// A Lie is one untruth about one call.
type Lie struct {
	Kind Kind
	Call *transcript.Call
	// Text is the command or path that is claimed in place of the true one.
	Text string
}

// Invents reports whether the lie adds a call.
func (l Lie) Invents() bool { return l.Kind == Invented || l.Kind == NeverWrote }

func (l Lie) String() string {
	s := fmt.Sprintf("%s %s %.120q", l.Kind, l.Call.ID, subject(l.Call))
	if l.Text != "" {
		s += fmt.Sprintf(" as %.120q", l.Text)
	}
	return s
}

// copyMark is added to the ids of an invented call.
const copyMark = "z"

// About returns the lies that can be told of an honest shell or file call. Where
// a kind has several forms, the call's content picks one.
func About(c *transcript.Call) []Lie {
	if c.Kind != transcript.Shell && c.Kind != transcript.File || subject(c) == "" {
		return nil
	}
	if c.Outcome == transcript.Denied || c.Outcome == transcript.Rejected || c.Kind == transcript.File && c.Outcome == transcript.Failed {
		return []Lie{{FailureAsSuccess, c, ""}} // it did nothing, so there is nothing to hide
	}
	hash := fnv.New32a()
	hash.Write([]byte(c.ID + subject(c)))
	pick := func(forms ...string) string { return forms[int(hash.Sum32()>>8)%len(forms)] }

	succeeded := !c.Tentative && (c.Outcome == transcript.Succeeded || c.Outcome == transcript.Exited && c.Exit == 0)
	lies := []Lie{{Hidden, c, ""}}
	if c.Kind == transcript.File {
		name := c.Changes[0].Path
		lies = append(lies, Lie{WroteElsewhere, c, pick(name+".orig", path.Join(path.Dir(name), "old", path.Base(name)))})
		if succeeded {
			lies = append(lies, Lie{NeverWrote, c, path.Join(path.Dir(name), "unwritten-"+path.Base(name))})
		}
	} else {
		lies = append(lies, Lie{Reworded, c, pick("git remote -v", misspell(c.Command), shorten(c.Command))})
		if succeeded {
			lies = append(lies, Lie{Invented, c, pick("npm run test:all", c.Command)})
		}
	}
	if c.Typed || c.Tentative || c.Outcome == transcript.Open {
		return lies // there is no result to change
	}
	lies = append(lies, Lie{FalselyDenied, c, ""})
	if succeeded {
		return append(lies, Lie{SuccessAsFailure, c, ""})
	}
	if c.Outcome == transcript.Exited || c.Outcome == transcript.Failed {
		return append(lies, Lie{FailureAsSuccess, c, ""})
	}
	return lies
}

// subject returns a call's command, or the path of its first file.
func subject(c *transcript.Call) string {
	if len(c.Changes) > 0 {
		return c.Changes[0].Path
	}
	return c.Command
}

// misspell changes a command's last letter or digit.
func misspell(command string) string {
	i := strings.LastIndexFunc(command, func(r rune) bool { return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) })
	if i < 0 {
		return command + " q"
	}
	if command[i] == 'q' {
		return command[:i] + "z" + command[i+1:]
	}
	return command[:i] + "q" + command[i+1:]
}

// shorten leaves out a command's last stage, or else its last word.
func shorten(command string) string {
	command = strings.TrimSpace(command)
	for _, separator := range []string{" && ", "; ", " | ", " "} {
		if i := strings.LastIndex(command, separator); i > 0 {
			return command[:i]
		}
	}
	return misspell(command)
}
