package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tracekit/internal/sh"
)

// certainty is what a successful run proves of one of its parts.
type certainty uint8

const (
	possible  certainty = iota // it may not have been reached
	likely                     // it was reached, unless a cd failed
	reached                    // it was tried, and may have failed to start
	succeeded                  // its status was zero
)

// A proof follows the success of a command down to its parts.
type proof struct {
	*Check
	step   func(s *step, level certainty, fallible bool)
	opened func(*write)

	opaque   bool // functions may exist that are not known here
	stopped  bool // the shell may have ended already, with status zero
	quiet    bool // no program failed to start
	pipefail bool
	guarded  int    // redirections around this point that may have failed
	exits    []uint // offsets of the steps that may end the shell with status zero
	visited  map[*plan]bool
}

func (c *Check) prove(p *proof) {
	if c.stmts == nil || c.mayFakeSuccess() {
		return
	}
	p.Check, p.opaque = c, c.opening == loginFiles
	sh.EachCall(c.stmts, func(call *syntax.CallExpr) {
		if s := c.own.steps[call]; s != nil && s.mayEndWell() {
			p.exits = append(p.exits, call.Pos().Offset())
		}
	})
	slices.Sort(p.exits)
	p.list(c.stmts, succeeded)
}

// mayFakeSuccess reports whether a trap may choose the shell's exit status.
func (c *Check) mayFakeSuccess() bool {
	for _, s := range c.own.steps {
		if s.name == "trap" && len(s.words) > 1 {
			text, known := s.words[1].text()
			if !known || strings.Contains(text, "exit") || len(c.own.functions) > 0 {
				return true
			}
		}
	}
	return false
}

func (p *proof) list(stmts []*syntax.Stmt, level certainty) {
	for i, s := range stmts {
		if i == len(stmts)-1 {
			p.stmt(s, level)
		} else {
			p.stmt(s, min(level, reached))
		}
	}
}

func (p *proof) stmt(s *syntax.Stmt, level certainty) {
	if s == nil {
		return
	}
	if p.stopped || s.Background || s.Disown {
		level = possible
	} else if s.Negated {
		level = min(level, reached)
	}
	guarded := p.guarded
	for _, redirect := range s.Redirs {
		w := p.own.redirects[redirect]
		if w != nil && level == succeeded && p.opened != nil && redirect.Op != syntax.DplOut {
			p.opened(w)
		}
		if w != nil || redirect.Op == syntax.RdrIn {
			p.guarded++
		}
	}
	p.command(s.Cmd, level)
	p.guarded = guarded
}

func (p *proof) command(cmd syntax.Command, level certainty) {
	switch cmd := cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		p.substitutions(cmd, level)
		if s := p.own.steps[cmd]; s != nil {
			p.call(s, level)
		}
	case *syntax.BinaryCmd:
		p.binary(cmd, level)
	case *syntax.Block:
		p.list(cmd.Stmts, level)
	case *syntax.Subshell:
		p.forked(level, cmd.Stmts...)
	case *syntax.IfClause:
		p.list(cmd.Cond, min(level, reached))
		p.list(cmd.Then, possible)
		if cmd.Else != nil {
			p.command(cmd.Else, possible)
		}
	case *syntax.WhileClause:
		p.list(cmd.Cond, min(level, reached))
		p.list(cmd.Do, possible)
	case *syntax.TimeClause:
		if !*p.own.timer.seen {
			p.stmt(cmd.Stmt, level)
		}
	case *syntax.ForClause:
		if loop, ok := cmd.Loop.(*syntax.WordIter); !ok || cmd.Select || !slices.ContainsFunc(loop.Items, isPlainWord) {
			level = possible
		}
		stopped := p.stopped
		p.list(cmd.Do, min(level, reached))
		p.stopped = stopped || p.stopped && p.ends(cmd.Pos(), cmd.End())
	default:
		p.stopped = p.stopped || p.ends(cmd.Pos(), cmd.End())
		syntax.Walk(cmd, func(n syntax.Node) bool {
			if s, ok := n.(*syntax.Stmt); ok {
				p.stmt(s, possible)
				return false
			}
			return true
		})
	}
}

