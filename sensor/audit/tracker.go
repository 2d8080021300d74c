package audit

import (
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

type tracker struct {
	out    *stream.Stream
	open   []*event // more of their records may follow
	closes bool     // this log ends its events with PROCTITLE or EOE
	names  names
	// bound holds the address of each socket that may come to listen.
	bound stream.Cache[descriptor, *sensor.Effect]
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
	t.out.Records++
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
	if sighting.Exec = !c.failed && (e.execve || strings.HasPrefix(c.name, "execve")); sighting.Exec {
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
			t.out.Emit(p, &sensor.Effect{Kind: sensor.Loss, Loss: &sensor.LossDetail{Kinds: sensor.FileKinds | sensor.NetworkKinds, Cause: "io_uring"}})
		}
	default:
		if effect := t.names.fileEffect(p.ID, e); effect.Kind != 0 && !c.failed {
			t.out.Emit(p, &effect)
		}
	}
}

// titleWords returns the start of the process's command line, which it can rewrite.
func (e *event) titleWords() []string {
	if title, _ := value(e.title).text(); title != "" {
		return strings.Split(title, "\x00")
	}
	return nil
}

func (e *event) exec() sensor.Effect {
	exec := sensor.Effect{Kind: sensor.Exec, Cwd: e.cwd}
	exec.Argv, exec.Fidelity = e.argv()
	if e.call != nil {
		var gone bool
		if exec.Path, gone = strings.CutSuffix(e.call.exe, " (deleted)"); gone {
			exec.Flags = sensor.Deleted
		}
	}
	if exec.Path == "" {
		exec.Flags = sensor.Unresolved
	}
	if !e.execve {
		exec.Argv = e.titleWords()
	}
	// The first item is the name given to execve. For a #! script a later one is
	// the interpreter, and the kernel has put both at the head of the arguments.
	if len(e.items) > 1 && len(exec.Argv) > 1 {
		name, interpreter := e.items[0].name, exec.Argv[0]
		if name != interpreter && slices.Contains(exec.Argv[1:min(len(exec.Argv), 3)], name) &&
			slices.ContainsFunc(e.items[1:], func(it item) bool { return it.name == interpreter }) {
			exec.Script = name
		}
	}
	return exec
}

// argv joins the pieces of long arguments. Old kernels leave out empty ones.
func (e *event) argv() ([]string, sensor.Fidelity) {
	const maxLeftOut = 64
	argv := make([]string, 0, len(e.args))
	for rest := e.args; len(rest) > 0; {
		index, text, pieces := rest[0].index, rest[0].text, 1
		if index < uint64(len(argv)) || index > uint64(len(argv)+maxLeftOut) {
			return argv, sensor.Cut
		}
		if len(rest) > 1 && rest[1].index == index {
			var whole strings.Builder
			for pieces = 0; pieces < len(rest) && rest[pieces].index == index; pieces++ {
				whole.WriteString(rest[pieces].text)
			}
			text = whole.String()
		}
		argv = append(append(argv, make([]string, int(index)-len(argv))...), text)
		rest = rest[pieces:]
	}
	if e.argc != uint64(len(argv)) || e.argc == 0 || e.awaited != 0 {
		return argv, sensor.Cut
	}
	return argv, sensor.Exact
}
