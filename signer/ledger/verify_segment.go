package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"
)

// A segmentResult says how far a segment agrees with its own header.
type segmentResult struct {
	start, end state
	head       Checkpoint
	embedded   int64
	seen       []Checkpoint // numbered as kept ones are
	wanted     []Record     // by a check

	fault, badIndex *Fault
	// torn is the number of lines from the fault's batch on, if that is the
	// last in a plain segment: a crash can explain such a fault.
	torn int
	err  error
}

// A segmentReader checks a segment's pieces in turn.
type segmentReader struct {
	segmentResult
	verifier *verifier
	segment  segment
	lines    int   // that were sound
	index    index // as it should be
}

// verifySegment checks a segment. If it exists in both forms the plain one
// counts, but other tools may read the sealed one.
func (v *verifier) verifySegment(sc *scanner, seg segment) *segmentResult {
	r := v.verifyFile(sc, seg)
	if !seg.sealed && r.fault == nil && r.err == nil {
		seg.sealed = true
		if twin := v.verifyFile(sc, seg); twin.fault != nil {
			r.fault = twin.fault
		} else if twin.err == nil && !bytes.Equal(twin.start.header(), r.start.header()) {
			r.fault = &Fault{Record: seg.first, File: seg.path(), Line: 1, Cause: "this segment is of another ledger"}
		}
	}
	return r
}

// verifyFile checks one file, and its index if it has one.
func (v *verifier) verifyFile(sc *scanner, seg segment) *segmentResult {
	f, err := seg.open()
	if err != nil {
		return &segmentResult{err: err}
	}
	defer f.Close()
	stored, err := os.ReadFile(seg.indexPath())
	indexed := seg.sealed && err == nil
	if indexed {
		if r := (&segmentReader{verifier: v, segment: seg}); r.readIndexed(sc, f, stored) {
			return &r.segmentResult
		}
	}
	r := &segmentReader{verifier: v, segment: seg}
	if r.readWhole(sc, f); indexed && r.fault == nil && r.err == nil {
		r.badIndex = &Fault{Record: seg.first, File: seg.indexPath(),
			Cause: "this index does not match its segment, whose records are sound; the index can be deleted"}
	}
	return &r.segmentResult
}

// readIndexed reports whether the segment and its index are both sound.
func (r *segmentReader) readIndexed(sc *scanner, f *os.File, stored []byte) bool {
	x := decodeIndex(stored)
	if x == nil {
		return false
	}
	for n := range x.Blocks {
		if sc.scanBlock(r.segment, f, x, n, r.piece) != nil || r.fault != nil || len(r.index.Blocks) != n+1 {
			return false
		}
		r.index.Blocks[n].End = x.Blocks[n].End
		r.index.cut()
	}
	sum := crc32.NewIEEE()
	length, err := io.Copy(sum, io.NewSectionReader(f, 0, 1<<62))
	r.index.CRC = sum.Sum32()
	return err == nil && length == x.Blocks[len(x.Blocks)-1].End && bytes.Equal(r.index.encode(), stored)
}

func (r *segmentReader) readWhole(sc *scanner, f *os.File) {
	tail, err := sc.scan(sc.text(r.segment, f), true, r.piece)
	if unreadable := new(fs.PathError); errors.As(err, &unreadable) {
		r.err = err
		return
	}
	switch {
	case errors.Is(err, ErrVersion) && r.segment.first == 0 && r.verifier.published.Note == nil:
		r.err = fmt.Errorf("%s: %w", r.segment.path(), err)
	case r.fault != nil:
		if err != nil || len(tail) > 0 {
			r.torn = 0
		}
	case err != nil:
		r.fail(1, err.Error())
	case len(tail) > 0:
		r.fail(1, "not signed: no checkpoint follows it")
		r.torn = countLines(bytes.TrimSuffix(tail, []byte("\n"))) + 1
	case r.head.Note == nil:
		r.fail(1, "missing: the segment has no batch")
	}
	if r.segment.sealed || r.head.Note == nil {
		r.torn = 0
	}
}

// fail records a fault at a line of the piece that is being read.
func (r *segmentReader) fail(line int, cause string) {
	r.fault = &Fault{Record: max(r.end.tree.End, r.segment.first), File: r.segment.path(), Line: r.lines + line, Cause: cause}
}

func (r *segmentReader) piece(piece []byte, isHeader bool) error {
	at := &r.end
	if r.fault != nil {
		return r.fault
	}
	if isHeader {
		start, err := parseHeaderOf(piece, r.segment.first)
		if err == nil {
			r.start, *at, r.lines = start, start, 1
			at.tree = start.tree.clone()
		}
		return err
	}
	b, err := ParseStored(piece)
	if err != nil {
		r.fail(countLines(piece), err.Error())
		r.torn = tornLines(piece)
		return nil
	}
	span, fault := at.check(b, true)
	if fault != nil {
		r.fail(fault.Line, fault.Cause)
		r.fault.Record, r.torn = fault.Record, tornLines(piece)
		return nil
	}
	at.advance(b.Checkpoint, span)
	r.index.add(b, span, 0)
	r.head, r.lines = b.Checkpoint, r.lines+b.manifest.count()+1
	return r.note(b)
}

// tornLines counts the lines of a bad batch that reaches its checkpoint line, if
// a crash can explain it. A crash leaves holes, which read as NUL, and no edits.
func tornLines(piece []byte) int {
	if bytes.IndexByte(piece, 0) < 0 {
		return 0
	}
	return countLines(piece)
}

// note keeps what the verifier needs of a sound batch.
func (r *segmentReader) note(b *Stored) error {
	c := b.Checkpoint
	if c.Embedded {
		r.embedded += int64(b.manifest.count())
	}
	if c.Batch == r.verifier.published.Batch || slices.ContainsFunc(r.verifier.Kept, func(kept Checkpoint) bool { return kept.Batch == c.Batch }) {
		r.seen = append(r.seen, c)
	}
	wants := func(topic string) bool {
		return slices.ContainsFunc(r.verifier.Checks, func(check Check) bool { return check.Wants(topic) })
	}
	return b.selected(wants, func(record Record) error {
		record.Data = slices.Clone(record.Data)
		r.wanted = append(r.wanted, record)
		return nil
	})
}
