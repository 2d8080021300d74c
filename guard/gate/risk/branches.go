package risk

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// maxWays is the most values that are followed for a variable or the folder.
// Those of the latest branches are kept, with the marks of the rest.
const maxWays = 8

// A scope is what a shell holds after one way through a script's branches.
type scope struct {
	cwd    string
	vars   map[string]data
	exited bool
	// inContainer is set where process 1 is a container's server, and not init.
	inContainer bool
}

// An arm follows some code, and returns its output.
type arm func() data

func nothing() data { return data{} }

// everyWay follows code in each scope that the shell may have.
func (s *scorer) everyWay(follow arm) data {
	if len(s.others) == 0 {
		return follow()
	}
	return s.either(follow)
}

// either follows arms of which only one runs, each in every scope that the shell may have.
func (s *scorer) either(arms ...arm) (out data) {
	starts := append(slices.Clip(s.others), s.scope)
	var ends []scope
	for _, follow := range arms {
		var printed data
		for _, start := range starts {
			if !s.spend(len(start.vars) * copyCost) {
				return out
			}
			start.vars = maps.Clone(start.vars)
			s.scope, s.others = start, nil
			printed = follow().with(printed)
			ends = append(append(ends, s.others...), s.scope)
		}
		out = out.and(printed)
	}
	s.merge(ends)
	return out
}

// merge gives the shell as few scopes as hold each value of those that go on.
// It does not keep every combination of values, which would double with each branch.
func (s *scorer) merge(ends []scope) {
	hasExited := func(end scope) bool { return end.exited }
	if running := slices.DeleteFunc(slices.Clone(ends), hasExited); len(running) > 0 {
		ends = running
	}
	folders := s.distinct(ends, func(end scope) data { return data{text: end.cwd} })
	ways, choices := len(folders), map[string][]data{}
	for _, end := range ends {
		for name := range end.vars {
			if choices[name] == nil {
				choices[name] = s.distinct(ends, func(end scope) data { return s.variableIn(end, name) })
				ways = max(ways, len(choices[name]))
			}
		}
	}
	if s.work > maxWork {
		return
	}
	merged := make([]scope, ways)
	for i := range merged {
		merged[i] = ends[0]
		merged[i].cwd, merged[i].vars = folders[i%len(folders)].text, make(map[string]data, len(choices))
		for name, values := range choices {
			merged[i].vars[name] = values[i%len(values)]
		}
	}
	s.scope, s.others = merged[0], merged[1:]
	slices.Reverse(s.others)
}

// distinct returns the different values that something has in some scopes, the latest first.
func (s *scorer) distinct(ends []scope, valueIn func(scope) data) (values []data) {
	for _, end := range slices.Backward(ends) {
		value := valueIn(end)
		switch {
		case !s.charge(copyCost + len(value.text)):
			return values
		case slices.Contains(values, value):
		case len(values) < maxWays:
			values = append(values, value)
		default:
			values[maxWays-1] = values[maxWays-1].with(value)
		}
	}
	return values
}

// armOf returns the arm that follows some statements.
func (s *scorer) armOf(stdin data, stmts ...*syntax.Stmt) arm {
	return func() data { return s.list(stmts, stdin) }
}

func (s *scorer) ifClause(clause *syntax.IfClause, stdin data) data {
	out := s.list(clause.Cond, stdin)
	switch then := s.armOf(stdin, clause.Then...); {
	case len(clause.Cond) == 0: // an else
		return then()
	case clause.Else == nil:
		return out.and(s.either(nothing, then))
	default:
		return out.and(s.either(then, func() data { return s.ifClause(clause.Else, stdin) }))
	}
}

func (s *scorer) caseClause(clause *syntax.CaseClause, stdin data) data {
	s.word(clause.Word)
	var arms []arm
	unmatched := []arm{nothing}
	for _, item := range clause.Items {
		for _, pattern := range item.Patterns {
			s.word(pattern)
			if pattern.Lit() == "*" {
				unmatched = nil
			}
		}
		arms = append(arms, s.armOf(stdin, item.Stmts...))
	}
	return s.either(append(unmatched, arms...)...)
}

// listed follows one statement of a list. If it hangs on a test, what runs when that fails is followed too.
func (s *scorer) listed(stmt *syntax.Stmt, stdin data) data {
	if !isGuarded(stmt) {
		return s.stmt(stmt, stdin)
	}
	otherwise := arm(nothing)
	if list := stmt.Cmd.(*syntax.BinaryCmd); list.Op == syntax.OrStmt {
		otherwise = func() data { return data{}.with(s.stmt(list.Y, stdin)) }
	}
	return s.either(otherwise, func() data { return s.stmt(stmt, stdin) })
}

// isGuarded reports whether a statement is an && list that begins with a test.
// Any other command before an && is taken to succeed.
func isGuarded(stmt *syntax.Stmt) bool {
	list, ok := stmt.Cmd.(*syntax.BinaryCmd)
	if !ok || list.Op != syntax.AndStmt && list.Op != syntax.OrStmt {
		return false
	}
	return list.Op == syntax.AndStmt && isTest(list.X) || isGuarded(list.X)
}

func isTest(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.TestClause, *syntax.ArithmCmd:
		return true
	case *syntax.CallExpr:
		return stmt.Negated || len(cmd.Args) > 0 && oneOf(cmd.Args[0].Lit(), "[ test grep false")
	}
	return stmt.Negated
}
