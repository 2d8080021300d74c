// Package redact masks secrets in text that tracekit stores or prints.
//
// A secret is known by its own shape (a vendor's token, a private key, the
// password of a URL) or by its place (after a name such as --password, or after
// a program's password option). Places are found by splitting text into shell
// words, and each quoted word again, so the depth of quoting does not matter.
// Nothing is masked for merely looking random: paths, hashes and ids stay.
//
// A secret becomes [masked:DIGEST]. The digest is keyed, so it shows where one
// secret was used twice, and is no help in guessing it.
package redact

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// Limits on what is kept, in bytes. What is cut is replaced by its length and
// a digest of the whole.
const (
	MaxText = 4 << 10  // of a string or an argument
	MaxArgv = 32 << 10 // of all arguments together
)

const (
	maskPrefix = "[masked"
	maskLength = len("[masked:12345678]")
	// cutLength is room for the note of a cut.
	cutLength = 64
)

// A Redactor masks and caps text. It is safe for concurrent use.
type Redactor struct {
	key              []byte
	maxText, maxArgv int
	texts, argvs     memo
}

// New returns a Redactor whose digests have the given key. With no key there
// are no digests.
func New(key []byte) *Redactor { return &Redactor{key: key, maxText: MaxText, maxArgv: MaxArgv} }

// Whole returns a Redactor that masks, with no digests, and cuts nothing. It is
// for output that a program reads back.
func Whole() *Redactor { return &Redactor{maxText: math.MaxInt / 4, maxArgv: math.MaxInt / 4} }

// Holds reports whether text has a secret in it, by its shape or its place.
func Holds(text string) bool { return !plain(text) && len(search(text, 0)) > 0 }

// A hit is the place of a secret in some text.
type hit struct {
	start, end int
	// secret has its quoting removed, so that its digest is the same everywhere.
	secret string
}

// String masks and caps a path, a command or any other text.
func (r *Redactor) String(s string) string {
	if len(s) <= r.maxText && plain(s) {
		return s
	}
	if out, changed := r.texts.do([]string{s}, func() ([]string, bool) {
		masked := r.text(s)
		return []string{masked}, masked != s
	}); changed {
		return out[0]
	}
	return s
}

func (r *Redactor) text(s string) string {
	if len(s) <= r.maxText && plain(s) {
		return s
	}
	return r.render(s, search(r.head(s), 0))
}

// Argv masks and caps a program's arguments. It does not change argv, and
// returns it if there is nothing to do.
func (r *Redactor) Argv(argv []string) []string {
	if out, changed := r.argvs.do(argv, func() ([]string, bool) { return r.argv(argv) }); changed {
		return slices.Clone(out)
	}
	return argv
}

func (r *Redactor) argv(argv []string) (out []string, changed bool) {
	var room [16]word
	words, size := room[:0], 0
	for _, arg := range argv {
		if size > 2*r.maxArgv {
			break
		}
		words, size = append(words, word{text: r.head(arg), literal: true}), size+min(len(arg), r.maxText)+1
	}
	searchWords(words, 0)

	out, shared, size := argv, true, 0
	for i, arg := range argv {
		if i < len(words) {
			arg = r.render(arg, words[i].hits)
		}
		if size += len(arg) + 1; i == len(words) || size > r.maxArgv && (i < len(argv)-1 || len(arg) > cutLength) {
			return append(out[:i:i], fmt.Sprintf("[cut %d arguments%s]", len(argv)-i, r.digest(argv...))), true
		}
		if arg != argv[i] {
			if shared {
				out, shared = slices.Clone(argv), false
			}
			out[i] = arg
		}
	}
	return out, !shared
}

// head is the part of s that is searched. It reaches past the part that is kept,
// to see the end of a secret that starts there.
func (r *Redactor) head(s string) string { return s[:min(len(s), 3*r.maxText)] }

// render replaces the hits in s, and caps the result.
func (r *Redactor) render(s string, hits []hit) string {
	if len(hits) == 0 && len(s) <= r.maxText {
		return s
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var out strings.Builder
	at := 0
	for _, h := range hits {
		if h.start >= r.maxText {
			break
		}
		if h.start >= at {
			out.WriteString(s[at:h.start] + maskPrefix + r.digest(h.secret) + "]")
		}
		at = max(at, h.end)
	}
	end := max(at, min(len(s), r.maxText))
	out.WriteString(s[at:end])
	text := out.String()
	if end == len(s) && len(text) <= r.maxText {
		return text
	}
	keep := min(len(text), r.maxText-cutLength)
	for keep < len(text) && keep > r.maxText-cutLength-utf8.UTFMax && !utf8.RuneStart(text[keep]) {
		keep--
	}
	return fmt.Sprintf("%s [cut from %d bytes%s]", text[:keep], len(s), r.digest(s))
}

// digest returns a colon and a short keyed hash, or nothing if there is no key.
func (r *Redactor) digest(parts ...string) string {
	if len(r.key) == 0 {
		return ""
	}
	mac := hmac.New(sha256.New, r.key)
	for _, part := range parts {
		mac.Write(append([]byte(part), 0))
	}
	return fmt.Sprintf(":%x", mac.Sum(nil)[:4])
}

// maxDepth bounds the work. Text quoted more deeply is masked whole.
const maxDepth = 24

// search finds the secrets in text, which may be a shell script.
func search(text string, depth int) []hit {
	if depth > maxDepth {
		return []hit{{0, len(text), text}}
	}
	hits := append(searchShapes(text), searchScript(text, 0, depth)...)
	// A here-document or a comment can hold a lone quote, which would hide the
	// quoting of the lines after it.
	if strings.Contains(text, "\n") && strings.ContainsAny(text, `'"`) {
		at := 0
		for line := range strings.Lines(text) {
			hits = append(hits, searchScript(strings.TrimSuffix(line, "\n"), at, depth)...)
			at += len(line)
		}
	}
	return hits
}

// searchScript finds secrets by their place among the words of text.
func searchScript(text string, offset, depth int) (hits []hit) {
	var room [16]word
	words := split(room[:0], text)
	searchWords(words, depth)
	for i := range words {
		for _, h := range words[i].hits {
			h.start, h.end = words[i].source(h.start, h.end)
			hits = append(hits, hit{offset + h.start, offset + h.end, h.secret})
		}
	}
	return hits
}

// searchWords gives each word its hits.
func searchWords(words []word, depth int) {
	searchOptions(words)
	for i := range words {
		w := &words[i]
		searchNames(words, i)
		searchCode(words, i)
		if (w.literal || w.pieces != nil) && !plain(w.text) {
			// A value that was named outside the quotes ends where they said.
			inner := slices.DeleteFunc(search(w.text, depth+1), func(h hit) bool { return w.named(h.start) })
			w.hits = append(w.hits, inner...)
		}
	}
}
