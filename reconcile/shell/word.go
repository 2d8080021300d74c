package shell

import (
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"tracekit/internal/sh"
)

// Past these limits a word becomes a wildcard.
const (
	maxValues = 32
	maxBraces = 256
	maxValue  = 4096
)

// words returns the arguments that a list of words may give.
func (r *reader) words(list []*syntax.Word) []word {
	words := make([]word, 0, len(list))
	for _, w := range list {
		if fields, ok := r.fields(w); ok {
			words = append(words, fields...)
			continue
		}
		if !FewBraces(w) {
			words = append(words, anyWords())
			continue
		}
		braced := &syntax.Word{Parts: slices.Clone(w.Parts)}
		if r.lang == syntax.LangPOSIX || !syntax.SplitBraces(braced) {
			words = append(words, r.word(w))
			continue
		}
		if bracesJoinName(braced) {
			words = append(words, anyWords())
			continue
		}
		start := len(words)
		for each, err := range expand.BracesSeq(nil, braced) {
			r.braces++
			if err != nil || len(words)-start == maxBraces || r.braces > maxBraces*maxBraces {
				words = append(words[:start], r.word(braced))
				break
			}
			one := r.word(each)
			one.glob = one.glob || one.values[0] == "" // bash drops an empty item, and zsh keeps it
			words = append(words, one)
		}
	}
	return words
}

// fields returns the arguments of a word that is one unquoted variable, whose
// value is known and is several plain words. zsh leaves such a value whole.
func (r *reader) fields(w *syntax.Word) (fields []word, ok bool) {
	if len(w.Parts) != 1 || r.zsh || r.inPath {
		return nil, false
	}
	p, ok := w.Parts[0].(*syntax.ParamExp)
	if !ok || p.Param == nil || !isPlain(p) {
		return nil, false
	}
	values, _ := r.vars.lookup(p.Param.Value)
	if len(values) != 1 || !values[0].literal() || !r.settled("IFS", 0) {
		return nil, false
	}
	for field := range strings.SplitSeq(string(values[0]), " ") {
		if splits(pattern(field)) {
			return nil, false
		}
		fields = append(fields, word{values: []pattern{pattern(field)}, computed: true})
	}
	return fields, true
}

// isPlain reports whether an expansion gives its variable's value as it is.
func isPlain(p *syntax.ParamExp) bool {
	return !p.Excl && !p.Length && p.Flags == nil && p.Index == nil && p.Slice == nil && p.Repl == nil &&
		p.Exp == nil && len(p.Modifiers) == 0 && p.Split == syntax.OptUnset
}

// bracesJoinName reports whether w is like $A{b,c}, which bash reads as $Ab $Ac.
func bracesJoinName(w *syntax.Word) bool {
	for i := 1; i < len(w.Parts); i++ {
		p, named := w.Parts[i-1].(*syntax.ParamExp)
		if _, braces := w.Parts[i].(*syntax.BraceExp); braces && named && p.Short {
			return true
		}
	}
	return false
}

// FewBraces reports whether the braces of w can be expanded in reasonable time.
func FewBraces(w *syntax.Word) bool {
	braces := 0
	for _, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			braces += strings.Count(lit.Value, "{")
		}
	}
	return braces == 0 || braces <= 16 && len(w.Parts) <= maxValues
}

// word returns what w may expand to, brace expansion aside.
func (r *reader) word(w *syntax.Word) word {
	out := exactly("")
	var bracket bool
	for i, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			bracket = r.unquoted(&out, lit.Value, i == 0, bracket)
		} else {
			r.part(&out, part, false)
		}
	}
	if bracket { // a class that goes on through quotes or expansions
		for i, p := range out.values {
			if open, end := strings.IndexByte(string(p), '['), strings.LastIndexByte(string(p), ']'); open >= 0 && end > open {
				out.values[i], out.glob = p[:open]+anyName+p[end+1:], true
			}
		}
	}
	return out
}

// add appends each of the alternatives to each value of w.
func (w *word) add(alternatives ...pattern) {
	if w.closed {
		return
	}
	if len(w.values)*len(alternatives) > maxValues {
		alternatives = []pattern{anyText}
	}
	if len(alternatives) == 1 {
		for i := range w.values {
			w.values[i] += alternatives[0]
		}
		return
	}
	var values []pattern
	for _, p := range w.values {
		for _, next := range alternatives {
			values = append(values, p+next)
		}
	}
	w.values = values
}

