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

// sizes are choices of the writer, on which no reader relies.
type sizes struct {
	segment int64 // seal a segment that has reached this
	closing int64 // or this, when the writer closes
	block   int64 // start another block after this
}

var defaultSizes = sizes{segment: 8 << 20, closing: 256 << 10, block: 512 << 10}

// A store holds a ledger's lock and appends batches to its files. Writer signs
// batches for it, and Mirror checks batches for it.
type store struct {
	state
	dir   string
	sizes sizes
	// mirror is set when one write can hold, and so tear, several batches.
	mirror bool
	// lock is one byte long from open until a close that left no torn write.
	lock *os.File
	head Checkpoint

	// The open segment, if file is set.
	file    *os.File
	segment segment
	length  int64
	// cuts are the offsets at which its blocks end, but for the last.
	cuts []int64
}

// lockStore creates dir if need be, and takes its lock.
func lockStore(dir string) (*store, error) {
	if err := os.MkdirAll(filepath.Join(dir, recordsDir), dirMode); err != nil {
		return nil, err
	}
	lock, err := os.OpenFile(filepath.Join(dir, lockFile), os.O_RDWR|os.O_CREATE|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, err
	}
	if err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		err = fmt.Errorf("%s: %w", dir, ErrLocked)
	}
	if err == nil {
		// Growing a file needs no block, so this works on a full disk.
		parent := filepath.Dir(filepath.Clean(dir))
		err = errors.Join(lock.Truncate(1), lock.Sync(), atomicfile.SyncDir(dir), atomicfile.SyncDir(parent))
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return &store{dir: dir, lock: lock, sizes: defaultSizes}, nil
}

// closedAt returns when the last writer closed the ledger, and whether it left
// no torn write. A writer that crashed or is still at work has a lock, so a
// ledger without one counts as closed.
func closedAt(dir string) (at time.Time, clean bool) {
	info, err := os.Stat(filepath.Join(dir, lockFile))
	if err != nil {
		return time.Time{}, true
	}
	return info.ModTime(), info.Size() == 0
}

// write puts batches after the last one, and leaves the state alone. After an
// error it may only be called with the same bytes, which a reader may have seen.
func (s *store) write(raw []byte) (err error) {
	if s.file == nil {
		// A segment appears with its first batch, so a header is never torn.
		seg, header := segment{dir: s.dir, first: s.tree.End}, s.header()
		err = atomicfile.Fill(seg.path(), fileMode, func(f *os.File) error {
			_, err := io.Copy(f, io.MultiReader(bytes.NewReader(header), bytes.NewReader(raw)))
			return err
		})
		if err == nil {
			s.segment, s.length, s.cuts = seg, int64(len(header)), nil
			s.file, err = os.OpenFile(seg.path(), os.O_RDWR|syscall.O_NOFOLLOW, 0)
		}
		return err
	}
	if _, err := s.file.WriteAt(raw, s.length); err != nil {
		return err
	}
	return s.file.Sync()
}

// took accounts for a batch that is in the open segment.
func (s *store) took(b *Stored, span Span) {
	s.advance(b.Checkpoint, span)
	s.head = b.Checkpoint
	s.length += int64(len(b.Raw))
	var lastCut int64
	if len(s.cuts) > 0 {
		lastCut = s.cuts[len(s.cuts)-1]
	}
	if s.length-lastCut >= s.sizes.block {
		s.cuts = append(s.cuts, s.length)
	}
}

// committed does what can wait until a batch is durable. If the disk is too
// full for that, it is done after a later batch.
func (s *store) committed() {
	_ = s.publish(false)
	_ = s.seal(s.sizes.segment)
}

// publish copies the latest durable checkpoint to a file of its own. It
// overwrites in place, as a rename for each batch would cost another flush.
func (s *store) publish(durably bool) error {
	f, err := os.OpenFile(filepath.Join(s.dir, CheckpointFile), os.O_WRONLY|os.O_CREATE|syscall.O_NOFOLLOW, fileMode)
	if err != nil {
		return err
	}
	if _, err = f.Write(s.head.Note); err == nil {
		err = f.Truncate(int64(len(s.head.Note)))
	}
	if durably {
		err = errors.Join(err, f.Sync())
	}
	return errors.Join(err, f.Close())
}

// close releases the ledger. It is clean unless a write has failed.
func (s *store) close(clean bool) error {
	var err error
	if clean && s.head.Note != nil {
		_ = s.seal(s.sizes.closing) // a plain segment is as good, only larger
		clean = s.publish(true) == nil
	}
	if clean {
		err = s.lock.Truncate(0)
	}
	if s.file != nil {
		err = errors.Join(err, s.file.Close())
	}
	return errors.Join(err, s.lock.Close())
}
