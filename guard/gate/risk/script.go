package risk

import (
	"errors"
	"maps"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tracekit/internal/sh"
)

// Limits on following one call. Past them the gate asks.
const (
	maxNesting = 200
	maxWork    = 16 << 20 // bytes of text, with stepCost for each word
	stepCost   = 64
	copyCost   = 8  // of each variable that a new process is given
	maxItems   = 64 // of a loop; the rest are taken for one unknown
)

// shellState is the part of a scorer that stands for a running shell. Every
// branch of a script is taken, in the order written.
type shellState struct {
	cwd       string
	vars      map[string]data
	functions map[string]*syntax.Stmt
	aliases   map[string]string
	sockets   map[string]string // the host of each descriptor that is one
	params    []data
	argv      []string // of the program that is being followed
	depth     int
	work      int
}

func newShellState(cwd string) shellState {
	return shellState{
		cwd: cwd, vars: map[string]data{}, functions: map[string]*syntax.Stmt{},
		aliases: map[string]string{}, sockets: map[string]string{},
	}
}

// spend counts work, and reports whether the limits allow it.
func (s *scorer) spend(bytes int) bool {
	s.work += bytes + stepCost
	if s.work <= maxWork && s.depth <= maxNesting {
		return true
	}
	s.find(destructive, riskMedium, "is too long or too deeply nested to follow")
	return false
}

// script follows shell text and returns its output.
func (s *scorer) script(text string, stdin data) (out data) {
	if len(text) > maxText {
		s.work = maxWork
	}
	if text == "" || !s.spend(len(text)) {
		return out
	}
	stmts, end, err := sh.Statements(text, syntax.LangBash)
	if delimiter, ok := unclosedDocument(err); ok { // a shell ends it with the text
		if closed, _, failed := sh.Statements(text+"\n"+delimiter, syntax.LangBash); failed == nil {
			return s.list(closed, stdin)
		}
	}
	out = s.list(stmts, stdin)
	if err != nil {
		out = out.and(s.pieces(text[end:]))
	}
	return out
}

// unclosedDocument returns the delimiter that a here-document lacks, if that is what err says.
func unclosedDocument(err error) (delimiter string, ok bool) {
	fault, _ := errors.AsType[syntax.ParseError](err)
	quoted, ok := strings.CutPrefix(fault.Text, "unclosed here-document ")
	return strings.Trim(quoted, "`'\""), ok
}

// pieces follows text that does not parse, which a shell may still accept, by
// cutting it at every operator.
func (s *scorer) pieces(text string) (out data) {
	const operators = ";&|()`{}\n"
	if !strings.ContainsAny(text, operators) {
		var argv []data
		for word := range strings.FieldsSeq(text) {
			if len(argv) > 0 || !oneOf(word, "if then elif else while until do") {
				argv = append(argv, data{text: strings.Trim(word, `"'`)})
			}
		}
		return s.run(argv, data{})
	}
	for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(operators, r) }) {
		out = out.and(s.script(piece, data{}))
	}
	return out
}

func (s *scorer) list(stmts []*syntax.Stmt, stdin data) (out data) {
	for _, stmt := range stmts {
		out = out.and(s.stmt(stmt, stdin))
		s.appliedStash = ""
	}
	return out
}

// fork begins another process. What that does to its folder and its variables ends with it.
func (s *scorer) fork() (end func()) {
	cwd, vars := s.cwd, s.vars
	if s.spend(len(vars) * copyCost) {
		s.vars = maps.Clone(vars)
	}
	return func() { s.cwd, s.vars = cwd, vars }
}

// forked follows the statements of a subshell.
func (s *scorer) forked(stmts []*syntax.Stmt, stdin data) data {
	defer s.fork()()
	return s.list(stmts, stdin)
}

