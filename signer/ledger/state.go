package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/mod/sumdb/tlog"
)

// A state is all that it takes to check, or to write, a ledger's next batch.
type state struct {
	tree    Span
	batches int64
	key     PublicKey
	// handovers are the checkpoints that led from the first key to key.
	handovers []string
}

// A header is a segment's first line: the state before its first batch. So a
// segment can be checked, and continued, without those before it.
type header struct {
	Type      string      `json:"type"`
	Format    string      `json:"format"`
	First     int64       `json:"first"`
	Batches   int64       `json:"batches"`
	Tree      []tlog.Hash `json:"tree,omitempty"`
	Key       string      `json:"key"`
	Handovers []string    `json:"handovers,omitempty"`
}

func (s *state) header() []byte {
	h := header{"segment", Format, s.tree.End, s.batches, s.tree.Hashes, s.key.text, s.handovers}
	line, _ := json.Marshal(h) // plain data
	return append(line, '\n')
}

func parseHeader(line []byte) (s state, err error) {
	var h header
	if json.Unmarshal(line, &h) != nil || h.Type != "segment" {
		return s, errors.New("the segment's header is missing or malformed")
	}
	if h.Format != Format {
		return s, fmt.Errorf("%q: %w", h.Format, ErrVersion)
	}
	s = state{batches: h.Batches, handovers: h.Handovers}
	if s.key, err = ParsePublicKey(h.Key); err != nil {
		return s, err
	}
	if s.tree.Join(Span{0, h.First, h.Tree}) != nil || !bytes.Equal(s.header(), line) {
		return s, errors.New("the segment's header is malformed")
	}
	return s, nil
}

// parseHeaderOf is parseHeader for the file that is named for the record first.
func parseHeaderOf(line []byte, first int64) (state, error) {
	s, err := parseHeader(line)
	if err == nil && s.tree.End != first {
		err = fmt.Errorf("this file holds the segment that starts at record %d", s.tree.End)
	}
	return s, err
}

// Keys returns the keys that a series of handovers links to latest, oldest
// first. Whoever trusts one of them has reason to trust those after it.
func Keys(latest PublicKey, handovers []string) ([]PublicKey, error) {
	keys := []PublicKey{latest}
	for _, signed := range slices.Backward(handovers) {
		c, err := ParseCheckpoint([]byte(signed))
		if err != nil {
			return nil, err
		}
		from, err := ParsePublicKey(c.from)
		if err != nil || c.to != keys[0].text {
			return nil, errors.New("the key handovers do not link up")
		}
		if _, err := c.Successor(from); err != nil {
			return nil, err
		}
		keys = slices.Insert(keys, 0, from)
	}
	return keys, nil
}

// Trusted checks that trusted is latest, or handed over to it.
func Trusted(trusted, latest PublicKey, handovers []string) error {
	keys, err := Keys(latest, handovers)
	if err == nil && !slices.ContainsFunc(keys, trusted.Equal) {
		err = fmt.Errorf("signed by another key: %s", latest)
	}
	return err
}

// advance moves the state past a batch, whose records have the given span.
func (s *state) advance(c Checkpoint, span Span) {
	s.tree.join(span)
	s.batches++
	if c.to != "" {
		s.key, _ = ParsePublicKey(c.to) // its signature has been made or checked
		s.handovers = append(slices.Clip(s.handovers), string(c.Note))
	}
}

const forked = "the records up to this checkpoint are not those that it signed"

// check returns the span of a batch if it is the one to follow the state. The
// Line of a fault counts from the batch's first line.
func (s *state) check(b *Stored, signature bool) (Span, *Fault) {
	c, first := b.Checkpoint, s.tree.End
	own := func(cause string) (Span, *Fault) {
		return Span{}, &Fault{Record: first, Line: countLines(b.Raw), Cause: cause}
	}
	if signature || c.to != "" {
		if _, err := c.Successor(s.key); err != nil {
			return own(err.Error())
		}
	}
	if signers := countLines(c.Note[len(c.Text())+1:]); signers > 2 || signers == 2 && c.to == "" {
		return own("a signature was added to the checkpoint")
	}
	if c.Batch == s.batches+1 && b.First() != first {
		return own(forked)
	}
	if c.Batch != s.batches+1 {
		return Span{}, &Fault{Record: first, Line: 1, Cause: fmt.Sprintf(
			"a checkpoint was removed, repeated or moved: the next should be number %d, and is number %d", s.batches+1, c.Batch)}
	}
	span, tags := hashLines(first, b.lines)
	if at, cause := Locate(b.manifest.Tags, tags); cause != "" {
		return Span{}, &Fault{Record: first + int64(at), Line: at + 1, Cause: cause}
	}
	tree := s.tree.clone()
	tree.join(span)
	if tree.Root() != c.Root {
		return own(forked)
	}
	return span, nil
}

// Locate compares the tags that were signed with those of the records found.
// It returns the position of the first difference and its likely cause, or no
// cause if there is none.
func Locate(signed, found []byte) (at int, cause string) {
	if bytes.Equal(signed, found) {
		return 0, ""
	}
	for len(signed) > 0 && len(found) > 0 && bytes.Equal(signed[:TagSize], found[:TagSize]) {
		signed, found, at = signed[TagSize:], found[TagSize:], at+1
	}
	switch {
	case len(found) < len(signed):
		return at, "missing"
	case len(found) > len(signed):
		return at, "a line was inserted here"
	}
	for tag := range slices.Chunk(found, TagSize) {
		if bytes.Equal(tag, signed[:TagSize]) {
			return at, "out of order"
		}
	}
	return at, "changed"
}
