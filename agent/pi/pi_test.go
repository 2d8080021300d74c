package pi

import (
	"fmt"
	"testing"

	"tracekit/agent/internal/formattest"
)

const header = `{"type":"session","id":"s","cwd":"/home/u/p"}`

func read(lines ...string) *formattest.Story {
	return formattest.Read(Agent(), "/copy/.pi/agent/sessions/p/s.jsonl", append([]string{header}, lines...)...)
}

func entry(message string, args ...any) string {
	return fmt.Sprintf(`{"type":"message","id":"e","parentId":null,"message":%s}`, fmt.Sprintf(message, args...))
}

func use(tool, args, stop string) string {
	return entry(`{"role":"assistant","stopReason":%q,"content":[{"type":"text","text":"First"},`+
		`{"type":"toolCall","id":"a","name":%q,"arguments":%s}]}`, stop, tool, args)
}

func answer(text string, failed bool, more string) string {
	return entry(`{"role":"toolResult","toolCallId":"a","content":[{"text":%q}],"isError":%t%s}`, text, failed, more)
}

var ls = use("bash", `{"command":"ls"}`, "toolUse")

func TestOutcomes(t *testing.T) {
	for _, tc := range []struct{ result, want string }{
		{answer("Command exited with code 2", false, ""), "succeeded"},
		{answer("Command exited with code 0\n\nCommand exited with code 2", true, ""), "exited 2"},
		{answer("Command timed out after 1 seconds", true, ""), "failed"},
		{answer("x\n\nCommand aborted", true, ""), "interrupted"},
		{answer(`Validation failed for tool "bash"`, true, ""), "rejected"},
	} {
		read(ls, tc.result).Expect(t, "a shell <ls> "+tc.want)
	}
	read(use("bash", `{"command":"ls"}`, "aborted")).Expect(t)
	read(entry(`{"role":"bashExecution","command":"ls","exitCode":1}`)).Expect(t, "e shell <ls> exited 1 typed")
}

func TestPaths(t *testing.T) {
	for name, want := range map[string]string{"f": "/home/u/p/f", "~/f": "/home/u/f", "file:///a%20b": "/a b"} {
		read(use("write", fmt.Sprintf(`{"path":%q}`, name), "toolUse")).Expect(t, "a file "+want+" open")
	}
}

func TestScripts(t *testing.T) {
	const calls = `,"nestedCalls":{"complete":%t,"calls":[{"id":"a/1","name":"bash","arguments":{"command":"ls"},` +
		`"status":"error","error":"Command exited with code 2"}]}`
	script := use("codemode", `{"code":"x"}`, "toolUse")
	read(script, answer("", false, fmt.Sprintf(calls, true))).Expect(t, "a passive succeeded", "a/1 shell <ls> exited 2")
	read(script, answer("", false, fmt.Sprintf(calls, false))).
		Expect(t, "a passive succeeded computed", "a/1 shell <ls> exited 2")
}

func TestOnlyTheClosingMessageIsSpoken(t *testing.T) {
	read(ls, entry(`{"role":"assistant","stopReason":"stop","content":[{"type":"text","text":"Done"}]}`)).
		Expect(t, "a shell <ls> open", "said Done", "turn ended")
}

func FuzzSession(f *testing.F) {
	formattest.Fuzz(f, Agent(), header, ls, answer("", true, `,"nestedCalls":{"calls":[{"id":"a/1","arguments":{}}]}`))
}
