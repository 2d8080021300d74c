package content

import (
	"bytes"
	"unicode/utf8"
)

// stemBytes is how much of a word stands for all the words that start so.
const stemBytes = 5

// sentencesOf returns a splitter that reads a text as a new model will.
func sentencesOf(text string) *splitter { return &splitter{text: text, shapes: true} }

// literalsOf calls yield for each word, stem and pair of words in a reduced sentence.
// A pair may hold the mark of the start or of the end. The other marks are left to the classes.
func literalsOf(form []byte, yield func(literal []byte)) {
	form = form[:bytes.IndexByte(form, markEnd)+len("E ")]
	for previous, at := 0, len(" S"); at < len(form)-1; {
		end := at + 2 + bytes.IndexByte(form[at+1:], ' ')
		word := form[at:end]
		if bytes.ContainsAny(word, "0123456789") { // a number says nothing of the next text
			previous, at = -1, end-1
			continue
		}
		if end < len(form) {
			yield(word)
		}
		if len(word) >= len("  ")+stemBytes && utf8.Valid(word[:1+stemBytes]) {
			yield(word[:1+stemBytes])
		}
		if previous >= 0 && end-previous > len(" a b ") { // binary and minified files hold every pair of letters
			yield(form[previous:end])
		}
		previous, at = at, end-1
	}
}

// vocabulary returns every literal of the texts.
func vocabulary(texts []string) map[string]bool {
	all := map[string]bool{}
	for _, text := range texts {
		for split := sentencesOf(text); split.next(); {
			literalsOf(split.form, func(literal []byte) {
				if !all[string(literal)] {
					all[string(literal)] = true
				}
			})
		}
	}
	return all
}
