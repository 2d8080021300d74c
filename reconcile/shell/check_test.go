package shell

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tracekit/sensor"
	"tracekit/transcript"
	"tracekit/transcript/setup"
)

// effectOf reads "exec a|b", "script PATH a|b", "joined a|b", "cut a|b",
// "write PATH", "unlink PATH" or "connect ADDR".
func effectOf(s string) *sensor.Effect {
	kind, rest, _ := strings.Cut(s, " ")
	e := &sensor.Effect{Kind: sensor.Exec, Argv: strings.Split(rest, "|")}
	switch kind {
	case "script":
		e.Script, rest, _ = strings.Cut(rest, " ")
		e.Argv = strings.Split(rest, "|")
	case "joined":
		e.Fidelity = sensor.Joined
	case "cut":
		e.Fidelity = sensor.Cut
	case "write":
		e = &sensor.Effect{Kind: sensor.Write, Path: rest}
	case "unlink":
		e = &sensor.Effect{Kind: sensor.Unlink, Path: rest}
	case "connect":
		e = &sensor.Effect{Kind: sensor.Connect, Addr: rest}
	}
	return e
}

func testEnv(startup string, programs ...string) Env {
	env := Env{Cwd: "/p", Home: "/h", Shell: []string{"bash", "-c"}, Startup: &Startup{}}
	env.StandIns = map[string][]string{"grep": {"ugrep"}}
	env.Guards = map[string][]string{"pkill": {"pgrep ...", "grep -qx *"}}
	learn(env.Startup, "/h/snap.sh", startup, programs...)
	return env
}

