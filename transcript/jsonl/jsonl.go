// Package jsonl finds the records in a line of a transcript, also when a crash
// or two writers at once have damaged it.
package jsonl

import (
	"encoding/json"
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
	text = strings.Trim(text, " \t\r\n\ufeff")
	if text == "" {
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
	for budget := 32*len(text) + 1<<16; text != ""; {
		n, work := objectEnd(text)
		if v, err := s.decoder.Decode(text[:n]); err == nil && (damage == "" || plausible(text[:n])) {
			record(v)
			text = strings.TrimLeft(text[n:], " \t\r\n")
			continue
		}
		budget -= work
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

// objectEnd returns the length of the object at the start of s, or 0 if there is
// none, and the work that it took to find out.
func objectEnd(s string) (n, work int) {
	const setUp = 256
	if rest, ok := strings.CutPrefix(s, "{"); !ok || !strings.HasPrefix(strings.TrimLeft(rest, " \t\r\n"), `"`) {
		return 0, 1 // such as a brace in a string
	}
	in := strings.NewReader(s)
	decoder := json.NewDecoder(in)
	if decoder.Decode(&struct{}{}) != nil {
		return 0, setUp + len(s) - in.Len()
	}
	return int(decoder.InputOffset()), setUp + int(decoder.InputOffset())
}
