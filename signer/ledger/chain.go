package ledger

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/mod/sumdb/note"
)

// Damage is a stretch of a ledger that is missing, or not as it was signed.
type Damage struct {
	Fault
	// End is the index of the first record after it, or zero if it reaches the end.
	End int64 `json:"end,omitempty"`
	// Before is a time by which its records had been signed, or zero if none is known.
	Before time.Time `json:"before,omitzero"`
}

func (d Damage) String() string {
	if d.End > d.Record {
		return fmt.Sprintf("%v; no record from there to %d is verified", &d.Fault, d.End-1)
	}
	return d.Fault.Error()
}

// A Chain is a ledger's segments, set against each other and against a key.
type Chain struct {
	// Sound says of each segment whether the key stands behind all of it.
	Sound  []bool
	Damage []Damage
	// Pruned is set if a signed statement lets the ledger start after record 0.
	Pruned bool

	dir      string
	segments []*Segment
	keys     []PublicKey // oldest first
}

// An Ending is what a ledger's writer has said of its end. It moves after the
// segments do, so it is read before they are listed.
type Ending struct {
	published Checkpoint
	err       error
	closed    time.Time
	clean     bool
}

// ReadEnding reads the ending of the ledger in dir.
func ReadEnding(dir string) (e Ending) {
	e.closed, e.clean = closedAt(dir)
	// A writer overwrites the file in place, so one read may be half old and half new.
	for range 10 {
		before := e.published.Note
		e.published, e.err = ReadCheckpoint(filepath.Join(dir, CheckpointFile))
		if e.err == nil && bytes.Equal(before, e.published.Note) {
			break
		}
	}
	return e
}

// NewChain checks what [Verify] checks, and goes on after each fault. Pruners
// may sign a pruning, as the ledger's own keys may.
func NewChain(dir string, key PublicKey, pruners []note.Verifier, ending Ending, segments []*Segment) *Chain {
	c := &Chain{dir: dir, segments: segments, Sound: make([]bool, len(segments))}
	if len(segments) == 0 {
		c.Damage = []Damage{{Fault: Fault{File: filepath.Join(dir, recordsDir), Cause: "missing, with all the others"}}}
		return c
	}
	c.trust(key)
	c.checkStart(pruners)
	for i := range segments {
		c.checkSegment(i)
	}
	c.checkEnd(ending)
	return c
}

// trust finds the segments that the key, or one linked to it by handovers, has signed.
func (c *Chain) trust(key PublicKey) {
	c.keys = []PublicKey{key}
	for _, s := range slices.Backward(c.segments) {
		if len(s.Handovers) == 0 {
			continue
		}
		last, _ := ParseCheckpoint([]byte(s.Handovers[len(s.Handovers)-1])) // a bad one names no key
		latest, err := ParsePublicKey(last.to)
		if err != nil {
			continue
		}
		if keys, _ := Keys(latest, s.Handovers); slices.ContainsFunc(keys, key.Equal) {
			c.keys = keys
			break
		}
	}
	for i, s := range slices.Backward(c.segments) {
		if s.Fault != nil {
			continue
		}
		if c.Continued(i) {
			c.Sound[i] = true
			continue
		}
		end, _ := parseHeader(s.End) // Inspect wrote it
		// A key has no say once it has handed over, so the last segment must be the last key's.
		retired := i == len(c.segments)-1 && !end.key.Equal(c.keys[len(c.keys)-1])
		c.Sound[i] = slices.ContainsFunc(c.keys, end.key.Equal) && !retired
	}
}

// Continued reports whether a sound segment starts where segment i ends.
func (c *Chain) Continued(i int) bool {
	return i+1 < len(c.segments) && c.Sound[i+1] && bytes.Equal(digest(c.segments[i].End), c.segments[i+1].Start)
}

func (c *Chain) path(i int) string {
	return segment{c.dir, c.segments[i].Stamp.First, c.segments[i].Stamp.Sealed}.path()
}

func (c *Chain) signed(checkpoint Checkpoint) bool {
	return slices.ContainsFunc(c.keys, func(key PublicKey) bool { return checkpoint.SignedBy(key) == nil })
}

