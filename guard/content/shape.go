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
	if !isJoined && !isTerse && inComment(s.text, s.start) {
		s.form = append(s.form, markComment, ' ')
	}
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
	if inComment(text, start) {
		return "// " + text[start:end]
	}
	return text[start:end]
}