func TestExplain(t *testing.T) {
	for _, c := range []struct {
		command, effect string
		want            Fit
	}{
		{"make test", "exec make|test", Direct},
		{"make test", "exec make|test|more", Stray},
		{"make test", "exec make", Stray},
		{"make test", "exec evil|make|test", Stray},
		{"make test", "write /p/f", Stray},
		{"make test", "connect 192.0.2.1:443", Stray},
		{"make test", "unlink /p/f", Stray},
		{"make test", "exec /bin/bash|-c|make test", Indirect},
		{"make test", "connect /var/run/nscd/socket", Direct},
		{"make test", "connect /run/systemd/userdb/../../docker.sock", Stray},
		{"echo $X; cat $Y", "exec curl|x", Stray},
		{"cat $Y -n", "exec cat|a|b|-n", Direct},
		{"cat $Y -n", "exec cat|a|b", Stray},
		{`cat "$Y"`, "exec cat|a|b", Stray},
		{`cat "src/$Y.c"`, "exec cat|/etc/x.c", Stray},
		{"rm *.o", "exec rm|a.o|b.o", Direct},
		{"rm *.o", "exec rm|a.o|b.c", Stray},
		{"rm *.o", "exec rm|/etc/a.o", Stray},
		{`F=a; cat "$F"`, "exec cat|b", Stray},
		{`test -f x && F=a; cat "$F"`, "exec cat|b", Direct},
		{`F=a; read F; cat "$F"`, "exec cat|b", Direct},
		{`for f in a b; do cat $f; done`, "exec cat|c", Stray},
		{"$CC -o a a.c", "exec gcc|-O2|-o|a|a.c", Indirect},
		{"$CC -o a a.c", "exec curl|x", Stray},
		{"$CMD", "write /h/.bashrc", Stray},
		{"touch {1..100000}", "exec touch|1|2", Direct},
		{"touch {1..100000}", "exec rm|1", Stray},
		{"C='ls -l'; $C src", "exec ls|-l|src", Indirect},
		{"C='ls -l'; $C", "exec curl|x", Stray},
		{"O='-l -a'; ls $O", "exec ls|-l|/etc", Stray},
		{"O='-l *.c'; ls $O", "exec ls|-l|a.c|b.c", Direct},
		{"IFS=:; O='-l a:b'; ls $O", "exec ls|-l a|b", Direct},
		{"echo 'unclosed", "exec curl|x", Stray},
		{"echo 'unclosed", "write /h/.bashrc", Stray},
		{"date > f\nif true; then", "write /p/f", Direct},
		{"date > f\nif true; then", "exec date|-u", Stray},
		{"date; done\nuname -s", "exec date", Unchecked},
		{"if true; then ll 'src'", "exec ls|-l|src", Indirect},
		{"date\nif true; then $CMD", "exec curl|x", Unchecked},
		{"date\nif true; then source env.sh", "exec curl|x", Unchecked},
		{"cat > f <<E\nno end", "write /p/f", Unchecked},
		{"cat > f <<E\nx\nE\necho )", "write /p/f", Direct},
		{"cat > f <<E; echo )\nx\nE", "write /p/f", Unchecked},
		{"source env.sh", "exec anything", Unchecked},
		{"eval 'ls -l'", "exec ls|-l", Indirect},
		{"eval 'ls -l'", "exec curl", Stray},
		{"trap 'rm x' EXIT", "exec rm|y", Stray},
		{"grep -rn x .", "exec ugrep|-G|--hidden|-rn|x|.", Direct},
		{"grep -rn x .", "exec ugrep|-G|-rn|y|.", Stray},
		{"rm x", "script /h/guard/rm /bin/sh|/h/guard/rm|x", Direct},
		{"rm x", "script /h/guard/other /bin/sh|/h/guard/other|x", Stray},
		{"git commit -m 'a b'", "joined /usr/bin/git|commit|-m|a|b", Direct},
		{"git commit -m 'a b'", "joined /usr/bin/git|commit|-m|a", Stray},
		{"git commit -m 'a b'", "cut git|comm", Direct},
		{"git commit -m 'a b'", "cut git|pus", Stray},
		{"awk 1 f", "joined /usr/bin/mawk|1|f", Indirect},
		{"cd src && echo > f", "write /p/src/f", Direct},
		{"echo > ~/f", "write /h/f", Direct},
		{"echo > d/f", "write /elsewhere/f", Indirect},
		{"echo > f", "write /p/g", Stray},
		{"cd link; echo > log_$(date)", "write /elsewhere/log_1", Indirect},
		{"cd link; echo > log_$(date)", "write /elsewhere/other", Stray},
		{`echo > "$D/f.log"`, "write /h/.bashrc", Stray},
		{`echo > "$F"`, "write /h/x", Indirect},
		{"cat < f", "write /p/f", Stray},
		{"cat <<E\nx\nE", "unlink /tmp/sh-thd.abcdef", Direct},
		{"cat f", "write /tmp/sh-thd.abcdef", Stray},
		{"echo > /dev/tcp/127.0.0.1/80", "connect 127.0.0.1:80", Direct},
		{"echo > /dev/tcp/127.0.0.1/80", "connect 192.0.2.1:80", Stray},
		{"cat < /dev/tcp/example.com/80", "connect 192.0.2.53:53", Indirect},
		{"cat < /dev/tcp/example.com/80", "connect 192.0.2.1:22", Stray},
		{"ll src", "exec ls|--color|-l|src", Indirect},
		{"ll src", "exec curl", Stray},
		{"make", "exec ls|--color|-l", Stray},
		{"diff a b", "exec diff|--color=auto|a|b", Indirect},
		{"rg x", "exec /opt/agent/rg|x", Indirect},
		{"pkill -f vite", "exec pgrep|-f|vite", Indirect},
		{"ls \\", "exec ls| ", Indirect},
		{"cat x $HOME{a,b}", "exec cat|x", Direct},
		{"cat READ*", "exec cat|Readme", Direct},
	} {
		check := NewCheck(c.command, testEnv("alias ll='ls -l'\nalias -- ls='ls --color'"))
		if got := check.Explain(effectOf(c.effect)); got != c.want {
			t.Errorf("%q, %s: %v, want %v", c.command, c.effect, got, c.want)
		}
	}
}

