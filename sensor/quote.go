package sensor

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// JSON strings are Unicode and the kernel's are bytes. A byte B that is not
// part of valid UTF-8 is written as the private-use character U+EF00+B, which
// every JSON tool keeps. A real character of that range is written as its three
// bytes, so that the mapping can be undone.
const (
	rawBase  = 0xEF00
	rawFirst = rawBase + 0x80
	rawLast  = rawBase + 0xFF
	rawLead  = 0xEE // the first UTF-8 byte of every character in the range
)

// plain holds 1 for each byte that stands for itself in a JSON string.
var plain = func() (t [256]uint8) {
	for c := ' '; c <= '~'; c++ {
		t[c] = 1
	}
	t['"'], t['\\'] = 0, 0
	return t
}()

// appendString appends s as a JSON string that is safe to print on a terminal.
func appendString(b []byte, s string) []byte {
	b = append(b, '"')
	for {
		n := 0
		for n+4 <= len(s) && plain[s[n]]&plain[s[n+1]]&plain[s[n+2]]&plain[s[n+3]] != 0 {
			n += 4
		}
		for n < len(s) && plain[s[n]] != 0 {
			n++
		}
		b, s = append(b, s[:n]...), s[n:]
		if s == "" {
			return append(b, '"')
		}
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case r == '\n':
			b = append(b, `\n`...)
		case r == '\t':
			b = append(b, `\t`...)
		case r == utf8.RuneError && size == 1, rawFirst <= r && r <= rawLast:
			b, size = appendEscape(b, rawBase+rune(s[0])), 1
		case strconv.IsPrint(r):
			b = append(b, s[:size]...)
		case r > 0xFFFF:
			high, low := utf16.EncodeRune(r)
			b = appendEscape(appendEscape(b, high), low)
		default:
			b = appendEscape(b, r)
		}
		s = s[size:]
	}
}

func appendEscape(b []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	return append(b, '\\', 'u', hex[r>>12&15], hex[r>>8&15], hex[r>>4&15], hex[r&15])
}

// restoreBytes undoes the mapping of raw bytes in a decoded JSON string.
func restoreBytes(s string) string {
	if strings.IndexByte(s, rawLead) < 0 {
		return s
	}
	b := make([]byte, 0, len(s))
	for _, r := range s {
		if rawFirst <= r && r <= rawLast {
			b = append(b, byte(r-rawBase))
		} else {
			b = utf8.AppendRune(b, r)
		}
	}
	return string(b)
}
