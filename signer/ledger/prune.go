package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"golang.org/x/mod/sumdb/note"
)

const prunedFormat = "tracekit-pruned/1\n%s\n%d\n"

// A Pruning is the oldest part of a ledger, in whole segments.
type Pruning struct {
	// From and To bound its records. To is the first that stays.
	From     int64 `json:"from"`
	To       int64 `json:"to"`
	Segments int   `json:"segments"`
	Bytes    int64 `json:"bytes"`

	segments []segment
	origin   string
}

// PlanPruning finds the segments that were complete before a time. The last
// segment always stays.
func PlanPruning(dir string, before time.Time) (Pruning, error) {
	segments, err := someSegments(dir)
	if err != nil {
		return Pruning{}, err
	}
	p := Pruning{From: segments[0].first, To: segments[0].first}
	for i, seg := range segments[:len(segments)-1] {
		tip, err := seg.tip()
		if err != nil {
			return Pruning{}, err
		}
		if !tip.Checkpoint.Time.Before(before) {
			break
		}
		info, err := os.Stat(seg.path())
		if err != nil {
			return Pruning{}, err
		}
		p.To, p.Segments, p.Bytes = tip.Checkpoint.Size, i+1, p.Bytes+info.Size()
		p.segments, p.origin = segments[:i+1], tip.Checkpoint.Origin
	}
	return p, nil
}

// Do signs a statement that the records may go, and deletes them. Without the
// statement, their absence would be a fault. It is safe beside a writer.
func (p Pruning) Do(key note.Signer) error {
	if len(p.segments) == 0 {
		return nil
	}
	dir := p.segments[0].dir
	signed, err := note.Sign(&note.Note{Text: fmt.Sprintf(prunedFormat, p.origin, p.To)}, key)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, prunedFile)
	if err = WriteFile(path, signed, fileMode); errors.Is(err, syscall.ENOSPC) {
		// A full disk is when people prune, and these indexes are about to go.
		for _, seg := range p.segments {
			_ = os.Remove(seg.indexPath())
		}
		err = WriteFile(path, signed, fileMode)
	}
	if err != nil {
		return err
	}
	for _, seg := range p.segments {
		if err := os.Remove(seg.indexPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := os.Remove(seg.path()); err != nil {
			return err
		}
	}
	return syncDir(filepath.Join(dir, recordsDir))
}

// prunedTo returns the number of records that one of keys allowed to go.
func prunedTo(signed []byte, origin string, keys []PublicKey) (size int64) {
	for _, key := range slices.Backward(keys) {
		var stated string
		if text, err := key.Signed(signed); err == nil {
			if _, err := fmt.Sscanf(text, prunedFormat, &stated, &size); err == nil && stated == origin {
				return size
			}
		}
	}
	return 0
}

// Describe says in a sentence what was deleted, or would be.
func (p Pruning) Describe(done bool) string {
	if p.Segments == 0 {
		return "Nothing to prune: only whole segments go, and never the last."
	}
	verb := "Would prune"
	if done {
		verb = "Pruned"
	}
	return fmt.Sprintf("%s records %d to %d: %d segments, %d bytes.", verb, p.From, p.To-1, p.Segments, p.Bytes)
}
