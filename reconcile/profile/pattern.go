package profile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"
)

// A Path is a pattern for a file's path.
type Path struct {
	source, glob string
	// fixed is the part of glob before its first wildcard, and needle its
	// longest literal run. They reject most paths without running the glob.
	fixed, needle string
	except, home  bool
}

// NewPath returns the pattern that source spells.
func NewPath(source string) (Path, error) {
	glob, except := strings.CutPrefix(source, "!")
	if !doublestar.ValidatePattern(glob) || !hasAnyPrefix(glob, "/", "~/", "**") {
		return Path{}, fmt.Errorf("path pattern %q must be a valid glob that starts with /, ~/ or **", source)
	}
	glob, home := strings.CutPrefix(glob, "~")
	p := Path{source: source, glob: glob, fixed: glob, except: except, home: home}
	if i := strings.IndexAny(glob, `*?[{\`); i >= 0 {
		p.fixed = strings.TrimSuffix(glob[:i], "/")
	}
	plain := glob[:strings.IndexAny(glob+"{", `[{\`)]
	for _, run := range strings.FieldsFunc(plain, func(r rune) bool { return r == '*' || r == '?' }) {
		if run = strings.Trim(run, "/"); len(run) > len(p.needle) {
			p.needle = run
		}
	}
	return p, nil
}

// UnmarshalYAML reads a path pattern.
func (p *Path) UnmarshalYAML(node *yaml.Node) error { return decode(node, p, NewPath) }

// MarshalText returns the pattern as it was written.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.source), nil }

// Paths is a list of path patterns, of which the last one that matches decides.
type Paths []Path

// Match reports whether a file matches. Beside its path it takes the part
// after the user's home, which is empty when the file is elsewhere.
func (ps Paths) Match(abs, home string) bool {
	for i := len(ps) - 1; i >= 0; i-- {
		p, name := &ps[i], abs
		if p.home {
			name = home
		}
		if strings.HasPrefix(name, p.fixed) && strings.Contains(name, p.needle) && doublestar.MatchUnvalidated(p.glob, name) {
			return !p.except
		}
	}
	return false
}

// Leads reports whether a directory lies on the way to what a pattern matches.
func (ps Paths) Leads(abs, home string) bool {
	return slices.ContainsFunc(ps, func(p Path) bool {
		name := abs
		if p.home {
			name = home
		}
		return !p.except && name != "" && strings.HasPrefix(p.fixed, name+"/")
	})
}

// HomeOf returns the home under which abs would match a pattern that starts with ~.
func (ps Paths) HomeOf(abs string) (string, bool) {
	for _, p := range ps {
		if i := strings.LastIndex(abs, p.fixed); p.home && i > 0 && ps.Match(abs, abs[i:]) {
			return abs[:i], true
		}
	}
	return "", false
}

// A Text is a pattern for a whole string, in which * matches anything.
type Text struct {
	source string
	parts  []string
}

// NewText returns the pattern that source spells.
func NewText(source string) Text { return Text{source, strings.Split(source, "*")} }

// UnmarshalText reads a text pattern.
func (t *Text) UnmarshalText(text []byte) error {
	*t = NewText(string(text))
	return nil
}

// MarshalText returns the pattern as it was written.
func (t Text) MarshalText() ([]byte, error) { return []byte(t.source), nil }

func (t Text) match(s string) bool {
	if len(t.parts) < 2 {
		return s == t.source
	}
	s, ok := strings.CutPrefix(s, t.parts[0])
	last := len(t.parts) - 1
	for i := 1; ok && i < last; i++ {
		_, s, ok = strings.Cut(s, t.parts[i])
	}
	return ok && strings.HasSuffix(s, t.parts[last])
}

// Texts is a list of text patterns.
type Texts []Text

// Match reports whether any pattern matches s.
func (ts Texts) Match(s string) bool {
	return slices.ContainsFunc(ts, func(t Text) bool { return t.match(s) })
}

// An Argv is a pattern for a list of arguments.
type Argv struct {
	source string
	words  []word
}

// A word matches one argument by any of its choices. An empty word is "...".
type word Texts

func (w word) match(arg string) bool { return Texts(w).Match(arg) }

// NewArgv returns the pattern that source spells.
func NewArgv(source string) (Argv, error) {
	a := Argv{source: source}
	for _, field := range strings.Fields(source) {
		var w word
		if field != "..." {
			w = choices(field)
		}
		a.words = append(a.words, w)
	}
	if len(a.words) == 0 || a.words[0] == nil {
		return Argv{}, fmt.Errorf("argv pattern %q must start with a word", source)
	}
	return a, nil
}

func choices(field string) word {
	before, rest, _ := strings.Cut(field, "{")
	list, after, closed := strings.Cut(rest, "}")
	if !closed || !strings.Contains(list, ",") {
		return word{NewText(field)}
	}
	var w word
	for choice := range strings.SplitSeq(list, ",") {
		w = append(w, choices(before+choice+after)...)
	}
	return w
}

// UnmarshalYAML reads an argv pattern.
func (a *Argv) UnmarshalYAML(node *yaml.Node) error { return decode(node, a, NewArgv) }

// MarshalText returns the pattern as it was written.
func (a Argv) MarshalText() ([]byte, error) { return []byte(a.source), nil }

// Argvs is a list of argv patterns.
type Argvs []Argv

// Match reports whether any pattern matches the whole of argv.
func (as Argvs) Match(argv []string) bool {
	return slices.ContainsFunc(as, func(a Argv) bool { return matchWords(a.words, argv, false) })
}

// prefix returns the number of leading arguments that the first fitting pattern takes.
func (as Argvs) prefix(argv []string) int {
	for _, a := range as {
		if n := len(a.words); n <= len(argv) && matchWords(a.words, argv[:n], false) {
			return n
		}
	}
	return 0
}

// matchWords matches in time proportional to the product of the lengths, by
// going back only to the latest "...". A cut argv may end early.
func matchWords(pattern []word, argv []string, cut bool) bool {
	p, a, gap, resume := 0, 0, -1, 0
	for a < len(argv) {
		switch {
		case p < len(pattern) && pattern[p] == nil:
			gap, resume = p, a
			p++
		case p < len(pattern) && pattern[p].match(argv[a]):
			p++
			a++
		case gap >= 0:
			resume++
			p, a = gap+1, resume
		default:
			return false
		}
	}
	return cut || !slices.ContainsFunc(pattern[p:], func(w word) bool { return w != nil })
}

// decode reads a pattern from a scalar, and names the line of a bad one.
func decode[T any](node *yaml.Node, into *T, parse func(string) (T, error)) error {
	var source string
	if err := node.Decode(&source); err != nil {
		return err
	}
	pattern, err := parse(source)
	if err != nil {
		return fmt.Errorf("line %d: %w", node.Line, err)
	}
	*into = pattern
	return nil
}
