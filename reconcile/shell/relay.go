package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tracekit/internal/sh"
)

// Relay reads the argv of a shell that only moves its script into a variable,
// out of sight of pgrep, and becomes a shell that evaluates it. Claude Code 2.1
// does so with a command that mentions pgrep or pkill:
//
//	bash -c 'A="$1" exec "$0" -c '\''eval "unset -v A; ${A?}"'\' bash SCRIPT
//
// It returns the script, and what that next shell is given in its place. Unless
// argv is exact, the last two operands may have run into the first, and the
// script returned is all of that.
func Relay(argv []string, exact bool) (script, next string, ok bool) {
	in := invoke(argv)
	if !in.command || len(in.operands) == 0 {
		return "", "", false
	}
	script = in.operands[0]
	start, rest, _ := strings.Cut(script, "'")
	next, rest, closed := strings.Cut(rest, "'")
	if !closed || !strings.Contains(start, `="$1"`) {
		return "", "", false
	}
	name := relayedIn(script[:len(script)-len(rest)])
	// Tetragon puts quotes around the arguments that it joins.
	operands := strings.Fields(strings.TrimPrefix(rest[:min(len(rest), longPreamble)], `"`))
	switch {
	case name == "" || !evaluatesOnly(next, name):
	case len(in.operands) == 3 && strings.TrimSpace(rest) == "" && IsShell(in.operands[1:2]):
		return in.operands[2], next, true
	case !exact && IsShell(operands[:min(1, len(operands))]):
		return script, next, true
	}
	return "", "", false
}

// relayedIn returns NAME, if text is NAME="$1" exec "$0" -c WORD.
func relayedIn(text string) string {
	call, argv := onlyCall(text)
	if len(argv) != 4 || !slices.Equal(argv[:3], []string{"exec", `"$0"`, "-c"}) || len(call.Assigns) != 1 {
		return ""
	}
	name, _ := strings.CutSuffix(sh.Source(text, call.Assigns[0]), `="$1"`)
	if !syntax.ValidName(name) {
		return ""
	}
	return name
}

// evaluatesOnly reports whether text evaluates a variable as it stands, and
// does nothing else but unset it.
func evaluatesOnly(text, name string) bool {
	call, argv := onlyCall(text)
	if len(argv) != 2 || argv[0] != "eval" || len(call.Assigns) > 0 {
		return false
	}
	before, after, found := strings.Cut(argv[1], "${"+name)
	before, quoted := strings.CutPrefix(before, `"`)
	if !found || !quoted || !slices.Contains([]string{`}"`, `?}"`, `:?}"`}, after) {
		return false
	}
	unset, ended := strings.CutSuffix(strings.TrimSpace(before), ";")
	call, argv = onlyCall(unset)
	return before == "" || ended && call != nil && len(call.Assigns) == 0 && !strings.Contains(unset, "#") &&
		(slices.Equal(argv, []string{"unset", name}) || slices.Equal(argv, []string{"unset", "-v", name}))
}

// onlyCall returns the simple command that is the whole of text, and its words
// without a leading builtin. A word with an expansion is given as it is written.
func onlyCall(text string) (*syntax.CallExpr, []string) {
	stmts, _ := sh.Parse(text)
	if len(stmts) != 1 || stmts[0].Background || stmts[0].Negated || len(stmts[0].Redirs) > 0 {
		return nil, nil
	}
	call, ok := stmts[0].Cmd.(*syntax.CallExpr)
	if !ok {
		return nil, nil
	}
	argv := spelling(text, call)
	if len(argv) > 0 && argv[0] == "builtin" {
		argv = argv[1:]
	}
	return call, argv
}