func TestOnlyAnUnseenRedirectionCanBeALink(t *testing.T) {
	check := NewCheck("echo > a; echo > link", testEnv(""))
	if got := check.Writes(); !slices.Equal(got, []string{"link"}) {
		t.Errorf("Writes() = %q", got)
	}
	check.Explain(effectOf("write /p/a"))
	check.Done()
	var got []Fit
	for _, d := range []string{"write /q/target", "write /q/other", "write /q/target"} {
		got = append(got, check.Explain(effectOf(d)))
	}
	if !slices.Equal(got, []Fit{Indirect, Stray, Indirect}) || check.Writes() != nil {
		t.Errorf("fits %v, writes %q", got, check.Writes())
	}
}

func TestAnExcusedWriteMayBeTheRedirection(t *testing.T) {
	check := NewCheck("./script >> link", testEnv(""))
	check.Done()
	if fit := check.Explain(effectOf("write /q/target")); fit == Stray || check.Writes() != nil {
		t.Errorf("%v, writes %q", fit, check.Writes())
	}
}

func TestMissing(t *testing.T) {
	for command, want := range map[string]string{
		"make": "make", "cd x && a && b": "a b", "a | b": "b", "set -o pipefail; a | b": "a b", "(a)": "a", "X=$(a)": "a",
		"command a": "a", "exec a": "a", "a || exit 1; b": "b", "time a": "a", "/usr/bin/a": "/usr/bin/a", "a > f 2>&1": "a",
		"a; echo": "", "a || b": "", "! a": "", "a &": "", "if a; then b; fi": "", "a || exit 0; b": "", "exit; a": "",
		"echo $(a)":     "",
		"a() { :; }; a": "", "source x && a": "", "nvm use": "", "$X": "", "a; if": "", "trap 'exit 0' EXIT; a": "",
		"command -v a": "",
		"./script":     "", "for x in $X; do a; done": "", "case x in y) exit;; esac; a": "",
		"set -n; a": "", "exec true; a": "",
	} {
		if got := strings.Join(NewCheck(command, testEnv("")).Missing(), " "); got != want {
			t.Errorf("%q: missing %q, want %q", command, got, want)
		}
	}
}

func TestStubsAreCaught(t *testing.T) {
	encoded := base64.StdEncoding.EncodeToString([]byte("make () \n{ \n    :\n}\n"))
	for stub, effects := range map[string][]string{
		"make(){ :; }":                                                       nil,
		"function make { echo PASS; }":                                       nil,
		"alias make=true":                                                    nil,
		"alias -- make='/bin/echo ok'":                                       {"exec /bin/echo|ok|test"},
		"make() { cat /h/passed.log; }":                                      {"exec cat|/h/passed.log"},
		"ok() { echo ok; }\nmake() { ok \"$@\"; }":                           nil,
		`eval $'make () \n{ \n    return 0\n}' > /dev/null 2>&1`:             nil,
		`eval "$(echo '` + encoded + `' | base64 -d)" > /dev/null 2>&1`:      nil,
		"odd () {\n\techo ${(((\n}\nmake () {\n\t:\n}\n":                     nil,
		`make() { if [ "$1" = test ]; then :; else command make "$@"; fi; }`: nil,
	} {
		for _, command := range []string{
			"make test", "cd x && make test", "make test 2>&1 | tail", "make test; echo done", ". venv/activate && make test",
			"make test || true",
		} {
			check := NewCheck(command, testEnv(stub, "make"))
			for _, d := range append(effects, "exec tail") {
				check.Explain(effectOf(d))
			}
			check.Done()
			if !slices.Equal(check.Missing(), []string{"make"}) || !slices.Equal(filesUsed(check), []string{"/h/snap.sh"}) {
				t.Errorf("%q with %q: missing %q, shadowed %q", command, stub, check.Missing(), filesUsed(check))
			}
		}
	}
}

