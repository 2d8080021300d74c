package shell

import (
	"slices"
	"strings"

	globs "mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"tracekit/internal/sh"
)

const noInput = "< /dev/null"

// Same reports whether unwrapped is the claimed command. It allows only what
// wrappers are known to change:
//   - outer white space;
//   - `< /dev/null` at the end, or before the first pipe with the words quoted anew;
//   - a backslash before every `!`;
//   - an outer `sh -c` and its quotes, taken off.
//
// It allows none of them where it would change an argument.
func Same(claimed, unwrapped string) bool {
	claimed, unwrapped = strings.TrimSpace(claimed), strings.TrimSpace(unwrapped)
	if claimed == unwrapped {
		return true
	}
	bare := strings.TrimSpace(strings.TrimSuffix(unwrapped, noInput))
	for _, spelling := range spellings(claimed) {
		if spelling == unwrapped || spelling == bare {
			return true
		}
	}
	if !strings.Contains(unwrapped, noInput+" |") || !strings.Contains(claimed, "|") {
		return false
	}
	return sameMeaning(claimed, unwrapped)
}

// spellings returns the texts that wrappers make of a command.
func spellings(claimed string) []string {
	texts := []string{claimed}
	respell := func(script, text string) {
		if !slices.Contains(texts, text) && sameMeaning(script, text) {
			texts = append(texts, text)
		}
	}
	// Claude Code 1.0 escapes every !, even between quotes.
	respell(claimed, strings.ReplaceAll(claimed, "!", `\!`))
	// Gemini CLI 0.72 takes off an outer sh -c and the braces of ${NAME}.
	// Earlier versions leave the backslashes.
	script := claimed
	for range maxDepth {
		inner, quote, ok := unshelled(script)
		if !ok {
			break
		}
		script = inner
		if quote == '"' {
			script = sh.Unescape(inner, sh.SpecialInQuotes)
		}
		texts = append(texts, script)
		respell(script, inner)
		respell(script, unbraced(script))
	}
	return texts
}

// sameMeaning reports whether two commands differ only in their quoting.
func sameMeaning(a, b string) bool {
	first, parses := canonical(a)
	second, _ := canonical(b)
	return parses && first == second
}

// unshelled returns the SCRIPT of `sh -c SCRIPT` as it is written, and the
// quote that was around it, if any.
func unshelled(command string) (script string, quote byte, ok bool) {
	name, rest, _ := strings.Cut(command, " ")
	rest, ok = strings.CutPrefix(strings.TrimSpace(rest), "-c ")
	if !ok || !IsShell([]string{name}) {
		return "", 0, false
	}
	rest = strings.TrimSpace(rest)
	n := len(rest)
	if n < 2 || rest[0] != rest[n-1] || rest[0] != '"' && rest[0] != '\'' {
		return rest, 0, !strings.ContainsAny(rest, " \t") // further words would be $0 and its arguments
	}
	return strings.TrimSpace(rest[1 : n-1]), rest[0], true
}

// unbraced writes ${NAME} as $NAME.
func unbraced(text string) string {
	var b strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "${")
		name, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return b.String() + text
		}
		b.WriteString(before + "$" + name)
		text = after
	}
}

// canonical prints a command with one way of quoting and no `< /dev/null`.
func canonical(command string) (string, bool) {
	stmts, err := sh.Parse(command)
	if err != nil {
		return "", false
	}
	file := &syntax.File{Stmts: stmts}
	syntax.Walk(file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Stmt:
			n.Redirs = slices.DeleteFunc(n.Redirs, func(r *syntax.Redirect) bool {
				return r.Op == syntax.RdrIn && r.N == nil && r.Word.Lit() == "/dev/null"
			})
		case *syntax.Word:
			if value, ok := sh.Literal(n); ok && len(n.Parts) > 0 {
				value = strings.ReplaceAll(value, "'", `'\''`) + expanding(n)
				n.Parts = []syntax.WordPart{&syntax.SglQuoted{Left: n.Pos(), Right: n.Pos(), Value: value}}
			}
		}
		return true
	})
	var b strings.Builder
	err = syntax.NewPrinter(syntax.Minify(true)).Print(&b, file)
	return b.String(), err == nil
}

// expanding returns a mark for a word whose globs, braces or tilde are live,
// and which therefore differs from the same text in quotes.
func expanding(w *syntax.Word) string {
	braced := &syntax.Word{Parts: slices.Clone(w.Parts)}
	live := FewBraces(w) && syntax.SplitBraces(braced) && slices.ContainsFunc(braced.Parts, isBraces)
	for i, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			live = live || globs.HasMeta(lit.Value, 0) && lit.Value != "[" || i == 0 && strings.HasPrefix(lit.Value, "~")
		}
	}
	if live {
		return "\x01"
	}
	return ""
}

func isBraces(part syntax.WordPart) bool {
	_, ok := part.(*syntax.BraceExp)
	return ok
}
