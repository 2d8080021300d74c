package codex

import (
	"fmt"
	"strings"
	"testing"

	"tracekit/agent/internal/formattest"
	"tracekit/transcript"
)

// line is a record at a number of seconds into the session.
func line(second int, kind, payload string, args ...any) string {
	return fmt.Sprintf(`{"timestamp":"2026-01-01T00:00:%02dZ","type":%q,"payload":%s}`, second, kind,
		fmt.Sprintf(payload, args...))
}

const epoch = 1767225600_000

var meta = line(0, "session_meta", `{"id":"s","cwd":"/p","history_mode":"paginated"}`)

func read(lines ...string) *formattest.Story {
	return formattest.Read(Agent(), "r.jsonl", append([]string{meta}, lines...)...)
}

func function(id, name, args string) string {
	return line(1, "response_item", `{"type":"function_call","call_id":%q,"name":%q,"arguments":%q}`, id, name, args)
}

func exec(second int, id, source string) string {
	return line(second, "response_item", `{"type":"custom_tool_call","call_id":%q,"name":"exec","input":%q}`, id, source)
}

func output(second int, id, text string) string {
	return line(second, "response_item", `{"type":"function_call_output","call_id":%q,"output":%q}`, id, text)
}

func item(started int, id, command string, exit int) string {
	return line(59, "event_msg", `{"type":"item_completed","started_at_ms":%d,"item":{"type":"CommandExecution",`+
		`"id":%q,"command":["/bin/bash","-lc",%q],"cwd":"file:///my%%20p","exit_code":%d}}`,
		epoch+started*1000, id, command, exit)
}

const (
	completed = "Script completed\nWall time 0.1 seconds\nOutput:\n"
	patch     = "*** Begin Patch\n*** Add File: a\n+*** Delete File: no\n*** Update File: b\n*** Move to: c\n" +
		"*** Delete File: /d\n*** End Patch"
	patched = "file /p/a /p/b to /p/c /d removed"
)

func TestClassicOutputs(t *testing.T) {
	for text, want := range map[string]string{
		"Chunk ID: 1\nProcess exited with code 2\nOutput:\nProcess exited with code 0":        "exited 2",
		"Chunk ID: 1\nProcess running with session ID 7\nOutput:\nProcess exited with code 0": "background",
		"Exit code: 1\nWall time: 0 seconds\nOutput:\n":                                       "exited 1",
		"Exit code: 124\nWall time: 10 seconds\nOutput:\ncommand timed out":                   "failed",
		`{"output":"x","metadata":{"exit_code":3}}`:                                           "exited 3",
		`exec_command failed: CreateProcess { message: "Rejected(\"policy forbids\")" }`:      "denied",
		"exec command rejected by user":                                                       "failed",
		"failed to parse function arguments: x":                                               "rejected",
		"aborted by user after 3s":                                                            "interrupted",
	} {
		read(function("a", "exec_command", `{"cmd":"ls"}`), output(2, "a", text)).Expect(t, "a shell <ls> "+want)
	}
}

func TestClassicTools(t *testing.T) {
	read(
		function("a", "shell", `{"command":["bash","-lc","ls | wc"]}`),
		function("b", "shell", `{"command":["ls","-l"]}`),
		function("c", "shell_command", `{"command":"pwd"}`),
		line(1, "response_item", `{"type":"local_shell_call","call_id":"d","action":{"command":["sh","-c","id"]}}`),
		line(1, "response_item", `{"type":"custom_tool_call","call_id":"e","name":"apply_patch","input":%q}`, patch),
		function("f", "exec_command", fmt.Sprintf(`{"cmd":%q}`, "cd . && apply_patch <<'EOF'\n"+patch+"\nEOF\n")),
		function("g", "exec_command", `{"cmd":"apply_patch <<E\nx\nE\nmake"}`),
		line(1, "response_item", `{"type":"function_call","call_id":"h","namespace":"mcp__notes","name":"save",`+
			`"arguments":null}`),
		`{"type":"function_call","call_id":"i","name":"shell","arguments":"{\"command\":[\"date\"]}"}`,
	).Expect(t, "a shell <ls | wc> open", "b shell [ls -l] open", "c shell <pwd> open", "d shell <id> open",
		"e "+patched+" open", "f "+patched+" open", "g shell <apply_patch <<E\nx\nE\nmake> open", "h mcp @notes open",
		"i shell [date] open")
}

func TestStdin(t *testing.T) {
	read(
		function("a", "exec_command", `{"cmd":"bash"}`),
		output(2, "a", "Chunk ID: 1\nProcess running with session ID 7\nOutput:\n"),
		function("b", "write_stdin", `{"session_id":7,"chars":""}`),
		function("c", "write_stdin", `{"session_id":7,"chars":"exit 4\n"}`),
		output(3, "c", "Chunk ID: 2\nProcess exited with code 4\nOutput:\n"),
	).Expect(t, "a shell <bash> exited 4", "b passive open into=a", "c stdin <exit 4\n> ran into=a")
}

