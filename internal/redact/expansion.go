package redact

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// An expansion is a word of a script that the shell will fill with a secret, as
// in grep "$API_KEY" file. The value may have come from a file that was never
// seen, so it is learned from the arguments of the program that gets it.
type expansion struct {
	prefix, suffix string
	// previous and next are the words around it, or anyWord.
	previous, next string
}

const anyWord = "\x00"

// Limits on the expansions that wait for their program.
const (
	maxExpansions = 16
	// expansionLife is how many programs may start after the latest was added.
	expansionLife = 4096
)

// appendExpansion appends words[i], if a secret will be put in it.
func appendExpansion(list []expansion, words []word, i int) []expansion {
	w := &words[i]
	prefix, rest, found := strings.Cut(w.text, "$")
	if !found || i == 0 || w.after != 0 || len(list) == maxExpansions {
		return list
	}
	suffix, secret := afterSecretExpansion(rest)
	if !secret || strings.Contains(suffix, "$") {
		return list
	}
	e := expansion{strings.Clone(prefix), strings.Clone(suffix), literalOrAny(program(words[i-1].text)), ""}
	if following := next(words, i); following != nil && following.redirect == 0 {
		e.next = literalOrAny(following.text)
	}
	if prefix == "" && e.previous == anyWord {
		return list // too little marks its place
	}
	return append(list, e)
}

func literalOrAny(text string) string {
	if strings.ContainsAny(text, "$*?~{`") || only(text, digit, "") { // or the 2 of 2>&1
		return anyWord
	}
	return strings.Clone(text)
}

// afterSecretExpansion reads what follows a dollar, and reports whether that is
// a secret's variable or a command that prints one.
func afterSecretExpansion(text string) (rest string, secret bool) {
	switch {
	case strings.HasPrefix(text, "("):
		command, rest, _ := strings.Cut(text[1:], ")")
		return rest, slices.ContainsFunc(strings.Fields(command), func(w string) bool { return isSecretFile(w) })
	case strings.HasPrefix(text, "{"):
		inner, rest, _ := strings.Cut(text[1:], "}")
		return rest, IsSecretName(inner[:run(inner, alnum, "_")])
	}
	n := run(text, alnum, "_")
	return text[n:], IsSecretName(text[:n])
}

// expansions are those that wait for their program.
type expansions struct {
	life    atomic.Int64
	mu      sync.Mutex
	waiting []expansion
}

func (x *expansions) add(list []expansion) {
	if len(list) == 0 {
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.life.Swap(expansionLife) <= 0 {
		x.waiting = nil
	}
	x.waiting = slices.DeleteFunc(x.waiting, func(e expansion) bool { return slices.Contains(list, e) })
	x.waiting = append(x.waiting, list...)
	x.waiting = x.waiting[max(0, len(x.waiting)-maxExpansions):]
}

// match returns the secrets that the waiting expansions put in argv. Those wait no longer.
func (x *expansions) match(argv []string) (values []string) {
	if x.life.Load() <= 0 || x.life.Add(-1) < 0 {
		return nil
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.waiting = slices.DeleteFunc(x.waiting, func(e expansion) bool {
		value, found := e.valueIn(argv)
		if found {
			values = append(values, value)
		}
		return found
	})
	return values
}

func (e expansion) valueIn(argv []string) (string, bool) {
	for i := 1; i < len(argv); i++ {
		value, starts := strings.CutPrefix(argv[i], e.prefix)
		value, ends := strings.CutSuffix(value, e.suffix)
		if !starts || !ends || e.previous != anyWord && program(argv[i-1]) != e.previous {
			continue
		}
		following := ""
		if i+1 < len(argv) {
			following = argv[i+1]
		}
		isPlaced := e.previous != anyWord && following == e.next // so even a plain word there is the secret
		isLikely := (e.next == anyWord || following == e.next) && distinctive(value)
		if (isPlaced && len(value) >= shortestChosen || isLikely) && !isPath(value) && !placeholder(value) {
			return value, true
		}
	}
	return "", false
}
