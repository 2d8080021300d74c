package ledger

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"slices"

	"golang.org/x/mod/sumdb/tlog"
)

// The ledger's own lines begin with these, and no record does.
const (
	checkpointPrefix = `{"type":"checkpoint"`
	headerPrefix     = `{"type":"segment"`
)

// TagSize is the length of a tag: the start of a record's leaf hash. The tree
// shows that something changed, and the tags show which record.
const TagSize = 4

// A manifest describes the records of a batch. Its hash is in the checkpoint.
type manifest struct {
	ID string `json:"id,omitempty"`
	// Topics are escaped as in a URL's query, so any bytes can be a topic.
	Topics []string `json:"topics,omitempty"`
	// Runs are pairs: a position in Topics, and how many records have it.
	Runs []int  `json:"runs,omitempty"`
	Tags []byte `json:"tags,omitempty"`
}

func (m *manifest) count() int { return len(m.Tags) / TagSize }

func (m *manifest) check() error {
	left := m.count()
	for run := m.Runs; len(run) >= 2 && left >= 0; run = run[2:] {
		if run[0] < 0 || run[0] >= len(m.Topics) || run[1] <= 0 {
			return errors.New("malformed topics")
		}
		left -= run[1]
	}
	if left != 0 || len(m.Runs)%2 != 0 || len(m.Tags)%TagSize != 0 {
		return errors.New("malformed topics")
	}
	return nil
}

func unescapeTopic(escaped string) string {
	topic, _ := url.QueryUnescape(escaped) // a damaged topic reads as none
	return topic
}

// checkpointLine returns the line that ends a batch.
func checkpointLine(signed, manifest []byte) []byte {
	quoted, _ := json.Marshal(string(signed)) // a string always encodes
	return fmt.Appendf(nil, "%s,\"note\":%s,\"batch\":%s}\n", checkpointPrefix, quoted, manifest)
}

// parseCheckpointLine accepts only the exact bytes that checkpointLine gives.
func parseCheckpointLine(line []byte) (c Checkpoint, m manifest, err error) {
	quoted, raw, _ := bytes.Cut(bytes.TrimPrefix(line, []byte(checkpointPrefix+`,"note":`)), []byte(`,"batch":`))
	raw = bytes.TrimSuffix(raw, []byte("}\n"))
	var signed string
	if json.Unmarshal(quoted, &signed) != nil || !bytes.Equal(line, checkpointLine([]byte(signed), raw)) {
		return c, m, errors.New("malformed checkpoint line")
	}
	if c, err = ParseCheckpoint([]byte(signed)); err != nil {
		return c, m, err
	}
	if sha256.Sum256(raw) != c.manifest || json.Unmarshal(raw, &m) != nil || int64(m.count()) > c.Size {
		return c, m, errors.New("checkpoint line does not match its checkpoint")
	}
	return c, m, m.check()
}

// A Batch collects records to commit together. The zero Batch is empty.
type Batch struct {
	// ID is stored with the batch, so that a sender that missed the answer
	// can learn whether it was committed.
	ID string

	lines    []byte
	count    int
	topics   []string
	runs     []int
	position map[string]int // in topics
	overhead int            // at least the length of the manifest
}

// Add copies a record into the batch.
func (b *Batch) Add(topic string, record []byte) error {
	switch {
	case len(record) > MaxRecord:
		return fmt.Errorf("%w: %d bytes, and the limit is %d", ErrRecord, len(record), MaxRecord)
	case len(topic) > MaxTopic:
		return fmt.Errorf("%w: its topic has %d bytes, and the limit is %d", ErrRecord, len(topic), MaxTopic)
	case len(record) == 0 || bytes.IndexByte(record, '\n') >= 0:
		return fmt.Errorf("%w: not one line", ErrRecord)
	case ownLine(record):
		return fmt.Errorf("%w: its type is reserved", ErrRecord)
	}
	b.lines = append(append(b.lines, record...), '\n')
	b.count++
	b.overhead += 2 * TagSize
	if n := len(b.runs); n > 0 && b.topics[b.runs[n-2]] == topic {
		b.runs[n-1]++
		return nil
	}
	at, known := b.position[topic]
	if !known {
		if b.position == nil {
			b.position = map[string]int{}
		}
		at = len(b.topics)
		b.position[topic], b.topics = at, append(b.topics, topic)
		b.overhead += 3*len(topic) + 3
	}
	b.runs = append(b.runs, at, 1)
	b.overhead += 16
	return nil
}

