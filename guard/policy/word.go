package policy

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A word is a YAML scalar that remembers its line.
type word struct {
	text string
	line int
}

func (w *word) UnmarshalYAML(node *yaml.Node) error {
	*w = word{node.Value, node.Line}
	if node.Kind != yaml.ScalarNode {
		return w.errorf("expected one value here; quote it if it starts with { or [")
	}
	if !strings.HasPrefix(node.Tag, "!!") {
		return w.errorf("quote a value that starts with !")
	}
	return nil
}

func (w word) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %s", w.line, fmt.Sprintf(format, args...))
}

// oneOf checks that a word, if it is given, is among the choices.
func (w word) oneOf(key string, choices ...string) error {
	if w.line == 0 || slices.Contains(choices, w.text) {
		return nil
	}
	return w.errorf("%s is one of %s, not %q", key, strings.Join(choices, ", "), w.text)
}

// oneOrMany is a list whose brackets may be left out around one item.
type oneOrMany[T any] []T

// UnmarshalYAML has the older form, since only that keeps the decoder strict.
func (list *oneOrMany[T]) UnmarshalYAML(unmarshal func(any) error) error {
	var items []yaml.Node
	if unmarshal(&items) == nil {
		return unmarshal((*[]T)(list))
	}
	*list = make([]T, 1)
	return unmarshal(&(*list)[0])
}

type words []word

func (ws *words) UnmarshalYAML(unmarshal func(any) error) error {
	return (*oneOrMany[word])(ws).UnmarshalYAML(unmarshal)
}

func (ws words) has(text string) bool {
	return slices.ContainsFunc(ws, func(w word) bool { return w.text == text })
}
