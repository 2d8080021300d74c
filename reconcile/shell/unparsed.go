package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tracekit/internal/sh"
)

// maxLooseWords bounds the words of text that does not parse.
const maxLooseWords = 64

// unparsed adds text that has a syntax error. The shell runs the lines before
// it, and may accept the rest although the parser does not.
func (r *reader) unparsed(text string, lang syntax.LangVariant) {
	r.broken = true
	if len(text) > sh.MaxScript || strings.IndexByte(text, 0) >= 0 {
		r.open = true
		return
	}
	lines := wholeLines(text, lang)
	stmts, err := sh.ParseAs(lines, lang)
	if err != nil || r.posix {
		lines, stmts = "", nil
	}
	r.read(text, lang, stmts)
	r.loose(text[len(lines):])
}

// wholeLines returns the lines of text that come before the one with its first error.
func wholeLines(text string, lang syntax.LangVariant) string {
	_, end, _ := sh.Statements(text, lang)
	if rest := strings.TrimLeft(text[end:], " \t"); strings.HasPrefix(rest, "\n") {
		return text[:end]
	}
	lines := text[:max(0, strings.LastIndexByte(text[:end], '\n'))]
	if strings.HasSuffix(lines, `\`) {
		return ""
	}
	return lines
}

// loose adds text of unknown syntax. However a shell reads it, plain words can
// start only the programs that they name. An expansion or a redirection may do anything.
func (r *reader) loose(text string) {
	unquoted := strings.NewReplacer(`"`, "", "'", "").Replace(text)
	names := strings.FieldsFunc(unquoted, func(c rune) bool { return strings.ContainsRune(" \t\n;&|()=", c) })
	slices.Sort(names)
	names = slices.Compact(names)
	if len(names) > maxLooseWords || strings.ContainsAny(text, "$`*?[{~<>\\") {
		r.open = true
		return
	}
	fit := r.fit
	r.fit = Unchecked
	for _, name := range names {
		r.dispatch([]word{exactly(name), anyWords()})
	}
	r.fit = fit
}
