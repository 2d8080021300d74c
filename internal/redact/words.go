package redact

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// A word is a shell word with one level of quoting removed, or an argument.
// The splitter is our own because it must never fail: it gets cut commands,
// JSON, SQL and prose as well as scripts, and must map each byte back.
type word struct {
	text string
	// classes are those of the bytes of text, and program is text as a program's name.
	classes uint8
	program string
	// start is the word's offset in its script. If it had quoting, pieces map it.
	start  int
	pieces []piece
	// literal marks an argument, which is as if quoted whole.
	literal bool
	// after is the operator before a command's first word, such as '|', or 0.
	after byte
	// calls is set when a bracket follows it at once, as it does a function.
	calls    bool
	redirect redirect
	hits     []hit
	// variable is the name of one that stands in a secret's place, if any.
	variable string
}

// A redirect says which operator a word follows, if any.
type redirect uint8

const (
	fromFile     redirect = iota + 1 // <
	fromDocument                     // <<
	fromWord                         // <<<
	toFile                           // > or >>
)

// arguments appends a word for each of argv.
func arguments(words []word, argv []string) []word {
	for _, arg := range argv {
		words = appendArgument(words, arg)
	}
	return words
}

func appendArgument(words []word, arg string) []word {
	words = append(words, word{})
	w := &words[len(words)-1]
	w.literal = true
	w.setText(arg)
	return words
}

func (w *word) setText(text string) {
	w.text, w.classes, w.program = text, classes(text), program(text)
}

// commandEnd returns the end of the command that starts at words[start].
func commandEnd(words []word, start int) int {
	end := start + 1
	for end < len(words) && words[end].after == 0 {
		end++
	}
	return end
}

// commandAround returns the bounds of the command that words[i] is part of, as
// far as it is near. Each of a command's redirections asks, so that bounds the work.
func commandAround(words []word, i int) (start, end int) {
	const near = 24
	for start = i; start > max(0, i-near) && words[start].after == 0; {
		start--
	}
	return start, commandEnd(words[:min(len(words), i+near)], i)
}

// hasProgram reports whether any word of a command names one of the programs.
func hasProgram(command []word, names ...string) bool {
	for i := range command {
		if command[i].redirect == 0 && slices.Contains(names, command[i].program) {
			return true
		}
	}
	return false
}

func hasWords(command []word, first, second string) bool {
	return hasProgram(command, first) && hasProgram(command, second)
}

// A piece is a run of a word's text, and the run of the script that gave it.
type piece struct {
	at, start, end int
	quoted         bool
}

// pieceAt returns the piece that holds a byte of text, and its length there.
func (w *word) pieceAt(at int) (piece, int) {
	i := sort.Search(len(w.pieces), func(i int) bool { return w.pieces[i].at > at })
	if p := w.pieces[i-1]; i < len(w.pieces) {
		return p, w.pieces[i].at - p.at
	}
	return w.pieces[i-1], len(w.text) - w.pieces[i-1].at
}

func (w *word) quoted(at int) bool {
	if w.pieces == nil {
		return w.literal
	}
	p, _ := w.pieceAt(at)
	return p.quoted
}

// source returns the run of the script that gave text[start:end].
func (w *word) source(start, end int) (int, int) {
	if w.pieces == nil {
		return w.start + start, w.start + end
	}
	first, _ := w.pieceAt(start)
	last, length := w.pieceAt(end - 1)
	return first.start + start - first.at, last.end - (last.at + length - end)
}

// mask records text[start:end] as a secret, unless it only stands for one.
func (w *word) mask(start, end int) {
	if value := w.text[start:end]; !placeholder(value) {
		w.hits = append(w.hits, hit{start: start, end: end, secret: value})
	} else if name, isVariable := strings.CutPrefix(value, "$"); isVariable {
		w.variable = strings.Trim(name, "{}")
	}
}

// A splitter keeps the room for words and their pieces from one script to the next.
type splitter struct {
	words  []word
	pieces []piece
}

// split returns the words of a script. They last until the next call.
func (s *splitter) split(script string) []word {
	s.pieces = s.pieces[:0]
	s.words, _ = s.splitUntil(s.words[:0], script, false)
	return s.words
}

// splitToDocument returns the words of a script up to the first line that is
// part of a here-document, and the offset of that line.
func splitToDocument(script string) ([]word, int) { return new(splitter).splitUntil(nil, script, true) }

func (s *splitter) splitUntil(words []word, script string, stops bool) ([]word, int) {
	var after byte
	opened, inComment, redirected := false, false, false
	for at := 0; at < len(script); {
		switch c := script[at]; {
		case c == ' ':
			at++
		case c == '\\' && strings.HasPrefix(script[at:], "\\\n"):
			at += 2
		case c == '\n' && opened && stops:
			return words, at + 1
		case class[c]&ends != 0:
			if class[c]&operator != 0 && after != '|' && !joinsRedirect(script, at) {
				after = c
			}
			inComment, redirected = inComment && c != '\n', redirected || c == '<' || c == '>'
			at++
		default:
			words = append(words, word{})
			w := &words[len(words)-1]
			w.start, w.after = at, after
			if redirected {
				w.redirect = redirectBefore(script[:at])
			}
			inComment = inComment || c == '#' && stops
			at, after = s.read(w, script[:wordLimit(script, at, inComment)]), 0
			w.calls = at < len(script) && script[at] == '('
			if w.redirect == fromDocument && w.text == "-" { // <<- END
				words = words[:len(words)-1]
				continue
			}
			opened, redirected = opened || w.redirect == fromDocument && !inComment, w.text == "-"
		}
	}
	return words, len(script)
}

// wordLimit keeps a quote in a comment from going on past its line.
func wordLimit(script string, at int, inComment bool) int {
	if inComment {
		if n := strings.IndexByte(script[at:], '\n'); n >= 0 {
			return at + n
		}
	}
	return len(script)
}

// joinsRedirect reports whether the operator at script[at] is part of >& or >|.
func joinsRedirect(script string, at int) bool {
	return at > 0 && script[at-1] == '>' && (script[at] == '&' || script[at] == '|')
}

func redirectBefore(script string) redirect {
	end := len(script)
	for end > 0 && (script[end-1] == ' ' || script[end-1] == '-' || strings.HasSuffix(script[:end], "<(")) {
		end--
	}
	script = script[:end]
	switch {
	case end == 0:
	case script[end-1] == '>' || joinsRedirect(script, end-1):
		return toFile
	case script[end-1] != '<':
	case strings.HasSuffix(script, "<<<"):
		return fromWord
	case strings.HasSuffix(script, "<<"):
		return fromDocument
	default:
		return fromFile
	}
	return 0
}

// read fills in the word that starts at w.start, and returns its end.
func (s *splitter) read(w *word, script string) int {
	rest, name, all := script[w.start:], 0, uint8(0)
	n := len(rest)
	for i, c := range []byte(rest) {
		if class[c]&(ends|quotes) != 0 {
			n = i
			break
		}
		all |= class[c]
		if c == '/' {
			name = i + 1
		}
	}
	if n == len(rest) || class[rest[n]]&ends != 0 {
		w.text, w.classes, w.program = rest[:n], all, rest[name:n]
		return w.start + n
	}
	u := unquoter{script: script, at: w.start, pieces: slices.Grow(s.pieces, 4)}
	for u.at < len(script) && class[script[u.at]]&ends == 0 {
		u.next()
	}
	w.pieces, s.pieces = u.pieces[len(s.pieces):], u.pieces
	w.setText(cmp.Or(u.joined.String(), u.first))
	return u.at
}

// An unquoter removes one level of quoting from a word.
type unquoter struct {
	script string
	at     int
	pieces []piece
	// The text is first while it has one piece, and so needs no copy, and then what joined holds.
	first  string
	joined strings.Builder
}

// put takes n bytes of the script as standing for text.
func (u *unquoter) put(n int, text string, quoted bool) {
	at := u.at
	u.at += n
	switch {
	case text == "":
		return
	case u.first == "":
		u.pieces, u.first = append(u.pieces, piece{0, at, u.at, quoted}), text
		return
	case u.joined.Len() == 0:
		const usual = 64
		u.joined.Grow(len(u.first) + usual)
		u.joined.WriteString(u.first)
	}
	if len(u.pieces) == cap(u.pieces) {
		u.pieces = slices.Grow(u.pieces, len(u.pieces)) // append grows a long list too slowly
	}
	u.pieces = append(u.pieces, piece{u.joined.Len(), at, u.at, quoted})
	u.joined.WriteString(text)
}

// until takes one quoted byte, and then all up to an escape, an expansion or the closing quote.
func (u *unquoter) until(closing byte) {
	rest, n := u.script[u.at:], 1
	for n < len(rest) && rest[n] != '\\' && rest[n] != '$' && rest[n] != closing {
		n++
	}
	u.put(n, rest[:n], true)
}

func (u *unquoter) next() {
	switch rest := u.script[u.at:]; {
	case rest[0] == '\'':
		u.at++
		quoted, _, _ := strings.Cut(rest[1:], "'")
		u.put(len(quoted), quoted, true)
		u.at++
	case rest[0] == '"':
		u.at++
		u.inside('"')
	case strings.HasPrefix(rest, "$'"):
		u.at += 2
		u.inside('\'')
	case rest == `\`:
		u.at++ // so that a quoted word is always shorter than its source
	case rest[0] == '\\':
		u.put(2, strings.TrimSuffix(rest[1:2], "\n"), true)
	default:
		n := 1
		for n < len(rest) && class[rest[n]]&(ends|quotes) == 0 && rest[n] != '$' {
			n++
		}
		u.put(n, rest[:n], false)
	}
	u.at = min(u.at, len(u.script))
}

// inside reads to the end of "..." or $'...'. It decodes \n in both, which
// suits JSON and does a shell's text no harm.
func (u *unquoter) inside(closing byte) {
	for u.at < len(u.script) && u.script[u.at] != closing {
		switch rest := u.script[u.at:]; {
		case closing == '"' && strings.HasPrefix(rest, "$(") && substitution(rest) > 0:
			u.put(substitution(rest), rest[:substitution(rest)], true) // has quotes of its own
		case rest[0] == '\\' && len(rest) > 1 && strings.IndexByte("\\$`"+string(closing), rest[1]) >= 0:
			u.put(2, rest[1:2], true)
		case rest[0] == '\\' && (closing == '\'' || strings.HasPrefix(rest, `\n`)):
			if c, wide, tail, err := strconv.UnquoteChar(rest, 0); err == nil && !wide {
				u.put(len(rest)-len(tail), string([]byte{byte(c)}), true)
				continue
			}
			fallthrough
		default:
			u.until(closing)
		}
	}
	u.at++
}

// substitution returns the length of the $(...) that starts text, or 0 if it
// has escapes, which belong to an outer level, or does not end soon.
func substitution(text string) int {
	open := 0
	for i := 1; i < min(len(text), 512) && text[i] != '\\'; i++ {
		switch text[i] {
		case '(':
			open++
		case ')':
			open--
			if open == 0 {
				return i + 1
			}
		}
	}
	return 0
}
