package gemini

import "testing"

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

func TestFileToolsUnescapeTheirPath(t *testing.T) {
	for said, wrote := range map[string]string{"a%20b": "/p/a b", "100%": "/p/100%"} {
		read(message("write_file", `{"file_path":"`+said+`"}`, "scheduled", "", `""`)).Expect(t, "a file "+wrote+" open")
	}
}
