package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tracekit/internal/record"
	"tracekit/sensor"
)

// maxUnchecked is the number of stretches that are told apart. Later ones widen the last.
const maxUnchecked = 1000

// Coverage is what is known to be missing from the verdicts.
type Coverage struct {
	// Recording is set while a watch goes on.
	Recording bool

	unchecked []Unchecked
	remarks   []string
	unseen    sensor.Kinds
	lossy     bool
	runs      Runs
	// outside counts calls made wholly outside the watched time. asked is set if the answer would speak for them.
	outside int
	asked   bool
}

// Record takes one record of the run that gives the verdicts. It suits [record.Writer.Observe].
func (c *Coverage) Record(r *record.Record) {
	if r.Stop != nil {
		c.Unwatched(c.runs.named(r.Stop.Run).Mode, r.Stop.Totals.Outside)
	}
	c.runs.Record(r)
	for _, u := range c.runs.take() {
		c.Miss(u)
	}
	if r.Effect != nil && r.Effect.Coverage != nil {
		c.Source(*r.Effect.Coverage)
	}
}

// Unwatched counts calls that a run of some mode read, and did not watch. The answer for a user
// or a log would be taken to speak for them. That for one command is not about the home's past.
func (c *Coverage) Unwatched(mode string, calls int) {
	c.outside += calls
	c.asked = c.asked || calls > 0 && mode != "run"
}

// bound returns the words that keep a headline from speaking for what the notes say was not judged.
func (c *Coverage) bound() string {
	switch {
	case c.Recording:
		return " so far"
	case c.asked:
		return " in the watched time"
	}
	return ""
}

// Source takes what one source of the effects could see.
func (c *Coverage) Source(source sensor.Coverage) {
	const compared = sensor.FileKinds | 1<<sensor.Exec | 1<<sensor.Exit | 1<<sensor.Connect
	c.unseen |= compared &^ source.Kinds
	c.lossy = c.lossy || source.Lossy
}

// Miss adds something that was not checked.
func (c *Coverage) Miss(u Unchecked) {
	if len(c.unchecked) < maxUnchecked || u.Kind == Rewritten {
		c.unchecked = append(c.unchecked, u)
		return
	}
	rest := &c.unchecked[maxUnchecked-1]
	if rest.Kind != Rewritten {
		rest.What, rest.To = "more stretches than can be listed: ask for less time", u.To
	}
}

// Unchecked returns what was not checked, oldest first.
func (c *Coverage) Unchecked() []Unchecked {
	all := slices.Clone(c.unchecked)
	for _, run := range c.runs.Open() {
		all = append(all, run.Unchecked(false))
	}
	slices.SortStableFunc(all, func(a, b Unchecked) int { return a.From.Compare(b.From) })
	return all
}

// Note adds a sentence that bounds the answer without making it less clean.
func (c *Coverage) Note(text string) { c.remarks = append(c.remarks, text) }

func (c *Coverage) notes() []string {
	notes := slices.Clone(c.remarks)
	if c.outside > 0 {
		notes = append(notes, fmt.Sprintf("Not judged: %s made outside the watched time.", plural(c.outside, "call")))
	}
	if c.Recording {
		notes = append(notes, "Recording goes on: what happened in the last minute may have no verdict yet.")
	}
	return notes
}

func (c *Coverage) neverCompared() string {
	text := "Never compared: file contents, command output, data sent, and ordinary reads"
	if c.unseen != 0 {
		text += "; here also effects that the log lacks (" + strings.ReplaceAll(c.unseen.String(), ",", ", ") + ")"
	}
	if c.lossy {
		text += "; and whatever the log dropped without saying so"
	}
	return text + "."
}

// between returns an Unchecked with its times in order, as a clock may have stepped.
func between(kind UncheckedKind, from, to time.Time, what string) Unchecked {
	if !to.IsZero() && to.Before(from) {
		from, to = to, from
	}
	return Unchecked{Kind: kind, From: from, To: to, What: what}
}
