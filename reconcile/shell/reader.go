package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"tracekit/internal/sh"
)

// Limits on reading a script. Past them, its effects are indirect.
const (
	maxDirs  = 8
	maxDepth = 8 // of eval within eval
)

// A reader builds a plan from a script.
type reader struct {
	*plan
	env        *Env
	posix, zsh bool // the shell may be dash, or zsh
	loading    bool // the script is a start-up file, whose functions are only defined
	batch      bool // and the shell has no prompt

	text   string
	lang   syntax.LangVariant
	spelt  map[string]int
	fit    Fit
	depth  int
	braces int
	inPath bool
	vars   vars
	dirs   []pattern // where the shell may be, latest first

	// What Missing needs to know of the nodes.
	steps     map[*syntax.CallExpr]*step
	redirects map[*syntax.Redirect]*write
	functions map[string]bool
	timer     *run // the time program, where time is no keyword
}

func newReader(env *Env, fit Fit) *reader {
	name := invoke(env.Shell).name
	dir := anyText
	if env.Cwd != "" {
		dir = pattern(env.Cwd)
	}
	return &reader{
		plan: &plan{named: map[string][]*run{}}, env: env, fit: fit, dirs: []pattern{dir},
		posix: name == "sh" || name == "dash" || name == "ash", zsh: name == "zsh" || name == "",
		steps: map[*syntax.CallExpr]*step{}, redirects: map[*syntax.Redirect]*write{}, functions: map[string]bool{},
	}
}

// script adds text to the plan. It returns its statements if they are sure to
// be what the shell read.
func (r *reader) script(text string) []*syntax.Stmt {
	langs := []syntax.LangVariant{syntax.LangBash, syntax.LangZsh}
	if invoke(r.env.Shell).name == "zsh" {
		slices.Reverse(langs)
	}
	for _, lang := range langs {
		stmts, err := sh.ParseAs(text, lang)
		if err != nil {
			continue
		}
		r.read(text, lang, stmts)
		if !r.posix {
			return stmts
		}
		// sh may be bash or dash, which read &> and braces differently.
		if stmts, err = sh.ParseAs(text, syntax.LangPOSIX); err != nil {
			r.open = true
			return nil
		}
		r.read(text, syntax.LangPOSIX, stmts)
		return stmts
	}
	r.unparsed(text, langs[0])
	return nil
}

func (r *reader) read(text string, lang syntax.LangVariant, stmts []*syntax.Stmt) {
	outer := *r
	r.text, r.lang, r.spelt, r.vars = text, lang, nil, nil
	if r.batch && r.depth == 0 {
		if i := slices.IndexFunc(stmts, isInteractiveGuard); i >= 0 {
			stmts = stmts[:i]
		}
	}
	r.list(stmts)
	slices.Sort(r.calls)
	r.calls = slices.Compact(r.calls)
	r.text, r.lang, r.spelt, r.vars = outer.text, outer.lang, outer.spelt, outer.vars
}

// indirect adds text that the script hands back to the shell.
func (r *reader) indirect(text string) {
	if r.depth == maxDepth {
		r.open = true
		return
	}
	fit := r.fit
	r.fit, r.depth = Indirect, r.depth+1
	r.script(text)
	r.fit, r.depth = fit, r.depth-1
}

func (r *reader) list(stmts []*syntax.Stmt) {
	for _, s := range stmts {
		r.stmt(s)
	}
}

// branch reads statements that may not run, or that run in a fork.
func (r *reader) branch(stmts ...*syntax.Stmt) {
	n := len(r.vars)
	r.list(stmts)
	r.vars = r.vars[:n]
}

func (r *reader) stmt(s *syntax.Stmt) {
	if s == nil {
		return
	}
	n := len(r.vars)
	for _, redirect := range s.Redirs {
		r.redirect(redirect)
	}
	r.command(s.Cmd)
	if s.Cmd == nil && r.zsh { // zsh gives a bare redirection to cat or a pager
		for _, name := range []string{"cat", "more", "pager"} {
			r.run([]word{exactly(name)}, Indirect, new(bool))
		}
	}
	if s.Background || s.Disown || len(s.Redirs) > 0 {
		r.vars = r.vars[:n]
	}
}

func (r *reader) command(cmd syntax.Command) {
	switch cmd := cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		r.nested(cmd)
		r.call(cmd)
	case *syntax.BinaryCmd:
		r.binary(cmd)
	case *syntax.Block:
		r.list(cmd.Stmts)
	case *syntax.Subshell:
		r.branch(cmd.Stmts...)
	case *syntax.IfClause:
		for ; cmd != nil; cmd = cmd.Else {
			r.branch(slices.Concat(cmd.Cond, cmd.Then)...)
		}
	case *syntax.WhileClause:
		r.branch(slices.Concat(cmd.Cond, cmd.Do)...)
	case *syntax.ForClause:
		r.nested(cmd.Loop)
		n := len(r.vars)
		if loop, ok := cmd.Loop.(*syntax.WordIter); ok && !cmd.Select {
			r.set(loop.Name.Value, r.words(loop.Items))
		}
		r.list(cmd.Do)
		r.vars = r.vars[:n]
	case *syntax.FuncDecl:
		for _, name := range sh.FunctionNames(cmd) {
			r.functions[name] = true
		}
		if !r.loading {
			r.branch(cmd.Body)
		}
	case *syntax.DeclClause:
		r.nested(cmd)
		r.declare(cmd)
	case *syntax.TimeClause:
		if r.timer == nil {
			r.timer = r.run([]word{exactly("time"), anyWords()}, r.fit, new(bool))
		}
		r.branch(cmd.Stmt)
		r.timed(cmd.Stmt)
	case *syntax.CoprocClause:
		r.open = true // the parser cannot tell its name from its command word
	default:
		r.nested(cmd)
	}
}

// binary reads a list or a pipeline. In `a && b && c`, what b sets holds for c.
func (r *reader) binary(cmd *syntax.BinaryCmd) {
	var later []*syntax.Stmt
	first := cmd.X
	for later = append(later, cmd.Y); cmd.Op == syntax.AndStmt; {
		inner, ok := first.Cmd.(*syntax.BinaryCmd)
		if !ok || inner.Op != syntax.AndStmt || first.Negated {
			break
		}
		first, later = inner.X, append(later, inner.Y)
	}
	slices.Reverse(later)
	if cmd.Op == syntax.AndStmt || cmd.Op == syntax.OrStmt {
		r.stmt(first)
	} else {
		r.branch(first)
	}
	r.branch(later...)
}

// nested reads the statements inside a node, such as its substitutions.
func (r *reader) nested(node syntax.Node) {
	syntax.Walk(node, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Stmt:
			r.branch(n)
			return false
		case *syntax.ProcSubst:
			r.heredoc = r.heredoc || n.Op == syntax.CmdInTemp
		case *syntax.ParamExp:
			if n.Slice != nil { // which Walk leaves out
				for _, bound := range []syntax.ArithmExpr{n.Slice.Offset, n.Slice.Length} {
					if bound != nil {
						r.nested(bound)
					}
				}
			}
		}
		return true
	})
}
