package sensor

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/valyala/fastjson"
)

var parsers fastjson.ParserPool

// UnmarshalJSON reads the object of [Effect.AppendJSON], restoring every byte.
func (e *Effect) UnmarshalJSON(data []byte) error {
	parser := parsers.Get()
	defer parsers.Put(parser)
	v, err := parser.ParseBytes(data)
	if err != nil {
		return errors.New("invalid JSON") // the parser's message quotes the text, which may hold secrets
	}
	return e.DecodeJSON(v)
}

// DecodeJSON is UnmarshalJSON for an object that is already parsed. It keeps no reference to v.
func (e *Effect) DecodeJSON(v *fastjson.Value) error {
	object, err := v.Object()
	if err != nil {
		return errors.New("an effect is a JSON object")
	}
	*e = Effect{}
	object.Visit(func(key []byte, v *fastjson.Value) {
		if err != nil || v.Type() == fastjson.TypeNull {
			return
		}
		var d decoder
		d.field(e, key, v)
		if d.err != nil {
			err = fmt.Errorf("%s: %w", key, d.err)
		}
	})
	if err == nil && e.Kind == 0 {
		return errors.New("effect has no kind")
	}
	return err
}

// A decoder keeps its first error. An absent value reads as zero.
type decoder struct{ err error }

func (d *decoder) field(e *Effect, key []byte, v *fastjson.Value) {
	switch string(key) {
	case "kind":
		d.note(e.Kind.UnmarshalText(d.bytes(v)))
	case "time":
		e.Time = d.time(v)
	case "pid":
		pid := uint32(d.number(v, math.MaxUint32))
		if e.Process == (ProcessID{}) {
			e.Process.PID = pid
		}
	case "uid":
		e.UID = uint32(d.number(v, math.MaxUint32))
	case "process":
		if id := d.process(v); id != (ProcessID{}) {
			e.Process = id
		}
	case "parent":
		e.Parent = d.process(v)
	case "lineage":
		ancestors := d.array(v)
		for i := range min(len(ancestors), len(e.Lineage)) {
			e.Lineage[i] = d.process(ancestors[i])
		}
	case "path":
		e.Path = d.text(v)
	case "to":
		e.To = d.text(v)
	case "dev":
		e.File.Dev = d.number(v, math.MaxUint64)
	case "ino":
		e.File.Ino = d.number(v, math.MaxUint64)
	case "flags":
		d.note(e.Flags.UnmarshalText(d.bytes(v)))
	case "argv":
		e.Argv = d.list(v)
	case "fidelity":
		d.note(e.Fidelity.UnmarshalText(d.bytes(v)))
	case "script":
		e.Script = d.text(v)
	case "cwd":
		e.Cwd = d.text(v)
	case "env":
		e.Env = d.list(v)
	case "addr":
		e.Addr = d.text(v)
	case "proto":
		e.Proto = d.text(v)
	case "status":
		status, err := v.Int()
		e.Status = status
		d.note(err)
	case "target":
		e.Target = d.process(v)
	case "count":
		e.Count = d.number(v, math.MaxUint64)
	case "loss":
		e.Loss = &LossDetail{Kinds: d.kinds(v), Since: d.time(v.Get("since")), Cause: d.text(v.Get("cause"))}
	case "coverage":
		e.Coverage = &Coverage{
			Source: d.text(v.Get("source")), Hooks: d.text(v.Get("hooks")), Kinds: d.kinds(v),
			Tree: v.GetBool("tree"), Lossy: v.GetBool("lossy"), Blind: d.list(v.Get("blind")),
		}
	case "view":
		e.View = &View{
			Home: d.text(v.Get("home")), Contained: v.GetBool("contained"),
			Mounts: d.places(v.Get("mounts")), Folders: d.places(v.Get("folders")),
		}
	}
}

func (d *decoder) note(err error) {
	if d.err == nil {
		d.err = err
	}
}

// has reports whether v is present and of the wanted type.
func (d *decoder) has(v *fastjson.Value, want fastjson.Type) bool {
	if v == nil || v.Type() == fastjson.TypeNull {
		return false
	}
	if v.Type() != want {
		d.note(fmt.Errorf("found a JSON %s in place of a JSON %s", v.Type(), want))
	}
	return v.Type() == want
}

func (d *decoder) bytes(v *fastjson.Value) []byte {
	if !d.has(v, fastjson.TypeString) {
		return nil
	}
	text, _ := v.StringBytes() // it is a string
	return text
}

func (d *decoder) array(v *fastjson.Value) []*fastjson.Value {
	if !d.has(v, fastjson.TypeArray) {
		return nil
	}
	return v.GetArray()
}

func (d *decoder) text(v *fastjson.Value) string { return restoreBytes(string(d.bytes(v))) }

func (d *decoder) number(v *fastjson.Value, limit uint64) uint64 {
	n, err := v.Uint64()
	if err != nil || n > limit {
		d.note(fmt.Errorf("not a whole number from 0 to %d", limit))
	}
	return n
}

func (d *decoder) time(v *fastjson.Value) (t time.Time) {
	if d.has(v, fastjson.TypeString) {
		d.note(t.UnmarshalText(v.GetStringBytes()))
	}
	return t
}

func (d *decoder) process(v *fastjson.Value) (id ProcessID) {
	d.note(id.UnmarshalText(d.bytes(v)))
	return id
}

// kinds reads the field of that name in an object.
func (d *decoder) kinds(v *fastjson.Value) (kinds Kinds) {
	if d.has(v, fastjson.TypeObject) {
		d.note(kinds.UnmarshalText(d.bytes(v.Get("kinds"))))
	}
	return kinds
}

func (d *decoder) list(v *fastjson.Value) []string {
	items := d.array(v)
	if len(items) == 0 {
		return nil
	}
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = d.text(item)
	}
	return list
}

func (d *decoder) places(v *fastjson.Value) (places []Place) {
	for _, item := range d.array(v) {
		places = append(places, Place{Name: d.text(item.Get("name")), Path: d.text(item.Get("path"))})
	}
	return places
}
