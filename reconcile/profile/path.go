package profile

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"tracekit/internal/glob"
)

// A Path is a pattern for a file's path.
type Path struct {
	source string
	except bool
	glob   glob.Glob
}

// NewPath returns the pattern that source spells.
func NewPath(source string) (Path, error) {
	text, except := strings.CutPrefix(source, "!")
	if !hasAnyPrefix(text, "/", "~/", "**") {
		return Path{}, fmt.Errorf("path pattern %q must be a valid glob that starts with /, ~/ or **", source)
	}
	compiled, err := glob.Compile(text)
	return Path{source: source, except: except, glob: compiled}, err
}

// UnmarshalYAML reads a path pattern.
func (p *Path) UnmarshalYAML(node *yaml.Node) error { return decode(node, p, NewPath) }

// MarshalText returns the pattern as it was written.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.source), nil }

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
		if g := &ps[i].glob; g.MayMatch(abs, home) && g.Match(abs, home) {
			return !ps[i].except
		}
	}
	return false
}

// Excepts reports whether the last pattern that matches a file is one that excepts it.
func (ps Paths) Excepts(abs, home string) bool {
	return !ps.Match(abs, home) && slices.ContainsFunc(ps, func(p Path) bool { return p.glob.Match(abs, home) })
}

// Leads reports whether a directory lies on the way to what a pattern matches.
func (ps Paths) Leads(abs, home string) bool {
	return slices.ContainsFunc(ps, func(p Path) bool { return !p.except && p.glob.Leads(abs, home) })
}

// Below returns the plain names that the patterns have inside any folder of this name.
func (ps Paths) Below(folder string) (names []string) {
	for _, p := range ps {
		for _, choice := range p.glob.Choices {
			rest, anywhere := strings.CutPrefix(choice.Text, "**/")
			name, ok := glob.Beneath(rest, folder)
			if anywhere && ok && name != "" && !strings.ContainsAny(name, glob.Special) {
				names = append(names, name[1:])
			}
		}
	}
	return names
}

// HomeOf returns the home under which abs would match a pattern that starts with ~.
func (ps Paths) HomeOf(abs string) (string, bool) {
	for _, p := range ps {
		for _, choice := range p.glob.Choices {
			i := strings.LastIndex(abs, choice.Head)
			if p.glob.InHome && choice.Head != "" && i > 0 && ps.Match(abs, abs[i:]) {
				return abs[:i], true
			}
		}
	}
	return "", false
}
