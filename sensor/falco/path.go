package falco

import (
	"cmp"
	"path"
	"strings"
	"unicode/utf8"

	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

// A name is a path of an effect.
type name struct {
	path  string
	flags sensor.Flags
}

// name returns the first of the fields that has a value, which Falco has joined
// to its directory if it knew that. The field raw holds the caller's own string.
func (f fields) name(raw string, joined ...string) name {
	text := strings.TrimPrefix(f.text(joined...), "<UNKNOWN>")
	if text == "/DIR_TOO_LONG/FILENAME_TOO_LONG" {
		text = f.text(raw)
	}
	text, sure := restoreLetters(text, f.text(raw))
	n := name{}
	n.path, n.flags = stream.Absolute(uint32(f.number("proc.pid")), "", text)
	if !sure || strings.Contains(text, replaced) {
		n.flags |= sensor.Unresolved
	}
	n.flags |= sensor.ByName
	return n
}

// relativeName is name for renameat and linkat. Falco joins the fs.path fields
// of these two to the working directory, whatever descriptor the call gave.
func (f fields) relativeName(raw, joined, argument string) name {
	if f.text(argument) != "" {
		return f.name(raw, argument)
	}
	n := f.name(raw, joined)
	if !path.IsAbs(f.text(raw)) {
		n.path, n.flags = cmp.Or(f.text(raw), path.Base(n.path)), n.flags|sensor.Unresolved
	}
	return n
}

// restoreLetters undoes what Falco does up to 0.43 to each byte of a path that
// is not ASCII: it writes a dot, or nothing. Only the caller's part of the path
// can be restored, so the result is not sure if dots are left before that.
func restoreLetters(joined, raw string) (restored string, sure bool) {
	isWide := func(r rune) bool { return r >= utf8.RuneSelf }
	if strings.ContainsFunc(joined, isWide) || !path.IsAbs(joined) {
		return joined, true
	}
	if path.IsAbs(raw) {
		return raw, true
	}
	own := path.Clean("/" + raw)
	for _, filler := range []string{".", ""} {
		var marred strings.Builder
		for i := range len(own) {
			if own[i] < utf8.RuneSelf {
				marred.WriteByte(own[i])
			} else {
				marred.WriteString(filler)
			}
		}
		if dir, ok := strings.CutSuffix(joined, marred.String()); ok && raw != "" {
			return dir + own, !strings.Contains(dir, "..")
		}
	}
	return joined, !strings.Contains(joined, "..")
}

func (n name) effect(kind sensor.Kind) sensor.Effect {
	return sensor.Effect{Kind: kind, Path: n.path, Flags: n.flags}
}

func pair(kind sensor.Kind, from, to name) sensor.Effect {
	return sensor.Effect{Kind: kind, Path: from.path, To: to.path, Flags: from.flags | to.flags}
}
