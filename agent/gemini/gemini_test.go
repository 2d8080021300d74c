package gemini

import (
	"fmt"
	"testing"

	"tracekit/agent/internal/formattest"
)

const header = `{"sessionId":"s","projectHash":"h","directories":["/p"]}`

func read(lines ...string) *formattest.Story {
	return formattest.Read(Agent(), "/chats/session-1.jsonl", append([]string{header}, lines...)...)
}

func message(tool, args, status, output, display string) string {
	return fmt.Sprintf(`{"id":"m","type":"gemini","timestamp":"2026-01-01T00:00:00Z","toolCalls":[{"id":"a","name":%q,`+
		`"args":%s,"status":%q,"result":[{"functionResponse":{"response":{"output":%q}}}],"resultDisplay":%s}]}`,
		tool, args, status, output, display)
}

func shell(status, output, display string) string {
	return message("run_shell_command", `{"command":"x"}`, status, output, display)
}

func TestShellResults(t *testing.T) {
	const pid = "\nProcess Group PGID: 9"
	for _, tc := range []struct{ status, output, display, want string }{
		{"scheduled", "", `""`, "open"},
		{"success", "<untrusted_context>\nOutput: hi" + pid + "\n</untrusted_context>", `"hi"`, "succeeded pid=9"},
		{"success", "Output: (empty)\nExit Code: 2\nBackground PIDs: 10" + pid, `"Command exited with code: 2"`,
			"exited 2 pid=9"},
		{"success", "Output: a\nExit Code: 3" + pid, `"a\nExit Code: 3\n"`, "succeeded pid=9"},
		{"success", "Output: a\nExit Code: 3" + pid, `[[{"text":"Exit "},{"text":"Code: 3  "}],[]]`, "succeeded pid=9"},
		{"success", "Output: a\nExit Code: 3\nExit Code: 3" + pid, `"a\nExit Code: 3"`, "exited 3 pid=9"},
		{"success", "Output: Process Group PGID: 1\nExit Code: 1" + pid, `"Process Group PGID: 1"`, "exited 1 pid=9"},
		{"success", "Output: (empty)\nSignal: 9" + pid, `""`, "ran pid=9"},
		{"success", "Command: x\nOutput: a\nError: (none)\nExit Code: 0\nSignal: (none)\nBackground PIDs: (none)" + pid,
			`"a"`, "exited 0 pid=9"},
		{"success", "Command moved to background (PID: 9). Output hidden.", `""`, "background pid=9"},
		{"success", "Command was cancelled by user before it could complete." + pid, `""`, "interrupted"},
		{"success", "Command injection detected: command substitution", `""`, "denied"},
		{"success", "a summary", `""`, "ran"},
		{"error", "Tool execution denied by policy.", `""`, "denied"},
		{"error", "spawn E2BIG", `""`, "failed"},
		{"cancelled", "[Operation Cancelled] Reason: Operation cancelled by user", `""`, "interrupted"},
	} {
		read(shell("scheduled", "", `""`), shell(tc.status, tc.output, tc.display)).Expect(t, "a shell <x> "+tc.want)
	}
}

func TestHistoryIsKept(t *testing.T) {
	done := shell("success", "Output: \nExit Code: 1\nProcess Group PGID: 9", `""`)
	read(
		`{"$set":{"messages":[`+done+`]}}`, done, shell("success", "<tool_output_masked>", `""`),
		`{"$patch":{"removeIds":["m"]}}`, `{"$rewindTo":"m"}`, `{"id":"u","type":"user","content":[{"text":"next"}]}`,
	).Expect(t, "a shell <x> exited 1 pid=9", "turn ended")
}

func TestOneDocument(t *testing.T) {
	formattest.Read(Agent(), "s.json", `{"sessionId":"s","projectHash":"h","messages":[`+message("replace",
		`{"file_path":"/f"}`, "success", "", `""`)+`]}`).
		Expect(t, "a file /f succeeded")
}

func TestRecordsDisagree(t *testing.T) {
	other := func(output string) string {
		return message("run_shell_command", `{"command":"y"}`, "success", output, `""`)
	}
	read(shell("scheduled", "", `""`), other("")).
		Expect(t, "a shell <x> ran CONFLICT another record of this call says: run_shell_command y")
	read(shell("scheduled", "", `""`),
		other("[System] Tool input parameters were modified by a hook before execution.")).Expect(t, "a shell <y> ran")
}

func TestKinds(t *testing.T) {
	read(message("write_file", `{"file_path":"f"}`, "success", "", `""`)).Expect(t, "a file /p/f succeeded")
	read(message("mcp_notes_save", `{"name":"n"}`, "success", "", `""`)).Expect(t, "a mcp [n] succeeded")
	read(message("web_fetch", `{"prompt":"read https://example.invalid now"}`, "success", "", `""`)).
		Expect(t, "a network [https://example.invalid] succeeded")
	read(fmt.Sprintf(`{"id":"u","type":"user","content":%q}`,
		"I ran the following shell command:\n```sh\necho \\`a\\\\b\\`\n```\n\nThis produced")).
		Expect(t, "u shell <echo `a\\b`> ran typed")
	read(`{"id":"u","type":"info","content":"Conversation shared to /p/chat.md"}`).Expect(t, "u file /p/chat.md ran typed")
}

func TestSubagentBelongsToItsParent(t *testing.T) {
	story := formattest.Read(Agent(), "/chats/parent/child.jsonl", `{"sessionId":"child","kind":"subagent"}`,
		shell("scheduled", "", `""`))
	if session := story.Call("a").Session; session != "parent" {
		t.Errorf("session is %q", session)
	}
}

func FuzzParse(f *testing.F) {
	formattest.Fuzz(f, Agent(), header, shell("scheduled", "", `""`),
		shell("success", "Output: \nExit Code: 1\nProcess Group PGID: 9", `[[{"text":"a"}]]`))
}
