package risk

import "mvdan.cc/sh/v3/syntax"

// branch follows code that may be skipped. Afterwards the folder, and each
// variable that it set, has the one of its two values that reaches further.
func (s *scorer) branch(follow func() data) data {
	end := s.fork()
	out := follow()
	cwd, vars := s.cwd, s.vars
	end()
	if !s.spend(len(vars) * copyCost) {
		return out
	}
	for name, value := range vars {
		switch before, wasSet := s.vars[name]; {
		case !wasSet:
			s.vars[name] = value.with(s.variable(name))
		case before != value:
			s.vars[name] = s.further(before, value)
		}
	}
	s.cwd = s.further(data{text: s.cwd}, data{text: cwd}).text
	return out
}

// further returns the value that reaches further, or else the later, with the marks of both.
func (s *scorer) further(earlier, later data) data {
	differ := earlier.text != later.text && s.spend(len(s.cwd)+len(earlier.text)+len(later.text))
	if differ && s.reach(earlier.text) > s.reach(later.text) {
		return earlier.with(later)
	}
	return later.with(earlier)
}

// reach ranks a path or an address: scratch files, then the project, then all else.
func (s *scorer) reach(text string) int {
	switch file := s.abs(text); {
	case s.isForeignAddress(text):
	case s.isScratch(file):
		return 0
	case s.inProject(file):
		return 1
	}
	return 2
}

func (s *scorer) ifClause(clause *syntax.IfClause, stdin data) (out data) {
	for ; clause != nil; clause = clause.Else {
		out = out.and(s.list(clause.Cond, stdin))
		out = out.and(s.branch(func() data { return s.list(clause.Then, stdin) }))
	}
	return out
}

// isGuarded reports whether a statement is an && list that begins with a test.
// Any other command is taken to succeed.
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
