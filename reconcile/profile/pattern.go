package profile

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"tracekit/internal/glob"
)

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

func (t Text) match(s string) bool { return Around(t.parts, s) }

// Around reports whether s is the parts in order, with anything between them.
func Around(parts []string, s string) bool {
	if len(parts) < 2 {
		return len(parts) == 1 && s == parts[0]
	}
	s, ok := strings.CutPrefix(s, parts[0])
	last := len(parts) - 1
	for i := 1; ok && i < last; i++ {
		_, s, ok = strings.Cut(s, parts[i])
	}
	return ok && strings.HasSuffix(s, parts[last])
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
	// optional is set when its first argument may be an option.
	optional bool
}

// A word matches one argument by any of its choices. An empty word is "...".
type word Texts

func (w word) match(arg string) bool { return Texts(w).Match(arg) }

// NewArgv returns the pattern that source spells.
func NewArgv(source string) (Argv, error) {
	a := Argv{source: source}
	for _, field := range strings.Fields(source) {
		var w word
		texts, err := glob.Expand(field)
		if err != nil {
			return Argv{}, err
		}
		for _, text := range texts {
			if field != "..." {
				w = append(w, NewText(text))
			}
		}
		a.words = append(a.words, w)
	}
	if len(a.words) == 0 || a.words[0] == nil {
		return Argv{}, fmt.Errorf("argv pattern %q must start with a word", source)
	}
	a.optional = len(a.words) > 1 && (a.words[1] == nil || slices.ContainsFunc(a.words[1], func(t Text) bool {
		return hasAnyPrefix(t.source, "-", "*")
	}))
	return a, nil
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
