package policy

import (
	"errors"
	"strings"

	"tracekit/internal/glob"
	"tracekit/internal/sensitive"
	"tracekit/reconcile/profile"
)

// A list is patterns of which the last that matches decides. One that starts
// with ! excludes, and a list that starts with such a one includes the rest.
type list[T any] []choice[T]

type choice[T any] struct {
	source string
	except bool
	match  func(T) bool
}

// allows reports whether the list matches. An absent list allows everything.
func (l list[T]) allows(value T) bool {
	for i := len(l) - 1; i >= 0; i-- {
		if l[i].match(value) {
			return !l[i].except
		}
	}
	return len(l) == 0 || l[0].except
}

// newList compiles patterns. It keeps the first error in *failure.
func newList[T any](patterns words, failure *error, compile func(string) (func(T) bool, error)) (l list[T]) {
	for _, w := range patterns {
		text, except := strings.CutPrefix(w.text, "!")
		sources, err := glob.Expand(text)
		for i := 0; i < len(sources) && err == nil; i++ {
			c := choice[T]{source: sources[i], except: except}
			c.match, err = compile(c.source)
			l = append(l, c)
		}
		if err != nil && *failure == nil {
			*failure = w.errorf("%v", err)
		}
	}
	return l
}

// expandGroups puts the patterns of a group of sensitive paths in place of each $NAME.
func expandGroups(patterns words, failure *error) (expanded words) {
	for _, w := range patterns {
		mark, name, isGroup := strings.Cut(w.text, "$")
		if !isGroup || mark != "" && mark != "!" {
			expanded = append(expanded, w)
			continue
		}
		if sensitive.Group(name) == nil {
			*failure = w.errorf("no group of paths is named %q: there are %s", name, strings.Join(sensitive.Names(), ", "))
		}
		for _, pattern := range sensitive.Group(name) {
			expanded = append(expanded, word{mark + pattern, w.line})
		}
	}
	return expanded
}

// A place is a path, with the part of it that follows a home, if any, and the
// folder in which the agent works, if that is known.
type place struct{ path, inHome, project string }

func compilePath(source string) (func(place) bool, error) {
	rest, inProject := strings.CutPrefix(source, "./")
	if inProject {
		source = "/" + rest
	}
	path, err := profile.NewPath(source)
	paths := profile.Paths{path}
	if !inProject {
		return func(p place) bool { return paths.Match(p.path, p.inHome) }, err
	}
	return func(p place) bool {
		// Try each folder that holds both the project and the path.
		shared := p.project + "/"
		for i := 0; i < min(len(shared), len(p.path)) && shared[i] == p.path[i]; i++ {
			if shared[i] == '/' && paths.Match(p.path[i:], "") {
				return true
			}
		}
		return false
	}, err
}

func compileText(source string) (func(string) bool, error) {
	if !strings.Contains(source, "*") {
		return func(text string) bool { return text == source }, nil
	}
	return profile.Texts{profile.NewText(source)}.Match, nil
}

func compileArgv(source string) (func([]string) bool, error) {
	argv, err := profile.NewArgv(source)
	return profile.Argvs{argv}.Match, err
}

// A program is what a process runs: an executable, and maybe a script.
type program struct{ path, name, script, scriptName string }

// compileProgram matches a glob against the executable's path, or a pattern with
// no slash against the name of the executable or of its script.
func compileProgram(source string) (func(*program) bool, error) {
	if !strings.Contains(source, "/") {
		name, _ := compileText(source)
		return func(p *program) bool { return name(p.name) || p.script != "" && name(p.scriptName) }, nil
	}
	if source[0] == '~' || source[0] == '.' {
		return nil, errors.New("a program is a name, or a glob that starts with / or **")
	}
	path, err := compilePath(source)
	return func(p *program) bool { return path(place{path: p.path}) }, err
}

func baseName(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }
