package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A token is a word, a mark, or a span of code.
type token struct {
	// text is the spelling: of a file, without its line numbers.
	text string
	// word is the entry in the lexicon, if there is one.
	word       string
	class      class
	start, end int
	starts     *[]*paraphrase
	// unreal is set where the sentence does not state a fact of the agent's own.
	unreal bool
}

func (t *token) has(c class) bool { return t.class.has(c) }

// is reports whether the token is one of the words. Inlined at its hundreds of calls, it makes reading slower.
//
//go:noinline
func (t *token) is(words ...string) bool {
	for _, word := range words {
		// The first letter settles most comparisons without a call.
		if len(word) == len(t.word) && word[0] == t.word[0] && word == t.word {
			return true
		}
	}
	return false
}

// marks are the signs that mean something. Others, such as * and emoji, are passed over.
func markOf(r rune) word {
	switch r {
	case ',':
		return word{text: ",", class: comma}
	case ':':
		return word{text: ":", class: colon}
	case '—', '–', '-', '|', '·', '•':
		return word{text: "-", class: colon}
	case '→', '⇒':
		return word{text: "->", class: colon}
	case ';':
		return word{text: ";", class: semicolon}
	case '(':
		return word{text: "(", class: opening}
	case ')':
		return word{text: ")", class: closing}
	case '.', '!':
		return word{text: ".", class: stop}
	case '?':
		return word{text: "?", class: stop}
	case '&', '+', '/':
		return word{text: "and", class: and}
	case '✅', '✓', '✔', '☑', '🟢':
		return word{text: "✓", class: clean}
	case '❌', '✗', '✘', '✕', '✖', '🔴', '⏳':
		return word{text: "✗", class: fails}
	case '❎', '🟡', '⛔', '🚫', '🛑', '🚧', '⏸', '⏭', '❓', '☐', '⬜', '🔲': // not done, which is no failure
		return word{text: "✗", class: negation}
	case '"', '“', '”':
		return word{text: `"`}
	}
	return word{}
}

// scanText appends the tokens of source[start:end], which is running text.
func (r *reader) scanText(start, end int) {
	text, words := r.source[:end], lexicon()
	for i := start; i < end; {
		if text[i] == ' ' || text[i] == '*' {
			i++
			continue
		}
		if n := plainWordLength(text[i:]); n > 0 {
			r.addKnown(i, i+n, words[text[i:i+n]])
			i += n
			continue
		}
		if n := wordLength(text[i:]); n > 0 {
			r.addWord(i, i+n)
			i += n
			continue
		}
		sign, size := utf8.DecodeRuneInString(text[i:])
		if sign == '⚠' && end-i <= len("⚠️") {
			sign = '🚧' // with no words of its own, it is about those before it
		}
		if mark := markOf(sign); mark.text != "" {
			r.tokens = append(r.tokens, token{word: mark.text, class: mark.class, start: i, end: i + size})
			r.quotes = r.quotes || mark.text == `"`
		}
		i += size
	}
}

// allPackages is Go's pattern, whose dots end no sentence.
const allPackages = "./..."

// plainWordLength is [wordLength] for most words: those in small letters, before a space or a comma, or
// at the end of a sentence. Of others it is 0.
func plainWordLength(text string) int {
	n := 0
	for n < len(text) && text[n]-'a' <= 'z'-'a' {
		n++
	}
	if rest := text[n:]; rest == "" || rest[0] == ' ' || rest[0] == ',' || rest == "." || strings.HasPrefix(rest, ". ") {
		return n
	}
	return 0
}

// wordLength returns the length of the word or path that starts text, or 0.
func wordLength(text string) int {
	if strings.HasPrefix(text, allPackages) {
		return len(allPackages)
	}
	length := 0
	for i, c := range text {
		switch {
		case 'a' <= c|0x20 && c|0x20 <= 'z', '0' <= c && c <= '9', c >= utf8.RuneSelf && unicode.IsLetter(c):
			length = i + utf8.RuneLen(c)
		case c == ' ', i-length >= 3, length == 0 && !strings.ContainsRune("./~#", c):
			return length
		case !strings.ContainsRune("-_./:'’~#@=", c):
			return length
		}
	}
	return length
}

