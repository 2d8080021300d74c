package tetragon

import (
	"strings"

	"tracekit/sensor/internal/stream"
)

// splitArguments undoes Tetragon's joining of the arguments after argv[0]: a
// space between them, and double quotes around each that holds a space. As
// nothing is escaped, several lists can give one string. This picks the list
// that keeps a shell's script whole, and otherwise balances the quotes.
func splitArguments(binary, arguments string) []string {
	argv := append(make([]string, 0, min(strings.Count(arguments, " "), 14)+2), binary)
	if arguments == "" {
		return argv
	}
	s := splitter{rest: strings.TrimPrefix(arguments, " "), balance: true}
	s.afterLast = len(s.rest) - strings.LastIndex(s.rest+" ", `" `)
	for more := true; more; {
		var arg string
		arg, more = s.next(argv)
		argv = append(argv, arg)
	}
	return argv
}

type splitter struct {
	rest string
	// afterLast is the length of the text from the last quote that can close an argument.
	afterLast int
	// balance is cleared when the quotes turn out not to balance, so that the
	// rest is not searched again for every argument.
	balance bool
}

func (s *splitter) next(before []string) (arg string, more bool) {
	space, last := strings.IndexByte(s.rest, ' '), len(s.rest)-s.afterLast
	if space < 0 || space > last || s.rest[0] != '"' || strings.HasPrefix(s.rest, `"" `) {
		arg, s.rest, more = strings.Cut(s.rest, " ")
		if arg == `""` {
			arg = "" // as newer releases write it
		}
		return arg, more
	}
	end := last
	if !stream.ScriptIsNext(before) {
		end = s.closingQuote(space, last)
	}
	arg = s.rest[1:end]
	s.rest, more = strings.CutPrefix(s.rest[end+1:], " ")
	return arg, more
}

// closingQuote returns the first quote after the space that ends a word and
// closes no inner quote, or else the first that ends a word.
func (s *splitter) closingQuote(space, last int) int {
	first, inner := 0, strings.Count(s.rest[1:space], `"`)
	for i := space; i < last; inner++ {
		i += 1 + strings.IndexByte(s.rest[i+1:], '"')
		if i != last && s.rest[i+1] != ' ' {
			continue
		}
		if inner%2 == 0 || !s.balance {
			return i
		}
		if first == 0 {
			first = i
		}
	}
	s.balance = false
	return first
}
