package profile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tracekit/sensor"
)

func load(t *testing.T, text string) ([]*Profile, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "p.yaml")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(file)
}

func TestRecognise(t *testing.T) {
	profiles := Builtin()
	for line, want := range map[string]string{
		"/home/a/.local/share/claude/versions/2.1.9 claude -p x":                  "claude",
		"/x/claude-code/bin/claude.exe claude":                                    "claude",
		"/x/claude-code/bin/claude.exe ugrep -G x":                                "",
		"/usr/bin/node node /usr/local/bin/claude":                                "claude",
		"/usr/bin/node node --no-warnings /x/@anthropic-ai/claude-code/cli.js":    "claude",
		"/usr/bin/node node server.js /usr/local/bin/claude":                      "",
		"/usr/bin/python3 claude":                                                 "",
		"/x/bin/codex /x/bin/codex exec hi":                                       "codex",
		"/x/bin/codex /proc/self/exe --codex-run-as-process-setup 1":              "",
		"/usr/bin/node /usr/bin/node --max-old-space-size=9 /x/.bin/gemini -p hi": "gemini",
		"/h/.claude/remote/ccd-cli/2.1.9 claude":                                  "claude",
		"/x/copilot-linux-x64/copilot copilot -p hi":                              "copilot",
		"/usr/local/bin/copilot copilot svc deploy":                               "",
		"/usr/bin/node node /x/.bin/pi -p hi":                                     "pi",
		"/usr/bin/pi pi 100":                                                      "",
		"/x/opencode-ai/bin/opencode.exe opencode run":                            "opencode",
	} {
		words := strings.Fields(line)
		got := ""
		if p := Recognise(profiles, &sensor.Effect{Path: words[0], Argv: words[1:]}); p != nil {
			got = p.Name
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	const clean = "name: mine\nprocess:\n  - exe: ['**/mine']\nmessages:\n  files: [.mine/*.jsonl]\n  tools:\n" +
		"    sh: {kind: shell}\n---\nname: claude\nwrites: [~/.extra]\n"
	for _, text := range []string{
		clean, "\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), "---\n\n" + clean + "---\n",
	} {
		profiles, err := load(t, text)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		mine := profiles[len(profiles)-1]
		if !mine.Transcripts.Match("/h/.mine/a.jsonl", "/.mine/a.jsonl") || len(Layouts(profiles)) != 1 {
			t.Errorf("%q: the layout gives no transcripts", text)
		}
		if mine.Rule(UnderAgent, Image{Effect: &sensor.Effect{
			Path: "/usr/bin/git", Argv: []string{"git", "status"},
		}}) == nil {
			t.Errorf("%q: a new agent lacks everyone's housekeeping", text)
		}
		if claude := profiles[0]; !claude.Writes.Match("", "/.extra") || !claude.Writes.Match("", "/.claude.json") {
			t.Errorf("%q: the built-in profile was not extended", text)
		}
	}
}

func TestErrorsNameFileLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"name: claude\nwrite: [/x]\n":                                `p.yaml: line 2: unknown key "write"`,
		"name: claude\nwrites:\n  - x/y\n":                           `p.yaml: line 3: path pattern "x/y"`,
		"name: claude\n---\nname: Claude\n":                          `p.yaml: line 3: profile "Claude": it is not built in`,
		"name: claude\nhousekeeping:\n  - {name: a, under: [b]}\n":   `rule "a" is under "b"`,
		"name: claude\nhousekeeping:\n  - {name: a, run: ['...']}\n": "line 3: argv pattern",
		"name: claude\nhousekeeping:\n  -\n":                         "rule is empty",
		"name: claude\nshell: {guards: {a: [...]}}\n":                "a guard of a names no program",
		"name: claude\nshell: {forms: [pipe]}\n":                     `shell form "pipe"`,
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestPathExceptions(t *testing.T) {
	writes := Builtin()[0].Writes
	for rest, want := range map[string]bool{
		"/.claude/todos/1": true, "/.claude/hooks/x.sh": false, "/.claude/CLAUDE.md": false, "/.claudex": false,
	} {
		if got := writes.Match("/home/a"+rest, rest); got != want {
			t.Errorf("%s: got %v", rest, got)
		}
	}
}

// slowMatch is the definition that matchWords must agree with.
func slowMatch(pattern []word, argv []string) bool {
	switch {
	case len(pattern) == 0:
		return len(argv) == 0
	case pattern[0] == nil:
		return slowMatch(pattern[1:], argv) || len(argv) > 0 && slowMatch(pattern, argv[1:])
	}
	return len(argv) > 0 && pattern[0].match(argv[0]) && slowMatch(pattern[1:], argv[1:])
}

func FuzzArgv(f *testing.F) {
	f.Add("git ... {a,b*} ... c", "git x bb a c")
	f.Add("a ... ...", "a")
	f.Fuzz(func(t *testing.T, pattern, line string) {
		if len(pattern) > 40 || len(line) > 40 {
			return
		}
		a, err := NewArgv(pattern)
		if argv := strings.Fields(line); err == nil && (Argvs{a}).Match(argv) != slowMatch(a.words, slices.Clone(argv)) {
			t.Errorf("%q and %q", pattern, line)
		}
	})
}

func TestWhatAPersonOrAProjectKeepsUnderCodexIsNotItsOwn(t *testing.T) {
	profiles := Builtin()
	codex := profiles[slices.IndexFunc(profiles, func(p *Profile) bool { return p.Name == "codex" })]
	for rest, own := range map[string]bool{
		"worktrees/ab12/shop/total.py": false, "AGENTS.override.md": false, "skills/x/SKILL.md": false, ".env": false,
		"skills/.system/x/SKILL.md": true, "history.jsonl": true,
	} {
		if codex.Writes.Match("/h/.codex/"+rest, "/.codex/"+rest) != own {
			t.Errorf("%s: want own to be %t", rest, own)
		}
	}
}

func TestEndlessProfileIsRefusedAtTheLimit(t *testing.T) {
	if _, err := Load("/dev/zero"); err == nil || !strings.Contains(err.Error(), "at most") {
		t.Errorf("error is %v", err)
	}
}
