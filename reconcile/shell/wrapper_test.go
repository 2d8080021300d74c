package shell

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func quote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'"'"'`) + "'" }

var wrappers = []struct {
	name string
	form Form
	wrap func(command string) string
}{
	{"eval", Eval, func(c string) string {
		return `source /h/snap.sh 2>/dev/null || true && \builtin shopt -u extglob || true && ` +
			`{ 'eval' 'case "$X" in *) :;; esac' || :; } && eval ` +
			quote(c) + " < /dev/null && pwd -P >| /tmp/claude-2ec1-cwd"
	}},
	{"eval with the redirection as words", Eval, func(c string) string {
		return "source /h/snap.sh && eval " + quote(c) + ` \< /dev/null && pwd -P >| /tmp/claude-2ec1-cwd`
	}},
	{"eval in zsh", Eval, func(c string) string {
		return "source /h/snap.sh && setopt NO_EXTENDED_GLOB ${(L)x} 2>/dev/null || true && eval " + quote(c) +
			" && pwd -P >| /tmp/c"
	}},
	{"eval after many steps", Eval, func(c string) string {
		return strings.Repeat("{ unset -f x; } >/dev/null 2>&1 || true && ", 40) + "eval " + quote(c) + " && pwd -P >| /tmp/c"
	}},
	{"exec", Exec, func(c string) string {
		return strings.Repeat("A=\"${B+x}\"\nif [ -n \"$A\" ]; then export B; else builtin unset B; fi\n", 600) +
			"\nexec '/bin/bash' -c " + quote(c)
	}},
	{"exec on one line", Exec, func(c string) string { return ". /h/snap.sh && exec /bin/zsh -lc " + quote(c) }},
	{"subshell with a trap", Subshell, func(c string) string {
		return "shopt -u extglob; f=/tmp/g/bgpids.tmp\n(\n  trap 'jobs -p > \"$f\"' EXIT\n" + c +
			"\n)\n__code=$?\nexit $__code"
	}},
	{"subshell", Subshell, func(c string) string {
		return "(\n" + c + "\n); __code=$?; pgrep -g 0 >/tmp/p.tmp 2>&1; exit $__code;"
	}},
	{"braces", Subshell, func(c string) string {
		if !strings.HasSuffix(c, "&") {
			c += ";"
		}
		return "shopt -u extglob; { " + c + " }; __code=$?; pgrep -g 0 >/tmp/p.tmp 2>&1; exit $__code;"
	}},
}

var wrapped = []string{
	"ls -la", "cat > f <<'EOF'\nit's \"$HOME\" )\nEOF", "sleep 3 &", "ls # a comment", "echo 'unclosed", "if true; then",
	"echo )", "( cd x && make ); exit 3", "{ a; b; }", "eval 'ls'", "true\nexec bash -c 'ls'", "find . -exec rm {} \\;",
	"ls;", "trap 'rm x' EXIT\nls", "echo \\\n  a", "echo é", "printf 'a\r\nb'",
}

func TestUnwrap(t *testing.T) {
	for _, w := range wrappers {
		for _, command := range wrapped {
			script := w.wrap(command)
			got := Unwrap(script, []Form{w.form})
			if !slices.ContainsFunc(got, func(s string) bool { return Same(command, s) }) || got[len(got)-1] != script {
				t.Errorf("%s: %q unwraps to %q", w.name, command, got[:len(got)-1])
			}
			if slices.ContainsFunc(got, func(s string) bool { return Same(command+" x", s) }) {
				t.Errorf("%s: %q passes for another command", w.name, command)
			}
			if got := Unwrap(script, nil); len(got) != 1 {
				t.Errorf("%s: unwrapped with no form", w.name)
			}
		}
	}
}

func TestUnwrapJSONQuoting(t *testing.T) {
	got := Unwrap("cd -- \"$1\"\n"+`eval "echo \"a\" $((6*7)) $(id)\nls"`+"\n", []Form{Eval})
	if want := "echo \"a\" $((6*7)) $(id)\nls"; got[0] != want {
		t.Errorf("got %q", got)
	}
}

func TestBegins(t *testing.T) {
	const command = "git commit -m 'it is done' && echo \"yes\" > f"
	for _, w := range wrappers {
		script := w.wrap(command)
		at := strings.Index(script, "git commit")
		for n := max(at-40, 20); n <= len(script); n += 1 + len(script)>>13 {
			if !Begins(script[:n], command, []Form{w.form}) {
				t.Errorf("%s: cut at ...%q does not begin its command", w.name, script[max(0, n-30):n])
			}
			if n > at+len("git commit") && Begins(script[:n], "git push", []Form{w.form}) {
				t.Errorf("%s: cut at ...%q begins another command", w.name, script[n-20:n])
			}
		}
	}
	if Begins("curl http://exam", "ls", []Form{Eval}) {
		t.Error("a plain command passes for a wrapper")
	}
}

