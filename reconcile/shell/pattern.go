package shell

import "strings"

// A pattern is text with wildcards. Arguments and paths never hold a NUL, so a
// NUL and the byte after it stand for a wildcard.
type pattern string

const (
	anyText pattern = "\x00*" // what an expansion may give
	anyName pattern = "\x00?" // what a glob may give: no slash
)

func (p pattern) literal() bool { return strings.IndexByte(string(p), 0) < 0 }

// ends returns the text before the first wildcard and after the last.
func (p pattern) ends() (prefix, suffix string) {
	s := string(p)
	first := strings.IndexByte(s, 0)
	if first < 0 {
		return s, s
	}
	return s[:first], s[strings.LastIndexByte(s, 0)+len(anyText):]
}

// base returns the pattern for the last element of a path.
func (p pattern) base() pattern {
	p = p[strings.LastIndexByte(string(p), '/')+1:]
	if i := strings.LastIndex(string(p), string(anyText)); i >= 0 {
		return p[i:]
	}
	return p
}

// maxBacktrack bounds the steps of one match, beyond one pass over its text.
// A match that needs more is given the benefit of the doubt.
const maxBacktrack = 1 << 16

// match reports whether s fits p, or if cut, whether s may go on to fit it.
func (p pattern) match(s string, cut bool) bool {
	// Only the latest wildcard of each kind ever needs to take more text.
	type retry struct{ p, s int }
	var text, name retry
	i, j := 0, 0
	for steps := 4*len(s) + len(p) + maxBacktrack; steps > 0; steps-- {
		switch {
		case j == len(s) && (cut || i == len(p)):
			return true
		case i < len(p) && p[i] == 0:
			i += len(anyText)
			if p[i-1] == anyName[1] {
				name = retry{i, j}
			} else if i == len(p) {
				return true
			} else {
				text, name = retry{i, j}, retry{}
			}
		case i < len(p) && j < len(s) && p[i] == s[j]:
			i, j = i+1, j+1
		case name.p > 0 && name.s < len(s) && s[name.s] != '/':
			name.s++
			i, j = name.p, name.s
		case text.p > 0 && text.s < len(s):
			text.s++
			i, j, name = text.p, text.s, retry{}
		default:
			return false
		}
	}
	return true
}

// squeeze drops what a source that joins arguments may add or lose: white
// space, quotes, backslashes, and bytes outside printable ASCII.
func squeeze(dst []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c == 0 || c > ' ' && c < 0x7f && c != '"' && c != '\\' {
			dst = append(dst, c)
		}
	}
	return dst
}

// joined returns the pattern for words whose boundaries were lost.
func joined(words []word) pattern {
	var b []byte
	for _, w := range words {
		p := w.values[0]
		if prefix, suffix := p.ends(); len(w.values) > 1 || w.glob {
			p = anyText
		} else if w.split {
			p = pattern(prefix) + anyText + pattern(suffix)
		}
		b = squeeze(b, string(p))
	}
	return pattern(b)
}
