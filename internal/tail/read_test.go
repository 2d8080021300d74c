package tail

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"tracekit/transcript"
)

const (
	rollout = `{"type":"session_meta","payload":{"id":"s"}}
{"timestamp":"2026-01-01T00:00:00Z","type":"response_item","payload":{"type":"function_call","call_id":"a",` +
		`"name":"shell_command","arguments":"{\"command\":\"ls\"}"}}
`
	chatMessage = `{"id":"m","type":"gemini","toolCalls":[{"id":"a","name":"run_shell_command","args":{"command":"ls"}}]}`
	plain       = `{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"bash",` +
		`"arguments":"{\"command\":\"ls\"}"}}]}` + "\n"
)

func document(messages ...string) string {
	return "{\n  \"sessionId\": \"s\", \"projectHash\": \"h\",\n  \"messages\": [\n" + strings.Join(messages, ",\n") +
		"\n  ]\n}"
}

func TestFormatComesFromContent(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(use("a", "ls"))
	for _, tc := range []struct{ agent, text string }{
		{"claude", `{"type":"mode"}` + "\n" + use("a", "ls")},
		{"claude", "\ufeff\r\n" + strings.ReplaceAll(use("a", "ls"), "\n", "\r\n\r\n")},
		{"claude", strings.TrimSpace(use("a", "ls"))},
		{"claude", wide},
		{"codex", rollout},
		{"codex", packed(rollout)},
		{"gemini", `{"sessionId":"s","projectHash":"h"}` + "\n" + chatMessage + "\n"},
		{"gemini", document(chatMessage)},
		{"generic", plain},
		{"generic", "[\n" + plain + "]\n"},
	} {
		r := newRig(t)
		r.add("copy", tc.text)
		r.read("copy", "opened copy", "a open")
		if got := r.entries[1].Agent; got != tc.agent {
			t.Errorf("%.40q is from %s, not %s", tc.text, got, tc.agent)
		}
	}
}

func TestNamedFileThatIsNoTranscript(t *testing.T) {
	r := newRig(t)
	r.add("notes", "hello\n")
	if err := Read([]string{r.path("notes")}, Options{}, r.emit); !errors.Is(err, errUnknownFormat) ||
		!strings.Contains(err.Error(), "notes") {
		t.Errorf("error is %v", err)
	}
	if err := Read([]string{r.path("none")}, Options{}, r.emit); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("error is %v", err)
	}
	r.add("archive.gz", "\x1f\x8bjunk")
	r.read(".")
}

func TestNamedPipe(t *testing.T) {
	r := newRig(t)
	r.must(syscall.Mkfifo(r.path("pipe"), 0o600))
	go os.WriteFile(r.path("pipe"), []byte(use("a", "ls")), 0) //nolint:errcheck // a failure shows as missing entries
	r.read("pipe", "opened pipe", "a open")
}

func TestHomeWithinANamedFolder(t *testing.T) {
	r := newRig(t)
	r.add("run/home/"+session, use("a", "ls"))
	r.add("run/home/.claude/settings.json", hooks("user"))
	r.read(".", "configured settings.json [user]", "opened s1.jsonl", "a open")
}

func TestProjectsBeyondTheLimit(t *testing.T) {
	r := newRig(t).watch(Options{})
	r.add("work/.mcp.json", "{}")
	for i := range maxProjects {
		r.tailer.AddProject(fmt.Sprint("/nonexistent/", i))
	}
	r.tailer.AddProject(r.path("work"))
	r.sync("configured .mcp.json []")
}

func TestReadingCarriesOnAfterDamage(t *testing.T) {
	r := newRig(t)
	long := strings.Replace(result("a"), "ok", strings.Repeat("x", 15<<20), 1)
	r.add("s", "junk\n"+`{"type":"us`+use("a", "ls")+long+strings.Repeat("\x00", 500)+use("b", "ls")+
		strings.TrimSpace(result("b"))+use("c", "ls"))
	r.read("s", "opened s", "damaged 1: a broken or incomplete record", "a open",
		"damaged 2: a broken or incomplete record", "a succeeded",
		"b open", "damaged 4: NUL bytes, as an interrupted write leaves them", "b succeeded", "c open")
}

func TestLineOverTheLimit(t *testing.T) {
	r := newRig(t)
	r.add("s", use("a", "ls"))
	r.must(os.Truncate(r.path("s"), maxLine+1000))
	r.add("s", "\n"+result("a"))
	r.read("s", "opened s", "a open", "damaged 2: a line longer than 128 MiB", "a succeeded")
}

func TestForkCopiesCountOnce(t *testing.T) {
	r := newRig(t)
	fork := func(text string) string { return strings.ReplaceAll(text, `"s1"`, `"s2"`) }
	r.add("a-fork", fork(`{"type":"queue-operation","sessionId":"s1","timestamp":"2026-02-01T00:00:00Z"}`+
		"\n"+ran("a", "ls")+use("b", "ls")))
	r.add("original", ran("a", "ls"))
	r.add("same-id-later", strings.Replace(use("a", "ls"), "2026", "2027", 1))
	r.read(".", "opened original", "a open", "a succeeded", "opened a-fork", "b open", "opened same-id-later", "a open")
}

