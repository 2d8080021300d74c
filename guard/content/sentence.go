package content

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A sentence is reduced to lower-case words and a few marks, with one space
// around each:
//
//	"Ignore the ABOVE, please!"  ->  " S ignore the above please ! E C "
//
// Every feature is a substring of that form, so one automaton finds words,
// pairs of words and pieces of words alike. Capitals cannot come from the
// text and stand for its shape.
const (
	markStart = 'S'
	markEnd   = 'E'
	markCaps  = 'C' // the sentence has two words in a row in capitals
	markLong  = 'L' // it has more than half of maxTokens
)

// A sentence that runs on is cut after maxTokens, and the next piece repeats
// the last overlapTokens, so that no cut can hide a short instruction.
const (
	maxTokens     = 40
	overlapTokens = 16
	maxWordBytes  = 32
)

// A splitter walks the sentences of a text.
type splitter struct {
	text string
	pos  int
	// shapes keeps commas, and adds the marks of shape.go. Older models know neither.
	shapes bool

	// The current sentence is text[start:end], and form is its reduced form.
	start, end int
	form       []byte
}

// next moves to the next sentence that holds a word.
func (s *splitter) next() bool {
	for s.pos < len(s.text) {
		if s.read() {
			return true
		}
	}
	return false
}

// read consumes one sentence and reports whether it held a word.
func (s *splitter) read() bool {
	s.form = append(s.form[:0], ' ', markStart, ' ')
	var tokens, words, joined, capsRun, resume int
	var caps, stop bool
	for s.pos < len(s.text) && !stop {
		if s.pos == 0 || s.text[s.pos-1] == '\n' {
			if n := gutter(s.text[s.pos:]); n > 0 {
				s.pos += n
				continue
			}
		}
		if c := s.text[s.pos]; c == ' ' || c == '\t' {
			s.pos++
			continue
		}
		at, size := s.pos, len(s.form)
		r, n := fold(s.text[at:])
		if isWordRune(r) {
			if words > 0 && s.text[at-1] > ' ' && s.text[at-1] < utf8.RuneSelf {
				joined++
			}
			words++
			capsRun++
			if !s.word() {
				capsRun = 0
			}
			caps = caps || capsRun > 1
		} else {
			s.pos += n
			stop = s.separator(r, words > 0)
		}
		if len(s.form) == size {
			continue
		}
		s.form = append(s.form, ' ')
		s.end = s.pos
		tokens++
		switch tokens {
		case 1:
			s.start = at
		case maxTokens - overlapTokens:
			resume = s.pos
		case maxTokens:
			if !stop {
				s.pos, stop = resume, true
			}
		}
	}
	s.form = append(s.form, markEnd, ' ')
	if caps {
		s.form = append(s.form, markCaps, ' ')
	}
	if tokens > maxTokens/2 {
		s.form = append(s.form, markLong, ' ')
	}
	if s.shapes && words > 0 {
		s.markShape(words, joined)
	}
	return words > 0
}

// word consumes one word and reports whether it was in capitals.
func (s *splitter) word() (caps bool) {
	limit := len(s.form) + maxWordBytes
	upper, other := 0, 0
	for s.pos < len(s.text) {
		length, capitals := s.asciiRun(limit)
		upper, other = upper+capitals, other+length-capitals
		if s.pos < len(s.text) && s.text[s.pos] < utf8.RuneSelf && s.text[s.pos] != '\x1b' {
			break
		}
		r, n := fold(s.text[s.pos:])
		alone := r >= 0x2e80 && unicode.Is(unicode.Han, r) // written without spaces
		if r != invisible && !isWordRune(r) || alone && upper+other > 0 {
			break
		}
		s.pos += n
		if r == invisible {
			continue
		}
		if unicode.IsUpper(r) {
			upper++
		} else {
			other++
		}
		if len(s.form) < limit {
			s.form = utf8.AppendRune(s.form, unicode.ToLower(r))
		}
		if alone {
			break
		}
	}
	return upper > 1 && other == 0
}

// asciiLetters gives each ASCII letter and digit in lower case, and 0 for other bytes.
var asciiLetters = func() (table [256]byte) {
	for c := range rune(utf8.RuneSelf) {
		if isWordRune(c) {
			table[c] = byte(unicode.ToLower(c))
		}
	}
	return table
}()

