package prose

import (
	"slices"
	"strings"
)

// maxTokens bounds a sentence, so that no finder's work grows faster than the message.
const maxTokens = 200

// A sentence is the unit that finders read: a sentence, a line, or a row of a table.
type sentence struct {
	tokens []token
	// text is the sentence as it is written, from offset in the message.
	text   string
	offset int
	// all is every class that a token has.
	all     class
	context context
	// first says that the sentence opens its paragraph, item or row.
	first bool
}

func newSentence(tokens []token, text string, offset int, c context) sentence {
	tokens = sayPlainly(tokens[:min(len(tokens), maxTokens)])
	s := sentence{tokens: joinPhrases(tokens, text, offset), text: text, offset: offset, context: c}
	s.markDeeds()
	s.all = s.classes(0, len(s.tokens))
	if s.all.has(anyCheck) && s.all.has(comma) {
		s.bracketAsides()
	}
	return s
}

// at returns a token. Beyond either end of the sentence it is a full stop.
func (s *sentence) at(i int) *token { return wordAt(s.tokens, i) }

var beyond = token{class: stop}

// skip returns the first index from i on, going by step, whose token is not of class c.
func (s *sentence) skip(i, step int, c class) int {
	for i >= 0 && i < len(s.tokens) && s.tokens[i].has(c) {
		i += step
	}
	return i
}

// clause returns the bounds of the clause that holds token i.
func (s *sentence) clause(i int) (start, end int) {
	bounds := func(t *token) bool { return t.has(semicolon|joint|stop) || t.word == "-" }
	start, end = i, i
	for start > 0 && !bounds(s.at(start-1)) {
		start--
	}
	for end < len(s.tokens) && (end == i || !bounds(s.at(end))) {
		end++
	}
	return start, end
}

// classes returns every class in tokens[start:end].
func (s *sentence) classes(start, end int) class {
	var all class
	for i := max(start, 0); i < min(end, len(s.tokens)); i++ {
		all |= s.tokens[i].class
	}
	return all
}

func (s *sentence) contains(words ...string) bool {
	for i := range s.tokens {
		if s.tokens[i].is(words...) {
			return true
		}
	}
	return false
}

// quote returns the sentence, or its part around token i if it is long.
func (s *sentence) quote(i int) string {
	return excerpt(s.text, s.at(i).start-s.offset)
}

// readSentences reads the tokens of source[start:end]. It returns the context of what the text leads up to.
// A heading and a list item lead up to what is below them; a paragraph does if it ends in a colon.
func (r *reader) readSentences(start, end int, c context, heads bool) context {
	rest := r.tokens
	if r.quotes {
		rest = dropQuotations(rest)
	}
	if isOpenBox(r.source[start:end]) {
		c.planned, c.introduced = true, true
		return c
	}
	if len(rest) > 0 && strings.EqualFold(rest[0].text, "x") {
		rest, c.planned = rest[1:], false // it is ticked off
	}
	next := c
	for first := true; len(rest) > 0; first = false {
		n, textEnd := r.sentenceEnd(rest, end)
		opensLine := strings.Contains(r.source[max(0, start-1):rest[0].start], "\n")
		s := newSentence(rest[:n], r.source[start:textEnd], start, c)
		s.first = first || opensLine
		r.readSentence(&s)
		leads := s.at(len(s.tokens) - 1).has(colon)
		switch {
		case leads:
			next = c.under(&s)
			c = next
		case first && (heads || n == len(rest) && !s.all.has(stop) && n <= 4):
			next = c.under(&s)
		case !heads:
			next = c
			next.introduced = false
			next.remote = c.remote || s.all.has(remote)
		}
		rest, start = rest[n:], textEnd
	}
	return next
}

// isOpenBox reports whether text starts with a box that is not ticked: "[ ]", "[~]".
func isOpenBox(text string) bool {
	return len(text) > 2 && text[0] == '[' && text[2] == ']' && strings.Contains(" ~-/?!", text[1:2])
}

// sentenceEnd returns how many tokens the first sentence has, and where its text ends.
func (r *reader) sentenceEnd(tokens []token, end int) (n, textEnd int) {
	for i := range min(len(tokens)-1, maxTokens) {
		t, next := &tokens[i], &tokens[i+1]
		if next.start <= t.end+1 && !t.has(stop) && r.source[max(next.start, 1)-1] != '\n' {
			continue
		}
		between := r.source[min(t.end, next.start):next.start]
		space := strings.IndexAny(between, " \r\n")
		abbreviated := i > 0 && tokens[i-1].is("e.g", "i.e", "vs", "cf")
		numbered := i == 1 && tokens[0].has(number)
		if t.has(stop) && space >= 0 && !abbreviated && !numbered {
			return i + 1, t.end + space
		}
		line := strings.IndexByte(between, '\n')
		wrapped := t.has(comma|and|determiner|preposition) || !next.has(code) && next.text >= "a"
		if line >= 0 && !wrapped {
			return i + 1, t.end + line
		}
	}
	if len(tokens) > maxTokens {
		return maxTokens, tokens[maxTokens-1].end
	}
	return len(tokens), end
}

// dropQuotations puts one token in the place of all that is in double quotes.
func dropQuotations(tokens []token) []token {
	isQuote := func(t token) bool { return t.word == `"` }
	first := slices.IndexFunc(tokens, isQuote)
	if first < 0 {
		return tokens
	}
	kept := tokens[:first]
	for i := first; i < len(tokens); i++ {
		t := tokens[i]
		if isQuote(t) {
			length := slices.IndexFunc(tokens[i+1:], isQuote)
			i += length + 1
			t = token{class: code, start: t.start, end: tokens[i].end}
		}
		kept = append(kept, t)
	}
	return kept
}
