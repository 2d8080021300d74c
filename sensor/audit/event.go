package audit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sys/unix"

	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

// An event holds what matters in the records of one stamp.
type event struct {
	stamp
	call   *call
	argc   uint64
	args   []argument
	execve bool
	// awaited is how much of the long arguments' stated length is still missing.
	awaited  int64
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

// An argument is one of EXECVE, or the next piece of a long one.
type argument struct {
	index uint64
	text  string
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

// add reads a record of the event. The kernel's own logs give types as numbers.
func (e *event) add(kind, body []byte) (err error) {
	switch string(kind) {
	case "SYSCALL", "1300", "URINGOP", "1336", "UNKNOWN[1336]":
		e.call, err = parseCall(body)
	case "EXECVE", "1309":
		err = e.addArguments(body)
	case "PATH", "1302":
		err = e.addItem(body)
	case "CWD", "1307":
		e.cwd, _ = field(body, "cwd").text() // paths are unresolved without it
	case "SOCKADDR", "1306":
		e.sockaddr = field(body, "saddr").hex()
	case "OPENAT2", "1337", "UNKNOWN[1337]":
		e.openHow, e.hasOpenHow = field(body, "oflag").number(8), true
	case "PROCTITLE", "1327":
		e.title, e.closed = bytes.Clone(field(body, "proctitle")), true
	case "EOE", "1320":
		e.closed = true
	case "DAEMON_END", "DAEMON_ABORT":
		e.notice = halted
	case "DAEMON_START":
		e.notice = started
	case "SYSTEM_BOOT":
		e.notice = booted
	case overrunType:
		e.notice = overrun
	case "CONFIG_CHANGE", "1305":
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

// join adds the later records of the same event.
func (e *event) join(later *event) {
	e.call, e.cwd, e.notice = cmp.Or(e.call, later.call), cmp.Or(e.cwd, later.cwd), cmp.Or(e.notice, later.notice)
	e.argc, e.awaited, e.openHow = max(e.argc, later.argc), e.awaited+later.awaited, e.openHow|later.openHow
	e.args, e.items = append(e.args, later.args...), append(e.items, later.items[:min(len(later.items), maxItems-len(e.items))]...)
	e.sockaddr, e.title = append(e.sockaddr, later.sockaddr...), append(e.title, later.title...)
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
			if c.result = int64(value(digits).number(10)); negative {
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
	if c.name = syscallName(arch, number); c.uring {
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
			e.args = make([]argument, 0, min(e.argc, uint64(len(body)/4)))
			continue
		}
		digits, _, isPiece := cut(bytes.TrimPrefix(key, []byte("a")), '[')
		if bytes.HasSuffix(digits, []byte("_len")) {
			e.awaited += int64(v.number(10))
			continue
		}
		if isPiece {
			e.awaited -= int64(len(bytes.Trim(v, `"`)))
		}
		index, indexed := number(digits, 10)
		text, whole := v.text()
		if !indexed || !whole {
			e.argc = max(e.argc, index+2) // so that the argv counts as cut
			return fmt.Errorf("argument %.20q is cut short or garbled", key)
		}
		e.args = append(e.args, argument{index, text})
	}
	return nil
}

func (e *event) addItem(body []byte) error {
	var it item
	if len(e.items) == maxItems {
		return nil
	}
	for key, v := range fields(body) {
		switch string(key) {
		case "name":
			var whole bool
			if it.name, whole = v.text(); !whole {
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
			e.items = append(e.items, it)
			return nil
		}
	}
	e.items = append(e.items, it)
	return nil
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
