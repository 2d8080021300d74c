package ledger

import (
	"fmt"
	"slices"
)

// Select calls fn, in the ledger's order, for each committed record whose topic
// is wanted. It decompresses only the blocks that hold one.
func Select(dir string, want func(topic string) bool, fn func(Record) error) error {
	segments, err := listSegments(dir)
	if err != nil {
		return err
	}
	return walk(segments, walker{want: want, batch: func(b *Stored) error { return b.selected(want, fn) }})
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

// A walker visits a ledger, and passes over the blocks that hold no wanted topic.
type walker struct {
	want  func(topic string) bool
	batch func(*Stored) error
	// skip, if set, gets the span of each block that is passed over. A block
	// that reaches until is not passed over.
	skip  func(Span) error
	until int64

	scanner scanner
	next    int64 // the index that should come next, or -1
}

func walk(segments []segment, w walker) (err error) {
	w.next = -1
	for i := 0; i < len(segments) && err == nil; i++ {
		err = w.visit(segments[i], readIndex(segments[i]))
	}
	return err
}

func (w *walker) visit(seg segment, x *index) error {
	f, err := seg.open()
	if err != nil {
		return err
	}
	defer f.Close()
	var stopped error
	each := func(piece []byte, isHeader bool) error {
		b, err := parsePiece(piece, isHeader)
		if b == nil || err != nil {
			return err
		}
		if err := w.pass(b.First(), b.Checkpoint.Size); err != nil {
			return err
		}
		stopped = w.batch(b)
		return stopped
	}
	if x == nil {
		_, err := w.scanner.scan(w.scanner.text(seg, f), true, each)
		return readError(seg, stopped, err)
	}
	for n := 0; n < len(x.Blocks) && err == nil; n++ {
		if block := &x.Blocks[n]; block.has(w.want) || w.skip != nil && block.Size >= w.until {
			err = w.scanner.scanBlock(seg, f, x, n, each)
		} else if err = w.pass(block.First, block.Size); err == nil && w.skip != nil {
			err = w.skip(block.span())
		}
	}
	return readError(seg, stopped, err)
}

// pass checks that no records lie between those visited and the next ones.
func (w *walker) pass(first, end int64) error {
	if w.next >= 0 && first != w.next {
		return &Fault{Record: w.next, Cause: fmt.Sprintf("record %d is in its place; run tracekit verify", first)}
	}
	w.next = end
	return nil
}
