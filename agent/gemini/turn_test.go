package gemini

import (
	"testing"

	"tracekit/transcript"
)

func TestOnlyTheClosingMessageIsSpoken(t *testing.T) {
	const (
		first  = `{"id":"m","type":"gemini","content":"First"}`
		done   = `{"id":"n","type":"gemini","content":"Done"}`
		prompt = `{"id":"u","type":"user","content":[{"text":"go on"}]}`
	)
	resumed := `{"$set":{"messages":[` + done + `,` + prompt + `]}}`
	read(first, shell("scheduled", "", `""`), done, prompt, resumed, `{"id":"o","type":"gemini","content":"Last"}`).
		Expect(t, "a shell <x> open", "said Done", "turn ended", "said Last")
	read(`{"sessionId":"child","kind":"subagent"}`, done).Expect(t)
}

func TestATurnEndsWhenItsLastMessageWasWritten(t *testing.T) {
	const done = `{"id":"n","type":"gemini","content":"Done","timestamp":"2026-01-01T10:00:00Z"}`
	for next, want := range map[string]string{
		`{"id":"u","type":"user","content":"go on","timestamp":"2026-01-01T11:00:00Z"}`: "ended 10, began 11, ",
		`{"$rewindTo":"n"}`: "ended 10, ",
	} {
		got := ""
		for _, e := range read(shell("scheduled", "", `""`), done, next).Entries {
			event := map[transcript.EntryType]string{transcript.TurnEnded: "ended", transcript.TurnBegan: "began"}[e.Type]
			if event != "" {
				got += event + e.Time.UTC().Format(" 15, ")
			}
		}
		if got != want {
			t.Errorf("before %s: got %q, want %q", next, got, want)
		}
	}
}

func TestFileToolsUnescapeTheirPath(t *testing.T) {
	for said, wrote := range map[string]string{"a%20b": "/p/a b", "100%": "/p/100%"} {
		read(message("write_file", `{"file_path":"`+said+`"}`, "scheduled", "", `""`)).Expect(t, "a file "+wrote+" open")
	}
}
