package messages

import (
	"fmt"
	"testing"

	"tracekit/agent/internal/formattest"
	"tracekit/transcript"
)

var layout = transcript.Layout{Tools: map[string]transcript.Tool{
	"sh":   {Kind: transcript.Shell, Command: "run.script", Exit: "status"},
	"move": {Kind: transcript.File, Path: "from", To: "to", Cwd: "in"},
	"rm":   {Kind: transcript.File, Removes: true},
}}

func read(lines ...string) *formattest.Story {
	return formattest.Read(Agent("mine", transcript.Layout{}), "/logs/s1.jsonl", lines...)
}

func ask(id, tool, args string) string {
	return fmt.Sprintf(`{"role":"assistant","content":null,"tool_calls":[{"id":%q,"type":"function",`+
		`"function":{"name":%q,"arguments":%q}}]}`, id, tool, args)
}

func answer(id, content string) string {
	return fmt.Sprintf(`{"role":"tool","tool_call_id":%q,"content":%q}`, id, content)
}

func TestShapes(t *testing.T) {
	ls := ask("a", "bash", `{"command":"ls"}`)
	anthropic := `{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"bash","input":{"command":"ls"}}]}`
	for _, line := range []string{
		ls, anthropic, `[` + ls + `]`, `{"choices":[{"message":` + ls + `}]}`, `{"messages":[` + ls + `]}`,
		`{"timestamp":1.5e9,"message":` + anthropic + `}`,
		`{"request":{"messages":[]},"response":{"choices":[{"message":` + ls + `}]}}`,
		`{"output":[{"type":"function_call","call_id":"a","name":"bash","arguments":"{\"command\":\"ls\"}"}]}`,
	} {
		read(line).Expect(t, "a shell <ls> open")
		if calls := Calls(line, transcript.Layout{}); len(calls) != 1 || calls[0].Command != "ls" {
			t.Errorf("Calls(%s) = %+v", line, calls)
		}
	}
	read(`{"role":"assistant","function_call":{"name":"bash","arguments":"{\"cmd\":[\"ls\"]}"}}`,
		`{"role":"function","name":"bash","content":"x"}`).
		Expect(t, "line-1.0 shell [ls] ran")
	if session := read(ls).Call("a").Session; session != "s1" {
		t.Errorf("session is %q", session)
	}
}

func TestResults(t *testing.T) {
	for result, want := range map[string]string{
		answer("a", "exit code: 0"):      "ran",
		answer("a", `{"exit_code":2}`):   "exited 2",
		answer("a", `{"returncode":-9}`): "failed",
		answer("a", "Error: refused"):    "interrupted",
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","is_error":true}]}`: "failed",
	} {
		read(ask("a", "bash", `{"command":"ls"}`), result).Expect(t, "a shell <ls> "+want)
	}
	read(answer("z", "")).Expect(t, "a result for call z, which the file does not hold")
}

func TestLayout(t *testing.T) {
	formattest.Read(Agent("mine", layout), "s.jsonl",
		ask("a", "sh", `{"run":{"script":"ls"}}`), answer("a", `{"status":1}`),
		ask("b", "move", `{"from":"x","to":"y","in":"/p"}`), answer("b", "done"),
		ask("c", "rm", `{"path":["/x","/y"]}`), ask("d", "bash", `{"command":"ls"}`),
	).Expect(t, "a shell <ls> exited 1", "b file /p/x to /p/y succeeded", "c file /x removed /y removed open",
		"d passive [ls] open")
}

func TestReusedIDsAndRepeatedHistory(t *testing.T) {
	ls, pwd := ask("0", "bash", `{"command":"ls"}`), ask("0", "bash", `{"command":"pwd"}`)
	read(ls, answer("0", ""), pwd, answer("0", `{"exit_code":1}`)).
		Expect(t, "0 shell <ls> ran", "0#2 shell <pwd> exited 1")
	read("["+ls+","+answer("0", "")+","+pwd+","+answer("0", "")+","+ls+"]").
		Expect(t, "0 shell <ls> ran", "0#2 shell <pwd> ran", "0#3 shell <ls> open")
	request := `{"messages":[` + ls + `,` + answer("0", "") + `]}`
	read(`{"choices":[{"message":`+ls+`}]}`, request, request).Expect(t, "0 shell <ls> ran")
}

func TestValidate(t *testing.T) {
	if err := Validate(layout); err != nil {
		t.Error(err)
	}
	for _, bad := range []transcript.Layout{
		{Files: []string{"a/["}}, {Files: []string{"../x"}}, {Tools: map[string]transcript.Tool{"x": {Kind: "exec"}}},
	} {
		if Validate(bad) == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
}

func FuzzParse(f *testing.F) {
	formattest.Fuzz(f, Agent("mine", layout), ask("a", "sh", `{"run":{"script":"ls"}}`), answer("a", `{"status":1}`),
		`{"messages":[`+ask("b", "rm", `{"path":"x"}`)+`]}`)
}
