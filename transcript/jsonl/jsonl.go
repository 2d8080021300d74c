// Package jsonl finds the records in a line of a transcript, also when a crash
// or two writers at once have damaged it.
package jsonl

import (
	"strings"

	"tracekit/transcript"
)

// A Splitter finds records. It reuses its memory from one line to the next.
type Splitter struct{ decoder transcript.Decoder }

// Split is [Splitter.Split] for a single text.
func Split(text string, plausible func(string) bool, record func(transcript.Value)) (damage string) {
	return new(Splitter).Split(text, plausible, record)
}

// Split passes each JSON object in text to record, and says what was wrong with
// the rest, if anything. An array stands for its elements. After damage, only
// objects that plausible accepts count as records, since the others may be
// pieces of a broken one.
func (s *Splitter) Split(text string, plausible func(string) bool, record func(transcript.Value)) (damage string) {
	if text = strings.Trim(text, " \t\r\n\ufeff"); text == "" {
		return ""
	}
	v, err := s.decoder.Decode(text)
	if err != nil {
		return s.salvage(text, plausible, record)
	}
	damage = "not a JSON object"
	for _, e := range v.Array() {
		if e.IsObject() {
			damage = ""
			record(e)
		}
	}
	return damage
}

// salvage tries each place where an object could start. Its work is limited
// to a multiple of the text's length.
func (s *Splitter) salvage(text string, plausible func(string) bool, record func(transcript.Value)) (damage string) {
	for budget := 32 * len(text); text != ""; {
		n := objectEnd(text)
		if v, err := s.decoder.Decode(text[:n]); err == nil && (damage == "" || plausible(text[:n])) {
			record(v)
			text = strings.TrimLeft(text[n:], " \t\r\n")
			continue
		}
		if budget -= n; n == 0 && text[0] == '{' {
			budget -= len(text)
		}
		if damage == "" {
			damage = "a broken or incomplete record"
			if strings.Contains(text, "\x00") {
				damage = "NUL bytes, as an interrupted write leaves them"
			}
		}
		next := strings.IndexByte(text[1:], '{')
		if next < 0 || budget < 0 {
			break
		}
		text = text[1+next:]
	}
	return damage
}

// objectEnd returns the length of the object at the start of s, judging by
// braces and quotes alone, or 0 if there is none. It gives up at once on a brace
// that no member name follows, such as one in a string.
func objectEnd(s string) int {
	if s[0] != '{' {
		return 0
	}
	if !strings.HasPrefix(strings.TrimLeft(s[1:], " \t\r\n"), `"`) {
		return 1
	}
	depth, quoted := 0, false
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '{':
			depth++
		case c == '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}
