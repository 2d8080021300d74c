package catalog

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"net"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
)

// An indexer notes what is in one segment, as its records are verified.
type indexer struct {
	Segment
	actions []Action
	keys    [][]Key // of each block
	// settled says of each root whether a final verdict here lists it.
	settled  map[Key]bool
	sessions map[string]int // by topic, the place in Sessions
	// refusal is set by a record that this release must not read.
	refusal error

	parser   fastjson.Parser
	block    int
	topic    string
	lastPath []byte
}

func newIndexer() *indexer {
	return &indexer{Segment: Segment{Times: Never}, block: -1, settled: map[Key]bool{}, sessions: map[string]int{}}
}

// index verifies and notes a file. Of one that has only grown since old, it reads the new part.
func (c *Catalog) index(file ledger.File, old *Segment) (*Segment, error) {
	x, inspected, blocks, err := c.extend(file, old)
	if errors.Is(err, ledger.ErrChanged) {
		x = newIndexer()
		inspected, blocks, err = ledger.Inspect(file, x.visit)
	}
	if err = cmp.Or(err, x.refusal); err != nil {
		return nil, err
	}
	if inspected.Fault != nil { // it is one block
		x.keys = [][]Key{slices.Concat(x.keys...)}
		for i := range x.actions {
			x.actions[i].Block = 0
		}
	}
	var keys blockKeys
	for _, ofBlock := range x.keys[:min(len(blocks), len(x.keys))] {
		keys.add(ofBlock)
	}
	maps.DeleteFunc(x.settled, func(_ Key, settled bool) bool { return settled })
	s := x.Segment
	s.Segment, s.file, s.keys = *inspected, file, nil
	s.Loose = newKeySet(slices.Collect(maps.Keys(x.settled)))
	s.Details = c.store.put(Details{blocks, x.actions}, file.Stamp.Sealed)
	s.Keys = c.store.putParts(&keys.parts, file.Stamp.Sealed)
	return &s, nil
}

func (c *Catalog) extend(file ledger.File, old *Segment) (*indexer, *ledger.Segment, []ledger.Block, error) {
	x := newIndexer()
	var d Details
	if old == nil || file.Stamp.Sealed || c.store.load(old.Details, &d) != nil {
		return x, nil, nil, ledger.ErrChanged
	}
	keys, err := c.allKeys(old, len(d.Blocks))
	if err != nil {
		return x, nil, nil, err
	}
	x.Segment, x.actions, x.keys = *old, d.Actions, keys
	x.Sessions, x.States = slices.Clone(old.Sessions), slices.Clone(old.States)
	for _, root := range old.Loose.list() {
		x.settled[root] = false
	}
	for i, s := range x.Sessions {
		x.sessions[session.Topic(s.ID)] = i
	}
	inspected, blocks, err := ledger.Extend(file, &old.Segment, d.Blocks, x.visit)
	return x, inspected, blocks, err
}

func (x *indexer) add(keys ...Key) { x.keys[x.block] = append(x.keys[x.block], keys...) }

func (x *indexer) visit(block int, r ledger.Record) {
	for len(x.keys) <= block {
		x.keys = append(x.keys, nil)
	}
	if block != x.block {
		x.lastPath = x.lastPath[:0]
	}
	if block != x.block || r.Topic != x.topic {
		x.block, x.topic = block, r.Topic
		x.enter(r.Topic)
	}
	if err := x.note(r); err != nil && x.Unreadable == nil {
		x.Unreadable = &ledger.Fault{Record: r.Index, Cause: "it is signed, and cannot be read: " + err.Error()}
	}
}

// enter notes a topic at the start of a run of its records.
func (x *indexer) enter(topic string) {
	key := TopicKey(topic)
	x.add(key)
	if _, known := x.settled[key]; !known && session.IsRootTopic(topic) {
		x.settled[key] = false
	}
	if _, known := x.sessions[topic]; !known && session.IsTopic(topic) {
		x.sessions[topic] = len(x.Sessions)
		x.Sessions = append(x.Sessions, Session{ID: strings.TrimPrefix(topic, session.Topic("")), Times: Never})
	}
}

func (x *indexer) note(r ledger.Record) error {
	switch {
	case r.Topic == record.StateTopic:
		return x.state(r)
	case session.IsTopic(r.Topic):
		return x.ofSession(r, &x.Sessions[x.sessions[r.Topic]])
	case session.IsRootTopic(r.Topic) && namesPlace(r.Data):
		line, err := x.parser.ParseBytes(r.Data)
		if err == nil {
			x.effect(line.Get(record.TypeEffect))
		}
		return err
	}
	return nil
}

// namesPlace reports whether an effect may have a path or an address. Half are forks and exits, which do not.
func namesPlace(line []byte) bool {
	_, kind, _ := bytes.Cut(line, []byte(`"effect":{"kind":"`))
	return !bytes.HasPrefix(kind, []byte(`fork"`)) && !bytes.HasPrefix(kind, []byte(`exit"`))
}

func (x *indexer) state(stored ledger.Record) error {
	r, err := record.Decode(stored)
	if errors.Is(err, record.ErrNewer) {
		x.refusal = err
	}
	if err != nil {
		return err
	}
	s := State{Start: r.Start, Config: r.Config, Stop: r.Stop, Blind: r.Blind, Ack: r.Ack}
	if s.Start != nil {
		s.Start.Command = nil
	}
	if r.Effect != nil && r.Effect.Kind == sensor.Start {
		s.Source = r.Effect
	}
	if start, routine := routineRun(x.States, s.Stop); routine {
		x.States = x.States[:start]
	} else if s != (State{}) {
		x.States = append(x.States, s)
	}
	return nil
}

