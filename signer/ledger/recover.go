package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"tracekit/internal/atomicfile"
)

// recover continues from the last segment, and sets aside a write that a crash
// tore. It reads no other segment, so its time does not grow with the ledger.
// A ledger that has lost a committed batch is refused: to sign on top of it
// would hide the loss.
func (s *store) recover() error {
	segments, err := listSegments(s.dir)
	if err != nil {
		return err
	}
	published, _ := ReadCheckpoint(filepath.Join(s.dir, CheckpointFile)) // a crash may have damaged it
	var torn bool
	if len(segments) > 0 {
		s.segment = segments[len(segments)-1]
		if torn, err = s.replay(published); err != nil {
			const advice = "run tracekit verify, and use another directory"
			return fmt.Errorf("the ledger is damaged, so nothing is added to it (%s): %w", advice, err)
		}
	}
	if published.Batch > s.batches {
		return fmt.Errorf("%s has %d sound records, but had committed %d; restore it, or delete %s to go on without them",
			s.dir, s.tree.End, published.Size, filepath.Join(s.dir, CheckpointFile))
	}
	if len(segments) == 0 || s.segment.sealed {
		return nil
	}
	_ = os.Remove(segment{s.dir, s.segment.first, true}.path()) // from a seal that did not finish
	if s.file, err = os.OpenFile(s.segment.path(), os.O_RDWR|syscall.O_NOFOLLOW, 0); err != nil {
		return err
	}
	if torn {
		s.keepTail()
		if err := s.file.Truncate(s.length); err != nil {
			return err
		}
	}
	// The last batch may be whole, and yet neither on disk nor published.
	if err := s.file.Sync(); err != nil {
		return err
	}
	s.committed()
	return nil
}

// replay takes in the last segment's batches, up to a torn one.
func (s *store) replay(published Checkpoint) (torn bool, err error) {
	f, err := s.segment.open()
	if err != nil {
		return false, err
	}
	defer f.Close()
	var sc scanner
	var bad *Fault
	tail, err := sc.scan(sc.text(s.segment, f), true, func(piece []byte, isHeader bool) (err error) {
		switch {
		case isHeader:
			s.state, err = parseHeader(piece)
			s.length = int64(len(piece))
			return err
		case bad != nil && s.mirror:
			return nil
		case bad != nil:
			return bad // only the last batch can be torn
		}
		b, err := ParseStored(piece)
		if err != nil {
			bad = &Fault{Record: s.tree.End, Cause: err.Error()}
			return nil
		}
		// One signature vouches for all the records before it.
		span, fault := s.check(b, b.Checkpoint.Batch >= published.Batch)
		if fault != nil {
			bad = &Fault{Record: fault.Record, Cause: fault.Cause}
			return nil
		}
		differs := b.Checkpoint.Batch == published.Batch && !bytes.Equal(b.Checkpoint.Note, published.Note)
		if differs && published.SignedBy(s.key) == nil {
			return errors.New("the checkpoint file is from another history")
		}
		s.took(b, span)
		return nil
	})
	torn = bad != nil || len(tail) > 0
	if err == nil && (s.head.Note == nil || torn && s.segment.sealed) {
		err = errors.New("it does not end with a sound batch")
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", s.segment.path(), err)
	}
	return torn, err
}

// keepTail copies what follows the last batch, for a person to look at. It was
// never acknowledged, so a disk too full for the copy does not stop the writer.
func (s *store) keepTail() {
	dir := filepath.Join(s.dir, tornDir)
	_ = os.MkdirAll(dir, dirMode)
	name := fmt.Sprintf("%016d-%d", s.tree.End, time.Now().UnixMilli())
	_ = atomicfile.Fill(filepath.Join(dir, name), fileMode, func(f *os.File) error {
		_, err := io.Copy(f, io.NewSectionReader(s.file, s.length, MaxBatch))
		return err
	})
}
