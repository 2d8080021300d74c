package risk

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// variable returns the value of a variable or a parameter.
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
		return data{text: s.Home}
	case name == "PWD":
		return data{text: s.cwd}
	case name == "TMPDIR":
		return data{text: "/tmp"}
	case name == "IFS":
		return data{text: " \t\n"}
	case isSecretVariable(name):
		return secretVariable(name)
	}
	return data{text: unknown, variable: name}
}

// assigned returns the name and the value that an assignment gives.
func (s *scorer) assigned(a *syntax.Assign) (name string, value data) {
	value = s.word(a.Value)
	if a.Array != nil {
		for _, elem := range a.Array.Elems {
			value = value.and(s.word(elem.Value)).and(data{text: " "})
		}
	}
	switch {
	case a.Name == nil: // as in export "NAME=value"
		return splitAssignment(value)
	case a.Naked:
		return "", data{}
	case a.Append:
		value = s.variable(a.Name.Value).and(value)
	}
	return a.Name.Value, value
}

// splitAssignment splits a word such as NAME=value. For any other, the name is "".
func splitAssignment(word data) (name string, value data) {
	name, text, ok := strings.Cut(word.text, "=")
	if !ok {
		return "", data{}
	}
	word.text = text
	return name, word
}

// assign follows an assignment that lasts. It may be in a branch that is skipped,
// so a secret that the variable held stays, unless the new value is made from one.
func (s *scorer) assign(a *syntax.Assign) {
	name, value := s.assigned(a)
	if before := s.vars[name]; before.is(showsSecret) && !value.is(secret) {
		value = value.with(before)
	}
	if name != "" {
		s.vars[name] = value
	}
}

// declare follows export, declare and their like, which print variables if they set none.
func (s *scorer) declare(args []*syntax.Assign) (out data) {
	var option string
	if len(args) > 0 && args[0].Name == nil && args[0].Value != nil {
		option = args[0].Value.Lit()
	}
	if len(args) == 0 || len(args) == 1 && oneOf(option, "-p -x -px -xp") {
		return environment
	}
	for _, a := range args {
		s.assign(a)
		if option == "-p" && a.Naked && a.Name != nil {
			out = out.and(s.variable(a.Name.Value))
		}
	}
	return out
}

// simpleCommand follows a command and the assignments before it. They hold
// for that command only, and not yet while its words are expanded.
func (s *scorer) simpleCommand(cmd *syntax.CallExpr, stdin data) data {
	argv := s.fields(cmd.Args)
	for _, a := range cmd.Assigns {
		if len(argv) == 0 || a.Name == nil {
			s.assign(a)
			continue
		}
		defer s.keep(a.Name.Value)()
		name, value := s.assigned(a)
		s.vars[name] = value
	}
	return s.run(argv, stdin)
}

// runWithVariables follows a command after the NAME=value words that env and its like take.
func (s *scorer) runWithVariables(argv []data, stdin data) data {
	command := dropAssignments(argv)
	for _, word := range argv[:len(argv)-len(command)] {
		name, value := splitAssignment(word)
		defer s.keep(name)()
		s.vars[name] = value
	}
	return s.run(command, stdin)
}

func dropAssignments(argv []data) []data {
	for len(argv) > 0 && strings.Contains(argv[0].text, "=") {
		argv = argv[1:]
	}
	return argv
}

// keep returns a function that puts a variable back as it is now.
func (s *scorer) keep(name string) (restore func()) {
	value := s.variable(name)
	return func() { s.vars[name] = value }
}