func (s *scorer) stmt(stmt *syntax.Stmt, stdin data) data {
	s.depth++
	defer func() { s.depth-- }()
	if stmt == nil || !s.spend(0) {
		return data{}
	}
	for _, r := range stmt.Redirs {
		switch r.Op {
		case syntax.RdrIn:
			stdin = s.read(s.word(r.Word).text)
		case syntax.WordHdoc:
			stdin = s.word(r.Word)
		case syntax.Hdoc, syntax.DashHdoc:
			stdin = s.document(r)
		}
	}
	out := stdin // as in $(< file)
	if stmt.Cmd != nil {
		out = s.command(stmt.Cmd, stdin)
	}
	for _, r := range stmt.Redirs {
		out = s.redirect(r, stmt, out)
	}
	return out
}

// redirect sends output to a file or a socket, and returns what is left of it.
func (s *scorer) redirect(r *syntax.Redirect, stmt *syntax.Stmt, out data) data {
	switch r.Op {
	case syntax.RdrIn, syntax.DplIn, syntax.WordHdoc, syntax.Hdoc, syntax.DashHdoc:
		return out
	}
	if sub, ok := r.Word.Parts[0].(*syntax.ProcSubst); ok {
		return s.forked(sub.Stmts, out)
	}
	target := s.word(r.Word)
	if host, ok := s.sockets[target.text]; ok && r.Op == syntax.DplOut {
		s.send(host, out)
		return data{}
	}
	toDescriptor := r.Op == syntax.DplOut && strings.Trim(target.text, "0123456789-") == ""
	if toDescriptor || oneOf(target.text, "/dev/stdout /dev/stderr /dev/tty") {
		return out
	}
	left := data{}
	if r.N != nil && r.N.Value != "1" {
		left, out = out, anything
	}
	if host, ok := socketHost(target.text); ok {
		call, _ := stmt.Cmd.(*syntax.CallExpr)
		if call != nil && len(call.Args) > 0 && isShell(call.Args[0].Lit()) {
			s.remoteShell(host)
		}
		if r.N != nil {
			s.sockets[r.N.Value] = host
		}
		s.send(host, out.with(target))
		return left
	}
	partial := r.Op == syntax.AppOut || r.Op == syntax.AppAll || r.Op == syntax.RdrInOut
	s.write(target.text, out, partial)
	if !partial {
		s.spare[s.abs(target.text)] = true
	}
	return left
}

func (s *scorer) command(cmd syntax.Command, stdin data) (out data) {
	switch cmd := cmd.(type) {
	case *syntax.CallExpr:
		return s.simpleCommand(cmd, stdin)
	case *syntax.BinaryCmd:
		s.depth-- // a long list is not deep
		defer func() { s.depth++ }()
		if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
			return s.stmt(cmd.Y, s.forked([]*syntax.Stmt{cmd.X}, stdin))
		}
		first := s.stmt(cmd.X, stdin)
		if cmd.Op != syntax.AndStmt || cmd.X.Negated {
			s.appliedStash = "" // the rest runs even if that failed
		}
		return first.and(s.stmt(cmd.Y, stdin))
	case *syntax.Subshell:
		return s.forked(cmd.Stmts, stdin)
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			s.functions[cmd.Name.Value] = cmd.Body
		}
	case *syntax.DeclClause:
		return s.declare(cmd.Args)
	case *syntax.ForClause:
		return s.loop(cmd, stdin)
	default:
		return s.inside(cmd, stdin)
	}
	return out
}

// inside follows the statements and substitutions within a node.
func (s *scorer) inside(node syntax.Node, stdin data) (out data) {
	syntax.Walk(node, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Stmt:
			out = out.and(s.stmt(n, stdin))
		case *syntax.Word:
			s.word(n)
		default:
			return true
		}
		return false
	})
	return out
}

func (s *scorer) loop(cmd *syntax.ForClause, stdin data) (out data) {
	loop, ok := cmd.Loop.(*syntax.WordIter)
	if !ok {
		return s.inside(cmd, stdin)
	}
	items := s.fields(loop.Items)
	if len(items) == 0 || len(items) > maxItems {
		items = append(items[:min(len(items), maxItems)], anything)
	}
	for _, item := range items {
		s.vars[loop.Name.Value] = item
		out = out.and(s.list(cmd.Do, stdin))
	}
	return out
}
