package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
	// MayBeCrash is set if a crash or a careless copy explains it. Records may
	// be missing, but [Verify] takes it for no evidence of tampering.
	MayBeCrash bool `json:"-"`
}

func (d Damage) String() string {
	if d.End > d.Record && !strings.HasPrefix(d.Cause, "missing, with") {
		return fmt.Sprintf("%v; no record from there to %d is verified", &d.Fault, d.End-1)
	}
	return d.Error()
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
	// prunedSessions holds the lines of the signed statement that name sessions.
	prunedSessions []string
	keys           []PublicKey // oldest first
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
	e.published, e.err = ReadCheckpoint(filepath.Join(dir, CheckpointFile))
	return e
}

// NewChain finds all the damage among a ledger's segments, in order. Pruners may
// sign a pruning, as the ledger's own keys may. It fails for a ledger of a later format.
func NewChain(dir string, key PublicKey, pruners []note.Verifier, ending Ending, segments []*Segment) (*Chain, error) {
	c := &Chain{dir: dir, segments: segments, Sound: make([]bool, len(segments))}
	if len(segments) == 0 {
		c.Damage = []Damage{{Fault: Fault{File: filepath.Join(dir, recordsDir), Cause: "missing, with all the others"}}}
		return c, nil
	}
	if segments[0].Later && ending.err != nil {
		return nil, fmt.Errorf("%s: %w", c.path(0), ErrVersion)
	}
	c.trust(key)
	c.checkStart(pruners)
	for i := range segments {
		c.checkSegment(i)
	}
	c.checkEnd(ending)
	return c, nil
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
		_, unlinked := Keys(end.key, end.handovers)
		c.Sound[i] = slices.ContainsFunc(c.keys, end.key.Equal) && !retired && unlinked == nil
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
	if c.Pruned {
		c.prunedSessions = namedIn(string(signed))
	}
	// The statement of a ledger with another key would be by that key too.
	if size < first && (c.Sound[0] || c.segments[0].Fault != nil) {
		c.add(Fault{Record: size, File: c.path(0), Cause: unpruned(first)}, 0)
	}
}

func (c *Chain) checkSegment(i int) {
	s, isLast := c.segments[i], i == len(c.segments)-1
	fault := Fault{Record: s.Span.End, File: c.path(i)}
	switch {
	case s.Fault != nil:
		fault.Record, fault.Line, fault.Cause = s.Fault.Record, s.Fault.Line, s.Fault.Cause
	case !c.Sound[i]:
		fault.Record, fault.Cause = s.Stamp.First, "signed by another key: "+s.signer().String()
	case isLast:
		return
	case s.Unsigned > 0:
		fault.Line, fault.Cause = s.Lines+1, unsigned
	case s.Span.End < c.segments[i+1].Stamp.First:
		fault.File = c.path(i + 1)
		fault.Cause = fmt.Sprintf("missing, with all before record %d, where this file starts", c.segments[i+1].Stamp.First)
	case c.Sound[i+1] && !c.Continued(i):
		fault.File, fault.Cause = c.path(i+1), "this segment does not continue the one before it"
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
	last := c.segments[i]
	head, _ := ParseCheckpoint(last.Head) // Inspect read it
	now := ReadEnding(c.dir)
	closed := e.clean && now.clean && now.closed.Equal(e.closed)
	vouches := e.err == nil && c.signed(e.published)
	cut := vouches && e.published.Batch > head.Batch
	// A writer overwrites the file in place, so a read may be half old and half new.
	overwritten := !closed && !bytes.Equal(now.published.Note, e.published.Note)

	d := Damage{Fault: Fault{Record: head.Size, File: filepath.Join(c.dir, CheckpointFile)}}
	switch {
	case last.Unsigned > 0 && (closed || cut):
		d.File, d.Line, d.Cause = c.path(i), last.Lines+1, unsigned
	case cut:
		d.File, d.Cause = "", rolledBack(d.File, e.published)
	case vouches && e.published.Batch == head.Batch && e.published.Text() != head.Text():
		d.Cause = "this file is from another history, or the ledger was rewritten with its own key"
	case !vouches && !overwritten && (closed || head.Size > 0):
		d.Cause = "this file is missing, damaged or not the ledger's, so records from here on may have been cut off"
		absent := errors.Is(e.err, fs.ErrNotExist) || errors.Is(e.err, fs.ErrPermission)
		d.MayBeCrash = absent || e.err != nil && !closed
	case last.Unsigned > 0 && !now.clean && !Writing(c.dir):
		d.File, d.Line, d.Cause, d.MayBeCrash = c.path(i), last.Lines+1, "the last write was not finished", true
	default:
		return
	}
	c.Damage = append(c.Damage, d)
}

func unpruned(first int64) string {
	return fmt.Sprintf("missing, with all before record %d, and no signed pruning covers it", first)
}

func rolledBack(name string, later Checkpoint) string {
	return fmt.Sprintf("missing: the ledger was rolled back or cut, as %s has %d records", name, later.Size)
}

// signer returns the key in use at the end of a segment that has no fault.
func (s *Segment) signer() PublicKey {
	end, _ := parseHeader(s.End) // Inspect wrote it
	return end.key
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