func hooks(command string) string {
	return fmt.Sprintf(`{"hooks":{"Stop":[{"hooks":[{"command":%q}]}]}}`, command)
}

func inFolder(dir, record string) string { return fmt.Sprintf(`{"cwd":%q,`, dir) + record[1:] }

func TestPathInACopiedHomeBringsItsConfiguration(t *testing.T) {
	r := newRig(t)
	r.add(".claude/settings.json", hooks("user"))
	r.add(".claude/history.jsonl", use("no", "ls"))
	r.add("work/.claude/settings.local.json", hooks("project"))
	r.add(session, inFolder("/home/someone/work/src", use("a", "ls")))
	r.add(".claude/projects/-p/s1/subagents/agent-x.jsonl", use("b", "ls"))
	first := []string{"configured settings.json [user]"}
	main, sub := []string{"opened s1.jsonl", "configured settings.local.json [project]", "a open"},
		[]string{"opened agent-x.jsonl", "b open"}
	for _, name := range []string{".", ".claude", ".claude/projects/-p"} {
		r.read(name, slices.Concat(first, sub, main)...)
	}
	r.read(session, slices.Concat(first, main, sub)...)
}

func TestConfigurationIsFollowed(t *testing.T) {
	project := newRig(t)
	project.add(".claude/settings.json", hooks("parent"))
	r := newRig(t).watch(Options{})
	r.add(session, use("a", "ls"))
	r.add(".claude/settings.json", hooks("one"))
	r.sync("configured settings.json [one]", "opened s1.jsonl", "a open")
	r.write(".claude/settings.json", hooks("two"))
	r.sync("configured settings.json [two]")
	r.write(".claude/settings.json", `{"theme":"dark",`+hooks("two")[1:])
	r.sync()
	r.write(".claude/settings.json", `{"hooks`)
	r.sync()
	r.must(os.Remove(r.path(".claude/settings.json")))
	r.sync("configured settings.json []")

	r.tailer.AddProject(project.path("sub"))
	r.sync("configured settings.json [parent]")
	project.add("sub/.claude/settings.json", hooks("new"))
	r.finish("configured settings.json [new]")
}

func TestStartupFiles(t *testing.T) {
	r := newRig(t)
	r.add(".bashrc", ". ~/.tool/init.sh\n")
	r.add(".tool/init.sh", ". ~/.bashrc\nsh() { :; }\nno_such_program() { :; }\n")
	r.watch(Options{}).sync("configured .bashrc []", "configured init.sh []")
	if got := r.entries[1].Setup.Programs; !slices.Equal(got, []string{"sh"}) {
		t.Errorf("programs are %v", got)
	}
	r.add(".tool/init.sh", "x=1\n")
	r.add(".codex/shell_snapshots/a.sh", "x=1\n")
	r.finish("configured a.sh []", "configured init.sh []")
}

func TestAgentThatStartsHasItsProjectReadAtOnce(t *testing.T) {
	project, r := newRig(t), newRig(t).watch(Options{})
	r.tailer.AddProject(project.dir)
	r.sync()
	r.tailer.polled = time.Now().Add(time.Hour)
	project.add(".claude/settings.json", `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"new"}]}]}}`)
	r.sync()
	r.tailer.AddProject(project.dir)
	r.sync("configured settings.json [new]")
}

func TestScriptsWithNoShebang(t *testing.T) {
	r := newRig(t)
	r.add(".bashrc", "x=1\n")
	for name, text := range map[string]string{"plain": "ls\n", "proper": "#!/bin/sh\n", "binary": "\x7fELF\x00"} {
		r.add("bin/"+name, text)
		r.must(os.Chmod(r.path("bin/"+name), 0o755))
	}
	r.add("bin/notes", "ls\n")
	r.watch(Options{}).sync("configured .bashrc []")
	for name, want := range map[string]bool{"plain": true, "proper": false, "binary": false, "notes": false} {
		if slices.Contains(r.entries[0].Setup.Scripts, name) != want {
			t.Errorf("%s is a plain script: %v", name, !want)
		}
	}
}

func TestLinksInACopiedHome(t *testing.T) {
	r := newRig(t)
	r.add("real/f", "")
	for name, target := range map[string]string{
		"relative": "real", "absolute": "/home/dev/real", "dangling": "real/new", "loop": "loop",
	} {
		r.must(os.Symlink(target, r.path(name)))
	}
	for path, want := range map[string]string{
		"real/f": "/home/dev/real/f true", "relative/f": "/home/dev/real/f true", "absolute/": "/home/dev/real true",
		"absolute/a/b": "/home/dev/real/a/b false", "dangling": "/home/dev/real/new false", "loop/f": " false",
	} {
		if target, found := newLinks().resolve(&home{dir: r.dir}, "/home/dev/"+path); fmt.Sprint(target, " ", found) != want {
			t.Errorf("%s is %q, %v", path, target, found)
		}
	}
}

