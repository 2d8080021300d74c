package audit

import (
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"tracekit/internal/recent"
	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

type tracker struct {
	out    *stream.Stream
	open   []*event // more of their records may follow
	closes bool     // this log ends its events with PROCTITLE or EOE
	names  names
	// finished holds recent events, and whether each had its SYSCALL record.
	finished recent.Map[stamp, bool]
	// bound holds the address of each socket that may come to listen.
	bound recent.Map[descriptor, sensor.Effect]
}

// A descriptor is a file descriptor of a process.
type descriptor struct {
	process sensor.ProcessID
	fd      int32
}

func newTracker(out *stream.Stream) stream.Tracker {
	t := &tracker{out: out}
	t.describe()
	return t
}

func (t *tracker) describe() {
	t.out.Describe("auditd", sensor.KindsOf(sensor.Exec),
		"the exit of a process that a signal killed", "symbolic links in the directories of a path")
}

// Track relies on the sorting of records, which puts those of an event together
// unless a followed log pauses amid two interleaved ones. So an event that lacks
// its last record waits, with those after it, for a moment of the log's time.
func (t *tracker) Track(v any) {
	const patience, maxOpen = 2e9, 64 // nanoseconds, events
	e := v.(*event)
	t.closes = t.closes || e.closed
	if i := slices.IndexFunc(t.open, func(open *event) bool { return open.stamp == e.stamp }); i >= 0 {
		t.open[i].join(e)
		return
	}
	hadCall, again := t.finished.Get(e.stamp)
	if again && (hadCall || e.call == nil) {
		return
	}
	if !again {
		t.out.Records++
	}
	for len(t.open) > 0 && (!t.isPartial(t.open[0]) || e.time-t.open[0].time > patience || len(t.open) == maxOpen) {
		t.finishFirst()
	}
	t.open = append(t.open, e)
}

func (t *tracker) Flush(ended bool) {
	for len(t.open) > 0 && (ended || !t.isPartial(t.open[0])) {
		t.finishFirst()
	}
}

func (t *tracker) isPartial(e *event) bool {
	c := e.call
	return c != nil && !c.uring && !e.closed && (t.closes || c.name == "execve" && !c.failed && !e.execve)
}

func (t *tracker) finishFirst() {
	e := t.open[0]
	t.open = slices.Delete(t.open, 0, 1)
	t.finished.Put(e.stamp, e.call != nil, stream.Remembered)
	before := t.out.Now()
	t.out.Advance(e.host, e.time)
	switch {
	case e.call != nil:
		t.syscall(e)
	case e.execve && e.argc > 0 && t.out.WatchesAll():
		// Its SYSCALL record is missing, and with it who did it.
		exec := e.exec()
		exec.Flags |= sensor.Inferred
		t.out.Emit(t.out.Unknown(0), &exec)
	}
	switch e.notice {
	case overrun:
		t.out.Lose(before, 0, "audit socket overrun")
	case started:
		if before != 0 && t.out.IsOpen() {
			t.out.Lose(before, 0, "auditd restarted")
		}
	case booted:
		t.out.Reboot()
		t.names = names{}
	case halted:
		t.out.Stop()
		t.describe()
	}
}

func (t *tracker) syscall(e *event) {
	c := e.call
	var exec sensor.Effect
	sighting := stream.Sighting{PID: c.pid, PPID: c.ppid, UID: c.uid, Program: c.exe, Fidelity: sensor.Cut}
	sighting.Exec = !c.failed && (e.execve || strings.HasPrefix(c.name, "execve"))
	if sighting.Exec {
		exec = e.exec()
		sighting.Argv = exec.Argv
	} else if known := t.out.Lookup(c.pid); known == nil || known.Exited != 0 || known.IsUnknown() {
		sighting.Argv = e.titleWords()
	}
	p := t.out.See(&sighting)
	if c.marked {
		t.out.Cover(p, sensor.ProcessKinds|sensor.FileKinds|sensor.NetworkKinds)
	}
	if sighting.Exec {
		t.out.Emit(p, &exec)
		return
	}
	switch c.name {
	case "fork", "vfork", "clone", "clone3":
		// The flags of clone3 are in memory, which is not logged.
		if !c.failed && (c.name != "clone" || c.registers[0]&unix.CLONE_THREAD == 0) {
			t.out.Cover(p, sensor.KindsOf(sensor.Fork))
			t.out.Forked(p, uint32(c.result), c.name != "clone3")
		}
	case "exit_group":
		t.out.Cover(p, sensor.KindsOf(sensor.Exit))
		t.out.Emit(p, &sensor.Effect{Kind: sensor.Exit, Status: int(c.registers[0] & 0xff)})
	case "connect", "sendto", "sendmsg", "sendmmsg", "bind", "listen":
		t.socket(p, e)
	case "io_uring_setup":
		if !c.failed {
			t.out.Emit(p, new(stream.Uring()))
		}
	default:
		t.file(p, e)
	}
}

func (t *tracker) file(p *stream.Process, e *event) {
	effect := t.names.fileEffect(p.ID, e)
	switch c := e.call; {
	case effect.Kind != 0 && !c.failed:
		t.out.Emit(p, &effect)
	case c.uring: // its record has no flags, and its result may only say that it was queued
		t.out.Emit(p, new(stream.Uring()))
	case c.name == "openat2" && !c.failed && !e.hasOpenHow && !e.target().isDirectory():
		t.out.Emit(p, new(stream.Unreadable(sensor.KindsOf(sensor.Write), "openat2 without its flags")))
	}
}
