package redact

import (
	"slices"
	"strings"
)

// maxMention is how many words may lie between "password" and its value in a sentence.
const maxMention = 5

// Sentence masks what an agent wrote for a person. There a secret has no fixed
// place, only a word such as "password" shortly before it, and Markdown around it.
func (r *Redactor) Sentence(text string) string {
	apart := func(c rune) bool { return strings.ContainsRune(" \t\r\n`'\"()|“”", c) }
	left := 0
	for field := range strings.FieldsFuncSeq(r.head(text), apart) {
		value := strings.Trim(field, "*.,:;")
		switch {
		case introducesSecret(value):
			left = maxMention
		case slices.Contains([]string{"commit", "committed", "pushed"}, strings.ToLower(value)):
			left = 0
		case left > 0 && mayBeValue(value):
			r.known.add(knownValue{secret: value})
		case value != "":
			left--
		}
	}
	return r.String(text)
}

func introducesSecret(text string) bool {
	return only(text, lower|upper|joiner, "") && secrecyOf(text) != public
}

// mayBeValue reports whether a word of a sentence is neither English, a file nor a name from the code.
func mayBeValue(text string) bool {
	mixed := classes(text)&digit != 0 && classes(text)&(lower|upper) != 0
	if !mixed || !distinctive(text) || strings.ContainsAny(text, ".:") || isPath(text) {
		return false
	}
	// A name has one number: within it, as parseOAuth2Token has, or a well-known one at its end, as hmacSHA256 has.
	name := strings.TrimRight(text, "0123456789!")
	numbers := len(strings.FieldsFunc(text, func(c rune) bool { return c < '0' || c > '9' }))
	endsLikeName := name == text || isWellKnownNumber(text[len(name):])
	return numbers > 1 || !endsLikeName
}
