package record

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/valyala/fastjson"

	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
)

// ErrNewer means that a later release wrote the records.
var ErrNewer = errors.New("a newer tracekit wrote it")

// Decode returns the meaning of a stored record.
func Decode(stored ledger.Record) (*Record, error) {
	r := &Record{Index: stored.Index, Raw: stored.Data}
	if err := r.unmarshal(stored.Data); err != nil {
		return nil, fmt.Errorf("record %d: %w", stored.Index, err)
	}
	if r.Start != nil && r.Start.Format > Format {
		return nil, fmt.Errorf("record %d: %w, in format %d, and this one reads up to %d",
			stored.Index, ErrNewer, r.Start.Format, Format)
	}
	return r, nil
}

var parsers fastjson.ParserPool

// asWritten has the quicker json/v2 read what encoding/json writes.
var asWritten = json.JoinOptions(jsonv1.FormatDurationAsNano(true), jsonv1.FormatByteArrayAsArray(true))

// unmarshal takes a verdict's effects apart from the rest, as [AppendVerdict]
// put them, since each of them would otherwise be parsed twice.
func (r *Record) unmarshal(line []byte) error {
	if bytes.HasPrefix(line, []byte(effectPrefix)) {
		return r.unmarshalEffect(line)
	}
	head, effects, found := bytes.Cut(line, []byte(`,"effects":`))
	if !found || !bytes.HasPrefix(line, []byte(VerdictPrefix)) || !bytes.HasSuffix(effects, []byte("]}}")) {
		return json.Unmarshal(line, r, asWritten)
	}
	parser := parsers.Get()
	defer parsers.Put(parser)
	list, err := parser.ParseBytes(effects[:len(effects)-len("}}")])
	if err != nil {
		return json.Unmarshal(line, r, asWritten) // they are not the last field
	}
	if err := json.Unmarshal(slices.Concat(head, []byte("}}")), r, asWritten); err != nil || r.Verdict == nil {
		return err
	}
	r.Verdict.Effects = make([]sensor.Effect, len(list.GetArray()))
	for i, effect := range list.GetArray() {
		if err := r.Verdict.Effects[i].DecodeJSON(effect); err != nil {
			return err
		}
	}
	return nil
}

func (r *Record) unmarshalEffect(line []byte) error {
	parser := parsers.Get()
	defer parsers.Put(parser)
	v, err := parser.ParseBytes(line)
	if err != nil || v.GetObject(TypeEffect) == nil {
		return json.Unmarshal(line, r, asWritten) // which says what is wrong, and quotes no long text
	}
	r.Type, r.Root, r.Effect = TypeEffect, string(v.GetStringBytes("root")), new(sensor.Effect)
	return r.Effect.DecodeJSON(v.Get(TypeEffect))
}

// Decoding adapts fn to the readers of package ledger.
func Decoding(fn func(*Record) error) func(ledger.Record) error {
	return func(stored ledger.Record) error {
		r, err := Decode(stored)
		if err != nil {
			return err
		}
		return fn(r)
	}
}

// An EffectDecoder reads effect records quickly, and keeps its memory between them.
type EffectDecoder struct {
	parser fastjson.Parser
	effect sensor.Effect
}

// Decode returns an effect, which is valid until the next call, and its root.
func (d *EffectDecoder) Decode(line []byte) (root string, e *sensor.Effect, err error) {
	v, err := d.parser.ParseBytes(line)
	if err != nil {
		return "", nil, err
	}
	if !v.Exists(TypeEffect) {
		return "", nil, errors.New("not an effect")
	}
	d.effect = sensor.Effect{}
	return string(v.GetStringBytes("root")), &d.effect, d.effect.DecodeJSON(v.Get(TypeEffect))
}

// Read gives fn every committed record of the ledger in dir, in order, and stops
// at fn's first error. It does not verify them: package catalog does.
func Read(dir string, fn func(*Record) error) error { return ledger.Read(dir, 0, Decoding(fn)) }

// LastVerdicts gives fn the last verdict of each action, in the order in which
// those were stored, of the sessions whose ids start with prefix. It reads
// the ledger twice and keeps only the ids.
func LastVerdicts(dir, prefix string, fn func(*reconcile.Verdict) error) error {
	start := session.Topic(prefix)
	wanted := func(topic string) bool { return strings.HasPrefix(topic, start) }
	last := map[string]int64{}
	var parser fastjson.Parser
	err := ledger.Select(dir, wanted, func(stored ledger.Record) error {
		r, err := parser.ParseBytes(stored.Data)
		if err != nil {
			return fmt.Errorf("record %d is not JSON", stored.Index)
		}
		if r.Exists(TypeVerdict) {
			last[string(r.GetStringBytes(TypeVerdict, "id"))] = stored.Index
		}
		return nil
	})
	if err != nil {
		return err
	}
	places := slices.Sorted(maps.Values(last))
	return ledger.Select(dir, wanted, func(stored ledger.Record) error {
		if _, isLast := slices.BinarySearch(places, stored.Index); !isLast {
			return nil
		}
		r, err := Decode(stored)
		if err != nil || r.Verdict == nil {
			return err
		}
		return fn(r.Verdict)
	})
}