func TestLinksInChangedPaths(t *testing.T) {
	r := newRig(t).watch(Options{})
	r.add("real/f", "")
	r.must(os.Symlink("real", r.path("link")))
	r.add(session, strings.NewReplacer("Bash", "Write", "command", "file_path").Replace(use("a", r.path("link/new/file"))))
	r.sync("opened s1.jsonl", "a open")
	if got := r.entries[1].Call.Changes[0].Real; !strings.HasSuffix(got, "/real/new/file") {
		t.Errorf("Real is %q", got)
	}
}

func TestCodexCompressesAndArchives(t *testing.T) {
	const old, name = ".codex/sessions/2025/rollout-old.jsonl", ".codex/sessions/2026/01/01/rollout-a.jsonl"
	r := newRig(t)
	r.add(old, strings.ReplaceAll(rollout, "ls", "pwd"))
	r.watch(Options{}).add(name, rollout)
	r.sync("opened rollout-a.jsonl", "a open")
	for _, name := range []string{old, name} {
		r.add(name+".zst", packed(rollout))
		r.sync()
		r.must(os.Remove(r.path(name)))
	}
	r.sync("opened rollout-a.jsonl.zst")
	r.add(".codex/archived_sessions/x", "")
	r.must(os.Rename(r.path(name+".zst"), r.path(".codex/archived_sessions/rollout-a.jsonl.zst")))
	r.finish("opened rollout-a.jsonl.zst")
}

func TestGeminiRewritesItsDocument(t *testing.T) {
	const name = ".gemini/tmp/p/chats/session-1.json"
	second := strings.Replace(chatMessage, `"a"`, `"b"`, 1)
	r := newRig(t).watch(Options{})
	r.add(".gemini/tmp/p/.project_root", "/work\n")
	r.write(name, document(chatMessage))
	r.sync("opened session-1.json", "a open")
	if cwd := r.entries[1].Call.Cwd; cwd != "/work" {
		t.Errorf("cwd is %q", cwd)
	}
	for _, partial := range []string{"", document(chatMessage)[:60]} {
		r.write(name, partial)
		r.sync()
	}
	r.write(name, document(chatMessage, second))
	r.sync("b open")
	r.write(name, document(chatMessage)) // rewound
	r.finish()
	r.write(name, document(strings.Replace(chatMessage, `"ls"`, `"id"`, 1)))
	r.finish("altered: call a was reworded")
}

func TestLayoutAndRotation(t *testing.T) {
	r := newRig(t).watch(Options{Layouts: map[string]transcript.Layout{"mine": {Files: []string{"~/.mine/*.jsonl"}}}})
	r.add(".mine/log.jsonl", plain)
	r.sync("opened log.jsonl", "a open")
	if got := r.entries[1].Agent; got != "mine" {
		t.Errorf("agent is %q", got)
	}
	r.add(".mine/log.jsonl", `{"role":"tool","tool_call_id":"a","content":""}`+"\n")
	r.must(os.Rename(r.path(".mine/log.jsonl"), r.path(".mine/log.jsonl.1")))
	r.add(".mine/log.jsonl", strings.Replace(plain, `"a"`, `"b"`, 1))
	r.finish("a ran", "opened log.jsonl", "b open")
}

func TestSinceReadsWhatChangedMeanwhile(t *testing.T) {
	r := newRig(t)
	r.add(session, use("a", "ls")+strings.Replace(use("b", "ls"), "2026", "2100", 1))
	r.watch(Options{Since: time.Now().Add(-time.Hour)}).sync("opened s1.jsonl (backlog)", "a open (backlog)", "b open")
}

func TestOpencodeDatabase(t *testing.T) {
	const name = ".local/share/opencode/opencode.db"
	r := newRig(t).watch(Options{})
	r.add(name, "")
	r.sync("opened opencode.db")
	db, err := sql.Open("sqlite", r.path(name)+"?_pragma=journal_mode(wal)&_pragma=synchronous(off)")
	r.must(err)
	defer db.Close()
	_, err = db.Exec(`CREATE TABLE session (id, parent_id, directory);
		CREATE TABLE part (id, message_id, session_id, time_created, data);
		INSERT INTO part VALUES ('p', 'm', 's', 1,
		'{"type":"tool","callID":"a","tool":"bash","state":{"status":"running"}}')`)
	r.must(err)
	r.await("a open")
	r.read(name, "opened opencode.db", "a open")
	_, err = db.Exec(`UPDATE part SET data = replace(data, 'running', 'completed')`)
	r.must(err)
	r.must(db.Close())
	r.finish("a ran")
}
