// Package glob matches paths against patterns, and answers the questions about
// folders and homes that go with them.
//
// The syntax is doublestar's: * and ? within a name, ** across names, [a-z],
// {a,b}, and \ before a character that is meant as it stands.
package glob

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Special holds the characters that a pattern does not take literally.
const Special = `*?[]{}\`

// A Glob is a compiled pattern. The zero Glob matches nothing.
type Glob struct {
	// InHome says that the pattern began with ~/. Its choices then lack the ~.
	InHome bool
	// Choices has one entry for each way to choose from the braces.
	Choices []Choice
	// These hold the bytes that can stand second and last in a match. Every file
	// effect meets a hundred patterns, and they reject most with no call.
	second, last byteSet
}

// A byteSet may also hold bytes that were not added.
type byteSet uint64

func setOf(b byte) byteSet { return 1 << (b % 64) }

func (g *Glob) add(c Choice) {
	g.Choices = append(g.Choices, c)
	second, last := ^byteSet(0), ^byteSet(0)
	if len(c.Head) > 1 {
		second = setOf(c.Head[1])
	}
	if c.tail != "" {
		last = setOf(c.tail[len(c.tail)-1])
	}
	g.second, g.last = g.second|second, g.last|last
}

// A Choice is a pattern with no alternatives left in it.
type Choice struct {
	Text string
	// Head is the literal text that every match starts with.
	Head string
	// These are literal text that every match ends with, and holds.
	tail, needle string
}

// Compile parses a pattern.
func Compile(pattern string) (Glob, error) {
	if !doublestar.ValidatePattern(pattern) {
		return Glob{}, fmt.Errorf("%q is not a valid glob", pattern)
	}
	g := Glob{InHome: strings.HasPrefix(pattern, "~/")}
	if g.InHome {
		pattern = pattern[1:]
	}
	texts, err := Expand(pattern)
	for _, text := range texts {
		g.add(newChoice(text))
	}
	return g, err
}

// MustCompile is Compile for a pattern that is part of the program.
func MustCompile(pattern string) Glob {
	g, err := Compile(pattern)
	if err != nil {
		panic(err)
	}
	return g
}

func newChoice(text string) Choice {
	c := Choice{Text: text, Head: text}
	first := strings.IndexAny(text, Special)
	if first < 0 {
		c.tail = text
		return c
	}
	// A slash beside ** may match nothing, so it is no part of a literal.
	c.Head = strings.TrimSuffix(text[:first], "/")
	c.tail = strings.Trim(text[strings.LastIndexAny(text, Special)+1:], "/")
	if strings.HasSuffix(text, "/") {
		c.tail = ""
	}
	if c.Head != "" || c.tail != "" || strings.ContainsAny(text, `[{\`) {
		return c
	}
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '*' || r == '?' }) {
		run = strings.Trim(run, "/")
		if len(run) > len(c.needle) {
			c.needle = run
		}
	}
	return c
}

// Match reports whether a file matches. Beside its path it takes what [InHome]
// returns for it, which only a pattern that starts with ~/ looks at.
func (g *Glob) Match(path, inHome string) bool {
	return g.MayMatch(path, inHome) && g.match(path, inHome)
}

// MayMatch is true of all that matches. It is small enough to be inlined, for a loop over many patterns.
func (g *Glob) MayMatch(path, inHome string) bool {
	if g.InHome {
		path = inHome
	}
	return len(path) == 1 || len(path) > 1 && g.second&setOf(path[1]) != 0 && g.last&setOf(path[len(path)-1]) != 0
}

func (g *Glob) match(path, inHome string) bool {
	if g.InHome {
		path = inHome
	}
	for i := range g.Choices {
		if g.Choices[i].Match(path) {
			return true
		}
	}
	return false
}

// Leads reports whether a folder lies on the way to the literal start of the pattern.
func (g *Glob) Leads(dir, inHome string) bool {
	if g.InHome {
		dir = inHome
	}
	for i := range g.Choices {
		if rest, ok := Beneath(g.Choices[i].Head, dir); ok && rest != "" {
			return true
		}
	}
	return false
}

// Match reports whether path matches.
func (c *Choice) Match(path string) bool {
	hasLiterals := strings.HasSuffix(path, c.tail) && strings.HasPrefix(path, c.Head) && strings.Contains(path, c.needle)
	return hasLiterals && doublestar.MatchUnvalidated(c.Text, path)
}

// Match reports whether a name or a path matches a pattern that is used too
// seldom to compile. An invalid pattern matches nothing.
func Match(pattern, name string) bool {
	if isLiteral(pattern) {
		return pattern == name
	}
	ok, _ := doublestar.Match(pattern, name)
	return ok
}

// isSpecial says which bytes are in [Special]. For a short text that is much faster than strings.ContainsAny.
var isSpecial = func() (set [256]bool) {
	for _, b := range []byte(Special) {
		set[b] = true
	}
	return set
}()

func isLiteral(pattern string) bool {
	for i := range len(pattern) {
		if isSpecial[pattern[i]] {
			return false
		}
	}
	return true
}

// Quote returns the pattern that matches only text.
func Quote(text string) string {
	var quoted strings.Builder
	for i := range len(text) {
		if strings.IndexByte(Special+",", text[i]) >= 0 {
			quoted.WriteByte('\\')
		}
		quoted.WriteByte(text[i])
	}
	return quoted.String()
}
