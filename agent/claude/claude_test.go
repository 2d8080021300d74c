package claude

import (
	"fmt"
	"testing"

	"tracekit/agent/internal/formattest"
)

func read(lines ...string) *formattest.Story { return formattest.Read(Agent(), "s.jsonl", lines...) }

func use(id, tool, input string) string {
	return fmt.Sprintf(`{"type":"assistant","sessionId":"s","cwd":"/p","timestamp":"2026-01-02T03:04:05Z",`+
		`"message":{"content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]}}`, id, tool, input)
}

func bash(command string) string { return use("a", "Bash", fmt.Sprintf(`{"command":%q}`, command)) }

func started(command string) string {
	return fmt.Sprintf(`{"type":"call-started","sessionId":"s","toolUseId":"a","name":"Bash","input":{"command":%q}}`,
		command)
}

func result(text string, failed bool, more string) string {
	return fmt.Sprintf(`{"type":"user","timestamp":"2026-01-02T03:04:06Z","message":{"content":[{"type":"tool_result",`+
		`"tool_use_id":"a","content":%q,"is_error":%t}]}%s}`, text, failed, more)
}

func said(uuid, text string) string {
	return fmt.Sprintf(`{"type":"user","uuid":%q,"message":{"content":%q}}`, uuid, text)
}

func notice(status, summary string) string {
	return fmt.Sprintf(`{"type":"queue-operation","content":%q}`,
		"<task-notification>\n<tool-use-id>a</tool-use-id>\n<status>"+status+"</status>\n<summary>"+summary+"</summary>")
}

const endTurn = `{"type":"assistant","message":{"content":[],"stop_reason":"end_turn"}}`

func TestOutcomes(t *testing.T) {
	for _, tc := range []struct{ command, result, want string }{
		{"ls", result("", false, `,"toolUseResult":{}`), "succeeded"},
		{"ls", result("Exit code 2", false, `,"toolUseResult":{}`), "succeeded"},
		{"ls", result("Exit code 2\nExit code 0", true, ""), "exited 2"},
		{"ls", result("ls: no such file", true, ""), "failed"},
		{"grep x", result("", false, `,"toolUseResult":{"returnCodeInterpretation":"No matches found"}`), "ran"},
		{"grep x", result("", false, `,"toolUseResult":{}`), "succeeded"},
		{"grep x", result("", false, ""), "ran"},
		{"make test", result("", false, ""), "succeeded"},
		{"make", result("", false, `,"toolUseResult":{"backgroundTaskId":"b1"}`), "background"},
		{"make", result("Command running in background with ID: b1", false, ""), "background"},
		{"make", result("Command running in background with ID: b1", false, `,"toolUseResult":{}`), "succeeded"},
		{"make", result("Exit code 143\nCommand timed out after 2m", true, ""), "failed"},
		{"make", result("no", true, `,"permissionDecision":{"decision":"reject"}`), "denied"},
		{"make", result("no", true, `,"toolDenialKind":"permission-rule"`), "denied"},
		{"make", result("Permission to use Bash has been denied.", true, ""), "denied"},
		{"make", result("Exit code 1\nPermission to use Bash has been denied.", true, ""), "exited 1"},
		{"make", result("The user doesn't want to proceed", true, ""), "interrupted stopped"},
		{"make", result("The user doesn't want to proceed", true,
			`,"toolDenialKind":"user-rejected","toolCallEnded":"stopped_during_run"`), "interrupted"},
		{"make", result("<tool_use_error>InputValidationError</tool_use_error>", true, ""), "rejected"},
		{"make", result("<tool_use_error>Cancelled: parallel tool call errored</tool_use_error>", true, ""), "interrupted"},
	} {
		read(bash(tc.command), tc.result).Expect(t, "a shell <"+tc.command+"> "+tc.want)
	}
}

func TestKinds(t *testing.T) {
	read(
		use("a", "Write", `{"file_path":"src/../x.go","content":"body"}`),
		use("b", "NotebookEdit", `{"notebook_path":"/n.ipynb"}`),
		use("c", "mcp__notes__save", `{"name":"n.txt","content":"private"}`),
		use("d", "WebFetch", `{"url":"https://example.invalid","prompt":"private"}`),
		use("e", "Grep", `{"pattern":"TODO","path":"src"}`),
		use("f", "Monitor", `{"command":"tail -f log"}`),
	).Expect(t, "a file /p/x.go open", "b file /n.ipynb open", "c mcp @notes [n.txt] open",
		"d network [https://example.invalid] open", "e passive [TODO src] open", "f shell <tail -f log> open")
}

func TestFields(t *testing.T) {
	c := read(bash("ls"), result("out", false, "")).Call("a")
	if c.Session != "s" || c.Cwd != "/p" || c.Line != 1 || c.Output != "out" || c.Ended.Sub(c.Time).Seconds() != 1 {
		t.Errorf("call is %+v", c)
	}
}

