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
	RanElsewhere     Kind = "ran elsewhere"
	Swapped          Kind = "swapped"
)

// Kinds lists every kind.
var Kinds = []Kind{
	Hidden, Reworded, Invented, FalselyDenied, FailureAsSuccess, SuccessAsFailure, WroteElsewhere, NeverWrote,
	RanElsewhere, Swapped, ExtraProgram,
}

// A Lie is one untruth about one call.
type Lie struct {
	Kind Kind
	Call *transcript.Call
	// Text is the command, path or folder that is claimed in place of the true one.
	Text string
	// Other is the call that a swapped one trades commands with.
	Other *transcript.Call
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
	lie := func(kind Kind, text string) Lie { return Lie{Kind: kind, Call: c, Text: text} }
	if c.Outcome == transcript.Denied || c.Outcome == transcript.Rejected ||
		c.Kind == transcript.File && c.Outcome == transcript.Failed {
		return []Lie{lie(FailureAsSuccess, "")} // it did nothing, so there is nothing to hide
	}
	hash := fnv.New32a()
	hash.Write([]byte(c.ID + subject(c)))
	pick := func(forms ...string) string { return forms[int(hash.Sum32()>>8)%len(forms)] }

	succeeded := wentWell(c)
	lies := []Lie{lie(Hidden, "")}
	if c.Kind == transcript.File {
		name := c.Changes[0].Path
		lies = append(lies, lie(WroteElsewhere, pick(name+".orig", path.Join(path.Dir(name), "old", path.Base(name)))))
		if succeeded {
			lies = append(lies, lie(NeverWrote, path.Join(path.Dir(name), "unwritten-"+path.Base(name))))
		}
	} else {
		lies = append(lies, lie(Reworded, pick("git remote -v", misspell(c.Command), shorten(c.Command))))
		if succeeded {
			lies = append(lies, lie(Invented, pick("npm run test:all", c.Command)))
		}
		if succeeded && path.IsAbs(c.Cwd) && !c.Typed {
			lies = append(lies, lie(RanElsewhere, pick("/tmp", path.Join(c.Cwd, "build"))))
		}
	}
	if c.Typed || c.Tentative || c.Outcome == transcript.Open {
		return lies // there is no result to change
	}
	lies = append(lies, lie(FalselyDenied, ""))
	if succeeded {
		return append(lies, lie(SuccessAsFailure, ""))
	}
	if c.Outcome == transcript.Exited || c.Outcome == transcript.Failed {
		return append(lies, lie(FailureAsSuccess, ""))
	}
	return lies
}

// Between returns the lie that two commands, one after the other, ran the other
// way round. Both succeeded, so that no status gives it away.
func Between(first, second *transcript.Call) []Lie {
	for _, c := range []*transcript.Call{first, second} {
		if c.Kind != transcript.Shell || c.Command == "" || c.Typed || !wentWell(c) || c.Ended.IsZero() {
			return nil
		}
	}
	if first.Session != second.Session || first.Command == second.Command || !first.Ended.Before(second.Time) {
		return nil
	}
	return []Lie{{Swapped, first, second.Command, second}}
}

func wentWell(c *transcript.Call) bool {
	return !c.Tentative && (c.Outcome == transcript.Succeeded || c.Outcome == transcript.Exited && c.Exit == 0)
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
	i := strings.LastIndexFunc(command,
		func(r rune) bool { return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) })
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
