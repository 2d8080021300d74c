package importer

import (
	"bytes"
	"errors"
	"regexp"
	"sync"

	"github.com/valyala/fastjson"
)

// An unwrapper takes records out of what log collectors and pretty-printers
// wrap them in. Plain prefixes are left to each format.
type unwrapper struct {
	parser  fastjson.Parser
	pieces  line // of a line that a container runtime split
	objects gatherer
}

var (
	// criPrefix opens each line of a Kubernetes container log. P marks a piece.
	criPrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\S+ std(?:out|err) ([PF]) `) })
	bom       = []byte("\ufeff")
)

// add appends to lines whatever l completes.
func (u *unwrapper) add(lines []line, l line) []line {
	l.text = bytes.TrimSuffix(bytes.TrimPrefix(l.text, bom), []byte("\r"))
	text, whole := u.open(bytes.TrimLeft(l.text, "\x00"))
	l.text = text
	if !whole || u.pieces.number != 0 {
		u.pieces.extend(l)
		if !whole {
			return lines
		}
		l, u.pieces = u.pieces, line{}
	}
	before := len(lines)
	lines = u.objects.add(lines, l)
	for i := before; i < len(lines); i++ {
		if lines[i].number != l.number { // a collector's own object may have been indented
			lines[i].text, _ = u.open(lines[i].text)
		}
	}
	return lines
}

// open returns the message inside a collector's line, and whether that ends it.
func (u *unwrapper) open(text []byte) (message []byte, whole bool) {
	head := text[:min(len(text), 64)]
	switch {
	case len(text) == 0, bytes.HasPrefix(text, []byte(`{"process_`)), bytes.HasPrefix(text, []byte(`{"kind"`)):
	case bytes.HasPrefix(text, []byte(`{"log":`)): // Docker's json-file
		if v, err := u.parser.ParseBytes(text); err == nil {
			return bytes.CutSuffix(bytes.Clone(v.GetStringBytes("log")), []byte("\n"))
		}
	case text[0] == '{' && bytes.Contains(text, []byte(`"__CURSOR"`)): // journalctl -o json
		if v, err := u.parser.ParseBytes(text); err == nil && v.Exists("__CURSOR") {
			return journalMessage(v.Get("MESSAGE")), true
		}
	case text[0] == '2' && bytes.Contains(head, []byte(" std")):
		if m := criPrefix().FindSubmatch(head); m != nil {
			return text[len(m[0]):], m[1][0] == 'F'
		}
	}
	return text, true
}

// journalMessage decodes a journal field, which is an array of bytes if it is not printable.
func journalMessage(v *fastjson.Value) []byte {
	message := bytes.Clone(v.GetStringBytes())
	for _, b := range v.GetArray() {
		message = append(message, byte(b.GetInt()))
	}
	if len(message) == 0 {
		return []byte(`{"MESSAGE":null`) // too long for journalctl without --all, so it counts as damage
	}
	return message
}

// flush appends the records that were begun and will not be finished.
func (u *unwrapper) flush(lines []line) []line {
	lines = u.objects.flush(lines)
	if u.pieces.number != 0 {
		lines = append(lines, line{number: u.pieces.number, err: errors.New("the record is cut short")})
		u.pieces = line{}
	}
	return lines
}

// extend adds a copy of more to l.
func (l *line) extend(more line) {
	if l.number == 0 {
		l.number = more.number
	}
	if l.err != nil || len(l.text)+len(more.text) > maxLine {
		l.text, l.err = nil, errLongLine
		return
	}
	l.text = append(l.text, more.text...)
}
