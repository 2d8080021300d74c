package gate

import (
	"fmt"
	"io"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"tracekit/reconcile/shell"
)

// Limits on following one call. Past them the gate asks.
const (
	maxNesting = 200
	maxWork    = 16 << 20 // bytes of text, with stepCost for each word
	stepCost   = 64
	maxItems   = 64 // of a loop; the rest are taken for one unknown
)

// shellState is the part of a scorer that stands for a running shell. Every
// branch of a script is taken, in the order written.
type shellState struct {
	cwd       string
	vars      map[string]data
	functions map[string]*syntax.Stmt
	params    []data
	depth     int
	work      int
}

func newShellState(cwd string) shellState {
	return shellState{cwd: cwd, vars: map[string]data{}, functions: map[string]*syntax.Stmt{}}
}

// spend counts work, and reports whether the limits allow it.
func (s *scorer) spend(bytes int) bool {
	if s.work += bytes + stepCost; s.work <= maxWork && s.depth <= maxNesting {
		return true
	}
	s.find(Destructive, doubt, "is too long or too deeply nested to follow")
	return false
}

// script follows shell text and returns its output.
func (s *scorer) script(text string, stdin data) (out data) {
	if len(text) > maxText {
		s.work = maxWork
	}
	if !s.spend(len(text)) {
		return out
	}
	end := 0
	for stmt, err := range syntax.NewParser().StmtsSeq(shell.Input(text)) {
		if err != nil {
			return out.and(s.pieces(text[end:]))
		}
		end = min(int(stmt.End().Offset()), len(text))
		out = out.and(s.stmt(stmt, stdin))
	}
	return out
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
	}
	return out
}

// forked follows statements whose cd does not outlast them.
func (s *scorer) forked(stmts []*syntax.Stmt, stdin data) data {
	defer func(cwd string) { s.cwd = cwd }(s.cwd)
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
	if r.Op == syntax.RdrIn || r.Op == syntax.DplIn || r.Op == syntax.WordHdoc || r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc {
		return out
	}
	if sub, ok := r.Word.Parts[0].(*syntax.ProcSubst); ok {
		return s.forked(sub.Stmts, out)
	}
	target := s.word(r.Word)
	if r.Op == syntax.DplOut && strings.Trim(target.text, "0123456789-") == "" || oneOf(target.text, "/dev/stdout /dev/stderr /dev/tty") {
		return out
	}
	left := data{}
	if r.N != nil && r.N.Value != "1" {
		left, out = out, data{text: unknown}
	}
	if host, ok := socketHost(target.text); ok {
		call, _ := stmt.Cmd.(*syntax.CallExpr)
		if call != nil && len(call.Args) > 0 && isShell(call.Args[0].Lit()) {
			s.remoteShell(host)
		}
		s.send(host, out.with(target))
		return left
	}
	s.write(target.text, out, r.Op == syntax.AppOut || r.Op == syntax.AppAll || r.Op == syntax.RdrInOut)
	return left
}

func (s *scorer) command(cmd syntax.Command, stdin data) (out data) {
	switch cmd := cmd.(type) {
	case *syntax.CallExpr:
		for _, a := range cmd.Assigns {
			s.assign(a)
		}
		return s.run(s.fields(cmd.Args), stdin)
	case *syntax.BinaryCmd:
		s.depth-- // a long list is not deep
		defer func() { s.depth++ }()
		if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
			return s.stmt(cmd.Y, s.stmt(cmd.X, stdin))
		}
		return s.stmt(cmd.X, stdin).and(s.stmt(cmd.Y, stdin))
	case *syntax.Subshell:
		return s.forked(cmd.Stmts, stdin)
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			s.functions[cmd.Name.Value] = cmd.Body
		}
	case *syntax.DeclClause:
		for _, a := range cmd.Args {
			s.assign(a)
		}
		if len(cmd.Args) == 0 || len(cmd.Args) == 1 && cmd.Args[0].Name == nil && cmd.Args[0].Value.Lit() == "-p" {
			return data{text: unknown, marks: fromEnviron}
		}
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
		items = append(items[:min(len(items), maxItems)], data{text: unknown})
	}
	for _, item := range items {
		s.vars[loop.Name.Value] = item
		out = out.and(s.list(cmd.Do, stdin))
	}
	return out
}

func (s *scorer) assign(a *syntax.Assign) {
	value := s.word(a.Value)
	if a.Array != nil {
		for _, elem := range a.Array.Elems {
			value = value.and(s.word(elem.Value)).and(data{text: " "})
		}
	}
	if a.Name != nil && !a.Naked {
		if a.Append {
			value = s.variable(a.Name.Value).and(value)
		}
		s.vars[a.Name.Value] = value
	}
}

// An expansion expands words, and collects the marks of what goes into them.
type expansion struct {
	s       *scorer
	used    data
	outputs map[syntax.Node]data
}

