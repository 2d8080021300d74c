// Package tetragon reads Tetragon's JSON events, and writes the policy that
// makes it report file and network effects too.
//
// Tetragon names a program, not a process: each exec and each fork gets a new
// exec_id, and no event announces a fork. Every event does embed its process
// and that one's parent, so the tree is learned from all of them.
package tetragon

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"
	"golang.org/x/sys/unix"

	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

// Format is Tetragon's export file, or the output of tetra getevents -o json.
var Format = stream.Format{
	Name: "tetragon",
	Find: stream.FindJSON,
	Sniff: func(text []byte) bool {
		e, _, _ := newDecoder().open(text)
		return e != nil && e.name != ""
	},
	NewDecoder: func() stream.Decoder { return newDecoder() },
	NewTracker: newTracker,
}

// An event is one line of the log.
type event struct {
	name            string // its key, if it is one that matters
	time            int64
	host            stream.Host
	process, parent *program
	effect          sensor.Effect // of no kind if the event is only a sighting
	marked          bool          // it comes from our policy
	throttled       bool
}

// A program is a process as Tetragon embeds it in events.
type program struct {
	pid, uid  uint32
	parentPID uint32
	since     int64
	// forked is set on the first exec after a fork, and scanned on a process
	// that Tetragon found in /proc.
	forked, scanned bool
	exec            sensor.Effect
}

// nobody stands for the process of an event that names none.
var nobody program

type decoder struct {
	parser fastjson.Parser
	// programs spares decoding the same arguments for each of a program's events.
	programs map[string]*program
}

func newDecoder() *decoder { return &decoder{programs: map[string]*program{}} }

var eventNames = [...]string{
	"process_exec", "process_exit", "process_kprobe", "process_tracepoint", "process_lsm",
	"process_uprobe", "process_usdt", "process_loader", "process_throttle", "rate_limit_info",
	"process_connect", "process_listen", "process_close", "process_accept", "test",
}

// open reads the envelope, and returns the body of the event.
func (d *decoder) open(text []byte) (*event, *fastjson.Value, error) {
	v, err := stream.ParseJSON(&d.parser, text)
	if err != nil {
		return nil, nil, err
	}
	e := &event{host: stream.HostNamed(v.GetStringBytes("node_name"))}
	e.time, err = stream.Time(v, "time")
	for _, name := range eventNames {
		if body := v.Get(name); body != nil && body.Type() == fastjson.TypeObject {
			e.name = name
			return e, body, err
		}
	}
	if !v.Exists("node_name") || e.time == 0 { // else an event of a newer release
		return nil, nil, errors.New("not a Tetragon event")
	}
	return e, nil, nil
}

func (d *decoder) Decode(text []byte) (stream.Record, error) {
	e, body, err := d.open(text)
	if err != nil {
		return stream.Record{}, err
	}
	e.process, e.parent = d.program(body.Get("process")), d.program(body.Get("parent"))
	switch e.name {
	case "process_exec":
		if e.process == nil && body.Exists("process", "pid") { // pid 0, the kernel itself
			return stream.Record{Event: &event{host: e.host}}, nil
		} else if e.process == nil {
			return stream.Record{}, errors.New("the exec has no process.pid; is a field filter set?")
		}
		e.effect.Kind = sensor.Exec
		if e.time == 0 {
			e.time = e.process.since
		}
		if e.process.scanned { // its time may be long before Tetragon started
			return stream.Record{Event: e}, nil
		}
	case "process_exit":
		e.effect = exit(body)
	case "process_kprobe", "process_lsm", "process_tracepoint":
		e.effect = hook(body, cmp.Or(e.process, &nobody).pid)
		e.marked = bytes.HasPrefix(body.GetStringBytes("policy_name"), []byte(stream.Mark))
	case "process_connect":
		e.effect = socket(sensor.Connect, body, "destination_ip", "destination_port")
	case "process_listen":
		e.effect = socket(sensor.Listen, body, "ip", "port")
	case "process_throttle":
		e.throttled = stream.Text(body, "type") == "THROTTLE_START"
	case "rate_limit_info":
		dropped, _ := stream.Number(body, "number_of_dropped_process_events")
		e.effect.Count = uint64(max(dropped, 0))
	}
	return stream.Record{Time: e.time, Event: e}, nil
}

func exit(body *fastjson.Value) sensor.Effect {
	if signal := body.GetStringBytes("signal"); len(signal) > 0 {
		return sensor.Effect{Kind: sensor.Exit, Flags: sensor.Signaled, Status: 128 + int(unix.SignalNum(string(signal)))}
	}
	status, _ := stream.Number(body, "status")
	return sensor.Effect{Kind: sensor.Exit, Status: int(status)}
}

// program returns nil if v names no pid.
func (d *decoder) program(v *fastjson.Value) *program {
	id := v.GetStringBytes("exec_id")
	if p := d.programs[string(id)]; p != nil {
		return p
	}
	pid, ok := stream.Number(v, "pid")
	if !ok {
		pid = int64(pidOf(id))
	}
	if pid <= 0 {
		return nil
	}
	p := &program{pid: uint32(pid), uid: stream.NoUID, parentPID: pidOf(v.GetStringBytes("parent_exec_id"))}
	if uid, ok := stream.Number(v, "uid"); ok {
		p.uid = uint32(uid)
	}
	p.since, _ = stream.Time(v, "start_time") // without it, the pid alone names the process
	cut := false
	for flag := range bytes.FieldsSeq(v.GetStringBytes("flags")) {
		switch string(flag) {
		case "clone":
			p.forked = true
		case "procFS":
			p.scanned = true
		case "truncArgs", "errorArgs":
			cut = true
		}
	}
	if binary := stream.Text(v, "binary"); binary != "" {
		p.exec = execOf(p.pid, binary, stream.Text(v, "arguments"), stream.Text(v, "cwd"), cut)
		if len(id) > 0 {
			d.programs[string(id)] = p
		}
	}
	return p
}

// pidOf returns the pid that ends an exec_id, the base64 of node:time:pid, or zero.
func pidOf(id []byte) uint32 {
	text, _ := base64.StdEncoding.AppendDecode(make([]byte, 0, 128), id)
	if bytes.Count(text, []byte(":")) < 2 {
		return 0
	}
	pid, _ := strconv.ParseUint(string(text[bytes.LastIndexByte(text, ':')+1:]), 10, 22)
	return uint32(pid)
}

// maxArguments is where Tetragon cuts the arguments of a live exec without saying so.
const maxArguments = 10 * 32736

func execOf(pid uint32, binary, arguments, cwd string, cut bool) sensor.Effect {
	e := sensor.Effect{Kind: sensor.Exec, Fidelity: sensor.Joined, Cwd: cwd}
	e.Argv = splitArguments(binary, arguments[:min(len(arguments), maxArguments)])
	if cut || len(arguments) >= maxArguments-len(binary) {
		e.Fidelity = sensor.Cut
	}
	e.Path, e.Flags = stream.Absolute(pid, cwd, binary)
	e.Flags |= sensor.ByName
	// For a #! script the kernel puts its name after the interpreter, which
	// Tetragon leaves out, and after the interpreter's one argument.
	for _, arg := range e.Argv[1:min(len(e.Argv), 3)] {
		if name, _ := stream.Absolute(pid, cwd, arg); strings.Contains(arg, "/") && name == e.Path {
			e.Script = arg
			break
		}
	}
	return e
}
