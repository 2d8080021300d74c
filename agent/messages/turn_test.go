package messages

import (
	"testing"

	"tracekit/agent/internal/formattest"
	"tracekit/transcript"
)

func TestOnlyTheClosingMessageIsSpoken(t *testing.T) {
	const done, prompt = `{"role":"assistant","content":"Done"}`, `{"role":"user","content":"go on"}`
	request := `{"messages":[` + done + `,` + prompt + `]}`
	read(`{"role":"assistant","content":"First"}`, ask("a", "look", "{}"), done, request, done).
		Expect(t, "a passive open", "said Done", "said Done")
}

func TestSessionIsTheFolderWhenFilesShareAName(t *testing.T) {
	mine := Agent("mine", transcript.Layout{Files: []string{".mine/*/events.jsonl"}})
	if c := formattest.Read(mine, "/h/.mine/one/events.jsonl", ask("a", "look", "{}")).Call("a"); c.Session != "one" {
		t.Errorf("the session is %q", c.Session)
	}
}
