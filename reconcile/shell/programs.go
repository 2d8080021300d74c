package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"tracekit/internal/sh"
)

// Programs returns the argv of each simple command in script, builtins and
// nested commands included, in the order written. A word that holds an
// expansion is given as its source text. A script with a syntax error gives nil.
func Programs(script string) [][]string {
	stmts, err := sh.Parse(script)
	if err != nil {
		return nil
	}
	var programs [][]string
	sh.EachCall(stmts, func(call *syntax.CallExpr) { programs = append(programs, spelling(script, call)) })
	return programs
}

// spelling returns a command's words, those with an expansion as source text.
func spelling(script string, call *syntax.CallExpr) []string {
	argv := make([]string, len(call.Args))
	for i, w := range call.Args {
		value, ok := sh.Literal(w)
		if !ok {
			value = sh.Source(script, w)
		}
		argv[i] = value
	}
	return argv
}

// Words returns the words of a text that is one simple command, or nil.
func Words(text string) []string {
	stmts, err := sh.Parse(text)
	if err != nil || len(stmts) != 1 {
		return nil
	}
	s := stmts[0]
	call, ok := s.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Assigns)+len(s.Redirs) > 0 || s.Background || s.Negated {
		return nil
	}
	words, all := sh.Literals(call.Args)
	if !all {
		return nil
	}
	return words
}
