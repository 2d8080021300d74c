package audit

import (
	"bytes"
	"encoding/hex"
	"iter"
)

// A value is a field as logged: "quoted", hexadecimal, a number or a word.
type value []byte

// fields yields the key=value pairs of a record's body. No value that matters
// holds a space: the kernel writes such a string in hexadecimal.
func fields(body []byte) iter.Seq2[[]byte, value] {
	return func(yield func([]byte, value) bool) {
		start, equals := 0, -1
		for i := 0; i <= len(body); i++ {
			if i < len(body) && body[i] != ' ' {
				if body[i] != '=' || equals >= 0 {
					continue
				}
				equals = i
				if end := bytes.IndexByte(body[i:], ' '); end >= 0 {
					i += end
				} else {
					i = len(body)
				}
			}
			if equals >= 0 && !yield(body[start:equals], body[equals+1:i]) {
				return
			}
			start, equals = i+1, -1
		}
	}
}

// text decodes a string field. It fails on one that is cut short or garbled.
func (v value) text() (s string, ok bool) {
	if len(v) > 0 && v[0] == '"' {
		inner, _, closed := cut(v[1:], '"')
		return string(inner), closed
	}
	if string(v) == "(null)" || string(v) == "(none)" {
		return "", true
	}
	decoded, err := hex.AppendDecode(make([]byte, 0, 256), v)
	return string(decoded), err == nil
}

// hex decodes the digits at the start of v, whatever follows them.
func (v value) hex() []byte {
	decoded, _ := hex.AppendDecode(nil, v)
	return decoded
}

func (v value) number(base int) uint64 {
	n, _ := number(v, base)
	return n
}
