package sensor

import (
	"errors"
	"strconv"
	"time"

	"github.com/goccy/go-json"
)

// AppendJSON appends the effect as one JSON object, without a newline. It
// always has kind, time, pid, uid, process and parent, and the other fields
// when they are set. It allocates only to grow b.
func (e *Effect) AppendJSON(b []byte) []byte {
	return e.appendDeed(e.actor().append(appendTime(e.appendKind(b), `"time":`, e.Time)))
}

func (e *Effect) appendKind(b []byte) []byte {
	return append(append(append(b, `{"kind":"`...), e.Kind.String()...), `",`...)
}

type actor struct {
	process, parent ProcessID
	uid             uint32
}

func (e *Effect) actor() actor { return actor{e.Process, e.Parent, e.UID} }

func (a actor) append(b []byte) []byte {
	b = appendUint(b, `,"pid":`, uint64(a.process.PID))
	b = appendUint(b, `,"uid":`, uint64(a.uid))
	b = appendProcess(b, `,"process":`, a.process)
	return appendProcess(b, `,"parent":`, a.parent)
}

func (e *Effect) appendDeed(b []byte) []byte {
	b = appendText(b, `,"path":`, e.Path)
	b = appendText(b, `,"to":`, e.To)
	b = appendList(b, `,"argv":[`, e.Argv)
	if e.Fidelity != Exact {
		b = appendText(b, `,"fidelity":`, e.Fidelity.String())
	}
	b = appendText(b, `,"script":`, e.Script)
	b = appendText(b, `,"cwd":`, e.Cwd)
	b = appendList(b, `,"env":[`, e.Env)
	b = appendText(b, `,"addr":`, e.Addr)
	b = appendText(b, `,"proto":`, e.Proto)
	if e.Kind == Exit || e.Status != 0 {
		b = strconv.AppendInt(append(b, `,"status":`...), int64(e.Status), 10)
	}
	if e.Target != (ProcessID{}) {
		b = appendProcess(b, `,"target":`, e.Target)
	}
	if e.Kind == Loss || e.Count != 0 {
		b = appendUint(b, `,"count":`, e.Count)
	}
	if e.Flags != 0 {
		b = append(appendSet(append(b, `,"flags":"`...), uint32(e.Flags), flagNames[:]), '"')
	}
	if e.File != (FileID{}) {
		b = appendUint(appendUint(b, `,"dev":`, e.File.Dev), `,"ino":`, e.File.Ino)
	}
	b = appendLineage(b, e.Lineage[:])
	if e.Loss != nil {
		b = e.Loss.appendJSON(append(b, `,"loss":`...))
	}
	if e.Coverage != nil {
		b = e.Coverage.appendJSON(append(b, `,"coverage":`...))
	}
	return append(b, '}')
}

// MarshalJSON returns the object of [Effect.AppendJSON].
func (e Effect) MarshalJSON() ([]byte, error) { return e.AppendJSON(make([]byte, 0, 256)), nil }

// UnmarshalJSON reads the object of [Effect.AppendJSON], restoring every byte.
func (e *Effect) UnmarshalJSON(data []byte) error {
	var w struct {
		Kind     Kind         `json:"kind"`
		Time     time.Time    `json:"time"`
		PID      uint32       `json:"pid"`
		UID      uint32       `json:"uid"`
		Process  ProcessID    `json:"process"`
		Parent   ProcessID    `json:"parent"`
		Path     string       `json:"path"`
		To       string       `json:"to"`
		Argv     []string     `json:"argv"`
		Fidelity Fidelity     `json:"fidelity"`
		Script   string       `json:"script"`
		Cwd      string       `json:"cwd"`
		Env      []string     `json:"env"`
		Addr     string       `json:"addr"`
		Proto    string       `json:"proto"`
		Status   int          `json:"status"`
		Target   ProcessID    `json:"target"`
		Count    uint64       `json:"count"`
		Flags    Flags        `json:"flags"`
		Dev      uint64       `json:"dev"`
		Ino      uint64       `json:"ino"`
		Lineage  [3]ProcessID `json:"lineage"`
		Loss     *LossDetail  `json:"loss"`
		Coverage *Coverage    `json:"coverage"`
	}
	if err := json.Unmarshal(data, &w); err != nil {
		return err
	}
	if w.Kind == 0 {
		return errors.New("effect has no kind")
	}
	if w.Process == (ProcessID{}) {
		w.Process.PID = w.PID
	}
	for _, list := range [][]string{w.Argv, w.Env} {
		for i, s := range list {
			list[i] = restoreBytes(s)
		}
	}
	*e = Effect{
		Kind: w.Kind, Flags: w.Flags, Fidelity: w.Fidelity, Time: w.Time, UID: w.UID,
		Process: w.Process, Parent: w.Parent, Lineage: w.Lineage,
		Path: restoreBytes(w.Path), To: restoreBytes(w.To), File: FileID{Dev: w.Dev, Ino: w.Ino},
		Argv: w.Argv, Script: restoreBytes(w.Script), Cwd: restoreBytes(w.Cwd), Env: w.Env,
		Addr: restoreBytes(w.Addr), Proto: w.Proto,
		Status: w.Status, Target: w.Target, Count: w.Count, Loss: w.Loss, Coverage: w.Coverage,
	}
	return nil
}

func (l *LossDetail) appendJSON(b []byte) []byte {
	b = appendKinds(b, `{"kinds":`, l.Kinds)
	if !l.Since.IsZero() {
		b = appendTime(b, `,"since":`, l.Since)
	}
	return append(appendString(append(b, `,"cause":`...), l.Cause), '}')
}

func (c *Coverage) appendJSON(b []byte) []byte {
	b = appendString(append(b, `{"source":`...), c.Source)
	b = appendText(b, `,"hooks":`, c.Hooks)
	b = appendKinds(b, `,"kinds":`, c.Kinds)
	if c.Tree {
		b = append(b, `,"tree":true`...)
	}
	if c.Lossy {
		b = append(b, `,"lossy":true`...)
	}
	return append(appendList(b, `,"blind":[`, c.Blind), '}')
}

func appendUint(b []byte, key string, n uint64) []byte {
	return strconv.AppendUint(append(b, key...), n, 10)
}

func appendTime(b []byte, key string, t time.Time) []byte {
	return append(t.UTC().AppendFormat(append(append(b, key...), '"'), time.RFC3339Nano), '"')
}

func appendProcess(b []byte, key string, p ProcessID) []byte {
	return append(p.appendText(append(append(b, key...), '"')), '"')
}

func appendKinds(b []byte, key string, s Kinds) []byte {
	return append(appendSet(append(append(b, key...), '"'), uint32(s), kindNames[:]), '"')
}

func appendText(b []byte, key, s string) []byte {
	if s == "" {
		return b
	}
	return appendString(append(b, key...), s)
}

func appendList(b []byte, opening string, list []string) []byte {
	if len(list) == 0 {
		return b
	}
	for _, s := range list {
		b, opening = appendString(append(b, opening...), s), ","
	}
	return append(b, ']')
}

func appendLineage(b []byte, lineage []ProcessID) []byte {
	for len(lineage) > 0 && lineage[len(lineage)-1] == (ProcessID{}) {
		lineage = lineage[:len(lineage)-1]
	}
	if len(lineage) == 0 {
		return b
	}
	opening := `,"lineage":[`
	for _, p := range lineage {
		b, opening = appendProcess(b, opening, p), ","
	}
	return append(b, ']')
}
