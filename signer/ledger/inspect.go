package ledger

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"tracekit/internal/recent"
)

// ErrChanged means that a file is no longer what [Inspect] found.
var ErrChanged = errors.New("changed while it was being read")

// A Segment is what [Inspect] found in one file: how far the file agrees with
// its own header. [Chain] sets segments against each other and against a key.
type Segment struct {
	Stamp Stamp
	// Start is a digest of the header, and End the header that should come next.
	Start, End []byte
	// Span is that of its sound records.
	Span Span
	// Opened is the time of its first checkpoint. Head is its last that can be
	// read, which after a Fault nobody has vouched for.
	Opened time.Time
	Head   []byte
	// Handovers are those of its header and its batches. Each bears its own signatures.
	Handovers []string
	// Served is set if the system signer signed any of it.
	Served bool
	// Lines counts its sound lines, and Unsigned those after them that a crash may have left.
	Lines, Unsigned int
	// Later is set if its header names a later format.
	Later bool
	// Fault is the first, if there is any. Its File is left for the reader to fill in.
	Fault *Fault
}

// A Block is a part of a file that can be read alone. A file with a fault is one block.
type Block struct {
	Offset, Length int64
	// Digest is of its bytes, which were verified. To check it is to verify them again.
	Digest []byte
	Span   Span
}

// A Visitor gets each record with the number of its block. If a fault is found
// later, all records are in block 0.
type Visitor func(block int, r Record)

// Inspect verifies a file and gives its records to visit. It reads round
// damage: from the first fault on it gives each record that still has its
// tag. An error means that it could not find out.
func Inspect(f File, visit Visitor) (*Segment, []Block, error) {
	return inspect(f, visit, nil)
}