// unquoted adds text with its globs and tildes, and returns whether the word
// has a bracket so far.
func (r *reader) unquoted(out *word, s string, first, bracket bool) bool {
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\' && i+1 < len(s):
			i++
			b.WriteByte(s[i])
		case c == '*' && strings.HasPrefix(s[i:], "**/"):
			i += len("*/")
			out.glob = true
			b.WriteString(string(anyText))
		case c == '*' && strings.HasPrefix(s[i:], "**"), c == '(' && r.lang == syntax.LangZsh:
			out.glob = true
			out.add(pattern(b.String()) + anyText)
			return bracket
		case c == '*' || c == '?':
			out.glob = true
			b.WriteString(string(anyName))
		case c == '~' && i == 0 && first && (len(s) == 1 || s[1] == '/'):
			out.add(r.home()...)
		case c == '~' && (i == 0 && (first || r.zsh) || i > 0 && (s[i-1] == '=' || s[i-1] == ':')),
			c == '=' && i == 0 && first && len(s) > 1 && r.zsh:
			// Another user's home, a home after = that only some shells expand,
			// or the path of a program in zsh.
			for i+1 < len(s) && s[i+1] != '/' && s[i+1] != ':' {
				i++
			}
			b.WriteString(string(anyText))
		default:
			bracket = bracket || c == '['
			b.WriteByte(c)
		}
	}
	out.add(pattern(b.String()))
	return bracket
}

// home returns the values of a tilde. The environment can name another home
// than the account's, so only a path has the account's tried first.
func (r *reader) home() []pattern {
	if r.env.Home == "" || !r.inPath {
		return []pattern{anyText}
	}
	return []pattern{pattern(r.env.Home)}
}

func (r *reader) part(out *word, part syntax.WordPart, quoted bool) {
	switch part := part.(type) {
	case *syntax.Lit:
		out.add(pattern(sh.Unescape(part.Value, sh.SpecialInQuotes)))
	case *syntax.SglQuoted:
		if part.Dollar && (r.posix || hasOddEscape(part.Value)) {
			out.add(anyText)
		} else {
			out.add(pattern(sh.SingleQuoted(part)))
		}
	case *syntax.DblQuoted:
		if part.Dollar {
			out.add("", "$") // only bash takes $"..." for a translation
		}
		for _, inner := range part.Parts {
			r.part(out, inner, true)
		}
	case *syntax.ParamExp:
		r.parameter(out, part, quoted)
	case *syntax.ArithmExp:
		out.computed = true
		out.add(anyName)
	case *syntax.ProcSubst:
		out.add(anyText)
	case *syntax.ExtGlob:
		out.glob = true
		out.add(anyName)
	default:
		out.computed, out.split = true, out.split || !quoted
		out.add(anyText)
	}
}

func (r *reader) parameter(out *word, p *syntax.ParamExp, quoted bool) {
	out.computed = true
	var name string
	if p.Param != nil {
		name = p.Param.Value
	}
	out.passes = out.passes || name == "@" || name == "*" || name == "1"
	plain := isPlain(p)
	values, known := r.vars.lookup(name)
	switch {
	case r.modifies(p):
		out.add(anyText)
		out.split, out.closed = true, true
	case p.Length, plain && (name == "$" || name == "?" || name == "#" || name == "RANDOM"):
		out.add(anyName)
	case plain && name == "HOME" && r.inPath && r.settled(name, 0):
		out.add(r.home()...)
	case plain && known && quoted:
		out.add(values...)
	case plain && known && r.settled("IFS", 0) && !slices.ContainsFunc(values, splits):
		out.split = out.split || slices.ContainsFunc(values, func(p pattern) bool { return !p.literal() })
		out.add(values...)
	default:
		many := name == "@" || p.Index != nil || p.Excl || p.Flags != nil || p.Split == syntax.OptOn
		out.split = out.split || !quoted || many
		out.add(anyText)
	}
}

// modifies reports whether zsh may read the text after $name as part of it.
func (r *reader) modifies(p *syntax.ParamExp) bool {
	end := int(p.End().Offset())
	if !r.zsh || !p.Short || end >= len(r.text) {
		return false
	}
	return r.text[end] == ':' || r.text[end] == '[' || r.text[end] >= utf8.RuneSelf
}

// splits reports whether an unquoted value may give anything but itself.
func splits(p pattern) bool {
	text := strings.NewReplacer(string(anyText), "x", string(anyName), "x").Replace(string(p))
	return p == "" || strings.ContainsAny(text, " \t\n*?[(\\")
}

// hasOddEscape reports whether $'...' holds an escape whose value depends on
// the shell or the locale.
func hasOddEscape(s string) bool {
	for i := 0; i+1 < len(s); i++ {
		if s[i] == '\\' {
			i++
			if !strings.Contains(`abefnrtv\'"`, s[i:i+1]) {
				return true
			}
		}
	}
	return false
}
