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
	source       string
	except, home bool
	globs        []glob // one for each way to make the choices in source
}

// A glob keeps its literal head and tail, and its longest literal run. Every
// file effect is matched, and these reject most paths in a few nanoseconds.
type glob struct{ text, head, tail, needle string }

const wildcards = `*?[]{}\`

// NewPath returns the pattern that source spells.
func NewPath(source string) (Path, error) {
	p := Path{source: source}
	text, except := strings.CutPrefix(source, "!")
	if !doublestar.ValidatePattern(text) || !hasAnyPrefix(text, "/", "~/", "**") {
		return p, fmt.Errorf("path pattern %q must be a valid glob that starts with /, ~/ or **", source)
	}
	text, p.home = strings.CutPrefix(text, "~")
	p.except = except
	texts, err := choices(text)
	for _, text := range texts {
		g := glob{text: text, head: text}
		if i := strings.IndexAny(text, wildcards); i >= 0 {
			g.head = strings.TrimSuffix(text[:i], "/")
			g.tail = strings.TrimPrefix(text[strings.LastIndexAny(text, wildcards)+1:], "/")
		}
		if g.head == "" && g.tail == "" && !strings.ContainsAny(text, `[{\`) {
			for _, run := range strings.FieldsFunc(text, func(r rune) bool { return r == '*' || r == '?' }) {
				if run = strings.Trim(run, "/"); len(run) > len(g.needle) {
					g.needle = run
				}
			}
		}
		p.globs = append(p.globs, g)
	}
	return p, err
}

// UnmarshalYAML reads a path pattern.
func (p *Path) UnmarshalYAML(node *yaml.Node) error { return decode(node, p, NewPath) }

// MarshalText returns the pattern as it was written.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.source), nil }

func (p *Path) name(abs, home string) string {
	if p.home {
		return home
	}
	return abs
}

// Paths is a list of path patterns, of which the last one that matches decides.
type Paths []Path

// NewPaths returns the patterns that sources spell.
func NewPaths(sources []string) (Paths, error) {
	var ps Paths
	for _, source := range sources {
		p, err := NewPath(source)
		if err != nil {
			return nil, err
		}
		ps = append(ps, p)
	}
	return ps, nil
}

// Match reports whether a file matches. Beside its path it takes the part after
// the user's home, which is empty when the file is elsewhere.
func (ps Paths) Match(abs, home string) bool {
	for i := len(ps) - 1; i >= 0; i-- {
		p := &ps[i]
		name := p.name(abs, home)
		for j := 0; j < len(p.globs) && name != ""; j++ {
			if g := &p.globs[j]; strings.HasSuffix(name, g.tail) && strings.HasPrefix(name, g.head) &&
				strings.Contains(name, g.needle) && doublestar.MatchUnvalidated(g.text, name) {
				return !p.except
			}
		}
	}
	return false
}

// Leads reports whether a directory lies on the way to what a pattern matches.
func (ps Paths) Leads(abs, home string) bool {
	return slices.ContainsFunc(ps, func(p Path) bool {
		name := p.name(abs, home)
		return !p.except && name != "" && slices.ContainsFunc(p.globs, func(g glob) bool { return strings.HasPrefix(g.head, name+"/") })
	})
}

// Below returns the plain names that the patterns have inside any folder of this name.
func (ps Paths) Below(folder string) (names []string) {
	for i := range ps {
		for j := range ps[i].globs {
			rest, anywhere := strings.CutPrefix(ps[i].globs[j].text, "**/")
			if name, ok := strings.CutPrefix(rest, folder); anywhere && ok && strings.HasPrefix(name, "/") && !strings.ContainsAny(name, wildcards) {
				names = append(names, name[1:])
			}
		}
	}
	return names
}

// HomeOf returns the home under which abs would match a pattern that starts with ~.
func (ps Paths) HomeOf(abs string) (string, bool) {
	for _, p := range ps {
		for _, g := range p.globs {
			if i := strings.LastIndex(abs, g.head); p.home && g.head != "" && i > 0 && ps.Match(abs, abs[i:]) {
				return abs[:i], true
			}
		}
	}
	return "", false
}
