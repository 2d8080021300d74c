package copilot

import (
	"fmt"
	"testing"

	"tracekit/agent/internal/formattest"
	"tracekit/transcript"
)

func event(kind, data string, args ...any) string {
	return fmt.Sprintf(`{"type":%q,"parentId":null,"data":%s}`, kind, fmt.Sprintf(data, args...))
}

var header = event("session.start", `{"sessionId":"s","context":{"cwd":"/p"}}`)

func read(lines ...string) *formattest.Story {
	return formattest.Read(Agent(), "events.jsonl", append([]string{header}, lines...)...)
}

func use(id, tool, args string) string {
	return event("tool.execution_start", `{"toolCallId":%q,"toolName":%q,"arguments":%s}`, id, tool, args)
}

func bash(command string) string { return use("a", "bash", fmt.Sprintf(`{"command":%q}`, command)) }

func done(text, more string) string {
	return event("tool.execution_complete", `{"toolCallId":"a","success":true,"result":{"content":%q}%s}`, text, more)
}

func failed(code string) string {
	return event("tool.execution_complete", `{"toolCallId":"a","success":false,"error":{"code":%q}}`, code)
}

func TestOutcomes(t *testing.T) {
	const started = "<command started in background with shellId: 7>"
	ended := event("system.notification", `{"kind":{"type":"shell_completed","shellId":"7","exitCode":3}}`)
	for _, tc := range []struct{ result, want string }{
		{done("<exited with exit code 0>", `,"shellExecution":{"exitCode":2}`), "exited 2"},
		{done("<exited with exit code 0>\n<exited with exit code 4>", ""), "exited 4"},
		{done(tooLong, `,"shellExecution":{"exitCode":1}`), "rejected"},
		{done(started, ""), "background"},
		{done(started, "") + "\n" + ended, "exited 3"},
		{done("words that we do not know", ""), "ran"},
		{failed("denied"), "denied"},
		{failed("failure"), "failed"},
		{failed("new"), "interrupted"},
	} {
		read(bash("ls"), tc.result).Expect(t, "a shell <ls> "+tc.want)
	}
}

func TestKinds(t *testing.T) {
	read(use("a", "create", `{"path":"f"}`), use("b", "apply_patch", `"*** Delete File: g"`),
		use("c", "view", `{"path":"f"}`),
		event("tool.execution_start", `{"toolCallId":"d","toolName":"edit","mcpServerName":"notes"}`),
		event("tool.user_requested", `{"toolCallId":"e","toolName":"local_shell","arguments":{"command":"ls"}}`)).
		Expect(t, "a file /p/f open", "b file /p/g removed open", "c passive [f] open", "d mcp @notes open",
			"e shell <ls> open typed")
}

// The right-hand sides are what Copilot CLI 1.0.102 gave to the shell.
func TestCdIntoTheWorkingDirectoryIsNotRun(t *testing.T) {
	for said, ran := range map[string]string{
		"cd '/p' && a": "a", `cd "/p" && a`: "a", "cd /p/ && cd . && a": "a", "  cd  /p&&\n  a": "a", "cd /p; a": "a",
		"cd /p/q && a": "cd /p/q && a", "cd /p || a": "cd /p || a", "cd /p\na": "cd /p\na", "cd ~/p && a": "cd ~/p && a",
	} {
		read(bash(said)).Expect(t, "a shell <"+ran+"> open")
	}
}

func TestAHookMayRewriteACommand(t *testing.T) {
	ask := func(id, command, description string) string {
		return use(id, "bash", fmt.Sprintf(`{"command":%q,"description":%q}`, command, description))
	}
	ran := func(command, description string) string {
		const data = `{"hookType":"postToolUse","input":{"toolName":"bash","toolArgs":{"command":%q,"description":%q}}}`
		return event("hook.start", data, command, description)
	}
	for name, test := range map[string]struct {
		hooked bool
		lines  []string
		want   string
	}{
		"alone":          {true, []string{ran("nice ls", "")}, "nice ls"},
		"with no hook":   {false, []string{ran("nice ls", "List")}, "ls"},
		"beside another": {true, []string{ask("b", "pwd", "Where"), ran("nice ls", "List")}, "nice ls"},
		"another's":      {true, []string{ask("b", "pwd", "Where"), ran("pwd", "List")}, "ls"},
		"one of two":     {true, []string{ask("b", "pwd", "List"), ran("nice ls", "List")}, "ls"},
		"after its end":  {true, []string{done("", ""), ran("nice ls", "List")}, "ls"},
	} {
		var story formattest.Story
		log := story.Log("events.jsonl")
		log.Rewritten = test.hooked
		p := newParser(log)
		for _, line := range append([]string{header, ask("a", "ls", "List")}, test.lines...) {
			p.Parse(transcript.Parse(line))
		}
		if got := story.Call("a"); got.Command != test.want || got.Conflict != "" {
			t.Errorf("%s: the call is %+v, want the command %q", name, got, test.want)
		}
	}
}

func TestOnlyTheClosingMessageIsSpoken(t *testing.T) {
	end := event("assistant.turn_end", "{}")
	read(event("assistant.message", `{"content":"First","toolRequests":[{}]}`), bash("ls"), end,
		event("assistant.message", `{"content":"Report","parentToolCallId":"t"}`),
		event("assistant.turn_end", `{"parentToolCallId":"t"}`),
		event("assistant.message", `{"content":"Done","toolRequests":[]}`), end).
		Expect(t, "a shell <ls> open", "said Done", "turn ended")
}

func FuzzSession(f *testing.F) {
	formattest.Fuzz(f, Agent(), header, bash("cd /p && ./a"), done("<with shellId: 7>", ""), failed("denied"))
}