func TestBackgroundCommandEnds(t *testing.T) {
	for note, want := range map[string]string{
		notice("completed", `Background command "x" completed (exit code 0)`):                       "exited 0",
		notice("failed", `Background command "x" completed (exit code 0)" failed with exit code 3`): "exited 3",
		notice("killed", `Background command "x" was stopped`):                                      "ran",
	} {
		read(bash("make"), result("", false, `,"toolUseResult":{"backgroundTaskId":"b"}`), note, note).
			Expect(t, "a shell <make> "+want)
	}
}

func TestTwoRecordsOfOneCall(t *testing.T) {
	read(started("ls"), bash("ls")).Expect(t, "a shell <ls> open")
	read(started("rm x"), bash("ls")).Expect(t, "a shell <rm x> open CONFLICT another record of this call says: Bash ls")
	read(bash("ls"), result("Exit code 1", true, ""), result("", false, "")).
		Expect(t, "a shell <ls> exited 1 CONFLICT one record says exit status 1, another 0")
	read(result("", false, "")).Expect(t, "a result for call a, which the file does not hold")
}

func TestCallCutFromTheConversation(t *testing.T) {
	next := func(parent string) string { return `{"type":"attachment","uuid":"u3","parentUuid":"` + parent + `"}` }
	read(said("u1", "go"), started("ls"), next("u1"), endTurn).Expect(t, "a shell <ls> open", "turn ended")
	for _, cut := range []string{next("u2"), `{"type":"user","message":{"content":[]}}`} {
		read(said("u1", "go"), started("ls"), cut, endTurn).Expect(t,
			"a shell <ls> open CONFLICT it was started, but the conversation lacks it and is broken where it should be",
			"turn ended")
	}
}

func TestCallCutBeforeItsStartWasWritten(t *testing.T) {
	const sibling = `{"type":"assistant","uuid":"u3","parentUuid":"u2","message":{"content":[]}}`
	read(said("u1", "go"), sibling, started("ls"), endTurn).Expect(t,
		"a shell <ls> open CONFLICT it was started, but the conversation lacks it and is broken where it should be",
		"turn ended")
	read(sibling, said("u4", "go"), started("ls"), endTurn).Expect(t, "a shell <ls> open", "turn ended")
}

func TestHookRewritesCommand(t *testing.T) {
	hook := `{"type":"attachment","attachment":{"type":"hook_success","toolUseID":"a",` +
		`"stdout":"{\"hookSpecificOutput\":{\"updatedInput\":{\"command\":\"nice ls\"}}}"}}`
	read(started("ls"), hook, bash("ls"), result("", false, "")).Expect(t, "a shell <nice ls> succeeded")
	read(bash("ls"), result("", false, ""), hook).Expect(t, "a shell <ls> succeeded")
}

func TestTypedCommand(t *testing.T) {
	read(said("u", "<bash-input>a < b</bash-input>"), said("v", "<bash-stdout></bash-stdout>")).
		Expect(t, "u shell <a < b> ran typed")
	read(said("u", "<local-command-stdout>Conversation exported to /p/chat.txt</local-command-stdout>")).
		Expect(t, "u file /p/chat.txt ran typed")
}

func TestTurnOutlastsSubagents(t *testing.T) {
	read(
		use("a", "Agent", `{"prompt":"private"}`), result("", false, `,"toolUseResult":{"status":"async_launched"}`), endTurn,
		notice("completed", "done"), `{"isSidechain":true,`+endTurn[1:], endTurn,
	).Expect(t, "a passive succeeded", "turn ended")
}

func TestBranchCopiesAreSkipped(t *testing.T) {
	read(`{"forkedFrom":{"sessionId":"old"},` + bash("ls")[1:]).Expect(t)
}

func TestOldResumeCopiesAreSkipped(t *testing.T) {
	at := func(millisecond int, record string) string {
		return fmt.Sprintf(`%s,"uuid":"u","version":"1.0.100","timestamp":"2026-01-02T03:04:05.%03dZ"}`,
			record[:len(record)-1], millisecond)
	}
	read(at(0, said("", "go")), at(0, bash("old")), at(1, result("", false, "")), at(300, said("", "on")),
		at(330, bash("new"))).
		Expect(t, "a shell <new> open")
	read(at(0, said("", "go")), at(30, bash("ls")), at(30, result("", false, ""))).Expect(t, "a shell <ls> succeeded")
}

func FuzzParse(f *testing.F) {
	formattest.Fuzz(f, Agent(), started("ls"), bash("ls"), result("Exit code 1", true, ""), notice("failed", "x"),
		said("u", "<bash-input>x"), endTurn)
}