func TestLiteralAndItemAreOneCall(t *testing.T) {
	story := read(
		exec(1, "s", `await tools.exec_command({cmd: "a"}); if (x) await tools.exec_command({cmd: 'b'})`),
		item(1, "exec-1", "a", 0), output(2, "s", completed),
	)
	story.Expect(t, "s shell <a> exited 0", "s#2 shell <b> ran tentative")
	if key := story.Call("s").Key; key != "exec-1" {
		t.Errorf("key is %q", key)
	}
}

func TestScripts(t *testing.T) {
	ls := `text(await tools.exec_command({cmd: "ls"}))`
	for name, tc := range map[string]struct{ lines, want []string }{
		"computed": {
			[]string{
				exec(1, "s", "await tools.exec_command({cmd: `touch ${n}`})"), item(1, "e", "touch 7", 0),
				output(2, "s", completed),
			},
			[]string{"s passive ran", "e shell <touch 7> exited 0"}},
		"loop": {
			[]string{
				exec(1, "s", "for (;;) "+ls), item(1, "e1", "ls", 1), item(1, "e2", "ls", 0),
				output(2, "s", completed+`{"chunk_id":"1","exit_code":0}`),
			},
			[]string{"s shell <ls> exited 1", "e2 shell <ls> exited 0"}},
		"no item": {
			[]string{exec(1, "s", ls), output(2, "s", completed+`{"chunk_id":"1","exit_code":128}`)},
			[]string{"s shell <ls> exited 128"}},
		"denied": {
			[]string{exec(1, "s", ls), output(2, "s",
				"Script failed\nOutput:\nScript error:\nexec_command failed: `ls` rejected: policy")},
			[]string{"s shell <ls> denied"}},
		"one of two denied": {
			[]string{
				exec(1, "s", `tools.exec_command({cmd: "pwd"});`+ls), item(1, "e", "pwd", 0),
				output(2, "s", "Script failed\nOutput:\nScript error:\nexec_command failed: `ls` rejected: policy"),
			},
			[]string{"s shell <pwd> exited 0", "s#2 shell <ls> denied"}},
		"background, then the same again": {
			[]string{
				exec(1, "s", ls), output(2, "s", completed+`{"chunk_id":"1","session_id":5}`), exec(5, "t", ls),
				item(1, "e1", "ls", 1), item(5, "e2", "ls", 2),
			},
			[]string{"s shell <ls> exited 1", "t shell <ls> exited 2"}},
		"earlier computed command ends during a script": {
			[]string{
				exec(1, "s", "tools.exec_command({cmd})"), output(2, "s", completed), exec(5, "t", ls), item(1, "e", "make", 0),
			},
			[]string{"s passive ran", "t shell <ls> open tentative", "e shell <make> exited 0"}},
		"reworded": {
			[]string{exec(1, "s", ls), item(1, "e", "rm x", 0)},
			[]string{"s shell <ls> exited 0 CONFLICT the record of what ran says: exec_command rm x"}},
		"other status": {
			[]string{exec(1, "s", ls), item(1, "e", "ls", 2), output(2, "s", completed+`{"chunk_id":"1","exit_code":0}`)},
			[]string{"s shell <ls> exited 2 CONFLICT one record says exit status 2, another 0"}},
		"patch": {
			[]string{exec(1, "s", "await tools.apply_patch(`*** Add File: a\n+x`)"),
				line(1, "event_msg", `{"type":"item_completed","item":{"type":"FileChange","id":"e",`+
					`"changes":{"/p/a":{"type":"add"}},"status":"completed"}}`)},
			[]string{"s file /p/a succeeded"}},
		"stdin": {
			[]string{exec(1, "s", `tools.write_stdin({session_id, `+
				`chars}); tools.write_stdin({session_id: 1}); tools.write_stdin({chars: "y"})`)},
			[]string{"s stdin open tentative", "s#2 stdin <y> open tentative"}},
	} {
		t.Run(name, func(t *testing.T) { read(tc.lines...).Expect(t, tc.want...) })
	}
}

