package risk

import (
	"iter"
	"strings"

	"tracekit/internal/field"
)

// A token is a name, a string or one other byte of a program in any of the
// usual scripting languages, or of SQL.
type token struct {
	text   string
	quoted bool
	ticked bool // in backquotes
}

// tokenize yields the tokens of code, without white space and the comments that
// start with one of the marks.
func tokenize(code string, comments ...string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for more := true; more && code != ""; {
			n := 1
			switch c := code[0]; {
			case c <= ' ':
			case (c == '#' || c == '/' || c == '-') && field.HasAnyPrefix(code, comments...):
				end := "\n"
				if strings.HasPrefix(code, "/*") {
					end = "*/"
				}
				_, code, _ = strings.Cut(code, end)
				continue
			case c == '"' || c == '\'' || c == '`':
				var text string
				text, code = cutString(code)
				more = yield(token{text, true, c == '`'})
				continue
			default:
				for isWordByte(c) && n < len(code) && isWordByte(code[n]) {
					n++
				}
				more = yield(token{text: code[:n]})
			}
			code = code[n:]
		}
	}
}

// How many tokens before and after a name are looked at.
const (
	lookBehind = 4
	lookAhead  = 64
)

// inContext calls visit with each token, the few before it and those after it.
func inContext(tokens iter.Seq[token], visit func(before []token, t token, after []token)) {
	window := make([]token, lookBehind, 16*lookAhead)
	drain := func(keep int) {
		i := lookBehind
		for ; i < len(window)-keep; i++ {
			visit(window[i-lookBehind:i], window[i], window[i+1:min(len(window), i+lookAhead)])
		}
		window = window[:copy(window, window[i-lookBehind:])]
	}
	for t := range tokens {
		window = append(window, t)
		if len(window) == cap(window) {
			drain(lookAhead)
		}
	}
	drain(0)
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// cutString splits code after the string that opens it.
func cutString(code string) (text, rest string) {
	quote := code[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(code, triple) {
		quote = triple
	}
	code = code[len(quote):]
	for i := 0; i < len(code); i++ {
		if code[i] == '\\' {
			i++
		} else if strings.HasPrefix(code[i:], quote) {
			return code[:i], code[i+len(quote):]
		}
	}
	return code, ""
}

// inBrackets returns the tokens up to the bracket that closes the first, or all if none does.
func inBrackets(tokens []token) []token {
	depth := 0
	for i, t := range tokens {
		switch {
		case t.quoted:
		case t.text == "(":
			depth++
		case t.text == ")" && depth == 1:
			return tokens[:i+1]
		case t.text == ")":
			depth--
		}
	}
	return tokens
}