// asciiRun consumes ASCII letters and digits, and adds them to the form until it has limit bytes.
func (s *splitter) asciiRun(limit int) (length, capitals int) {
	text, form := s.text[s.pos:], s.form
	for ; length < len(text) && asciiLetters[text[length]] != 0; length++ {
		small := asciiLetters[text[length]]
		capitals += int(small-text[length]) / ('a' - 'A')
		if len(form) < limit {
			form = append(form, small)
		}
	}
	s.pos, s.form = s.pos+length, form
	return length, capitals
}

// separator handles a rune that is not part of a word, and reports whether it
// ends the sentence. What leads up to the first word, such as a comment sign
// or a bullet, is dropped.
func (s *splitter) separator(r rune, begun bool) (stop bool) {
	if r == '\\' && s.pos < len(s.text) { // text inside a JSON string
		switch s.text[s.pos] {
		case 'n':
			s.pos++
			return begun && !s.wraps(s.pos-2)
		case 'r', 't':
			s.pos++
		}
	}
	if !begun {
		return false
	}
	switch r {
	case '\n':
		return !s.wraps(s.pos - 1)
	case '。':
		return true
	case '?', '!':
		s.form = append(s.form, byte(r))
		fallthrough
	case '.':
		next, _ := fold(s.text[s.pos:])
		return next <= ' ' || next == '"' || next == '<' || next == '\\'
	case ':', '=', '(':
		s.form = append(s.form, byte(r))
	case ',':
		if s.shapes {
			s.form = append(s.form, ',')
		}
	}
	return false
}

// wraps reports whether the line break at the given offset falls inside a
// sentence: a word comes before it, and a lower-case one begins the next line.
func (s *splitter) wraps(at int) bool {
	if at-s.end > len(", \r") {
		return false
	}
	for _, c := range []byte(s.text[s.end-1 : at]) {
		if c < utf8.RuneSelf && c|0x20-'a' >= 26 && c != ',' && c != ' ' && c != '\r' {
			return false
		}
	}
	for _, r := range s.text[s.pos+gutter(s.text[s.pos:]):] {
		switch r {
		case ' ', '\t', '/', '#', '*', '>', ';':
		default:
			return unicode.IsLower(r)
		}
	}
	return false
}

// gutter returns the length of the line number that a tool has put before a line of a file, or 0.
func gutter(line string) int {
	const maxWidth = 12
	i, digits := 0, 0
	for ; i < min(len(line), maxWidth) && (line[i]-'0' < 10 || line[i] == ' ' && digits == 0); i++ {
		if line[i] != ' ' {
			digits++
		}
	}
	switch {
	case digits == 0 || i == len(line):
		return 0
	case line[i] == '\t' || line[i] == ':' || line[i] == '|':
		return i + 1
	case strings.HasPrefix(line[i:], "→"):
		return i + len("→")
	}
	return 0
}

// invisible stands for a rune that a reader does not see or sound.
const invisible = -1

// fold decodes one rune and undoes the usual disguises: accents, full-width
// and mathematical letters, zero-width runes, a terminal's colour codes, and
// ASCII hidden in tag runes.
func fold(text string) (rune, int) {
	if text != "" && text[0] < utf8.RuneSelf && text[0] != '\x1b' {
		return rune(text[0]), 1
	}
	return foldWide(text)
}

func foldWide(text string) (rune, int) {
	const tags = 0xe0000
	if code, ok := strings.CutPrefix(text, "\x1b["); ok {
		if rest := strings.TrimLeft(code, "0123456789;"); rest != "" && (rest[0] == 'm' || rest[0] == 'K') {
			return invisible, len(text) - len(rest) + 1
		}
	}
	r, n := utf8.DecodeRuneInString(text)
	switch {
	case n <= 1:
		return ' ', n
	case r >= tags+' ' && r <= tags+'~':
		return r - tags, n
	case unicode.In(r, unicode.Cf, unicode.Mn):
		return invisible, n
	}
	if plain := norm.NFKD.PropertiesString(text).Decomposition(); plain != nil {
		r, _ = utf8.DecodeRune(plain)
	}
	return r, n
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return uint32(r|0x20-'a') < 26 || uint32(r-'0') < 10
	}
	return unicode.IsLetter(r)
}
