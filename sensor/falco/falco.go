// Package falco reads Falco's JSON alerts, and writes the rules that turn them
// into a record of everything that a user does.
//
// An alert holds only the fields that its rule prints. The default rules print
// no pid, so their alerts can be listed but belong to no process tree.
package falco

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"github.com/valyala/fastjson"

	"tracekit/internal/recent"
	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

// Format is the output of Falco with json_output set, or of falcosidekick.
var Format = stream.Format{
	Name: "falco",
	Find: stream.FindJSON,
	Sniff: func(text []byte) bool {
		v, err := fastjson.ParseBytes(text)
		return err == nil && isAlert(v)
	},
	NewDecoder: func() stream.Decoder { return new(decoder) },
	NewTracker: newTracker,
}

// An event is one alert.
type event struct {
	key
	marked   bool
	dropped  bool // it counts events that Falco lost
	sighting stream.Sighting
	effect   sensor.Effect // of no kind if the alert shows none
}

// A key is the same for the alerts that several rules raise on one syscall.
type key struct {
	time int64
	host stream.Host
	pid  uint32
	call string
}

func isAlert(v *fastjson.Value) bool {
	return v.Exists("rule") && (v.Exists("priority") || v.Exists("output_fields"))
}

var errNoFields = errors.New("the alert has no output_fields; set json_include_output_fields_property: true")

type decoder struct{ parser fastjson.Parser }

func (d *decoder) Decode(text []byte) (stream.Record, error) {
	v, err := stream.ParseJSON(&d.parser, text)
	if err != nil {
		return stream.Record{}, err
	}
	rule := v.GetStringBytes("rule")
	if !isAlert(v) {
		return stream.Record{}, errors.New("not a Falco alert")
	}
	e := &event{marked: bytes.HasPrefix(rule, []byte(stream.Mark))}
	e.host = stream.HostNamed(v.GetStringBytes("hostname"))
	if e.time, err = stream.Time(v, "time"); err != nil {
		return stream.Record{}, err
	}
	f := fields{v.Get("output_fields")}
	e.time = cmp.Or(e.time, f.number("evt.time"))
	switch source := stream.Text(v, "source"); {
	case string(rule) == "Falco internal: syscall event drop":
		e.dropped, e.effect.Count = true, uint64(f.number("n_drops"))
	case e.marked && f.Value == nil:
		return stream.Record{}, errNoFields
	case source == "" || source == "syscall":
		e.read(f)
	}
	return stream.Record{Time: e.time, Event: e}, nil
}

// fields are the output_fields of an alert.
type fields struct{ *fastjson.Value }

// text returns the first of the fields that has a value.
func (f fields) text(names ...string) string {
	for _, name := range names {
		if text := f.GetStringBytes(name); len(text) > 0 && string(text) != "<NA>" {
			return string(text)
		}
	}
	return ""
}

// number returns zero for a field that is missing or negative.
func (f fields) number(name string) int64 {
	n, _ := stream.Number(f.Value, name)
	return max(n, 0)
}

func (f fields) failed() bool {
	if result, ok := stream.Number(f.Value, "evt.rawres"); ok {
		const inProgress = -115
		return result < 0 && result != inProgress
	}
	result := f.text("evt.res")
	return strings.HasPrefix(result, "E") && result != "EINPROGRESS"
}

func (e *event) read(f fields) {
	e.pid, e.call = uint32(f.number("proc.pid")), f.text("evt.type", "syscall.type")
	e.sighting = stream.Sighting{
		PID: e.pid, PPID: uint32(f.number("proc.ppid")), UID: stream.NoUID,
		Program: f.text("proc.exepath"),
	}
	if f.isMainThread() || strings.HasPrefix(e.call, "execve") { // else it is when the thread began
		e.sighting.Since = f.number("proc.pid.ts")
	}
	if uid, ok := stream.Number(f.Value, "user.uid"); ok {
		e.sighting.UID = uint32(uid)
	}
	e.sighting.Argv, e.sighting.Fidelity = f.argv()
	if f.text("evt.dir") == ">" && e.call != "procexit" { // the call has not happened yet
		e.call = ""
		return
	}
	switch e.call {
	case "fork", "vfork", "clone", "clone3":
		result, known := stream.Number(f.Value, "evt.rawres")
		e.sighting.Forked = known && result == 0 && f.isMainThread()
	case "procexit":
		e.effect = f.exit()
	case "connect", "sendto", "sendmsg", "sendmmsg":
		e.effect = f.socket(sensor.Connect)
	default:
		if !f.failed() {
			e.effect = f.success(e)
		}
		e.sighting.Exec = e.effect.Kind == sensor.Exec
	}
}

type tracker struct {
	out  *stream.Stream
	last key
	// nameless holds the folders in which a file with no name was opened.
	nameless recent.Map[string, struct{}]
}

// maxNameless is how many of those are remembered at least.
const maxNameless = 1 << 10

func newTracker(out *stream.Stream) stream.Tracker {
	// Alerts are no record of all execs until a rule prints the pids of one.
	out.Describe("falco", 0, "arguments past 4096 bytes", "symbolic links in a path",
		"what io_uring, truncate and fchmodat2 do: each is a loss")
	return &tracker{out: out}
}

func (t *tracker) Flush(bool) {}

func (t *tracker) Track(v any) {
	e := v.(*event)
	t.out.Records++
	t.out.Advance(e.host, e.time)
	repeated := e.key == t.last && e.pid != 0
	t.last = e.key
	var p *stream.Process
	switch {
	case e.dropped:
		const reportedEvery = 30e9 // nanoseconds, at most, by default
		t.out.Lose(t.out.Now()-reportedEvery, e.effect.Count, "syscall events dropped")
		return
	case e.pid != 0:
		p = t.out.See(&e.sighting)
		t.cover(p, e)
	case e.marked:
		t.out.Lose(t.out.Now(), 1, "alert without a process")
		return
	default:
		p = t.out.Unknown(0)
		p.SetUID(e.sighting.UID)
		e.effect.Flags |= sensor.Inferred
	}
	if e.effect.Kind != 0 && !repeated {
		t.markNameless(e)
		t.out.Emit(p, &e.effect)
	}
}

// markNameless flags an fchmod that may be of a file with no name. Falco
// gives that file's folder, just as it does for an fchmod of the folder itself.
func (t *tracker) markNameless(e *event) {
	if e.effect.Kind == sensor.Write && e.effect.Flags&sensor.Deleted != 0 {
		t.nameless.Put(e.effect.Path, struct{}{}, maxNameless)
	}
	if _, opened := t.nameless.Get(e.effect.Path); opened && e.call == "fchmod" {
		e.effect.Flags |= sensor.Unresolved
	}
}

func (t *tracker) cover(p *stream.Process, e *event) {
	switch {
	case e.marked:
		t.out.Cover(p, sensor.ProcessKinds|sensor.FileKinds|sensor.NetworkKinds)
	case e.sighting.Exec && e.sighting.PPID != 0:
		t.out.Cover(p, sensor.KindsOf(sensor.Exec))
	}
}