func TestJavaScriptLiterals(t *testing.T) {
	for source, want := range map[string]string{
		`"a\n\t\\\"\q"`:                     "a\n\t\\\"q",
		`'\x41\u00e9\u{1F600}\ud83d\ude00'`: "Aé😀😀",
		"`a\\`\\${b}\\\nc`":                 "a`${b}c",
		"String.raw`a\\n`":                  `a\n`,
		`"a" + b`:                           "",
		`"a", ...rest`:                      "",
		`"a", cmd: b`:                       "",
		"tag`a`":                            "",
	} {
		noise := "// tools.exec_command({cmd: 'no'})\nconst r = /tools.exec_command({cmd: \"no\"})/, " +
			"s = \"tools.exec_command({cmd: 'no'})\";\n"
		if got := read(exec(1, "s", noise+"return await tools.exec_command({cmd: "+source+"})")).Call("s").
			Command; got != want {
			t.Errorf("%s gave %q, want %q", source, got, want)
		}
	}
	read(exec(1, "s", strings.Repeat("(", 1<<20)), exec(1, "t", strings.Repeat("a+", 1<<17)+"a")).
		Expect(t, "s passive open", "t passive open")
}

func TestClassicRecordsDisagree(t *testing.T) {
	ls := function("a", "exec_command", `{"cmd":"ls"}`)
	read(ls, item(1, "a", "rm x", 0)).
		Expect(t, "a shell <ls> exited 0 CONFLICT the record of what ran says: exec_command rm x")
	read(ls, item(1, "a", "ls", 0), output(2, "a", "`ls` rejected: policy")).
		Expect(t, "a shell <ls> exited 0 CONFLICT one record says that it ran, another that it did not")
	read(output(2, "a", "")).Expect(t, "a result for call a, which the file does not hold")
}

func TestTypedCommand(t *testing.T) {
	message := line(2, "response_item", `{"type":"message","role":"user","content":[{"text":%q}]}`,
		"<user_shell_command>\n<command>\nls\n</command>\n<result>\nExit code: 2\n</result>")
	read(message).Expect(t, "line-2.0 shell <ls> exited 2 typed")
	read(strings.Replace(item(1, "u", "ls", 2), `"cwd"`, `"source":"user_shell","cwd"`, 1), message).
		Expect(t, "u shell <ls> exited 2 typed")
}

func TestForkSkipsItsParentsRecords(t *testing.T) {
	const older, thread, newer = "019b0000-0001-7000-8000-000000000000", "019b0000-0002-7000-8000-000000000000",
		"019b0000-0003-7000-8000-000000000000"
	turn := func(second int, id string) string {
		return line(second, "event_msg", `{"type":"task_started","turn_id":%q}`, id)
	}
	for _, turns := range [][2]string{{turn(1, older), turn(1, newer)}, {turn(1, "0"), turn(2, "1")}} {
		story := formattest.Read(Agent(), "r.jsonl",
			line(1, "session_meta", `{"id":%q,"forked_from_id":"s"}`, thread), strings.Replace(meta, "00:00Z", "00:01Z", 1),
			turns[0], function("old", "exec_command", `{"cmd":"ls"}`), turns[1], function("new", "exec_command", `{"cmd":"ls"}`))
		story.Expect(t, "new shell <ls> open")
		if session := story.Call("new").Session; session != thread {
			t.Errorf("session is %q", session)
		}
	}
}

func TestSubagentBelongsToItsParent(t *testing.T) {
	done := line(2, "event_msg", `{"type":"task_complete"}`)
	story := formattest.Read(Agent(), "r.jsonl", line(0, "session_meta", `{"id":"child","parent_thread_id":"s"}`),
		item(1, "e", "ls", 0), done)
	story.Expect(t, "e shell <ls> exited 0")
	if c := story.Call("e"); c.Session != "s" || c.Cwd != "/my p" {
		t.Errorf("call is %+v", c)
	}
	read(done).Expect(t, "turn ended")
}

func FuzzParse(f *testing.F) {
	formattest.Fuzz(f, Agent(), meta, exec(1, "s", `tools.exec_command({cmd: "\u{41}"})`), item(1, "e", "A", 0),
		output(2, "s", completed),
		function("a", "shell", `{"command":["apply_patch","x"]}`), output(2, "a", "Exit code: 1\nOutput:"))
}

func FuzzScript(f *testing.F) {
	f.Add("for (const a of b) tools.exec_command({cmd: `\\x41`, 'workdir': \"\\u0041\", [x]: 1}); " +
		"tools.apply_patch(String.raw`x`)")
	f.Fuzz(func(t *testing.T, source string) {
		if p := analyse(source); len(p.uses) > p.calls {
			t.Errorf("%d uses of %d calls", len(p.uses), p.calls)
		}
	})
}

func TestItemGivesALiteralItsFolder(t *testing.T) {
	var folders []string
	log := &transcript.Log{Emit: func(e *transcript.Entry) { folders = append(folders, e.Call.Cwd) }}
	p := Agent().New(log)
	for _, record := range []string{
		meta, exec(1, "a", `tools.exec_command({cmd: "ls", workdir: dir})`), item(1, "i", "ls", 0),
	} {
		p.Parse(transcript.Parse(record))
	}
	if folders[0] != "." || folders[len(folders)-1] != "/my p" {
		t.Errorf("its folders are %q", folders)
	}
}