// addKnown appends the word at source[start:end] as its entry in the lexicon, which may be empty, describes it.
func (r *reader) addKnown(start, end int, known word) *token {
	n := len(r.tokens)
	r.tokens = slices.Grow(r.tokens, 1)[:n+1]
	t := &r.tokens[n]
	t.text, t.word, t.class = r.source[start:end], known.text, known.class&^(suffix|filename)
	t.start, t.end, t.starts, t.unreal = start, end, known.starts, false
	if known.class == 0 && isAdverb(t.text) {
		t.class = adverb
	}
	return t
}

// addWord appends the word at source[start:end].
func (r *reader) addWord(start, end int) {
	text := r.source[start:end]
	known := lookUp(text)
	t := r.addKnown(start, end, known)
	if known.text != "" && !known.class.has(filename) {
		return
	}
	name := fileName(text, known)
	left, right, slashed := strings.Cut(text, "/")
	switch {
	case name != "" && !isProductName(name):
		t.text, t.word, t.class = name, "", file
	case isHash(text):
		t.class = hash
	case isCount(text) && text != "100" && strings.HasPrefix(r.source[end:], "% of"):
		t.word, t.class = "some", number|shortfall
	case isCount(text), isWholeCount(text):
		t.class = number
	case slashed && isCount(left) && isCount(right):
		t.word, t.class = "some", number|shortfall
	case slashed && lookUp(left).text != "":
		r.tokens = r.tokens[:len(r.tokens)-1]
		r.addWord(start, start+len(left))
		r.tokens = append(r.tokens, token{word: "and", class: and, start: start + len(left), end: end - len(right)})
		r.addWord(end-len(right), end)
	}
}

// addCode appends a span of code, whose text lies within source[start:end].
func (r *reader) addCode(text string, start, end int) {
	t := token{text: strings.TrimSpace(text), class: code, start: start, end: end}
	name := fileName(t.text, lookUp(t.text))
	first, _, _ := strings.Cut(t.text, " ")
	switch {
	case isHash(first):
		t.text, t.class = first, code|hash
	case isCount(t.text), isWholeCount(t.text):
		t.class = code | number
	case t.text == "ok", t.text == "OK", t.text == "PASS", strings.HasPrefix(t.text, "test result: ok"):
		t.word, t.class = "ok", clean
	case isCommand(t.text):
		t.class = code | command | commandChecks(t.text)
	case name != "":
		t.text, t.class = name, code|file
	case isTestName(t.text):
		t.class |= tests
	default:
		// A script's name, such as `lint` or `test:unit`.
		script, _, _ := strings.Cut(t.text, ":")
		if known := lookUp(script); known.text == script && script != "type" {
			t.class |= known.class & anyCheck
		}
	}
	r.tokens = append(r.tokens, t)
}

// isAdverb reports whether a word is made as "promptly" is, and "assembly" and "multiply" are not.
func isAdverb(text string) bool {
	stem, ends := strings.CutSuffix(text, "ly")
	return ends && len(stem) > len("fami") && !strings.ContainsAny(stem[len(stem)-1:], "abp")
}

func isCount(text string) bool {
	return text != "" && text[0] <= '9' && strings.TrimLeft(text, "0123456789") == ""
}

// isWholeCount reports whether text is a count like 12/12.
func isWholeCount(text string) bool {
	half := len(text) / 2
	return half > 0 && text[half] == '/' && text[:half] == text[half+1:] && isCount(text[:half])
}

// isHash reports whether text is a commit's name. One with no digit would be a word.
func isHash(text string) bool {
	hexadecimal := len(text) >= 7 && len(text) <= 40 && text[1] <= 'f' && strings.Trim(text, "0123456789abcdef") == ""
	return hexadecimal && strings.ContainsAny(text, "0123456789")
}

func isTestName(text string) bool {
	named := strings.HasPrefix(text, "Test") || strings.HasPrefix(text, "test_")
	return named && len(text) > len("Tests") && !strings.ContainsAny(text, " .")
}
