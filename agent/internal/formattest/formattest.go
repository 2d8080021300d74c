// Package formattest helps to test a transcript format.
package formattest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tracekit/transcript"
	"tracekit/transcript/jsonl"
)

// A Story gathers entries, and tells each call once, as it last stood.
type Story struct {
	Entries []*transcript.Entry
}

// Log returns a Log that adds to the story.
func (s *Story) Log(path string) *transcript.Log {
	return &transcript.Log{Path: path, Outputs: true, Emit: func(e *transcript.Entry) { s.Entries = append(s.Entries, e) }}
}

// Read parses the lines of a file.
func Read(format *transcript.Agent, path string, lines ...string) *Story {
	var s Story
	log := s.Log(path)
	parser := format.New(log)
	plausible := func(text string) bool { return format.Detect(transcript.Parse(text)) }
	for line := range strings.Lines(strings.Join(lines, "\n")) {
		log.Line++
		if cause := jsonl.Split(line, plausible, parser.Parse); cause != "" {
			log.Damage(cause)
		}
	}
	log.Flush()
	return &s
}

// Call returns the last state of a call.
func (s *Story) Call(id string) (c transcript.Call) {
	for _, e := range s.Entries {
		if e.Type == transcript.Called && e.Call.ID == id {
			c = *e.Call
		}
	}
	return c
}

// Expect compares the story with one line for each call or other entry.
func (s *Story) Expect(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	told := map[string]bool{}
	for _, e := range s.Entries {
		switch {
		case e.Type == transcript.TurnBegan:
		case e.Type == transcript.TurnEnded:
			got = append(got, "turn ended")
		case e.Type == transcript.Spoke:
			got = append(got, "said "+e.Statement.Text)
		case e.Type != transcript.Called:
			got = append(got, e.Cause)
		case !told[e.Call.ID]:
			told[e.Call.ID] = true
			got = append(got, describe(s.Call(e.Call.ID)))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got\n%s", diff)
	}
}

func describe(c transcript.Call) string {
	words := []string{c.ID, string(c.Kind)}
	add := func(when bool, format string, args ...any) {
		if when {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	add(c.Command != "", "<%s>", c.Command)
	add(c.Argv != nil, "%v", c.Argv)
	for _, change := range c.Changes {
		add(true, "%s", change.Path)
		add(change.To != "", "to %s", change.To)
		add(change.Removed, "removed")
	}
	add(c.Server != "", "@%s", c.Server)
	add(c.Args != nil, "%v", c.Args)
	add(true, "%s", c.Outcome)
	add(c.Outcome == transcript.Exited, "%d", c.Exit)
	add(c.PID != 0, "pid=%d", c.PID)
	add(c.Target != "", "into=%s", c.Target)
	add(c.Tentative, "tentative")
	add(c.Computed, "computed")
	add(c.Stopped, "stopped")
	add(c.Typed, "typed")
	add(c.Conflict != "", "CONFLICT %s", c.Conflict)
	return strings.Join(words, " ")
}

// Fuzz checks that no input stops a format, and that each call it emits is
// identified and keeps a final outcome once it has one.
func Fuzz(f *testing.F, format *transcript.Agent, seeds ...string) {
	f.Add(strings.Join(seeds, "\n"))
	f.Fuzz(func(t *testing.T, text string) {
		final := map[string]transcript.Outcome{}
		for _, e := range Read(format, "/a/b.jsonl", text).Entries {
			if e.Type != transcript.Called {
				continue
			}
			c := e.Call
			if was, ok := final[c.ID]; c.ID == "" || c.Kind == "" || c.Outcome == "" || ok && was != c.Outcome {
				t.Fatalf("call %+v, earlier %q", c, was)
			}
			if c.Final() {
				final[c.ID] = c.Outcome
			}
		}
	})
}
