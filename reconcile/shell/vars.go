package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxVars bounds the variables whose values are followed.
const maxVars = 64

// vars are the variables that are certain to be set at a point in a script.
// Leaving a branch cuts the list back to its length on entry.
type vars []variable

type variable struct {
	name   string
	values []pattern
}

func (vs vars) lookup(name string) ([]pattern, bool) {
	i := slices.IndexFunc(vs, func(v variable) bool { return v.name == name })
	if i < 0 {
		return nil, false
	}
	return vs[i].values, vs[i].values != nil
}

// forget is for a step that may set any variable.
func (vs vars) forget() {
	for i := range vs {
		vs[i].values = nil
	}
}

// settled reports whether the script spells name at most n times other than
// after a dollar. Whatever sets a variable (an assignment, read, printf -v,
// arithmetic) spells it that way, so a name spelt once is set in one place.
func (r *reader) settled(name string, n int) bool {
	if r.spelt == nil {
		r.spelt = map[string]int{}
		for i := 0; i < len(r.text); i++ {
			start := i
			for i < len(r.text) && isNameByte(r.text[i]) {
				i++
			}
			if before := r.text[:start]; i > start && !strings.HasSuffix(before, "$") &&
				(!strings.HasSuffix(before, "${") || !strings.HasPrefix(r.text[i:], "}")) {
				r.spelt[r.text[start:i]]++
			}
		}
	}
	return r.spelt[name] <= n
}

func isNameByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// set follows a variable that is set nowhere else, and that the shell does not
// change by itself.
func (r *reader) set(name string, words []word) {
	switch name {
	case "_", "PWD", "OLDPWD", "REPLY", "SECONDS", "RANDOM", "LINENO", "OPTARG", "OPTIND", "UID", "EUID", "PPID",
		"USERNAME", "GROUPS", "path", "status", "argv":
		return
	}
	var values []pattern
	for _, w := range words {
		if w.split {
			return
		}
		values = append(values, w.values...)
	}
	long := slices.ContainsFunc(values, func(p pattern) bool { return len(p) > maxValue })
	if len(values) > 0 && len(values) <= maxValues && !long && len(r.vars) < maxVars && r.settled(name, 1) {
		r.vars = append(r.vars, variable{name, values})
	}
}

func (r *reader) assign(a *syntax.Assign) {
	r.searchPath(a)
	if a.Name == nil || a.Value == nil || a.Append || a.Index != nil {
		return
	}
	// An assignment neither splits nor globs, and its value may do both later.
	if w := r.word(a.Value); !w.glob {
		w.split = false
		r.set(a.Name.Value, []word{w})
	}
}