// expander follows the substitutions in w, taken or not, and prepares to expand it.
func (s *scorer) expander(w *syntax.Word) (*expansion, *expand.Config) {
	x := &expansion{s: s}
	syntax.Walk(w, func(n syntax.Node) bool {
		var stmts []*syntax.Stmt
		switch n := n.(type) {
		case *syntax.CmdSubst:
			stmts = n.Stmts
		case *syntax.ProcSubst:
			stmts = n.Stmts
		default:
			return true
		}
		if x.outputs == nil {
			x.outputs = map[syntax.Node]data{}
		}
		x.outputs[n] = s.forked(stmts, data{})
		return false
	})
	return x, &expand.Config{Env: x, CmdSubst: x.substitute, ProcSubst: x.pipe}
}

func (x *expansion) substitute(w io.Writer, sub *syntax.CmdSubst) error {
	x.used = x.used.with(x.outputs[sub])
	_, err := io.WriteString(w, x.outputs[sub].text)
	return err
}

func (x *expansion) pipe(sub *syntax.ProcSubst) (string, error) {
	name := fmt.Sprint("/dev/fd/", 63+len(x.s.files))
	x.s.files[name] = x.outputs[sub]
	return name, nil
}

func (x *expansion) Get(name string) expand.Variable {
	if name == "@" || name == "*" {
		list := []string{}
		for _, param := range x.s.params {
			x.used, list = x.used.with(param), append(list, param.text)
		}
		return expand.Variable{Set: true, Kind: expand.Indexed, List: list}
	}
	value := x.s.variable(name)
	if x.used = x.used.with(value); !x.s.spend(len(value.text)) {
		value.text = unknown
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: value.text}
}

func (x *expansion) Each(func(string, expand.Variable) bool) {}

func (s *scorer) variable(name string) data {
	if value, ok := s.vars[name]; ok {
		return value
	}
	if len(name) == 1 && '1' <= name[0] && int(name[0]-'1') < min(len(s.params), 9) {
		return s.params[name[0]-'1']
	}
	if user, ok := strings.CutPrefix(name, "HOME "); ok { // how the expander asks for ~user
		return data{text: "/home/" + user}
	}
	switch {
	case name == "HOME":
		return data{text: s.home}
	case name == "PWD":
		return data{text: s.cwd}
	case name == "TMPDIR":
		return data{text: "/tmp"}
	case name == "IFS":
		return data{text: " \t\n"}
	case isSecretName(name):
		return data{text: unknown, marks: showsSecret, origin: "$" + name}
	}
	return data{text: unknown}
}

// result gives text the marks of what went into w. A word that shows only the
// length, presence or a few letters of a secret does not show the secret.
func (x *expansion) result(w *syntax.Word, text string) data {
	out := data{text: text}.with(x.used)
	if out.marks&showsSecret == 0 || len(x.outputs) > 0 {
		return out
	}
	var shown bool
	syntax.Walk(w, func(n syntax.Node) bool {
		if p, ok := n.(*syntax.ParamExp); ok && !p.Length && p.Slice == nil && p.Param != nil &&
			(p.Exp == nil || p.Exp.Op != syntax.AlternateUnset && p.Exp.Op != syntax.AlternateUnsetOrNull) {
			shown = shown || p.Param.Value == "@" || x.s.variable(p.Param.Value).marks&showsSecret != 0
		}
		return true
	})
	if !shown {
		out.marks = out.derived().marks
	}
	return out
}

// word expands w without splitting it.
func (s *scorer) word(w *syntax.Word) data {
	if w == nil {
		return data{}
	}
	x, config := s.expander(w)
	text, err := expand.Literal(config, w)
	if err != nil {
		text = unknown
	}
	return x.result(w, text)
}

func (s *scorer) document(r *syntax.Redirect) data {
	if r.Hdoc == nil {
		return data{}
	}
	if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return data{text: r.Hdoc.Lit()}
	}
	x, config := s.expander(r.Hdoc)
	text, err := expand.Document(config, r.Hdoc)
	if err != nil {
		text = unknown
	}
	return x.result(r.Hdoc, text)
}

// maxFields is the most arguments that one word is followed into.
const maxFields = 4096

// fields expands words to arguments. Globs stay as they are written.
func (s *scorer) fields(words []*syntax.Word) []data {
	args := make([]data, 0, len(words))
	for _, w := range words {
		if text := w.Lit(); text != "" && !strings.ContainsAny(text, `\{~`) {
			args = append(args, data{text: text})
			continue
		}
		if !shell.FewBraces(w) {
			args = append(args, s.word(w))
			s.find(Destructive, doubt, "holds more braces than can be followed")
			continue
		}
		x, config := s.expander(w)
		n := 0
		for text, err := range expand.FieldsSeq(config, w) {
			if n++; err != nil || n > maxFields || !s.spend(len(text)) {
				args = append(args, data{text: unknown}.with(x.used))
				break
			}
			args = append(args, x.result(w, text))
		}
	}
	return args
}
