package shell

import (
	"cmp"
	"errors"
	"runtime"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// maxScript is eight times what Linux lets one argument hold.
const maxScript = 1 << 20

var errUnreadable = errors.New("script is too long or holds a NUL")

// maxFrames is the deepest that the parser may recurse: about a thousand levels
// of nesting.
const maxFrames = 8192

var errTooDeep = errors.New("script is nested too deeply")

// Statements returns the statements of text up to its first error, and the
// offset at which the last one ends.
func Statements(text string, lang syntax.LangVariant) (stmts []*syntax.Stmt, end int, err error) {
	// The sequence may yield after it is told to stop, so it is never told.
	for s, failed := range syntax.NewParser(syntax.Variant(lang)).StmtsSeq(shallowReader{strings.NewReader(text)}) {
		if err = cmp.Or(err, failed); err == nil {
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
		return 0, errTooDeep
	}
	return r.text.Read(p)
}

// parsers are reused, as each holds kilobytes of buffers.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// parseAs returns the statements of text.
func parseAs(text string, lang syntax.LangVariant) ([]*syntax.Stmt, error) {
	if len(text) > maxScript || strings.IndexByte(text, 0) >= 0 {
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

// parse reads text as bash, or else as zsh.
func parse(text string) ([]*syntax.Stmt, error) {
	stmts, err := parseAs(text, syntax.LangBash)
	if err != nil {
		if stmts, err := parseAs(text, syntax.LangZsh); err == nil {
			return stmts, nil
		}
	}
	return stmts, err
}

// literal returns the value of a word that holds no expansion. Globs, braces
// and tildes stay as they are written.
func literal(w *syntax.Word) (string, bool) {
	var b strings.Builder
	for _, part := range w.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(unescape(part.Value, ""))
		case *syntax.SglQuoted:
			b.WriteString(singleQuoted(part))
		case *syntax.DblQuoted:
			for _, inner := range part.Parts {
				lit, ok := inner.(*syntax.Lit)
				if !ok {
					return "", false
				}
				b.WriteString(unescape(lit.Value, specialInQuotes))
			}
		default:
			return "", false
		}
	}
	return b.String(), true
}

// literals returns the values of the words up to the first that has an
// expansion, and whether that is all of them.
func literals(words []*syntax.Word) ([]string, bool) {
	values := make([]string, 0, len(words))
	for _, w := range words {
		value, ok := literal(w)
		if !ok {
			return values, false
		}
		values = append(values, value)
	}
	return values, true
}

const specialInQuotes = "$`\"\\"

// unescape removes the backslashes before the bytes in special, or before any
// byte if special is empty.
func unescape(s, special string) string {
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

// Programs returns the argv of each simple command in script, builtins and
// nested commands included, in the order written. A word that holds an
// expansion is given as its source text. A script with a syntax error gives nil.
func Programs(script string) [][]string {
	stmts, err := parse(script)
	if err != nil {
		return nil
	}
	var programs [][]string
	eachCall(stmts, func(call *syntax.CallExpr) { programs = append(programs, spelling(script, call)) })
	return programs
}

// spelling returns a command's words, those with an expansion as source text.
func spelling(script string, call *syntax.CallExpr) []string {
	argv := make([]string, len(call.Args))
	for i, w := range call.Args {
		value, ok := literal(w)
		if !ok {
			value = source(script, w)
		}
		argv[i] = value
	}
	return argv
}

// eachCall visits every simple command that has a command word.
func eachCall(stmts []*syntax.Stmt, visit func(*syntax.CallExpr)) {
	for _, s := range stmts {
		syntax.Walk(s, func(n syntax.Node) bool {
			if call, ok := n.(*syntax.CallExpr); ok && len(call.Args) > 0 {
				visit(call)
			}
			return true
		})
	}
}

// source returns the part of text that n was parsed from.
func source(text string, n syntax.Node) string {
	end := min(int(n.End().Offset()), len(text))
	return text[min(int(n.Pos().Offset()), end):end]
}

// simple returns the literal argv of a statement that is one simple command.
func simple(s *syntax.Stmt) ([]string, bool) {
	call, ok := s.Cmd.(*syntax.CallExpr)
	if !ok {
		return nil, false
	}
	argv, all := literals(call.Args)
	return argv, all && len(argv) > 0
}