// inspect is Inspect, and also gives onBatch each sound batch, if it is set.
func inspect(f File, visit Visitor, onBatch func(*Stored)) (*Segment, []Block, error) {
	in := &inspection{Segment: Segment{Stamp: f.Stamp, Span: emptySpan(f.Stamp.First)}, visit: visit, onBatch: onBatch}
	if err := f.checkSize(); err != nil {
		in.fail(1, err.Error())
		return &in.Segment, nil, nil
	}
	data, err := f.read(0, f.Stamp.Size)
	if errors.Is(err, syscall.EIO) {
		in.fail(1, err.Error())
		return &in.Segment, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	blocks := in.finish(data)
	return &in.Segment, blocks, nil
}

// Extend is Inspect for a sound, unsealed file that has grown since: it
// verifies and visits only what is new. It fails with [ErrChanged] otherwise.
func Extend(f File, old *Segment, blocks []Block, visit Visitor) (*Segment, []Block, error) {
	if f.Stamp.Sealed || old.Stamp.Sealed || old.Fault != nil || f.Stamp.Size > maxSegment {
		return nil, nil, ErrChanged
	}
	data, err := f.read(0, f.Stamp.Size)
	if err != nil {
		return nil, nil, err
	}
	in := &inspection{Segment: *old, blocks: slices.Clip(blocks), visit: visit}
	for _, b := range blocks {
		in.cutAt = b.Offset + b.Length
		if in.cutAt > int64(len(data)) || !b.holds(data[b.Offset:in.cutAt]) {
			return nil, nil, ErrChanged
		}
	}
	if in.state, err = parseHeader(old.End); err != nil {
		return nil, nil, ErrChanged
	}
	in.Stamp, in.Span = f.Stamp, old.Span.clone()
	blocks = in.finish(data)
	return &in.Segment, blocks, nil
}

func (b Block) holds(data []byte) bool { return bytes.Equal(digest(data), b.Digest) }

func digest(data []byte) []byte {
	sum := sha256.Sum256(data)
	return sum[:]
}

// An inspection takes a file's text in order.
type inspection struct {
	Segment
	blocks  []Block
	visit   Visitor
	onBatch func(*Stored)

	state state
	cutAt int64 // the offset at which the open block begins
	open  Span  // of that block
}

// finish takes the rest of a file's bytes, and returns all its blocks.
func (in *inspection) finish(data []byte) []Block {
	in.open, in.Unsigned = emptySpan(in.Span.End), 0
	var tail []byte
	if in.Stamp.Sealed {
		tail = in.sealed(data)
	} else {
		tail = in.plain(data)
	}
	switch {
	case len(tail) > 0 && (in.Stamp.Sealed || in.Head == nil):
		in.fail(1, unsigned)
	case in.Head == nil:
		in.fail(1, "missing: the segment has no batch")
	case len(tail) > 0:
		in.Unsigned = countLines(tail[:len(tail)-1]) + 1
	}
	if in.Fault != nil {
		in.End = nil
		return []Block{{Length: int64(len(data)), Digest: digest(data)}}
	}
	in.End = in.state.header()
	return in.blocks
}

const unsigned = "not signed: no checkpoint follows it"

func (in *inspection) plain(data []byte) (tail []byte) {
	at := in.cutAt
	splitBatches(data[at:], at == 0, func(piece []byte, isHeader bool) {
		// A crash leaves holes in the last write, which read as NUL, and no edits.
		if isLast := int(at)+len(piece) == len(data); isLast && bytes.IndexByte(piece, 0) >= 0 {
			return
		}
		in.take(piece, isHeader)
		at += int64(len(piece))
		if at-in.cutAt >= defaultSizes.block {
			in.cut(data, at)
		}
	})
	in.cut(data, at)
	return data[at:]
}

func (in *inspection) sealed(data []byte) (tail []byte) {
	atStart, room := true, maxSegment
	var text []byte
	for at := 0; at < len(data); {
		length, err := frameLength(data[at:]), errors.New("no zstd frame starts here")
		frame := data[at : at+length]
		size := len(tail) + textLength(frame)
		room -= size
		if room < 0 {
			in.fail(1, fmt.Sprintf("it holds more text than the limit of %d bytes", maxSegment))
			return nil
		}
		text = append(slices.Grow(text[:0], size), tail...)
		if length > 0 {
			text, err = decoder().DecodeAll(frame, text)
		}
		if err != nil {
			in.fail(1, "it cannot be decompressed: "+err.Error())
		}
		tail = splitBatches(text, atStart, func(piece []byte, isHeader bool) {
			in.take(piece, isHeader)
			atStart = false
		})
		if err != nil {
			skipped, _, _ := bytes.Cut(data[at+1:], []byte(frameMagic))
			length, tail, atStart = 1+len(skipped), nil, false
		}
		at += length
		if len(tail) == 0 {
			in.cut(data, int64(at))
		}
		if len(tail) == 0 && len(text) > 0 && in.Fault == nil {
			room = maxSegment
		}
	}
	return tail
}

// splitBatches is [scanner.scan] for text that is in memory.
func splitBatches(text []byte, atStart bool, fn func(piece []byte, isHeader bool)) (tail []byte) {
	start, at := 0, 0
	for line := range bytes.Lines(text) {
		at += len(line)
		ends := atStart || bytes.HasPrefix(line, []byte(checkpointPrefix))
		if ends && line[len(line)-1] == '\n' {
			fn(text[start:at:at], atStart)
			start, atStart = at, false
		}
	}
	return text[start:]
}

// cut ends the open block at an offset.
func (in *inspection) cut(data []byte, at int64) {
	if in.Fault != nil || at == in.cutAt {
		return
	}
	in.blocks = append(in.blocks, Block{in.cutAt, at - in.cutAt, digest(data[in.cutAt:at]), in.open})
	in.cutAt, in.open = at, emptySpan(in.Span.End)
}

// fail notes a fault at a line of the piece that is being read, unless one came before.
func (in *inspection) fail(line int, cause string) {
	if in.Fault == nil {
		in.Fault = &Fault{Record: in.Span.End, Line: in.Lines + line, Cause: cause}
	}
}

func (in *inspection) take(piece []byte, isHeader bool) {
	if isHeader {
		in.header(piece)
		return
	}
	b, err := ParseStored(piece)
	if err != nil {
		in.fail(countLines(piece), err.Error())
		return
	}
	if in.Head == nil {
		in.Opened = b.Checkpoint.Time
	}
	in.Head, in.Served = b.Checkpoint.Note, in.Served || !b.Checkpoint.Embedded
	if b.Checkpoint.to != "" {
		in.Handovers = append(slices.Clip(in.Handovers), string(b.Checkpoint.Note))
	}
	if in.Fault == nil && in.sound(b) {
		_ = b.Records(func(r Record) error { // a sound batch has all its records
			in.visit(len(in.blocks), r)
			return nil
		})
		return
	}
	b.tagged(func(r Record) { in.visit(0, r) })
}

func (in *inspection) header(line []byte) {
	start, err := parseHeaderOf(line, in.Stamp.First)
	in.Later = errors.Is(err, ErrVersion)
	if err != nil {
		in.fail(1, err.Error())
		return
	}
	in.state, in.Start, in.Handovers, in.Lines = start, digest(line), start.handovers, 1
}

// sound takes in a batch if it is the one to come next, and else notes the fault.
func (in *inspection) sound(b *Stored) bool {
	span, fault := in.state.check(b, true)
	if fault != nil {
		in.fail(fault.Line, fault.Cause)
		in.Fault.Record = fault.Record
		return false
	}
	if in.onBatch != nil {
		in.onBatch(b)
	}
	in.state.advance(b.Checkpoint, span)
	in.Span.join(span)
	in.open.join(span)
	in.Lines += b.manifest.count() + 1
	return true
}

// tagged calls fn, in order, for each line of a damaged batch whose tag the manifest has.
func (b *Stored) tagged(fn func(Record)) {
	found := map[[TagSize]byte][]byte{}
	for line := range bytes.Lines(b.lines) {
		leaf := tlog.RecordHash(line[:len(line)-1])
		found[[TagSize]byte(leaf[:])] = line[:len(line)-1]
	}
	n := 0
	for run := range slices.Chunk(b.manifest.Runs, 2) {
		topic := unescapeTopic(b.manifest.Topics[run[0]])
		for range run[1] {
			if data := found[[TagSize]byte(b.manifest.Tags[n*TagSize:])]; data != nil {
				fn(Record{Index: b.First() + int64(n), Topic: topic, Data: data})
			}
			n++
		}
	}
}

// Check verifies that the file still has these blocks.
func (f File) Check(blocks []Block) error {
	for _, b := range blocks {
		if _, err := f.block(b); err != nil {
			return err
		}
	}
	return nil
}

func (f File) block(b Block) ([]byte, error) {
	data, err := f.read(b.Offset, b.Length)
	if err == nil && !b.holds(data) {
		err = fmt.Errorf("%s: %w", f.segment.path(), ErrChanged)
	}
	return data, err
}

// ReadBlock verifies one block of a segment, and gives fn the records that [Inspect] gave.
// Of the files that [Files] listed together, one goroutine at a time may call it.
func (f File) ReadBlock(s *Segment, b Block, fn func(Record) error) error {
	if s.Fault != nil {
		return f.readDamaged(b, fn)
	}
	batches, err := f.batches(b)
	for _, batch := range batches {
		if err == nil {
			err = batch.Records(fn)
		}
	}
	return err
}

func (f File) readDamaged(b Block, fn func(Record) error) error {
	text, err := f.block(b)
	if err != nil {
		return err
	}
	in := &inspection{Segment: Segment{Stamp: f.Stamp, Span: emptySpan(f.Stamp.First)}}
	in.visit = func(_ int, r Record) {
		if err == nil {
			err = fn(r)
		}
	}
	in.finish(text)
	return err
}

// latestBlocks holds the batches of the blocks that were read last, by their digests.
// One query reads the same few again and again.
type latestBlocks = recent.Map[string, []*Stored]

func (f File) batches(b Block) ([]*Stored, error) {
	const remembered = 10
	batches, ok := f.latest.Use(string(b.Digest), remembered)
	if ok {
		return batches, nil
	}
	text, err := f.block(b)
	if err == nil && f.Stamp.Sealed {
		text, err = decoder().DecodeAll(text, nil)
	}
	splitBatches(text, b.Offset == 0, func(piece []byte, isHeader bool) {
		if err != nil || isHeader {
			return
		}
		var batch *Stored
		batch, err = ParseStored(piece)
		batches = append(batches, batch)
	})
	if err != nil {
		return nil, err
	}
	f.latest.Put(string(b.Digest), batches, remembered)
	return batches, nil
}
