// Package jsonl finds the records in a line of a transcript, also when a crash
// or two writers at once have damaged it.
package jsonl

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// maxOpeners is the most brackets that a text may have for the recursive
// validator. With more, the slower one that limits nesting is used.
const maxOpeners = 1 << 16

// Valid reports whether s is one JSON value.
func Valid(s string) bool {
	if len(s) > maxOpeners && strings.Count(s, "[")+strings.Count(s, "{") > maxOpeners {
		return json.Valid([]byte(s))
	}
	return gjson.Valid(s)
}

// Split passes each JSON object in text to record, and says what was wrong with
// the rest, if anything. An array stands for its elements. After damage, only
// objects that plausible accepts count as records, since the others may be
// pieces of a broken one.
func Split(text string, plausible func(string) bool, record func(string)) (damage string) {
	text = strings.Trim(text, " \t\r\n\ufeff")
	switch {
	case text == "":
		return ""
	case !Valid(text):
		return salvage(text, plausible, record)
	case text[0] == '{':
		record(text)
		return ""
	}
	damage = "not a JSON object"
	if text[0] == '[' {
		for _, e := range gjson.Parse(text).Array() {
			if e.IsObject() {
				damage = ""
				record(e.Raw)
			}
		}
	}
	return damage
}

// salvage tries each place where an object could start. Its work is limited
// to a multiple of the text's length.
func salvage(text string, plausible func(string) bool, record func(string)) (damage string) {
	for budget := 32 * len(text); text != ""; {
		if n := objectEnd(text); n > 0 && Valid(text[:n]) && (damage == "" || plausible(text[:n])) {
			record(text[:n])
			text = strings.TrimLeft(text[n:], " \t\r\n")
			continue
		} else if n > 0 {
			budget -= n
		} else if text[0] == '{' {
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
