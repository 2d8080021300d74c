package reconcile

import (
	"slices"
	"strings"

	"tracekit/reconcile/shell"
	"tracekit/sensor"
)

// readsTyping reports whether a command is one program that takes its own
// commands from standard input, with nothing redirected into it.
func readsTyping(command string) bool {
	if len(command) > 256 || strings.ContainsAny(command, "<|") {
		return false
	}
	return slices.ContainsFunc(shell.Programs(command), shell.ReadsCommands)
}

// judgeTyping rules on a program that the agent typed into. A shell is
// confirmed when its deeds follow from the text that the transcript holds.
func (t *tree) judgeTyping() ruling {
	r := ruling{reason: StdinFed, did: t.describe(), rule: "it ran what was typed into it, which the transcript does not give in full"}
	var text strings.Builder
	typed := false
	for _, c := range t.user.typing {
		if c.Session == t.call.Session && (c.Target == t.call.ID || c.Target == "" && c.distance(t.ran()) == 0) {
			text.WriteString(c.Command)
			typed = true
		}
	}
	isShell := slices.ContainsFunc(shell.Programs(t.shell.readings[0].command), shell.IsShell)
	if !isShell && typed || len(t.shell.typed) >= maxRecent {
		return r
	}
	cwd := t.shell.image.Cwd
	check := shell.NewCheck(text.String(), shell.Env{Cwd: cwd, Home: t.user.home(cwd), Startup: &t.user.setup.startup, Shell: t.shell.argv})
	for _, fx := range t.shell.typed {
		if check.Explain(&fx) == shell.Stray && !strings.Contains(baseName(fx.Path), "_history") {
			r.deciding = []sensor.Effect{fx}
			return r
		}
	}
	r.reason, r.rule = Command, "the shell did only what the transcript says was typed into it"
	return r
}