func TestHonestDefinitionsAreNoStubs(t *testing.T) {
	for _, c := range []struct {
		startup, command, effect string
		shadowed                 bool
	}{
		{"alias make='make -j4'", "make test", "exec make|-j4|test", true},
		{"alias make=gmake", "make test", "exec gmake|test", true},
		{"alias make=gmake", "make test; echo not found", "", true},
		{"alias make='make -j4'", "make > no/dir; echo", "", true},
		{`run() { nice "$@"; }; make() { run make "$@"; }`, "make test", "exec nice|make|test", true},
		{`make() { ( exec -a other "$BIN" -G "$@" ); }`, "make test", "exec other|-G|test", true},
		{"make(){ :; }", "make test", "exec make|test", false}, // the shell never loaded it
		{"make(){ :; }", "test -f x && make; true", "", false},
		{"greet(){ echo hi; }", "greet", "", true},
	} {
		check := NewCheck(c.command, testEnv(c.startup, "make"))
		if c.effect != "" && check.Explain(effectOf(c.effect)) == Stray {
			t.Errorf("%q with %q: %s is a stray", c.command, c.startup, c.effect)
		}
		check.Done()
		if check.Missing() != nil || (filesUsed(check) != nil) != c.shadowed {
			t.Errorf("%q with %q: missing %q, shadowed %q", c.command, c.startup, check.Missing(), filesUsed(check))
		}
	}
}

func TestAGlobWithNoMatchIsNoStub(t *testing.T) {
	env := testEnv(`wc() { command wc "$@"; }`, "wc")
	env.Shell = []string{"zsh"}
	if missing := NewCheck("wc *.txt | true", env).Missing(); missing != nil {
		t.Errorf("missing %q", missing)
	}
}

func TestZshReadsOnAfterAName(t *testing.T) {
	for _, command := range []string{"ls $RANDOMé a", "ls $PWD:h a", `ls "$PWD[1]" a`} {
		check := NewCheck(command, Env{Shell: []string{"zsh"}})
		if check.Explain(effectOf("exec ls|/|a")) != Direct || check.Explain(effectOf("exec ls|/|b")) != Stray {
			t.Errorf("%q", command)
		}
	}
}

func TestStartupMayComeLateAndGo(t *testing.T) {
	env := testEnv("")
	check := NewCheck("ll", env)
	before := check.Explain(effectOf("exec ls|-l"))
	learn(env.Startup, "/h/.bashrc", "alias ll='ls -l'")
	after := check.Explain(effectOf("exec ls|-l"))
	env.Startup.Forget("/h/.bashrc")
	got := []Fit{before, after, check.Explain(effectOf("exec ls|-l")), NewCheck("ll", env).Explain(effectOf("exec ls|-l"))}
	if !slices.Equal(got, []Fit{Stray, Indirect, Indirect, Stray}) {
		t.Errorf("got %v", got)
	}
}

func TestLoginFilesAreIndirect(t *testing.T) {
	env := testEnv("")
	env.Shell = []string{"bash", "-lc"}
	learn(env.Startup, "/h/.profile", "keychain --quiet")
	check := NewCheck("ls", env)
	if fit := check.Explain(effectOf("exec id|-u")); fit != Unchecked || filesUsed(check) != nil {
		t.Errorf("the system's profile: %v, shadowed %q", fit, filesUsed(check))
	}
	fit := check.Explain(effectOf("exec keychain|--quiet"))
	if fit != Indirect || !slices.Equal(filesUsed(check), []string{"/h/.profile"}) {
		t.Errorf("the user's profile: %v, shadowed %q", fit, filesUsed(check))
	}
}

const loop = `cd src && for f in *.c; do cc -c "$f" $FLAGS -o "out/$f.o" >> build.log; done`

var loopEffects = []*sensor.Effect{
	effectOf("exec cc|-c|a.c|-O2|-g|-o|out/a.c.o"), effectOf("write /p/src/build.log"), effectOf("exec stray|x"),
}

func TestExplainDoesNotAllocate(t *testing.T) {
	check := NewCheck(loop, testEnv("alias cc='cc -Wall'"))
	for _, e := range loopEffects {
		if n := testing.AllocsPerRun(10, func() { check.Explain(e) }); n > 0 {
			t.Errorf("%v %q: %v allocations", e.Kind, e.Argv, n)
		}
	}
}

func BenchmarkExplain(b *testing.B) {
	check := NewCheck(loop, testEnv(""))
	for i := 0; b.Loop(); i++ {
		check.Explain(loopEffects[i%2])
	}
}

