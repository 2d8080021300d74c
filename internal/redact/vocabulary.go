package redact

import (
	_ "embed"
	"strings"
	"sync"
)

// vocabularyText has the words that many programs' manuals and sources use, without the endings that
// isKnownWord adds, and without those that are common passwords.
//
//go:embed vocabulary.txt
var vocabularyText string

var vocabulary = sync.OnceValue(func() map[string]bool { return setOf(vocabularyText) })

func setOf(words string) map[string]bool {
	set := make(map[string]bool, strings.Count(words, " "))
	for w := range strings.FieldsSeq(words) {
		set[w] = true
	}
	return set
}

func isKnownWord(text string) bool {
	text, known := strings.ToLower(text), vocabulary()
	if known[text] || roleOf(text) != unknown {
		return true
	}
	for _, end := range [...]string{"s", "es", "ed", "ing", "er", "ers", "ly"} {
		if stem, found := strings.CutSuffix(text, end); found && len(stem) > 2 && (known[stem] || known[stem+"e"]) {
			return true
		}
	}
	return false
}

// isUnfamiliar reports whether most of the letters of a word, a name or a phrase are in no known word.
func isUnfamiliar(text string) bool {
	balance := 0
	for at := 0; at < len(text); {
		n := wordLength(text[at:])
		if n > 1 && isKnownWord(text[at:at+n]) {
			balance -= n
		} else if n > 1 {
			balance += n
		}
		at += max(n, 1)
	}
	return balance > 0
}

// wordLength returns that of the word that starts text. HTTPServer has two, and so has getToken.
func wordLength(text string) int {
	capitals := run(text, upper, "")
	rest := run(text[capitals:], lower, "")
	if capitals > 1 && rest > 0 {
		return capitals - 1
	}
	return capitals + rest
}
