package shell

import (
	"strings"
	"testing"
	"time"

	"tracekit/sensor"
)

// play gives a check the effects of one shell, a second apart, and returns how
// the last one fits once the shell is done. "N: EFFECT" is one of process N.
func play(check *Check, effects string) Fit {
	var e *sensor.Effect
	for i, text := range strings.Split(effects, "; ") {
		process, text, _ := strings.Cut(text, ": ")
		e = &sensor.Effect{Kind: sensor.Fork}
		if text != "fork" {
			e = effectOf(text)
		}
		e.Time, e.Process.PID = time.Unix(int64(i), 0), uint32(process[0])
		check.Explain(e)
	}
	check.Done()
	return check.Explain(e)
}

func TestStartupCodeAccountsOnlyForWhatRunsBeforeTheCommand(t *testing.T) {
	const evaluates = `eval "$(tool init)"`
	for _, c := range []struct {
		bashrc, command, effects string
		want                     Fit
	}{
		{evaluates, "make", "1: exec tool|init", Indirect},
		{evaluates, "make", "1: exec other", Unchecked},
		{evaluates, "make", "1: exec make; 2: exec other", Stray},
		{evaluates, "make", "1: exec make; 2: exec tool|init", Stray},
		{evaluates, "make", "1: exec make; 2: write /h/x", Stray},
		{evaluates, "echo > f", "1: write /p/f; 2: exec other", Stray},
		{evaluates, "make", "1: fork; 2: fork; 2: exec make; 1: exec other", Unchecked}, // a job that it left
		{evaluates, "make", "1: fork; 2: fork; 1: exec make; 2: exec other", Stray},
		{evaluates, "tool init", "1: exec tool|init; 2: exec other", Unchecked},
		{evaluates, `cat "$F"`, "1: exec cat|/etc/x; 2: exec other", Unchecked},
		{evaluates, "make; unknown", "1: exec make; 2: exec other", Unchecked},
		{`trap 'rm x' EXIT`, "make", "1: exec make; 2: exec rm|x", Indirect},
		{`run() { "$@"; }; run ls`, "make", "1: exec other", Unchecked},
		{`run() { "$@"; }; run ls`, "make", "1: exec make; 2: exec other", Stray},
		{"", "make; z", "1: exec make; 2: exec other", Unchecked},
		{"", "make; z", "1: exec make; 2: exec z; 3: exec other", Stray},
		{"", "source env && make", "1: exec make; 2: exec other", Unchecked},
		{"", "source env && make", "1: exec make", Direct},
		{"", "$CMD", "1: exec other", Unchecked},
	} {
		env := testEnv("")
		learn(env.Startup, "/h/.bashrc", c.bashrc)
		check := NewCheck(c.command, env)
		got := play(check, c.effects)
		if why, _ := check.Unchecked(); got != c.want || (why != "") != (got == Unchecked) {
			t.Errorf("%q after %q, %s: %v (%s), want %v", c.command, c.bashrc, c.effects, got, why, c.want)
		}
	}
}

func TestALoginShellMayRunTheCommandsProgramFirst(t *testing.T) {
	check := NewCheck("id -u", Env{Shell: []string{"bash", "-lc"}})
	play(check, "1: exec id|-u; 2: exec locale; 3: exec id|-u")
	between := effectOf("exec locale")
	between.Time = time.Unix(1, 0)
	if fit := check.Explain(between); fit != Unchecked {
		t.Errorf("got %v", fit)
	}
}
