package record

import "testing"

func TestStripPromptsKeepsAllElse(t *testing.T) {
	for _, c := range []struct{ line, want string }{
		{
			`{"z":1.0, "type":"attachment","attachment":{"systemPrompt":["You are"],"prompt":"<tool-use-id>"},"a":"\u003e"}`,
			`{"z":1.0, "type":"attachment","attachment":{"systemPrompt":[],"prompt":"<tool-use-id>"},"a":"\u003e"}`,
		},
		{
			`{"toolCalls":[{"description":"This tool","args":{"description":"mine"}},{"description":"That"}]}`,
			`{"toolCalls":[{"description":"[omitted]","args":{"description":"mine"}},{"description":"[omitted]"}]}`,
		},
		{`{"content":"ok<system-reminder>Be good</system-reminder>"}`, `{"content":"ok[omitted]"}`},
		{`{"type":"session_meta","payload":{"id":"x","cw`, `{"type":"session_meta","payload":{"id":"x","cw`},
	} {
		if got := string(stripPrompts([]byte(c.line + "\n"))); got != c.want+"\n" {
			t.Errorf("got  %swant %s", got, c.want)
		}
	}
}