// SignedBefore returns a time by which all records before segment i had been
// signed, or zero if none is known.
func (c *Chain) SignedBefore(i int) time.Time {
	if i > 0 && i < len(c.segments) {
		head, err := ParseCheckpoint(c.segments[i-1].Head)
		if err == nil && head.Size == c.segments[i].Stamp.First && c.signed(head) {
			return head.Time
		}
	}
	if later := slices.Index(c.Sound[i:], true); later >= 0 {
		return c.segments[i+later].Opened
	}
	return time.Time{}
}

// add notes damage that reaches up to segment next.
func (c *Chain) add(fault Fault, next int) {
	d := Damage{Fault: fault, Before: c.SignedBefore(next)}
	if next < len(c.segments) {
		d.End = c.segments[next].Stamp.First
	}
	c.Damage = append(c.Damage, d)
}

func (c *Chain) checkStart(pruners []note.Verifier) {
	first := c.segments[0].Stamp.First
	if first == 0 {
		return
	}
	keys := slices.Clone(c.keys)
	// A key that was retired before the remaining records has no say.
	if start, err := (segment{c.dir, first, c.segments[0].Stamp.Sealed}).start(); err == nil {
		keys = keys[min(len(keys)-1, len(start.handovers)):]
	}
	for _, pruner := range pruners {
		keys = append(keys, PublicKey{Verifier: pruner})
	}
	signed, _ := os.ReadFile(filepath.Join(c.dir, prunedFile)) // a statement that cannot be read covers nothing
	size := prunedTo(signed, c.keys[0].Name(), keys)
	c.Pruned = size > 0
	if size < first {
		c.add(Fault{Record: size, File: c.path(0), Cause: "missing, and no signed pruning covers it"}, 0)
	}
}

func (c *Chain) checkSegment(i int) {
	s, isLast := c.segments[i], i == len(c.segments)-1
	fault := Fault{Record: s.Span.End, File: c.path(i)}
	switch {
	case s.Fault != nil:
		fault.Record, fault.Line, fault.Cause = s.Fault.Record, s.Fault.Line, s.Fault.Cause
	case !c.Sound[i]:
		fault.Record, fault.Cause = s.Stamp.First, "signed by another key"
	case isLast:
		return
	case s.Span.End < c.segments[i+1].Stamp.First:
		fault.File, fault.Cause = filepath.Dir(fault.File), "missing"
	case c.Sound[i+1] && !c.Continued(i):
		fault.File, fault.Cause = c.path(i+1), "this segment does not continue the one before it"
	case s.Unsigned > 0:
		fault.Cause = "not signed: no checkpoint follows it"
	default:
		return
	}
	c.add(fault, i+1)
}

func (c *Chain) checkEnd(e Ending) {
	i := len(c.segments) - 1
	if !c.Sound[i] {
		return // that damage reaches the end
	}
	head, _ := ParseCheckpoint(c.segments[i].Head) // Inspect read it
	closedNow, cleanNow := closedAt(c.dir)
	untouched := e.clean && cleanNow && closedNow.Equal(e.closed)
	fault := Fault{Record: head.Size, File: filepath.Join(c.dir, CheckpointFile)}
	switch {
	case e.err != nil && head.Size == 0 && !untouched:
		return // the ledger is being made
	case e.err != nil || !c.signed(e.published):
		fault.Cause = "this file is missing or damaged, so records from here on may have been cut off"
	case e.published.Batch > head.Batch:
		fault.Cause = fmt.Sprintf("missing: the ledger was rolled back or cut, as this file has %d records", e.published.Size)
	case e.published.Batch == head.Batch && e.published.Text() != head.Text():
		fault.Cause = "this file is from another history"
	case c.segments[i].Unsigned > 0 && (untouched || !cleanNow && !Writing(c.dir)):
		fault.File, fault.Cause = c.path(i), "not signed: the last write was not finished"
	default:
		return
	}
	c.add(fault, i+1)
}

// Tip returns the end of a sound segment.
func (s *Segment) Tip() (Tip, error) {
	end, err := parseHeader(s.End)
	if err != nil {
		return Tip{}, err
	}
	head, err := ParseCheckpoint(s.Head)
	return Tip{head, end.key, end.handovers}, err
}
