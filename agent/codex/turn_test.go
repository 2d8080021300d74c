package codex

import (
	"testing"

	"tracekit/agent/internal/formattest"
)

func says(text, phase string) string {
	return line(2, "response_item", `{"type":"message","role":"assistant","phase":%s,"content":[{"text":%q}]}`, phase,
		text)
}

func TestOnlyTheClosingMessageIsSpoken(t *testing.T) {
	complete, aborted := line(3, "event_msg", `{"type":"task_complete"}`), line(3, "event_msg", `{"type":"turn_aborted"}`)
	read(says("First", "null"), function("a", "update_plan", "{}"), says("Summary", "null"), line(2, "compacted", "{}"),
		says("Aside", `"commentary"`), complete, says("Done", `"final_answer"`), complete, says("Cut", "null"), aborted,
		says("Last", "null")).
		Expect(t, "a passive open", "turn ended", "said Done", "turn ended", "turn ended", "said Last")
	child := line(0, "session_meta", `{"id":"child","parent_thread_id":"s"}`)
	formattest.Read(Agent(), "r.jsonl", child, says("Report", "null"), complete).Expect(t)
}

func TestCallIDsMayRepeat(t *testing.T) {
	again := line(5, "response_item", `{"type":"function_call","call_id":"a","name":"shell","arguments":{"cmd":"pwd"}}`)
	story := read(function("a", "shell", `{"cmd":"ls"}`), item(1, "a", "ls", 0), again, item(5, "a", "pwd", 1))
	story.Expect(t, "a shell <ls> exited 0", "a@2 shell <pwd> exited 1")
	if key := story.Call("a@2").Key; key != "a" {
		t.Errorf("the key is %q", key)
	}
}

func TestComputedCommandsWithNoItems(t *testing.T) {
	legacy := line(0, "session_meta", `{"id":"s","history_mode":"legacy"}`)
	source := `await tools.exec_command({cmd: "ls"}); await tools.exec_command({cmd: "touch " + 7})`
	formattest.Read(Agent(), "r.jsonl", legacy, exec(1, "s", source), output(2, "s", completed)).
		Expect(t, "s shell <ls> ran tentative", "s#script passive ran computed")
}
