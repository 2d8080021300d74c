package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sort"
	"time"
)

// pollInterval is how often Follow looks for more. A look is one stat.
const pollInterval = 100 * time.Millisecond

// Read calls fn for each committed record from the index from on. It is safe
// beside a writer. It stops at fn's first error, and returns it.
func Read(dir string, from int64, fn func(Record) error) error {
	return (&Cursor{Dir: dir, From: from}).Batches(recordsFrom(from, fn))
}

// Select is Read for the records whose topic is wanted, from the first on.
func Select(dir string, want func(topic string) bool, fn func(Record) error) error {
	return (&Cursor{Dir: dir}).Batches(func(b *Stored) error { return b.selected(want, fn) })
}

// Follow is like Read, and then waits for more records until ctx ends.
func Follow(ctx context.Context, dir string, from int64, fn func(Record) error) error {
	cursor, each := &Cursor{Dir: dir, From: from}, recordsFrom(from, fn)
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		if err := cursor.Batches(func(b *Stored) error { return cmp.Or(each(b), ctx.Err()) }); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
		}
	}
}

func recordsFrom(from int64, fn func(Record) error) func(*Stored) error {
	return func(b *Stored) error {
		return b.Records(func(r Record) error {
			if r.Index < from {
				return nil
			}
			return fn(r)
		})
	}
}

// A Cursor reads a ledger's batches as it grows.
type Cursor struct {
	Dir string
	// From and After leave out the batches whose checkpoint has a Size below
	// From, or a Batch up to After.
	From, After int64

	scanner scanner
	segment segment
	offset  int64      // in the segment's text
	last    Checkpoint // that the cursor has passed
	atEnd   bool
}

// Batches calls fn for each batch that it has not yet given, and returns at the
// end of the ledger. If fn fails, the next call gives that batch again.
func (c *Cursor) Batches(fn func(*Stored) error) error {
	if c.atEnd && !c.grown() {
		return nil
	}
	c.atEnd = false
	segments, err := listSegments(c.Dir)
	if err != nil {
		return err
	}
	if c.After > 0 && c.offset == 0 {
		later := sort.Search(len(segments), func(i int) bool {
			start, err := segments[i].start()
			return err != nil || start.batches > c.After
		})
		segments = segments[max(later-1, 0):]
	}
	for i, seg := range segments {
		if seg.first < c.segment.first || i+1 < len(segments) && segments[i+1].first < c.From {
			continue
		}
		if seg.first != c.segment.first {
			c.offset = 0
		}
		if err := c.read(seg, fn); err != nil {
			return err
		}
	}
	c.atEnd, c.scanner = c.last.Batch > 0, scanner{} // a waiting cursor holds no memory
	return nil
}

// Last returns the last checkpoint that the cursor has given or left out.
func (c *Cursor) Last() Checkpoint { return c.last }

// grown reports whether the ledger may have changed since the cursor reached
// its end.
func (c *Cursor) grown() bool {
	info, err := os.Stat(c.segment.path())
	if !c.segment.sealed || err != nil {
		return err != nil || info.Size() != c.offset
	}
	next := segment{dir: c.Dir, first: c.last.Size}
	f, err := next.open()
	if err == nil {
		f.Close()
	}
	return !errors.Is(err, fs.ErrNotExist)
}

func (c *Cursor) read(seg segment, fn func(*Stored) error) error {
	f, err := seg.open()
	if err != nil {
		return err
	}
	defer f.Close()
	c.segment = seg
	text, err := c.rest(f)
	if err != nil {
		return err
	}
	var stopped error
	_, err = c.scanner.scan(text, c.offset == 0, func(piece []byte, isHeader bool) error {
		b, err := parsePiece(piece, isHeader)
		if b != nil && err == nil {
			if c.last.Batch > 0 && b.Checkpoint.Batch != c.last.Batch+1 {
				return &Fault{Record: c.last.Size, Cause: "missing; run tracekit verify"}
			}
			if b.Checkpoint.Size >= c.From && b.Checkpoint.Batch > c.After {
				stopped = fn(b)
				if stopped != nil {
					return stopped
				}
			}
			c.last = b.Checkpoint
		}
		if err == nil {
			c.offset += int64(len(piece))
		}
		return err
	})
	return readError(seg, stopped, err)
}

// rest returns the segment's text from the cursor on.
func (c *Cursor) rest(f *os.File) (io.Reader, error) {
	if c.segment.sealed {
		text := c.scanner.text(c.segment, f)
		_, err := io.CopyN(io.Discard, text, c.offset)
		return text, err
	}
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() < c.offset {
		return nil, &Fault{Record: c.last.Size, File: f.Name(), Cause: "cut short while it was being read"}
	}
	return io.NewSectionReader(f, c.offset, info.Size()-c.offset), nil
}

// parsePiece returns the batch that a piece is, or nil for a sound header.
func parsePiece(piece []byte, isHeader bool) (*Stored, error) {
	if isHeader {
		_, err := parseHeader(piece)
		return nil, err
	}
	return ParseStored(piece)
}

// readError returns a callback's error as it is, and names the file in others.
func readError(seg segment, stopped, err error) error {
	if stopped != nil || err == nil {
		return stopped
	}
	return fmt.Errorf("%s: %w", seg.path(), err)
}
