// Package audit reads the Linux audit log or the kernel's live feed of it, and
// writes the rules that give it full coverage.
//
// An event is a set of records that share a time stamp and serial number:
//
//	[node=NAME ]type=TYPE msg=audit(SECONDS.MILLIS:SERIAL): key=value ...
//
// go-libaudit reads each record's header, and supplies the record types and the
// syscall tables. The fields are read here: its Data method is too slow, and
// rejects or alters honest arguments, addresses and enriched logs.
package audit

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/elastic/go-libaudit/v2/auparse"

	"tracekit/sensor/internal/stream"
)

// Format is audit.log, raw or enriched, and its copies in syslog or dmesg.
var Format = stream.Format{
	Name:  "auditd",
	Joins: true,
	Find:  find,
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
	bare := bytes.HasPrefix(line, []byte("type=")) || bytes.HasPrefix(line, []byte("node="))
	if bare || bytes.HasPrefix(line, ausearchTime) {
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
	kind auparse.AuditMessageType
	body []byte
}

var errNoStamp = errors.New("no audit(SECONDS.MILLIS:SERIAL) stamp")

func parseHeader(text []byte) (h header, err error) {
	if rest, ok := bytes.CutPrefix(text, []byte("node=")); ok {
		name, rest, _ := cut(rest, ' ')
		h.host, text = stream.HostNamed(name), rest
	}
	text, typed := bytes.CutPrefix(text, []byte("type="))
	name, text, _ := cut(text, ' ')
	end := bytes.IndexByte(text, ')') + 1
	if !typed || !bytes.HasPrefix(bytes.TrimPrefix(text, []byte("msg=")), []byte("audit(")) {
		return h, errNoStamp
	}
	m, err := auparse.Parse(recordType(name), string(text[:end]))
	if err != nil || m.Timestamp.Unix() <= 0 || m.Timestamp.Unix() > 1<<32 {
		return h, errNoStamp
	}
	h.kind, h.time, h.serial = m.RecordType, m.Timestamp.UnixNano(), m.Sequence
	h.body, _, _ = cut(bytes.TrimPrefix(text[end:], []byte(":")), 0x1d) // enriched logs add names after it
	return h, nil
}

// recordType is zero for a name that is newer than go-libaudit. The kernel's own
// logs give numbers.
func recordType(name []byte) auparse.AuditMessageType {
	kind, err := auparse.GetAuditMessageType(string(name))
	if err != nil {
		return auparse.AuditMessageType(value(name).number(10))
	}
	return kind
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
