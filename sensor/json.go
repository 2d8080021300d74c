package sensor

import (
	"strconv"
	"time"
)

// AppendJSON appends the effect as one JSON object, without a newline. It
// always has kind, time, pid, uid, process and parent, and the other fields
// when they are set. It allocates only to grow b.
func (e *Effect) AppendJSON(b []byte) []byte {
	b = appendTime(e.appendKind(b), `"time":`, e.Time)
	b = e.actor().append(b)
	return e.appendDetails(b)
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

func (e *Effect) appendDetails(b []byte) []byte {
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
	if e.View != nil {
		b = e.View.appendJSON(append(b, `,"view":`...))
	}
	return append(b, '}')
}

// MarshalJSON returns the object of [Effect.AppendJSON].
func (e Effect) MarshalJSON() ([]byte, error) { return e.AppendJSON(make([]byte, 0, 256)), nil }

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
