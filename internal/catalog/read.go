package catalog

import (
	"slices"

	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
)

// Details are a segment's blocks, and its verdicts in brief, in their order.
type Details struct {
	Blocks  []ledger.Block
	Actions []Action
}

// An Action is one verdict in brief.
type Action struct {
	ID, Session, Agent, Tool, Cause string
	Reason                          reconcile.Reason
	Times                           Times
	UID                             uint32
	// Call is set if it has one, and Partial if it was only partly checked.
	Call, Partial bool
	// Findings holds the rule of each.
	Findings []string
	// Record and Block locate the verdict.
	Record int64
	Block  int
}

// A State is a record about tracekit itself. One field is set.
type State struct {
	Start  *record.Start
	Config *record.Config
	Stop   *record.Stop
	Blind  *record.Blind
	Ack    *record.Ack
	// Source is a source's start.
	Source *sensor.Effect
}

// Record returns the record, less a start's command.
func (s State) Record() *record.Record {
	return &record.Record{Start: s.Start, Config: s.Config, Stop: s.Stop, Blind: s.Blind, Ack: s.Ack, Effect: s.Source}
}

// States calls fn for each start, config, stop, blind and ack, and each start of
// a source, in order. It leaves out any ack that is not verified, and most runs
// that ended with nothing unchecked.
func (c *Catalog) States(fn func(*record.Record)) {
	for i, s := range c.Segments {
		for _, state := range s.States {
			if state.Ack == nil || c.Sound[i] {
				fn(state.Record())
			}
		}
	}
}

// Details returns a segment's details, once it has checked that the file is still what they describe.
// The caller must not change them.
func (c *Catalog) Details(s *Segment) (*Details, error) {
	const remembered = 1
	if d, ok := c.checked.Use(s, remembered); ok {
		return d, nil
	}
	d := new(Details)
	if err := c.store.load(s.Details, d); err != nil {
		return nil, err
	}
	if err := s.file.Check(d.Blocks); err != nil {
		return nil, err
	}
	c.checked.Put(s, d, remembered)
	return d, nil
}

// Part returns a segment with the blocks for which want reports true.
func (s *Segment) Part(blocks []ledger.Block, want func(block int) bool) ledger.Part {
	part := ledger.Part{File: s.file, Segment: &s.Segment, Blocks: blocks}
	for i := range blocks {
		part.Wanted = append(part.Wanted, want(i))
	}
	return part
}

// Find returns a segment with the blocks in which any of the keys may occur.
// They must be [Sorted]. With nil for keys it returns every block.
func (c *Catalog) Find(s *Segment, keys []Key) (ledger.Part, error) {
	blocks, err := c.blocksWith(s, keys)
	if err != nil {
		return ledger.Part{}, err
	}
	if keys != nil && len(blocks) == 0 {
		return s.Part(nil, nil), nil
	}
	d, err := c.Details(s)
	if err != nil {
		return ledger.Part{}, err
	}
	return s.Part(d.Blocks, func(block int) bool { return keys == nil || blocks[block] }), nil
}

// FindTopics returns every segment, with the blocks that may hold some topics:
// those of sessions, and of roots whose verdicts lie within times. It looks only
// where there is such a session or verdict, or a root that has outrun its verdict.
func (c *Catalog) FindTopics(topics session.Topics, times Times) ([]ledger.Part, error) {
	keys := make([]Key, 0, len(topics))
	for topic := range topics {
		keys = append(keys, TopicKey(topic))
	}
	keys = Sorted(keys)
	isWanted := func(s Session) bool { return topics[session.Topic(s.ID)] }
	parts := make([]ledger.Part, len(c.Segments))
	for i, s := range c.Segments {
		parts[i] = s.Part(nil, nil)
		if !s.Times.Overlaps(times) && !s.Loose.hasAny(keys) && !slices.ContainsFunc(s.Sessions, isWanted) {
			continue
		}
		var err error
		if parts[i], err = c.Find(s, keys); err != nil {
			return nil, err
		}
	}
	return parts, nil
}
