package shell

import (
	"slices"
	"strings"

	"tracekit/internal/sh"
)

// Begins reports whether a script of which only the start is known may be the
// claimed command or a wrapper for it. A wrapper that was cut before its
// command fits every claim.
func Begins(cutScript, claimed string, forms []Form) bool {
	cutScript = strings.ToValidUTF8(cutScript, "") // it may end within a character
	if agrees(cutScript, claimed, false) {
		return true
	}
	for _, form := range forms {
		starts := form.starts(cutScript)
		if len(starts) == 0 && opensWrapper(cutScript) {
			return true
		}
		if slices.ContainsFunc(starts, func(start string) bool { return agrees(start, claimed, form == Subshell) }) {
			return true
		}
	}
	return false
}

// agrees reports whether start is the start of the claimed command. If framed,
// start may run on into the bracket that closes a group.
func agrees(start, claimed string, framed bool) bool {
	start = strings.TrimSpace(start)
	for _, text := range spellings(strings.TrimSpace(claimed)) {
		if strings.HasPrefix(text+" "+noInput, start) {
			return true
		}
		if rest, ok := strings.CutPrefix(start, text); ok && framed {
			rest = strings.TrimLeft(rest, "; \n")
			if rest == "" || rest[0] == ')' || rest[0] == '}' {
				return true
			}
		}
	}
	return Same(claimed, start)
}

// starts returns what a cut wrapper shows of its command.
func (f Form) starts(cut string) []string {
	if f == Subshell {
		offsets := openings(cut)
		if len(offsets) == 0 {
			return nil
		}
		body := strings.TrimSpace(cut[offsets[0]+1:])
		inTrap := !strings.Contains(body, "\n") && strings.HasPrefix("trap ", body[:min(len(body), len("trap "))])
		if cut[offsets[0]] == '(' && inTrap {
			return nil
		}
		return pasted(body, false)
	}
	// Close the open quote, or finish the open operator or redirection.
	cut = strings.TrimSuffix(cut, `\`)
	for _, end := range []string{"", "'", `"`, " ''"} {
		if f == Exec {
			if starts := execed(cut + end); starts != nil {
				return starts
			}
		} else if _, err := sh.Parse(cut + end); err == nil {
			return evaluated(cut+end, false)
		}
	}
	return nil
}

// opensWrapper reports whether a script starts as wrappers do, by setting the
// shell up.
func opensWrapper(script string) bool {
	for first := range strings.FieldsSeq(script) {
		switch first {
		case "source", ".", "{", "(", "if", "shopt", "setopt", "set", "export", "unset", "eval", "exec":
			return true
		}
		return strings.Contains(first, "=")
	}
	return false
}