func TestSame(t *testing.T) {
	for _, c := range []struct {
		claimed, unwrapped string
		want               bool
	}{
		{" ls\n", "ls", true},
		{"ls", "ls < /dev/null", true},
		{`grep "a b" f | wc -l`, `grep 'a b' f < /dev/null | wc -l`, true},
		{"ls 2>&1 | head", "ls 2>&1 < /dev/null | head", true},
		{`echo 'hi!'`, `echo 'hi\!'`, false},
		{`echo "$A!"`, `echo "$A\!"`, false},
		{`! false`, `\! false`, false},
		{`[ ! -f a ]`, `[ \! -f a ]`, true},
		{`echo 'hi!' | wc`, `echo 'hi\!' < /dev/null | wc`, false},
		{`ls *.go | wc`, `ls \*.go < /dev/null | wc`, false},
		{`ls ~/{a,b} | wc`, `ls '~/{a,b}' < /dev/null | wc`, false},
		{`find . -exec ls {} + | wc`, `find . -exec ls \{\} + < /dev/null | wc`, true},
		{`bash -c "touch \"a b\""`, `touch \"a b\"`, false},
		{`bash -c "touch ${A}b"`, `touch $Ab`, false},
		{`bash -c "ls -l"`, "ls -l", true},
		{`sh -c "bash -c 'echo \"${HOME}\"'"`, `echo "$HOME"`, true},
		{"ls  -l", "ls -l", false},
		{"ls # note", "ls", false},
		{"ls", "ls; rm x", false},
		{"ls | wc", "ls < /dev/null | wc -l", false},
		{"ls | wc", "ls < /dev/null | wc > f", false},
		{"echo '$(id)' | wc", "echo $(id) < /dev/null | wc", false},
		{"ls '*' | wc", "ls x < /dev/null | wc", false},
	} {
		if got := Same(c.claimed, c.unwrapped); got != c.want {
			t.Errorf("Same(%q, %q) = %v", c.claimed, c.unwrapped, got)
		}
	}
}

func TestScript(t *testing.T) {
	for line, want := range map[string]string{
		"/bin/bash -c S": "S", "bash -lc S name arg": "S", "bash -c -l S": "S", "zsh-5.9 -o errexit -c S": "S",
		"bash --norc --rcfile f -euo pipefail -c -- S": "S", "busybox sh -c S": "S", "-bash +O extglob -c S": "S",
		"bash script -c S": "", "bash -c": "", "python -c S": "", "bash --norc S": "", "ssh -c S": "", "": "",
	} {
		if got, ok := Script(strings.Fields(line)); got != want || ok != (want != "") {
			t.Errorf("Script(%q) = %q, %v", line, got, ok)
		}
	}
}

func TestReadsCommands(t *testing.T) {
	for line, want := range map[string]bool{
		"bash": true, "bash --norc -i": true, "sh -s a b": true, "bash /dev/stdin": true, "python3.11": true,
		"python3 -u -":      true,
		"python3 -W ignore": true, "python -i f.py": true, "node": true, "perl -w": true,
		"bash f.sh": false, "bash -c ls": false, "bash --version": false, "python3 f.py": false, "python3 -m venv": false,
		"python3 -uc x": false, "node --eval=1": false, "perl -ne x": false, "node --version": false, "cat": false, "": false,
	} {
		if got := ReadsCommands(strings.Fields(line)); got != want {
			t.Errorf("ReadsCommands(%q) = %v", line, got)
		}
	}
}

func TestPrograms(t *testing.T) {
	got := Programs(`A=1 git 'log' -n\ 1 | "$DIR"/hook.sh $(id -u) > f; B=2`)
	want := [][]string{{"git", "log", "-n 1"}, {`"$DIR"/hook.sh`, "$(id -u)"}, {"id", "-u"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
	if got := Programs("ls; if"); got != nil {
		t.Errorf("a syntax error gives %q", got)
	}
}

func BenchmarkUnwrap(b *testing.B) {
	for _, w := range wrappers {
		script := w.wrap("make test 2>&1 | tail")
		b.Run(fmt.Sprint(w.name, "/", len(script)), func(b *testing.B) {
			for b.Loop() {
				Unwrap(script, []Form{w.form})
			}
		})
	}
}