// routineRun reports whether a stop ends a run that tells readers nothing, and
// where among the states that run starts. It follows straight on a whole run of
// its kind, with the same source, and left nothing unchecked. Most runs are such.
func routineRun(states []State, stop *record.Stop) (start int, routine bool) {
	if stop == nil || stop.Error != "" || stop.Left > 0 || stop.Totals.Outside > 0 {
		return 0, false
	}
	start, source := openingOf(states)
	if start < 1 || states[start].Start.Run != stop.Run || states[start-1].Stop == nil {
		return 0, false
	}
	before, sourceBefore := openingOf(states[:start-1])
	if before < 0 {
		return 0, false
	}
	this, last := states[start].Start, states[before].Start
	alike := this.Mode == "run" && last.Mode == this.Mode && last.Boot == this.Boot && last.Host == this.Host
	return start, alike && reflect.DeepEqual(source, sourceBefore)
}

// foreign reports whether another state is the configuration of a run that this one does not start.
func (s State) foreign(other State) bool {
	return other.Config != nil && other.Config.Run != s.Start.Run
}

// openingOf returns the place of the last start, and its source's coverage, if
// only its configuration and its source follow it. Else the place is -1.
func openingOf(states []State) (start int, source *sensor.Coverage) {
	for i, s := range slices.Backward(states) {
		switch {
		case s.Start != nil && !slices.ContainsFunc(states[i:], s.foreign):
			return i, source
		case s.Source != nil && source == nil:
			source = s.Source.Coverage
		case s.Config == nil:
			return -1, nil
		}
	}
	return -1, nil
}

func (x *indexer) ofSession(r ledger.Record, s *Session) error {
	if s.Project != "" && bytes.HasPrefix(r.Data, []byte(`{"type":"call"`)) {
		return nil
	}
	line, err := x.parser.ParseBytes(r.Data)
	if err != nil {
		return err
	}
	switch kind := string(line.GetStringBytes("type")); kind {
	case record.TypeCall:
		s.Project = text(line.Get(kind), "cwd")
	case record.TypeVerdict:
		a := x.verdict(line.Get(kind))
		a.Record, a.Block = r.Index, x.block
		s.ID, s.Times, x.Times = a.Session, s.Times.With(a.Times), x.Times.With(a.Times)
		x.actions, x.Losses = append(x.actions, a), x.Losses || a.Reason == reconcile.EventsLost
	case record.TypeStatement:
		x.add(AnyStatement)
	case record.TypeDecision:
		x.Times = x.Times.With(timesOf(line.Get(kind)))
		x.add(AnyDecision)
		x.Decisions = true
	}
	return nil
}

func text(v *fastjson.Value, field string) string { return string(v.GetStringBytes(field)) }

func timesOf(v *fastjson.Value) Times {
	var from, to time.Time // either may be absent
	_ = from.UnmarshalText(v.GetStringBytes("time"))
	if ended := v.GetStringBytes("ended"); ended != nil {
		_ = to.UnmarshalText(ended)
	}
	return Times{from.UnixMicro(), max(from.UnixMicro(), to.UnixMicro())}
}

func (x *indexer) verdict(v *fastjson.Value) Action {
	a := Action{
		ID: text(v, "id"), Session: text(v, "session"), Agent: text(v, "agent"), Tool: text(v, "tool"),
		Cause: text(v, "cause"), Reason: reconcile.Reason(text(v, "reason")), Times: timesOf(v),
		UID: uint32(v.GetUint("uid")), Partial: v.GetBool("unchecked"),
	}
	if call := v.GetStringBytes("call"); len(call) > 0 {
		a.Call = true
		x.add(keyOf(idKind, call))
	}
	for _, length := range idLengths {
		x.add(keyOf(idKind, a.ID[:min(length, len(a.ID))]))
	}
	for _, finding := range v.GetArray("findings") {
		a.Findings = append(a.Findings, text(finding, "rule"))
	}
	for _, root := range v.GetArray("roots") {
		key := TopicKey(session.RootTopic(string(root.GetStringBytes())))
		x.add(key)
		if a.Reason != reconcile.Pending {
			x.settled[key] = true
		}
	}
	if v.Exists("counts", sensor.Connect.String()) {
		x.add(AnyAddress)
	}
	for _, fx := range v.GetArray("effects") {
		x.effect(fx)
	}
	return a
}

func (x *indexer) effect(fx *fastjson.Value) {
	// Times are in UTC, so up to the second their text sorts as they do.
	if at := fx.GetStringBytes("time"); string(at[:min(len(at), len(toTheSecond))]) > x.LastEffect {
		x.LastEffect = string(at[:min(len(at), len(toTheSecond))])
	}
	moved := string(fx.GetStringBytes("kind")) == sensor.Rename.String()
	for _, field := range [...]string{"path", "to", "script"} {
		path := fx.GetStringBytes(field)
		if len(path) == 0 {
			continue
		}
		x.keys[x.block] = appendPathKeys(x.keys[x.block], path, x.lastPath)
		x.lastPath = append(x.lastPath[:0], path...)
		if moved {
			x.add(MovedKey(string(path)))
		}
	}
	if address := text(fx, "addr"); address != "" {
		host, _, _ := net.SplitHostPort(address)
		x.add(AnyAddress, AddressKey(address), AddressKey(host))
	}
}
