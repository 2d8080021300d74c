package tetragon

import (
	"time"

	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

// maxScanned bounds the processes from /proc that wait for a time.
const maxScanned = 1 << 15

type tracker struct {
	out *stream.Stream
	// scanned are the processes that Tetragon listed as it started. They wait for
	// the next live event, which is the first to say when that was.
	scanned []*event
	// throttles counts the cgroups whose events are being dropped since throttled.
	throttles int
	throttled int64
}

func newTracker(out *stream.Stream) stream.Tracker {
	out.Describe("tetragon", sensor.KindsOf(sensor.Exec),
		"argv[0] and the boundaries of arguments", "symbolic links in the path of an executable",
		"whether a file operation succeeded")
	return &tracker{out: out}
}

func (t *tracker) Track(v any) {
	e := v.(*event)
	t.out.Records++
	if e.name == "" && e.time == 0 {
		return
	}
	if e.effect.Kind == sensor.Exec && e.process.scanned {
		t.scanned = append(t.scanned, e)
		if len(t.scanned) == maxScanned {
			t.listScanned(0)
		}
		return
	}
	t.listScanned(e.time)
	t.out.Advance(e.host, e.time)
	switch {
	case e.name == "rate_limit_info" && e.effect.Count > 0:
		t.out.Lose(t.out.Now()-int64(time.Minute), e.effect.Count, "export rate limit")
	case e.name == "process_throttle":
		t.throttle(e.throttled)
	case e.effect.Kind == sensor.Exec:
		t.place(e.process, e.parent, true)
	case e.process != nil:
		t.act(t.place(e.process, e.parent, false), e)
	case e.effect.Kind != 0:
		t.out.Lose(t.out.Now(), 1, "event without a process")
	}
}

func (t *tracker) act(p *stream.Process, e *event) {
	if e.marked {
		t.out.Cover(p, sensor.FileKinds|sensor.NetworkKinds)
	}
	if e.effect.Kind == sensor.Exit {
		t.out.Cover(p, sensor.KindsOf(sensor.Exit))
	}
	if e.effect.Kind != 0 {
		t.out.Emit(p, &e.effect)
	}
}

func (t *tracker) throttle(start bool) {
	if t.throttles == 0 {
		t.throttled = t.out.Now()
	}
	t.out.Lose(t.throttled, 0, "cgroup throttled")
	if start {
		t.throttles++
	} else {
		t.throttles = max(t.throttles-1, 0)
	}
}

func (t *tracker) Flush(bool) {
	t.listScanned(0)
	if t.throttles > 0 && t.throttled != t.out.Now() {
		t.out.Lose(t.throttled, 0, "cgroup throttled")
		t.throttled = t.out.Now()
	}
}

// listScanned reports the processes from /proc at the time now, if that is known.
func (t *tracker) listScanned(now int64) {
	if len(t.scanned) == 0 {
		return
	}
	before := t.out.Now()
	if now == 0 {
		for _, e := range t.scanned {
			now = max(now, before, e.time)
		}
	}
	t.out.Advance(t.scanned[0].host, now)
	if before != 0 && before < now {
		t.out.Lose(before, 0, "Tetragon restarted")
	}
	for _, e := range t.scanned {
		t.out.Advance(e.host, now)
		t.place(e.process, e.parent, false)
	}
	t.scanned = nil
}

// place returns the process that runs prog, and reports what is new about it.
// The event is prog's exec if execed is set. The parent may be nil.
func (t *tracker) place(prog, parent *program, execed bool) *stream.Process {
	p := t.out.Lookup(prog.pid)
	if isKnown(p, prog, execed) {
		return p
	}
	parentPID := prog.parentPID
	if parent != nil {
		parentPID = parent.pid
	}
	switch {
	case p != nil && p.Exited != 0 && prog.since > p.Since:
	case parentPID == prog.pid && p != nil && !p.IsUnknown(), // the parent is the program before
		p != nil && p.Born && !p.Execed && (prog.forked || execed):
		return t.exec(p, prog, execed)
	}
	if parentPID == prog.pid {
		if parent != nil {
			return t.exec(t.place(parent, nil, false), prog, execed)
		}
		parentPID = 0
	}
	return t.meet(prog, t.placeParent(prog, parent, parentPID), parentPID, execed)
}

// isKnown reports whether prog is a program that p was already seen to run.
func isKnown(p *stream.Process, prog *program, execed bool) bool {
	switch {
	case p == nil || p.IsUnknown():
		return false
	case execed: // it was inferred from an event that overtook it, or is a repeat
		return p.Execed && p.Exited == 0 && prog.since == p.Since && prog.since != 0
	}
	return prog.since <= p.Since || prog.scanned && p.Exited == 0 && prog.exec.Path == p.Program
}

func (t *tracker) placeParent(child, parent *program, pid uint32) *stream.Process {
	switch p := t.out.Lookup(pid); {
	case parent != nil:
		return t.place(parent, nil, false)
	case pid == 0 || p != nil:
		return p
	case t.isOld(child):
		return t.out.Unknown(pid)
	}
	return t.out.Unseen(pid, child.uid, child.exec.Argv)
}

func (t *tracker) isOld(prog *program) bool { return prog.scanned || prog.since < t.out.Began() }

// meet reports a process that was not seen before.
func (t *tracker) meet(prog *program, parent *stream.Process, parentPID uint32, execed bool) *stream.Process {
	if !execed && t.isOld(prog) {
		e := resolve(prog, parent)
		p := t.out.Running(prog.pid, prog.uid, parent, &e)
		p.Since = prog.since
		return p
	}
	flags := sensor.Inferred
	if parentPID == 1 && prog.forked { // Tetragon looks up the parent at the exec, not at the fork
		if forker := t.out.Guess(prog.pid, prog.uid, prog.exec.Argv, true); forker != nil {
			parent, flags = forker, flags|sensor.Guessed
		}
	}
	p := t.out.Fork(prog.pid, prog.uid, parent, flags)
	p.Since = prog.since
	// A fork that has not execed is a copy of its parent's record.
	if execed || prog.exec.Kind != 0 && (prog.forked || p.Program == "" || p.Program != resolve(prog, p).Path) {
		t.exec(p, prog, execed)
	}
	return p
}

func (t *tracker) exec(p *stream.Process, prog *program, logged bool) *stream.Process {
	p.Since = prog.since
	p.SetUID(prog.uid)
	e := resolve(prog, p)
	if e.Kind == 0 { // the record has no binary
		e = sensor.Effect{Kind: sensor.Exec, Flags: sensor.Unresolved, Fidelity: sensor.Cut}
	}
	if !logged {
		e.Flags |= sensor.Inferred
	}
	t.out.Emit(p, &e)
	return p
}

// resolve returns the exec of prog by a process that ran the same as before.
func resolve(prog *program, before *stream.Process) sensor.Effect {
	e := prog.exec
	if e.Path == "/proc/self/exe" && before != nil && before.Program != "" && !stream.ThroughProc(before.Program) {
		e.Path, e.Flags = before.Program, e.Flags&^sensor.Unresolved
	}
	return e
}
