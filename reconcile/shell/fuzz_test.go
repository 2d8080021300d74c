package shell

import (
	"errors"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"tracekit/internal/sh"
	"tracekit/reconcile/shell/shelltest"
)

func FuzzCommand(f *testing.F) {
	for _, command := range append(shelltest.Written(), shelltest.Startup, " <(a)<<'' ;\nE\nb; } > c") {
		f.Add(command)
	}
	f.Fuzz(survives)
}

func TestGarbledText(t *testing.T) {
	g := shelltest.New(*liveSeed, "zsh")
	for range 20 * *liveCount {
		survives(t, g.Garbled())
	}
}

// survives gives one text to everything that reads text.
func survives(t *testing.T, command string) {
	defer func() {
		if r := recover(); r != nil {
			t.Fatalf("%q: %v\n%s", command, r, debug.Stack())
		}
	}()
	forms := []Form{Eval, Exec, Subshell}
	Unwrap(command, forms)
	Begins(command, "ls", forms)
	Programs(command)
	ReadsCommands(strings.Split("python "+command, " "))
	for _, name := range []string{"bash", "dash", "zsh"} {
		env := testEnv(command, "ls")
		env.Shell = []string{name}
		check := NewCheck(command, env)
		for _, e := range append(loopEffects, effectOf("cut ls|-"), effectOf("connect 127.0.0.1:1"),
			effectOf("script /x /bin/sh|/x")) {
			check.Explain(e)
			check.Done()
		}
		_, _, _ = check.Missing(), check.Writes(), filesUsed(check)
	}
	if !utf8.ValidString(command) || strings.ContainsAny(command, "\x00"+"\x1c") {
		return
	}
	for _, w := range wrappers[:4] {
		got := Unwrap(w.wrap(command), []Form{w.form})
		if !slices.ContainsFunc(got, func(s string) bool { return Same(command, s) }) {
			t.Errorf("%s: unwraps to %q", w.name, got)
		}
	}
}

// fitsSlowly is the definition of a match.
func fitsSlowly(p, s string) bool {
	switch {
	case p == "":
		return s == ""
	case p[0] != 0:
		return s != "" && s[0] == p[0] && fitsSlowly(p[1:], s[1:])
	}
	return fitsSlowly(p[2:], s) || s != "" && (p[1] == anyText[1] || s[0] != '/') && fitsSlowly(p, s[1:])
}

func TestEverySmallPattern(t *testing.T) {
	all := func(n int, parts ...string) []string {
		texts := []string{""}
		for start := 0; n > 0; n-- {
			level := texts[start:]
			start = len(texts)
			for _, text := range level {
				for _, part := range parts {
					texts = append(texts, text+part)
				}
			}
		}
		return texts
	}
	subjects := all(5, "a", "b", "/")
	for _, p := range all(5, "a", "b", "/", string(anyText), string(anyName)) {
		for _, s := range subjects {
			if got := pattern(p).match(s, false); got != fitsSlowly(p, s) {
				t.Fatalf("%q against %q: %v", p, s, got)
			}
		}
	}
}

// Hostile text must neither overflow the stack nor take time out of proportion.
func TestHugeScripts(t *testing.T) {
	for _, unit := range []string{
		"(", "$(", "{ ", "if ", "${x:-", "$((", "a&&", "a|", "eval ", "{a,b}", "*", "cd a;", "f(){ ", "exec ", "`", "x=$x$x;",
		"a>b;",
	} {
		command := strings.Repeat(unit, 16<<10/len(unit)) + "a"
		check := NewCheck(command, testEnv(command))
		check.Explain(effectOf("exec a|" + strings.Repeat("a", 4096)))
		if missing := check.Missing(); len(missing) > 1 {
			t.Errorf("%q: missing %q", unit, missing)
		}
	}
	if _, err := sh.Parse(strings.Repeat("(", sh.MaxScript)); !errors.Is(err, sh.ErrTooDeep) {
		t.Errorf("a megabyte of brackets: %v", err)
	}
}
