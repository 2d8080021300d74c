package claude

import (
	"fmt"
	"strings"
	"testing"
)

func text(words, stop, more string) string {
	return fmt.Sprintf(`{"type":"assistant",%s"message":{"content":[{"type":"text","text":%q}],"stop_reason":%s}}`,
		more, words, stop)
}

func TestOnlyTheClosingMessageIsSpoken(t *testing.T) {
	const hooksRan = `{"type":"system","subtype":"stop_hook_summary"}`
	done := result("", false, `,"toolUseResult":{}`)
	read(text("First", `"tool_use"`, ""), bash("ls"), done, text("Sub", `"end_turn"`, `"isSidechain":true,`),
		text("Done", `"end_turn"`, "")).Expect(t, "a shell <ls> succeeded", "said Done", "turn ended")
	read(text("First", "null", ""), bash("ls"), done, text("One", "null", ""), hooksRan,
		text("Two", "null", ""), said("u", "go on"), text("Cut", "null", ""), said("v", "[Request interrupted by user]"),
		text("Last", "null", "")).Expect(t, "a shell <ls> succeeded", "said One", "said Two", "said Last")
	twice := text("Done", "null", `"uuid":"0123456789abcdef0123456789abcdef0123",`)
	read(twice, hooksRan, twice).Expect(t, "said Done")
}

func TestResultAboveItsCall(t *testing.T) {
	failed := result("Exit code 2", true, "")
	read(failed, bash("ls")).Expect(t, "a shell <ls> exited 2")
	read(failed).Expect(t, "a result for call a, which the file does not hold")
	read(failed, strings.Repeat("{}\n", 20), bash("ls")).
		Expect(t, "a result for call a, which the file does not hold", "a shell <ls> open")
}

func TestCallIDsMayRepeat(t *testing.T) {
	early := func(command string, second int) string {
		return strings.Replace(started(command), "{", fmt.Sprintf(`{"timestamp":"2026-01-02T03:04:%02dZ",`, second), 1)
	}
	reply := func(command, id string) string {
		return strings.Replace(bash(command), `"message":{`, fmt.Sprintf(`"message":{"id":%q,`, id), 1)
	}
	done, failed := result("", false, `,"toolUseResult":{}`), result("Exit code 2", true, "")
	read(early("ls", 1), reply("ls", "m1"), done, early("ls", 2), failed, reply("ls", "m2"), reply("pwd", "m3"), done,
		reply("ls", "m1")).Expect(t, "a shell <ls> succeeded", "a@2 shell <ls> exited 2", "a@3 shell <pwd> succeeded")
}

func TestARecordThatComesAgainIsNoNewCall(t *testing.T) {
	record := func(command string) string {
		return strings.Replace(bash(command), "{", `{"uuid":"0123456789abcdef0123456789abcdef0123",`, 1)
	}
	read(record("ls"), result("", false, `,"toolUseResult":{}`), record("pwd")).
		Expect(t, "a shell <ls> succeeded CONFLICT another record of this call says: Bash pwd")
}

func TestRefusalIsToldFromAnInterrupt(t *testing.T) {
	const words, kind = "The user doesn't want to proceed with this tool use.", `,"toolDenialKind":"user-rejected"`
	read(bash("ls"), result(words, true, kind)).Expect(t, "a shell <ls> interrupted stopped")
	read(bash("ls"), result(words, true, kind+`,"permissionDecision":{"decision":"reject"}`)).
		Expect(t, "a shell <ls> denied")
	read(bash("ls"), result(words, true, kind+`,"toolCallEnded":"stopped_during_run"`)).
		Expect(t, "a shell <ls> interrupted")
}
