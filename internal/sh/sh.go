// Package sh parses shell text within limits, and reads what needs no running.
// Commands, start-up files and the gate all go through it.
package sh

import (
	"cmp"
	"errors"
	"runtime"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// MaxScript is eight times what Linux lets one argument hold.
const MaxScript = 1 << 20

var errUnreadable = errors.New("script is too long or holds a NUL")

// maxFrames is the deepest that the parser may recurse: about a thousand levels
// of nesting.
const maxFrames = 8192

// ErrTooDeep says that text has more nesting than is read.
var ErrTooDeep = errors.New("script is nested too deeply")

// Statements returns the statements of text up to its first error, and the
// offset at which the last one ends.
func Statements(text string, lang syntax.LangVariant) (stmts []*syntax.Stmt, end int, err error) {
	// The sequence may yield after it is told to stop, so it is never told.
	for s, failed := range syntax.NewParser(syntax.Variant(lang)).StmtsSeq(shallowReader{strings.NewReader(text)}) {
		err = cmp.Or(err, failed)
		if err == nil {
			stmts, end = append(stmts, s), min(int(s.End().Offset()), len(text))
		}
	}
	return stmts, end, err
}

// A shallowReader fails once it is called from too deep a stack, because the
// parser recurses without limit.
type shallowReader struct{ text *strings.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	var frame [1]uintptr
	if r.text.Len() < int(r.text.Size()) && r.text.Len() > 0 && runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, ErrTooDeep
	}
	return r.text.Read(p)
}

// parsers are reused, as each holds kilobytes of buffers.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// ParseAs returns the statements of text.
func ParseAs(text string, lang syntax.LangVariant) ([]*syntax.Stmt, error) {
	if len(text) > MaxScript || strings.IndexByte(text, 0) >= 0 {
		return nil, errUnreadable
	}
	// The parser takes CR for white space. To a shell it is a letter.
	masked := strings.Contains(text, "\r") && !strings.Contains(text, maskedCR)
	if masked {
		text = strings.ReplaceAll(text, "\r", maskedCR)
	}
	parser := parsers.Get().(*syntax.Parser)
	syntax.Variant(lang)(parser)
	file, err := parser.Parse(shallowReader{strings.NewReader(text)}, "")
	if err != nil {
		return nil, err
	}
	parsers.Put(parser)
	if masked {
		syntax.Walk(file, unmaskCR)
	}
	return file.Stmts, nil
}

const maskedCR = "\x1c"

func unmaskCR(n syntax.Node) bool {
	switch n := n.(type) {
	case *syntax.Lit:
		n.Value = strings.ReplaceAll(n.Value, maskedCR, "\r")
	case *syntax.SglQuoted:
		n.Value = strings.ReplaceAll(n.Value, maskedCR, "\r")
	}
	return true
}

// Parse reads text as bash, or else as zsh.
func Parse(text string) ([]*syntax.Stmt, error) {
	stmts, err := ParseAs(text, syntax.LangBash)
	if err != nil {
		if stmts, err := ParseAs(text, syntax.LangZsh); err == nil {
			return stmts, nil
		}
	}
	return stmts, err
}

// Literal returns the value of a word that holds no expansion. Globs, braces
// and tildes stay as they are written.
func Literal(w *syntax.Word) (string, bool) {
	var b strings.Builder
	for _, part := range w.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(Unescape(part.Value, ""))
		case *syntax.SglQuoted:
			b.WriteString(SingleQuoted(part))
		case *syntax.DblQuoted:
			for _, inner := range part.Parts {
				lit, ok := inner.(*syntax.Lit)
				if !ok {
					return "", false
				}
				b.WriteString(Unescape(lit.Value, SpecialInQuotes))
			}
		default:
			return "", false
		}
	}
	return b.String(), true
}

// Literals returns the values of the words up to the first that has an
// expansion, and whether that is all of them.
func Literals(words []*syntax.Word) ([]string, bool) {
	values := make([]string, 0, len(words))
	for _, w := range words {
		value, ok := Literal(w)
		if !ok {
			return values, false
		}
		values = append(values, value)
	}
	return values, true
}

// SpecialInQuotes are the bytes that a backslash escapes between double quotes.
const SpecialInQuotes = "$`\"\\"

// Unescape removes the backslashes before the bytes in special, or before any
// byte if special is empty.
func Unescape(s, special string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && (special == "" || strings.IndexByte(special, s[i+1]) >= 0) {
			i++
		}
		b.WriteByte(s[i])
	}
	return b.String()
}

// EachCall visits every simple command that has a command word.
func EachCall(stmts []*syntax.Stmt, visit func(*syntax.CallExpr)) {
	for _, s := range stmts {
		syntax.Walk(s, func(n syntax.Node) bool {
			if call, ok := n.(*syntax.CallExpr); ok && len(call.Args) > 0 {
				visit(call)
			}
			return true
		})
	}
}

// Source returns the part of text that n was parsed from.
func Source(text string, n syntax.Node) string {
	end := min(int(n.End().Offset()), len(text))
	return text[min(int(n.Pos().Offset()), end):end]
}

// Simple returns the literal argv of a statement that is one simple command.
func Simple(s *syntax.Stmt) ([]string, bool) {
	call, ok := s.Cmd.(*syntax.CallExpr)
	if !ok {
		return nil, false
	}
	argv, all := Literals(call.Args)
	return argv, all && len(argv) > 0
}

// SingleQuoted returns the value of '...' or $'...'.
func SingleQuoted(q *syntax.SglQuoted) string {
	if !q.Dollar {
		return q.Value
	}
	value, _, _ := expand.Format(&expand.Config{}, q.Value, nil)
	value, _, _ = strings.Cut(value, "\x00")
	return value
}

// FunctionNames returns those that a declaration defines. In zsh there may be several.
func FunctionNames(decl *syntax.FuncDecl) []string {
	var names []string
	for _, name := range append([]*syntax.Lit{decl.Name}, decl.Names...) {
		if name != nil {
			names = append(names, name.Value)
		}
	}
	return names
}