func ownLine(line []byte) bool {
	return bytes.HasPrefix(line, []byte(checkpointPrefix)) || bytes.HasPrefix(line, []byte(headerPrefix))
}

// Len returns the number of records in the batch.
func (b *Batch) Len() int { return b.count }

// Size returns an upper bound on the bytes that its records take to store.
func (b *Batch) Size() int { return len(b.lines) + b.overhead }

// Reset empties the batch and keeps its memory.
func (b *Batch) Reset() {
	clear(b.position)
	*b = Batch{lines: b.lines[:0], topics: b.topics[:0], runs: b.runs[:0], position: b.position}
}

// All yields each record with its topic.
func (b *Batch) All() iter.Seq2[string, []byte] { return topicLines(b.lines, b.topics, b.runs) }

// topicLines pairs lines with their topics. The runs must cover the lines.
func topicLines(lines []byte, topics []string, runs []int) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		rest := lines
		for run := runs; len(run) > 0; run = run[2:] {
			for range run[1] {
				end := bytes.IndexByte(rest, '\n')
				if !yield(topics[run[0]], rest[:end:end]) {
					return
				}
				rest = rest[end+1:]
			}
		}
	}
}

// hashLines returns the span and the tags of records that start at first.
func hashLines(first int64, lines []byte) (span Span, tags []byte) {
	span = emptySpan(first)
	for line := range bytes.Lines(lines) {
		leaf := tlog.RecordHash(line[:len(line)-1])
		span.Add(leaf)
		tags = append(tags, leaf[:TagSize]...)
	}
	return span, tags
}

// A Stored batch is one as it stands in a segment.
type Stored struct {
	// Raw is the records and their checkpoint line. A reader reuses its memory.
	Raw        []byte
	Checkpoint Checkpoint

	lines    []byte // the records of Raw
	manifest manifest
}

// ParseStored reads the bytes of one stored batch, without checking them.
func ParseStored(raw []byte) (*Stored, error) {
	cut := bytes.LastIndexByte(raw[:max(len(raw)-1, 0)], '\n') + 1
	b := &Stored{Raw: raw, lines: raw[:cut]}
	var err error
	b.Checkpoint, b.manifest, err = parseCheckpointLine(raw[cut:])
	return b, err
}

// First returns the index of the batch's first record.
func (b *Stored) First() int64 { return b.Checkpoint.Size - int64(b.manifest.count()) }

// ID returns the ID that the batch was committed with.
func (b *Stored) ID() string { return b.manifest.ID }

// Records calls fn for each record of the batch.
func (b *Stored) Records(fn func(Record) error) error {
	if countLines(b.lines) != b.manifest.count() {
		return &Fault{Record: b.First(), Cause: "a batch has gained or lost records; run tracekit verify"}
	}
	topics := make([]string, len(b.manifest.Topics))
	for i, escaped := range b.manifest.Topics {
		topics[i] = unescapeTopic(escaped)
	}
	index := b.First()
	for topic, data := range topicLines(b.lines, topics, b.manifest.Runs) {
		if err := fn(Record{Index: index, Topic: topic, Data: data}); err != nil {
			return err
		}
		index++
	}
	return nil
}

// selected calls fn for each of the batch's records whose topic is wanted.
func (b *Stored) selected(want func(topic string) bool, fn func(Record) error) error {
	if !slices.ContainsFunc(b.manifest.Topics, func(topic string) bool { return want(unescapeTopic(topic)) }) {
		return nil
	}
	topic, wanted := "", want("")
	return b.Records(func(r Record) error {
		if r.Topic != topic {
			topic, wanted = r.Topic, want(r.Topic)
		}
		if !wanted {
			return nil
		}
		return fn(r)
	})
}
