// Package audit reads the Linux audit log or the kernel's live feed of it, and
// writes the rules that give it full coverage.
//
// An event is a set of records that share a time stamp and serial number:
//
//	[node=NAME ]type=TYPE msg=audit(SECONDS.MILLIS:SERIAL): key=value ...
//
// go-libaudit supplies the syscall tables of every architecture. The records
// are parsed here, as its parser rejects or alters honest arguments, node
// names and enriched logs.
package audit

import (
	"bytes"
	"errors"
	"strconv"
	"time"

	"tracekit/sensor/internal/stream"
)

// Format is audit.log, raw or enriched, and its copies in syslog or dmesg.
var Format = stream.Format{
	Name: "auditd",
	Find: find,
	Sniff: func(text []byte) bool {
		_, err := parseHeader(text)
		return err == nil
	},
	NewDecoder: func() stream.Decoder { return new(decoder) },
	NewTracker: newTracker,
}

// ausearchTime opens each event in the default output of ausearch.
var ausearchTime = []byte("time->")

func find(line []byte) []byte {
	if bytes.HasPrefix(line, []byte("type=")) || bytes.HasPrefix(line, []byte("node=")) || bytes.HasPrefix(line, ausearchTime) {
		return line
	}
	prefix, _, ok := bytes.Cut(line, []byte("type="))
	if !ok || bytes.ContainsAny(prefix, `"{`) {
		return nil
	}
	if node := bytes.LastIndex(prefix, []byte("node=")); node >= 0 {
		return line[node:]
	}
	return line[len(prefix):]
}

// A stamp names an event.
type stamp struct {
	host   stream.Host
	serial uint32
	time   int64
}

type header struct {
	stamp
	kind, body []byte
}

var errNoStamp = errors.New("no audit(SECONDS.MILLIS:SERIAL) stamp")

func parseHeader(text []byte) (h header, err error) {
	if rest, ok := bytes.CutPrefix(text, []byte("node=")); ok {
		name, rest, _ := cut(rest, ' ')
		h.host, text = stream.HostNamed(name), rest
	}
	text, typed := bytes.CutPrefix(text, []byte("type="))
	h.kind, text, _ = cut(text, ' ')
	text, stamped := bytes.CutPrefix(bytes.TrimPrefix(text, []byte("msg=")), []byte("audit("))
	text, h.body, _ = cut(text, ')')
	secondsText, text, _ := cut(text, '.')
	millisText, serialText, _ := cut(text, ':')
	seconds, ok1 := number(secondsText, 10)
	millis, ok2 := number(millisText, 10)
	serial, ok3 := number(serialText, 10)
	if !typed || !stamped || !ok1 || !ok2 || !ok3 || seconds == 0 || seconds > 1<<32 || millis > 999 || h.body == nil {
		return h, errNoStamp
	}
	h.time, h.serial = int64(seconds)*int64(time.Second)+int64(millis)*int64(time.Millisecond), uint32(serial)
	h.body, _, _ = cut(bytes.TrimPrefix(h.body, []byte(":")), 0x1d) // enriched logs add names after it
	return h, nil
}

// A decoder gathers adjacent records of one event. The tracker joins the rest.
type decoder struct{ last *event }

func (d *decoder) Decode(text []byte) (stream.Record, error) {
	if bytes.HasPrefix(text, ausearchTime) {
		return stream.Record{}, nil
	}
	h, err := parseHeader(text)
	if err != nil {
		return stream.Record{}, err
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		return stream.Record{}, errors.New("lines must end in a newline, not in a carriage return alone")
	}
	if d.last != nil && d.last.stamp == h.stamp {
		return stream.Record{}, d.last.add(h.kind, h.body)
	}
	e := &event{stamp: h.stamp}
	if err := e.add(h.kind, h.body); err != nil {
		return stream.Record{}, err
	}
	d.last = e
	return stream.Record{Time: h.time, Serial: h.serial, Event: e}, nil
}

func cut(text []byte, separator byte) (before, after []byte, found bool) {
	if i := bytes.IndexByte(text, separator); i >= 0 {
		return text[:i], text[i+1:], true
	}
	return text, nil, false
}

func number(text []byte, base int) (uint64, bool) {
	n, err := strconv.ParseUint(string(text), base, 64)
	return n, err == nil
}
