package audit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/elastic/go-libaudit/v2/auparse"
	"golang.org/x/sys/unix"

	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

// An event holds what matters in the records of one stamp.
type event struct {
	stamp
	call     *call
	argc     uint64
	args     []argument
	execve   bool
	cwd      string
	items    []item
	sockaddr []byte
	// openHow holds the flags of an openat2, if hasOpenHow.
	openHow    uint64
	hasOpenHow bool
	title      []byte
	notice     notice
	closed     bool // by its last record
}

// A notice is news about auditing itself.
type notice uint8

const (
	halted  notice = iota + 1 // nothing is logged from here on
	started                   // the daemon did
	booted
	overrun // the live feed dropped records
)

// A call is a SYSCALL or URINGOP record.
type call struct {
	name           string
	uring          bool
	failed         bool
	result         int64
	registers      [4]uint64
	pid, ppid, uid uint32
	exe            string
	marked         bool
}

// An argument is one of EXECVE. A long one is its length, then pieces from 1.
type argument struct {
	index, piece uint64
	text         string
	// owed is the stated length, or minus that of a piece as logged.
	owed int64
}

// maxItems is far more PATH records than any call that gives an effect has.
const maxItems = 32

// An item is a PATH record.
type item struct {
	name   string
	role   role
	file   sensor.FileID
	format uint32 // S_IFMT
	device uint64 // which one, for a device file
}

type role uint8

const (
	normal role = iota
	parent
	created
	deleted
)

// add reads a record of the event. One that it already has changes nothing.
func (e *event) add(kind auparse.AuditMessageType, body []byte) (err error) {
	switch kind {
	case auparse.AUDIT_SYSCALL, auparse.AUDIT_URINGOP:
		e.call, err = parseCall(body)
	case auparse.AUDIT_EXECVE:
		err = e.addArguments(body)
	case auparse.AUDIT_PATH:
		err = e.addItem(body)
	case auparse.AUDIT_CWD:
		e.cwd, _ = field(body, "cwd").text() // paths are unresolved without it
	case auparse.AUDIT_SOCKADDR:
		e.sockaddr = field(body, "saddr").hex()
	case auparse.AUDIT_OPENAT2:
		e.openHow, e.hasOpenHow = field(body, "oflag").number(8), true
	case auparse.AUDIT_PROCTITLE:
		e.title, e.closed = bytes.Clone(field(body, "proctitle")), true
	case auparse.AUDIT_EOE:
		e.closed = true
	case auparse.AUDIT_DAEMON_END, auparse.AUDIT_DAEMON_ABORT:
		e.notice = halted
	case auparse.AUDIT_DAEMON_START:
		e.notice = started
	case auparse.AUDIT_SYSTEM_BOOT:
		e.notice = booted
	case unix.NLMSG_OVERRUN:
		e.notice = overrun
	case auparse.AUDIT_CONFIG_CHANGE:
		removed := bytes.Contains(field(body, "op"), []byte("remove")) && isMarked(field(body, "key"))
		if (removed || string(field(body, "audit_enabled")) == "0") && bytes.Contains(body, []byte(" res=1")) {
			e.notice = halted
		}
	}
	if err != nil {
		return fmt.Errorf("%s record: %w", kind, err)
	}
	return nil
}

// join adds more records of the same event, which may repeat those that it has.
func (e *event) join(later *event) {
	e.call, e.cwd, e.notice = cmp.Or(e.call, later.call), cmp.Or(e.cwd, later.cwd), cmp.Or(e.notice, later.notice)
	e.argc, e.openHow = max(e.argc, later.argc), e.openHow|later.openHow
	for _, a := range later.args {
		e.keepArgument(a)
	}
	for _, it := range later.items {
		e.keepItem(it)
	}
	if e.sockaddr == nil {
		e.sockaddr = later.sockaddr
	}
	if e.title == nil {
		e.title = later.title
	}
	e.execve, e.hasOpenHow, e.closed = e.execve || later.execve, e.hasOpenHow || later.hasOpenHow, e.closed || later.closed
}

func field(body []byte, name string) value {
	for key, v := range fields(body) {
		if string(key) == name {
			return v
		}
	}
	return nil
}

