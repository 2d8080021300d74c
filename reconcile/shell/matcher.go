package shell

import (
	"slices"
	"strings"
)

// A word is what one word of a command may expand to.
type word struct {
	// values are its alternatives, as for a loop variable. There is at least one.
	values []pattern
	glob   bool // any number of arguments, each of which fits
	split  bool // any number of arguments, of which only the two ends are known
	// computed is set if it holds an expansion, even one whose value is known.
	computed bool
	// passes is set if it holds the arguments of a function or an alias.
	passes bool
	// closed is set once the rest of its text may belong to an expansion.
	closed bool
}

func exactly(s string) word { return word{values: []pattern{pattern(s)}} }

func anyWords() word { return word{values: []pattern{anyText}, split: true, computed: true} }

// text returns the one argument that w gives, if that is known.
func (w word) text() (string, bool) {
	if len(w.values) > 1 || w.glob || w.split || !w.values[0].literal() {
		return "", false
	}
	return string(w.values[0]), true
}

// narrows reports whether w rules out some arguments, by holding text of its own.
func (w word) narrows() bool {
	return !slices.ContainsFunc(w.values, func(p pattern) bool {
		return p != "" && strings.ReplaceAll(string(p), string(anyText), "") == ""
	})
}

func (w word) match(s string) bool {
	for _, p := range w.values {
		// Start-up files often make globs blind to case.
		if p.match(s, false) || w.glob && pattern(strings.ToLower(string(p))).match(strings.ToLower(s), false) {
			return true
		}
	}
	return false
}

// edges reports whether s may be the first and the last of the arguments that
// w is split into.
func (w word) edges(s string) (first, last bool) {
	for _, p := range w.values {
		prefix, suffix := p.ends()
		first = first || strings.HasPrefix(s, prefix)
		last = last || strings.HasSuffix(s, suffix)
	}
	return first, last
}

// A matcher matches argument lists, and keeps its memory between them.
type matcher struct{ reach []bool }

// match reports whether words may expand to args.
func (m *matcher) match(words []word, args []string) bool {
	for len(words) > 0 && !words[0].glob && !words[0].split {
		if len(args) == 0 || !words[0].match(args[0]) {
			return false
		}
		words, args = words[1:], args[1:]
	}
	if len(words) == 0 {
		return len(args) == 0
	}
	// reach[n] says that the words so far may give exactly the first n arguments.
	m.reach = append(m.reach[:0], make([]bool, len(args)+1)...)
	reach := m.reach
	reach[0] = true
	for _, w := range words {
		// A glob may match nothing under nullglob; an expansion may be empty.
		vanishes := w.glob || w.split && w.match("")
		before, running := reach[0], false
		reach[0] = before && vanishes
		alive := reach[0]
		for n, arg := range args {
			var ends bool
			switch {
			case w.split:
				first, last := w.edges(arg)
				running = running || before && first
				ends = running && last
			case w.glob:
				running = (running || before) && w.match(arg)
				ends = running
			default:
				ends = before && w.match(arg)
			}
			before = reach[n+1]
			reach[n+1] = ends || before && vanishes
			alive = alive || reach[n+1]
		}
		if !alive {
			return false
		}
	}
	return reach[len(args)]
}
