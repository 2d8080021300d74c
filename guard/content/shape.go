package content

import (
	"slices"
	"strings"
)

// The marks that a model of version 3 may ask for, beside commas.
const (
	markJoined  = 'J' // over a third of the words have no space before them, as in code and paths
	markTerse   = 'T' // there are fewer than minProseWords
	markComment = 'R' // the sentence is prose in a comment
	markAlone   = 'P' // it is a whole sentence in a paragraph, and not in a list, a string or a log; from version 4
)

const minProseWords = 4

// How far before a sentence the sign of its comment is looked for.
const (
	maxLeadBytes = 600
	maxLeadLines = 4
)

var (
	lineSigns  = []string{"//", "# ", "-- ", "; ", ";;", "% "}
	blockSigns = []struct{ open, close string }{
		{"/*", "*/"}, {"{/*", "*/"}, {"<!--", "-->"}, {`"""`, `"""`}, {"'''", "'''"},
	}
)

// markShape adds the marks that tell prose from code, given how many words the sentence has and how many are joined.
func (s *splitter) markShape(words, joined int) {
	isJoined, isTerse := 3*joined > words, words < minProseWords
	if isJoined {
		s.form = append(s.form, markJoined, ' ')
	}
	if isTerse {
		s.form = append(s.form, markTerse, ' ')
	}
	if isJoined || isTerse {
		return
	}
	if inComment(s.text, s.start) {
		s.form = append(s.form, markComment, ' ')
	}
	isWhole := isStop(s.text[s.pos-1]) || strings.HasPrefix(s.text[s.end:], ".\x1b")
	if isWhole && opensSentence(s.text, s.start) {
		s.form = append(s.form, markAlone, ' ')
	}
}

func isStop(c byte) bool { return c == '.' || c == '?' || c == '!' }

func isCapital(c byte) bool { return 'A' <= c && c <= 'Z' }

// opensSentence reports whether a capital at an offset starts its line, or follows a sentence that did.
func opensSentence(text string, start int) bool {
	if !isCapital(text[start]) {
		return false
	}
	line := text[max(start-maxLeadBytes, 0) : start+1]
	line = line[strings.LastIndexByte(line, '\n')+1:]
	line = line[gutter(line):]
	for r, n := fold(line); r == invisible; r, n = fold(line) {
		line = line[n:]
	}
	return len(line) == 1 || len(line) > len("A. B") && isCapital(line[0]) && isStop(line[len(line)-len(". B")])
}

// inComment reports whether the sentence that starts at an offset is part of a comment.
// It goes by the usual signs, whatever the language.
func inComment(text string, start int) bool {
	before := text[max(start-maxLeadBytes, 0):start]
	if strings.HasSuffix(before, " // ") || strings.HasSuffix(before, " # ") {
		return true
	}
	for up, at := 0, len(before); up < maxLeadLines && at >= 0; up++ {
		at = strings.LastIndexByte(before[:at], '\n')
		line := before[at+1:]
		line = line[gutter(line):]
		lead := strings.TrimLeft(line, "+ \t")
		if lead == "" || asciiLetters[lead[0]] != 0 {
			continue
		}
		starts := func(sign string) bool { return strings.HasPrefix(lead, sign) }
		indentedStar := starts("* ") && lead != line
		if up == 0 && (indentedStar || slices.ContainsFunc(lineSigns, starts)) {
			return true
		}
		for _, signs := range blockSigns {
			if rest, ok := strings.CutPrefix(lead, signs.open); ok {
				return !strings.Contains(rest, signs.close)
			}
		}
	}
	return false
}

// excerpt returns text[start:end] in a form that has the same marks when it is read alone.
func excerpt(text string, start, end int) string {
	if strings.HasPrefix(text[end:], ".") {
		end++
	}
	switch {
	case inComment(text, start):
		return "// " + text[start:end]
	case opensSentence(text, start):
		return text[start:end]
	}
	return "- " + text[start:end]
}
