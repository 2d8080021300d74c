package policy

import (
	"errors"
	"strings"

	"tracekit/reconcile/profile"
)

// maxChoices bounds what the braces of one pattern may expand to.
const maxChoices = 256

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
		sources, err := expand(text)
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

// expand turns each {a,b} into separate patterns.
func expand(pattern string) ([]string, error) {
	done, pending := []string{}, []string{pattern}
	for ; len(pending) > 0; pending = pending[1:] {
		text := pending[0]
		open, end := -1, -1
		for i := 0; i < len(text) && end < 0; i++ { // the first innermost pair with a comma
			if text[i] == '{' {
				open = i
			} else if text[i] == '}' && open >= 0 && strings.Contains(text[open:i], ",") {
				end = i
			}
		}
		if end < 0 {
			done = append(done, text)
			continue
		}
		for option := range strings.SplitSeq(text[open+1:end], ",") {
			pending = append(pending, text[:open]+option+text[end+1:])
		}
		if len(done)+len(pending) > maxChoices+1 {
			return nil, errors.New("the braces of this pattern give too many choices")
		}
	}
	return done, nil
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
