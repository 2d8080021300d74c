package places

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tracekit/internal/record"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// build makes folders, and links written "name -> text", in a new folder that $ stands for.
func build(t *testing.T, entries ...string) string {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	for _, entry := range entries {
		name, text, isLink := strings.Cut(strings.ReplaceAll(entry, "$", top), " -> ")
		switch {
		case err != nil:
		case isLink:
			err = os.Symlink(text, filepath.Join(top, name))
		default:
			err = os.MkdirAll(filepath.Join(top, name), 0o755)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return top
}

// foldersOf lists a view's places that lie in top.
func foldersOf(view *sensor.View, top string) (text string) {
	if view == nil {
		return ""
	}
	for _, p := range view.Folders {
		if rest, ok := strings.CutPrefix(p.Path, top); ok {
			text += fmt.Sprintf("%s=$%s ", p.Name, rest)
		}
	}
	return strings.TrimSpace(text)
}

func TestFinder(t *testing.T) {
	profiles := profile.Builtin()
	for _, c := range []struct {
		entries   []string
		env, want string
	}{
		{[]string{"h/.claude"}, "", ""},
		{[]string{"h/dot/c", "h/.claude -> dot/c"}, "", "~/.claude=$/h/dot/c"},
		{[]string{"disk", "h -> $/disk"}, "", "~=$/disk"},
		{[]string{"h/.claude", "h/.claude/todos -> ../../big/t"}, "", "~/.claude/todos=$/big/t"},
		{[]string{"h", "h/.claude -> .claude"}, "", ""},
		{[]string{"h", "l -> real"}, "CLAUDE_CONFIG_DIR=$/l/cfg", "~/.claude=$/real/cfg ~/.claude=$/l/cfg"},
		{[]string{"h"}, "CLAUDE_CONFIG_DIR=cfg", "~/.claude=$/cwd/cfg"},
		{[]string{"h", "c", "c/projects -> $/p"}, "CLAUDE_CONFIG_DIR=$/c", "~/.claude=$/c ~/.claude/projects=$/p"},
		{[]string{"h"}, "CLAUDE_CONFIG_DIR=$/h/.claude/", ""},
		{[]string{"h"}, "CODEX_HOME=$/other", ""},
		{[]string{"h"}, "TMPDIR=$/t", "/tmp=$/t"},
	} {
		top := build(t, c.entries...)
		e := sensor.Effect{Kind: sensor.Exec, Path: "/opt/claude", Argv: []string{"claude"}, Cwd: top + "/cwd"}
		e.Env = []string{"HOME=" + top + "/h", strings.ReplaceAll(c.env, "$", top)}
		NewFinder(profiles, map[uint32]string{0: top + "/h"}, nil).Amend(&e)
		if got := foldersOf(e.View, top); got != c.want {
			t.Errorf("%q with %s: got %q, want %q", c.entries, c.env, got, c.want)
		}
	}
}

func TestOtherProgramsKeepOnlyTheirJoinKeys(t *testing.T) {
	e := sensor.Effect{Kind: sensor.Exec, Path: "/bin/sh", Env: []string{"HOME=/h", "CALL=1", "TMPDIR=/t"}}
	NewFinder(profile.Builtin(), nil, []string{"CALL", "TMPDIR"}).Amend(&e)
	if fmt.Sprint(e.Env) != "[CALL=1 TMPDIR=/t]" || e.View != nil {
		t.Errorf("got %q and the view %v", e.Env, e.View)
	}
}

func TestStored(t *testing.T) {
	profiles, top := profile.Builtin(), build(t, "copy/dot/c", "copy/.claude -> dot/c", "cfg")
	const rel = ".claude/projects/p/s.jsonl"
	for _, c := range []struct{ file, rel, cwd, want string }{
		{top + "/copy/" + rel, rel, "/home/dev/app", "~/.claude=/home/dev/dot/c"},
		{top + "/cfg/projects/p/s.jsonl", "", "/home/dev/app", "~/.claude=" + top + "/cfg"},
		{top + "/cfg/projects/p/s.jsonl", "", top + "/cfg", ""},
		{top + "/s.jsonl", "", "/home/dev/app", ""},
	} {
		var stored Stored
		stored.Opened(&transcript.Entry{Agent: "claude", File: c.file, Rel: c.rel}, profiles)
		e := sensor.Effect{Kind: sensor.Exec, Path: "/opt/claude", Argv: []string{"claude"}, Cwd: c.cwd}
		stored.Amend(&e, profiles, []record.User{{Home: "/home/dev"}})
		if got := strings.ReplaceAll(foldersOf(e.View, ""), "$", ""); got != c.want {
			t.Errorf("%s: got %q, want %q", c.file, got, c.want)
		}
	}
}