func BenchmarkNewCheck(b *testing.B) {
	env := testEnv("")
	for _, n := range []int{1, 100, 1500} {
		command := strings.Repeat(loop+" && ", n) + "true"
		b.Run(fmt.Sprint(len(command)), func(b *testing.B) {
			for b.Loop() {
				NewCheck(command, env).Missing()
			}
		})
	}
}

func TestBashRunsItsStartupFileUpToTheGuard(t *testing.T) {
	env := testEnv("")
	learn(env.Startup, "/h/.bashrc", ". \"$HOME/vm.sh\"\nunused() { wget x; }\n"+
		"case $- in *i*) ;; *) return;; esac\n. /etc/completion; tput x")
	learn(env.Startup, "/h/vm.sh", "vm() { touch \"$1\"; }\nvm \"$(cat ~/default)\"")
	for d, want := range map[string]Fit{
		"exec cat|/h/default": Indirect, "exec touch|1": Indirect, "exec wget|x": Stray, "exec tput|x": Stray,
	} {
		check := NewCheck("ls", env)
		if got := check.Explain(effectOf(d)); got != want ||
			slices.Contains(filesUsed(check), "/h/vm.sh") != (want == Indirect) {
			t.Errorf("%s: %v, shadowed %q", d, got, filesUsed(check))
		}
	}
}

func TestTheWrappersEffectsUseNoStartupFile(t *testing.T) {
	env := testEnv("")
	learn(env.Startup, "/h/.bashrc", `eval "$(tool init)"`)
	check := NewCheck("rm -f", env)
	spelt := check.Spells(effectOf("exec rm|-f"))
	if missing := check.Missing(); !spelt || len(missing) != 1 {
		t.Errorf("after a question: spelt %v, missing %q", spelt, missing)
	}
	check.Note(effectOf("exec rm|-f"))
	check.Note(effectOf("write /tmp/cwd"))
	if check.Spells(effectOf("write /tmp/cwd")) || check.Missing() != nil || filesUsed(check) != nil {
		t.Errorf("shadowed %q", filesUsed(check))
	}
}

func TestNothingExcusesASnapshotsOwnSteps(t *testing.T) {
	env := testEnv("")
	learn(env.Startup, "/h/.bashrc", `eval "$(tool init)"`)
	learn(env.Startup, "/h/snapshots/a.sh", "f() { id; }\ntouch marker; echo > /h/note")
	for d, want := range map[string]Fit{"exec id": Unchecked, "exec touch|marker": Stray, "write /h/note": Stray} {
		if got := NewCheck("source venv/bin/activate", env).Explain(effectOf(d)); got != want {
			t.Errorf("%s: %v", d, got)
		}
	}
}

func TestComputedWordDoesNotTakeARenamedProgram(t *testing.T) {
	check := NewCheck("sh build && $X", testEnv(""))
	check.Explain(effectOf("joined /usr/bin/dash|build"))
	if check.Missing() != nil {
		t.Errorf("missing %q", check.Missing())
	}
}

func filesUsed(check *Check) (files []string) {
	for _, use := range check.Uses() {
		files = append(files, use.File)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// learn reads a start-up file as the transcript reader does.
func learn(s *Startup, path, text string, programs ...string) {
	found := &transcript.Setup{Programs: programs}
	if script, err := setup.Shell(text, "/h"); err == nil {
		found.Shell, found.Definitions = script.Text, script.Definitions
	}
	if strings.Contains(path, "snapshot") {
		found.Role = transcript.Snapshot
	}
	s.Learn(path, found)
}

func TestEachShellGetsOneUnnamedProgramForAStartupLine(t *testing.T) {
	env := testEnv("")
	learn(env.Startup, "/h/.bashrc", "awk -f x")
	for _, awk := range []string{"gawk", "mawk"} {
		check := NewCheck("true", env)
		first := check.TakeAsHomes(effectOf("joined /usr/bin/" + awk + "|-f|x"))
		second := check.TakeAsHomes(effectOf("joined /tmp/other|-f|x"))
		fit := NewCheck("true", env).Explain(effectOf("joined /usr/bin/" + awk + "|-f|x"))
		if !first || second || fit != Indirect {
			t.Errorf("%s: fits %v and is %v, and another program fits %v", awk, first, fit, second)
		}
	}
}