func isMarked(key value) bool {
	text, _ := key.text()
	return strings.HasPrefix(text, stream.Mark)
}

func parseCall(body []byte) (*call, error) {
	c := &call{uid: stream.NoUID}
	var arch, number uint64
	for key, v := range fields(body) {
		switch string(key) {
		case "arch":
			arch = v.number(16)
		case "syscall":
			number = v.number(10)
		case "uring_op":
			number, c.uring = v.number(10), true
		case "success":
			c.failed = string(v) == "no"
		case "exit":
			digits, negative := bytes.CutPrefix(v, []byte("-"))
			c.result = int64(value(digits).number(10))
			if negative {
				c.result = -c.result
			}
		case "a0", "a1", "a2", "a3":
			c.registers[key[1]-'0'] = v.number(16)
		case "ppid":
			c.ppid = uint32(v.number(10))
		case "pid":
			c.pid = uint32(v.number(10))
		case "uid":
			c.uid = uint32(v.number(10))
		case "exe":
			c.exe, _ = v.text() // an exec without it is unresolved
		case "key":
			c.marked = isMarked(v)
		}
	}
	if c.pid == 0 || c.uid == stream.NoUID {
		return nil, errors.New("no pid or uid")
	}
	c.name = syscallName(arch, number)
	if c.uring {
		c.name = uringOperation(number)
	}
	return c, nil
}

// addArguments reads argc=N a0=... a1_len=N a1[0]=... a1[1]=..., or a later part of it.
func (e *event) addArguments(body []byte) error {
	e.execve = true
	for key, v := range fields(body) {
		if string(key) == "argc" {
			e.argc = v.number(10)
			e.args = slices.Grow(e.args, int(min(e.argc, uint64(len(body)/4))))
			continue
		}
		digits, piece, isPiece := cut(bytes.TrimPrefix(key, []byte("a")), '[')
		digits, isLength := bytes.CutSuffix(digits, []byte("_len"))
		index, ok := number(digits, 10)
		a := argument{index: index}
		if isLength {
			a.owed = int64(v.number(10))
		} else if ok {
			a.text, ok = v.text()
		}
		if !ok {
			e.argc = max(e.argc, index+2) // so that the argv counts as cut
			return fmt.Errorf("argument %.20q is cut short or garbled", key)
		}
		if isPiece {
			a.piece, a.owed = value(bytes.TrimSuffix(piece, []byte("]"))).number(10)+1, -int64(len(bytes.Trim(v, `"`)))
		}
		e.keepArgument(a)
	}
	return nil
}

// keepArgument drops a repeat. The kernel logs arguments in order.
func (e *event) keepArgument(a argument) {
	last := len(e.args) - 1
	if last < 0 || cmp.Or(cmp.Compare(a.index, e.args[last].index), cmp.Compare(a.piece, e.args[last].piece)) > 0 {
		e.args = append(e.args, a)
	}
}

func (e *event) addItem(body []byte) error {
	var it item
	for key, v := range fields(body) {
		switch string(key) {
		case "name":
			var ok bool
			if it.name, ok = v.text(); !ok {
				return errors.New("the name is cut short or garbled")
			}
		case "inode":
			it.file.Ino = v.number(10)
		case "dev":
			it.file.Dev = deviceNumber(v)
		case "rdev":
			it.device = deviceNumber(v)
		case "mode":
			it.format = uint32(v.number(8)) & unix.S_IFMT
		case "nametype", "objtype":
			it.role = roleNamed(v)
			e.keepItem(it)
			return nil
		}
	}
	e.keepItem(it)
	return nil
}

func (e *event) keepItem(it item) {
	if len(e.items) < maxItems && !slices.Contains(e.items, it) {
		e.items = append(e.items, it)
	}
}

func roleNamed(v value) role {
	switch {
	case bytes.HasPrefix(v, []byte("PARENT")):
		return parent
	case bytes.HasPrefix(v, []byte("CREATE")):
		return created
	case bytes.HasPrefix(v, []byte("DELETE")):
		return deleted
	}
	return normal
}

func deviceNumber(v value) uint64 {
	major, minor, _ := cut(v, ':')
	return unix.Mkdev(uint32(value(major).number(16)), uint32(value(minor).number(16)))
}
