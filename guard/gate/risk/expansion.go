package risk

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"tracekit/reconcile/shell"
)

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

// use notes a value that goes into the word.
func (x *expansion) use(value data) {
	if x.used.text == "" && strings.Contains(value.text, unknown) {
		x.used.text, x.used.variable = unknown, value.variable
	}
	x.used = x.used.with(value)
}

func (x *expansion) substitute(w io.Writer, sub *syntax.CmdSubst) error {
	x.use(x.outputs[sub])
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
			x.use(param)
			list = append(list, param.text)
		}
		return expand.Variable{Set: true, Kind: expand.Indexed, List: list}
	}
	value := x.s.variable(name)
	x.use(value)
	if !x.s.spend(len(value.text)) {
		value.text = unknown
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: value.text}
}

func (x *expansion) Each(func(string, expand.Variable) bool) {}

// result gives text the marks of what went into w. A word that shows only the
// length, presence or a few letters of a secret does not show the secret.
func (x *expansion) result(w *syntax.Word, text string) data {
	out := data{text: text, variable: x.used.variable}.with(x.used)
	if !out.is(showsSecret) || len(x.outputs) > 0 {
		return out
	}
	var shown bool
	syntax.Walk(w, func(n syntax.Node) bool {
		if p, ok := n.(*syntax.ParamExp); ok && givesWholeValue(p) {
			shown = shown || p.Param.Value == "@" || x.s.variable(p.Param.Value).is(showsSecret)
		}
		return true
	})
	if !shown {
		out.marks = out.derived().marks
	}
	return out
}

// maxGlimpse is the most letters of a secret that count as a few. Most keys begin with 4 to 13 that are public.
const maxGlimpse = 20

// isGlimpse reports whether a slice is a few letters at the start or the end of a value.
func isGlimpse(slice *syntax.Slice) bool {
	few := func(count syntax.ArithmExpr) bool {
		word, ok := count.(*syntax.Word)
		if !ok {
			return false
		}
		n, err := strconv.ParseUint(word.Lit(), 10, 0)
		return err == nil && n <= maxGlimpse
	}
	offset := slice.Offset
	if bracketed, ok := offset.(*syntax.ParenArithm); ok {
		offset = bracketed.X
	}
	if fromEnd, ok := offset.(*syntax.UnaryArithm); ok {
		return fromEnd.Op == syntax.Minus && few(fromEnd.X)
	}
	start, isWord := offset.(*syntax.Word)
	return (offset == nil || isWord && start.Lit() == "0") && few(slice.Length)
}

func givesWholeValue(p *syntax.ParamExp) bool {
	onlyTests := p.Exp != nil && (p.Exp.Op == syntax.AlternateUnset || p.Exp.Op == syntax.AlternateUnsetOrNull)
	return p.Param != nil && !p.Length && (p.Slice == nil || !isGlimpse(p.Slice)) && !onlyTests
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
			s.find(destructive, riskMedium, "holds more braces than can be followed")
			continue
		}
		x, config := s.expander(w)
		n := 0
		for text, err := range expand.FieldsSeq(config, w) {
			n++
			if err != nil || n > maxFields || !s.spend(len(text)) {
				args = append(args, anything.with(x.used))
				break
			}
			args = append(args, x.result(w, text))
		}
		if n == 0 && x.used.is(confidential) { // what is left of a secret that was cut is not known to be empty
			args = append(args, x.result(w, unknown))
		}
	}
	return args
}