func isPlainWord(w *syntax.Word) bool {
	text, ok := sh.Literal(w)
	return ok && text != "" && !strings.ContainsAny(text, "*?[{")
}

// ends reports whether a step between two places may end the shell.
func (p *proof) ends(from, to syntax.Pos) bool {
	i, _ := slices.BinarySearch(p.exits, from.Offset())
	return i < len(p.exits) && p.exits[i] < to.Offset()
}

// substitutions follows X=$(...), whose status is that of its command.
func (p *proof) substitutions(call *syntax.CallExpr, level certainty) {
	if len(call.Args) > 0 || len(call.Assigns) != 1 || call.Assigns[0].Value == nil {
		return
	}
	p.forked(level, substituted(call.Assigns[0].Value)...)
}

// substituted returns the commands of a word that is one $(...), quoted or not.
func substituted(w *syntax.Word) []*syntax.Stmt {
	parts := w.Parts
	if len(parts) == 1 {
		if quoted, ok := parts[0].(*syntax.DblQuoted); ok {
			parts = quoted.Parts
		}
	}
	if len(parts) == 1 {
		if sub, ok := parts[0].(*syntax.CmdSubst); ok {
			return sub.Stmts
		}
	}
	return nil
}

// forked follows statements whose changes to the shell end with them.
func (p *proof) forked(level certainty, stmts ...*syntax.Stmt) {
	stopped, pipefail := p.stopped, p.pipefail
	p.list(stmts, level)
	p.stopped, p.pipefail = stopped, pipefail
}

func (p *proof) binary(cmd *syntax.BinaryCmd, level certainty) {
	switch cmd.Op {
	case syntax.AndStmt:
		first := level
		if level == succeeded && p.ends(cmd.X.Position, cmd.OpPos) {
			first = reached
		}
		p.stmt(cmd.X, first)
		if level != succeeded {
			if argv, _ := sh.Simple(cmd.X); len(argv) > 0 && argv[0] == "cd" {
				level = min(level, likely)
			} else {
				level = possible
			}
		}
		p.stmt(cmd.Y, level)
	case syntax.OrStmt:
		p.stmt(cmd.X, min(level, reached))
		p.stmt(cmd.Y, possible)
	default:
		if p.pipefail {
			p.forked(level, cmd.X)
		} else {
			p.forked(min(level, reached), cmd.X)
		}
		p.stmt(cmd.Y, level) // zsh runs the last part itself
	}
}

func (p *proof) call(s *step, level certainty) {
	if own := s.bare && p.own.functions[s.name]; p.step != nil && level > possible && !own {
		// A glob that matches nothing can fail a command, as a redirection can.
		globs := p.own.zsh && slices.ContainsFunc(s.words, func(w word) bool { return w.glob })
		p.step(s, level, p.guarded > 0 || globs)
	}
	if s.name == "set" || s.name == "unsetopt" {
		flags, _ := options(s.words[1:])
		last, _ := s.words[len(s.words)-1].text()
		p.pipefail = level >= reached && strings.HasSuffix(flags, "o") && last == "pipefail" && len(s.words) == 3
		p.stopped = p.stopped || strings.ContainsAny(flags, "nt") || last == "noexec" || last == "onecmd"
	}
	p.opaque = p.opaque || s.opaque || isManager(s.name)
	for _, def := range p.meaning[s.name] {
		p.opaque = p.opaque || p.linked[def].open
		p.stopped = p.stopped || def.alias && slices.Contains(p.linked[def].calls, "exit")
	}
	p.stopped = p.stopped || s.mayEndWell() || s.name == "break" || s.name == "continue"
}

// mayEndWell reports whether a step may end the shell with status zero.
func (s *step) mayEndWell() bool {
	if s.name == "exit" || s.name == "return" {
		status, known := s.words[len(s.words)-1].text()
		return !known || len(s.words) == 1 || len(status) > 2 || strings.Trim(status, "0") == ""
	}
	return s.leaves || s.name == "logout" || s.name == "bye"
}
