package risk

import (
	"slices"
	"strings"
	"unicode"

	"tracekit/internal/redact"
)

// minSecret is the length under which a word is taken for a test value, not a real secret.
const minSecret = 8

// couldCarrySecret reports whether text has an unknown part, or a word that is long and no plain one.
func couldCarrySecret(text string) bool {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \n\t\"'{}[]:,&=@.", r) }
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		plain := strings.Trim(word, "abcdefghijklmnopqrstuvwxyz_-+") == "" && len(word) < 3*minSecret
		if len(word) >= minSecret && !plain || strings.Contains(word, unknown) {
			return true
		}
	}
	return false
}

// looksRandom reports whether a word is long and turns between digits, capitals and
// small letters more often than a name or a version does.
func looksRandom(word string) bool {
	var turns int
	for i := 1; i < len(word); i++ {
		last, next := rune(word[i-1]), rune(word[i])
		if unicode.IsDigit(last) != unicode.IsDigit(next) || unicode.IsLower(last) && unicode.IsUpper(next) {
			turns++
		}
	}
	if strings.ContainsAny(word, "0123456789") {
		return len(word) >= minSecret && turns >= 3
	}
	return len(word) >= 2*minSecret && 5*turns >= len(word)
}

// carried returns the parts of a URL that could carry a secret to its host.
func carried(url string) string {
	resource, query, _ := strings.Cut(url, "?")
	var parts []string
	if couldCarrySecret(query) {
		parts = append(parts, query)
	}
	if _, rest, ok := strings.Cut(resource, "://"); ok {
		resource = rest
	}
	for i, segment := range strings.Split(resource, "/") {
		isComputed := strings.Contains(segment, unknown) && (i > 0 || strings.Contains(segment, unknown+"."))
		words := strings.FieldsFunc(segment, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		isLongHex := len(segment) >= 4*minSecret && strings.Trim(segment, "0123456789abcdef-") == ""
		if isComputed || isLongHex || holdsSecret(segment) || slices.ContainsFunc(words, looksRandom) {
			parts = append(parts, segment)
		}
	}
	return strings.Join(parts, " ")
}

// holdsSecret reports whether literal text has what looks like a real secret in it.
func holdsSecret(text string) bool { return redact.Holds(text) && couldCarrySecret(text) }
