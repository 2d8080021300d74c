package importer

import (
	"bytes"
	"errors"
	"strings"
)

// between holds what may stand between the objects of a log that is a JSON array.
const between = "[], \t\r"

var errCutShort = errors.New("the JSON object is cut short")

// A gatherer makes one line of each JSON object, however it is laid out: over
// several lines, or with others in an array. It passes on all other lines.
type gatherer struct {
	object line // the text so far, of one that is open
	depth  int
	last   byte // of its last line
	// swallowed is the last line, if that was a whole object. It was a record
	// of its own if the open one turns out to be cut short.
	swallowed line
}

// add appends to lines whatever l completes.
func (g *gatherer) add(lines []line, l line) []line {
	l.text = bytes.Trim(l.text, " \t\r")
	if len(l.text) == 0 && l.err == nil {
		return lines
	}
	if g.depth > 0 && (l.err != nil || !mayFollow(g.last, l.text[0])) {
		lines = g.flush(lines)
	}
	g.swallowed = line{}
	switch whole := looksWhole(l.text); {
	case g.depth == 0 && (whole || l.err != nil):
		return append(lines, l)
	case whole:
		g.swallowed.extend(l)
	}
	return g.scan(lines, l)
}

// scan follows the nesting of a line.
func (g *gatherer) scan(lines []line, l line) []line {
	for text := l.text; len(text) > 0; {
		if g.depth == 0 {
			next := bytes.TrimLeft(text, between)
			if len(next) == 0 || string(text) == "----" { // which parts the events of ausearch
				break
			}
			if next[0] != '{' {
				return append(lines, line{text: text, number: l.number})
			}
			text = next
		}
		end, inString := g.advance(text)
		g.object.extend(line{text: text[:end], number: l.number})
		text = text[end:]
		switch {
		case inString:
			return g.flush(lines)
		case g.depth == 0:
			lines = append(lines, g.object)
			*g = gatherer{}
		}
	}
	return lines
}

// advance reads up to the end of the open object, or else of the text.
func (g *gatherer) advance(text []byte) (end int, inString bool) {
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString:
		case c == '{':
			g.depth++
		case c == '}':
			g.depth--
		}
		if g.depth == 0 {
			return i + 1, false
		}
	}
	g.last = text[len(text)-1]
	return len(text), inString
}

// flush gives up on an object that was begun.
func (g *gatherer) flush(lines []line) []line {
	if g.depth > 0 {
		lines = append(lines, line{number: g.object.number, err: errCutShort})
	}
	if g.swallowed.number != 0 {
		lines = append(lines, g.swallowed)
	}
	*g = gatherer{}
	return lines
}

// looksWhole is true of nearly every line of a log, and far quicker than to scan it.
func looksWhole(text []byte) bool {
	braced := len(text) > 1 && text[0] == '{' && text[len(text)-1] == '}'
	return braced && bytes.Count(text, []byte("{")) == bytes.Count(text, []byte("}"))
}

// mayFollow reports whether JSON allows one byte after another, with a line break between.
func mayFollow(last, next byte) bool {
	if strings.IndexByte("{[,:", last) >= 0 {
		return strings.IndexByte(`"{}[]-0123456789tfn`, next) >= 0
	}
	return strings.IndexByte(",:}]", next) >= 0
}
