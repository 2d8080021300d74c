package sensitive

import (
	"path"
	"strings"
	"sync"

	"tracekit/internal/glob"
)

// Paths are some groups, ready to be compared with a path as a command spells
// it. Such a path may be a folder, or itself a glob.
type Paths struct{ patterns func() []string }

// Union returns the paths of the named groups. It does no work until they are compared.
func Union(names ...string) *Paths {
	return &Paths{sync.OnceValue(func() (all []string) {
		for _, name := range names {
			if Group(name) == nil {
				panic("no group of paths is named " + name)
			}
			for _, pattern := range Group(name) {
				choices, _ := glob.Expand(pattern) // a test checks the table
				all = append(all, choices...)
			}
		}
		return all
	})}
}

// Cover reports whether file is, lies beneath or may glob to one of the paths.
// It also takes what [glob.InHome] returns for the file.
func (p *Paths) Cover(file, inHome string) bool { return p.relate(file, inHome, covered) }

// LieIn reports whether some of the paths lie in a folder, other than a whole home.
func (p *Paths) LieIn(dir, inHome string) bool { return p.relate(dir, inHome, above) }

// Covers is [Paths.Cover] for one absolute pattern with no braces.
func Covers(pattern, file string) bool { return compare(pattern, file) == covered }

// A relation is how a path stands to a pattern.
type relation int

const (
	apart relation = iota
	above
	covered
)

func (p *Paths) relate(file, inHome string, want relation) bool {
	for _, pattern := range p.patterns() {
		switch pattern[0] {
		case '~':
			if startsWithName(inHome) && compare(pattern[1:], inHome) == want {
				return true
			}
		case '*':
			for i := range len(file) {
				if file[i] == '/' && startsWithName(file[i:]) && compare(pattern[len("**"):], file[i:]) == want {
					return true
				}
			}
		default:
			if compare(pattern, file) == want {
				return true
			}
		}
	}
	return false
}

// startsWithName reports whether a path's first part says more than "every file here".
func startsWithName(file string) bool { return len(file) > 1 && file[1] != '*' }

// compare goes through a pattern and a path part by part. Both start with a slash.
func compare(pattern, file string) relation {
	for wildcards := 0; pattern != ""; {
		var want, name string
		want, pattern = cutPart(pattern)
		switch {
		case want == "**":
			return covered
		case file == "" && wildcards > 1: // as likely to be any other folder
			return apart
		case file == "":
			return above
		}
		name, file = cutPart(file)
		if !glob.Match(want, name) && !mayMatch(name, want) {
			return apart
		}
		if want == "*" {
			wildcards++
		}
	}
	return covered
}

// mayMatch reports whether a shell would expand word to name. Braces are gone by then.
func mayMatch(word, name string) bool {
	if !strings.ContainsAny(word, "*?[") {
		return false
	}
	ok, _ := path.Match(word, name)
	return ok
}

func cutPart(file string) (first, rest string) {
	if i := strings.IndexByte(file[1:], '/'); i >= 0 {
		return file[1 : i+1], file[i+1:]
	}
	return file[1:], ""
}
