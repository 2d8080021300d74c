package ledger

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/mod/sumdb/note"

	"tracekit/internal/atomicfile"
)

const prunedFormat = "tracekit-pruned/1\n%s\n%d\n"

// SessionPrefix starts the topics that the statement of a pruning names, as more may be stored under them.
const SessionPrefix = "session:"

// maxNamed is how many of those it names: the latest.
const maxNamed = 1 << 14

// A Pruning is the oldest part of a ledger, in whole segments.
type Pruning struct {
	// From and To bound its records. To is the first that stays.
	From     int64 `json:"from"`
	To       int64 `json:"to"`
	Segments int   `json:"segments"`
	Bytes    int64 `json:"bytes"`

	segments []segment
}

// PlanPruning finds the segments that were complete before a time.
func PlanPruning(dir string, before time.Time) (Pruning, error) { return PlanRetention(dir, before, 0) }

// PlanRetention finds the oldest segments: those that were complete before a time,
// and as many more as it takes to leave at most maxBytes, if that is not zero.
// The last segment always stays. A damaged segment is as old as the next sound one.
func PlanRetention(dir string, before time.Time, maxBytes int64) (Pruning, error) {
	files, err := Files(dir)
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: %w", dir, ErrNotLedger)
	}
	if err != nil {
		return Pruning{}, err
	}
	defer CloseFiles(files)
	var total int64
	for _, f := range files {
		total += f.Stamp.Size
	}
	p := Pruning{From: files[0].Stamp.First, To: files[0].Stamp.First}
	for i, f := range files[:len(files)-1] {
		tooLarge := maxBytes > 0 && total-p.Bytes > maxBytes
		if !tooLarge && !completeBefore(files[i:], before) {
			break
		}
		p.To, p.Segments, p.Bytes = files[i+1].Stamp.First, i+1, p.Bytes+f.Stamp.Size
		p.segments = append(p.segments, f.segment)
	}
	return p, nil
}

// completeBefore reports whether the first of the files was complete before a time.
func completeBefore(files []File, before time.Time) bool {
	for i, f := range files {
		s, _, err := Inspect(f, func(int, Record) {})
		if err != nil || s.Fault != nil {
			continue
		}
		if i > 0 {
			return s.Opened.Before(before)
		}
		tip, err := s.Tip()
		return err == nil && tip.Checkpoint.Time.Before(before)
	}
	return false
}

// Do signs a statement that the records may go, and deletes them. Without the
// statement, their absence would be a fault. It is safe beside a writer.
func (p Pruning) Do(key note.Signer) error {
	if len(p.segments) == 0 {
		return nil
	}
	dir := p.segments[0].dir
	kept, err := segment{dir: dir, first: p.To}.start()
	if err != nil {
		return fmt.Errorf("the first segment that would stay is damaged, so prune less or more: %w", err)
	}
	sessions, err := p.sessions(dir)
	if err != nil {
		return err
	}
	text := fmt.Sprintf(prunedFormat, kept.key.Name(), p.To) + strings.Join(sessions, "")
	signed, err := note.Sign(&note.Note{Text: text}, key)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, prunedFile)
	err = atomicfile.Write(path, signed, fileMode)
	if errors.Is(err, syscall.ENOSPC) && os.Remove(p.segments[0].path()) == nil {
		// A full disk is when people prune, so one segment goes first, to make room.
		err = atomicfile.Write(path, signed, fileMode)
	}
	if err != nil {
		return err
	}
	_ = os.RemoveAll(filepath.Join(dir, oldIndexDir))
	for _, seg := range p.segments {
		if err := os.Remove(seg.path()); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return atomicfile.SyncDir(filepath.Join(dir, recordsDir))
}

// sessions returns a line for each session that has lost records, in this pruning or an earlier one.
func (p Pruning) sessions(dir string) ([]string, error) {
	files, err := Files(dir)
	if err != nil {
		return nil, err
	}
	defer CloseFiles(files)
	earlier, _ := os.ReadFile(filepath.Join(dir, prunedFile)) // there may be none
	lines, seen := namedIn(string(earlier)), map[string]bool{}
	name := func(_ int, r Record) {
		if strings.HasPrefix(r.Topic, SessionPrefix) && !seen[r.Topic] {
			seen[strings.Clone(r.Topic)], lines = true, append(lines, topicLine(r.Topic))
		}
	}
	for _, f := range files {
		if f.Stamp.First < p.To {
			_, _, _ = Inspect(f, name) // pruning is how a ledger is rid of what cannot be read
		}
	}
	return lines[max(0, len(lines)-maxNamed):], nil
}

func topicLine(topic string) string {
	sum := sha256.Sum256([]byte(topic))
	return fmt.Sprintf("%x\n", sum[:8])
}

// namedIn returns the lines of a statement that name sessions.
func namedIn(statement string) []string {
	text, _, _ := strings.Cut(statement, "\n\n")
	lines := slices.Collect(strings.Lines(text + "\n"))
	return lines[min(len(lines), strings.Count(prunedFormat, "\n")):]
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

// LostRecordsOf reports whether a pruning says that it took records of a session's topic.
func (c *Chain) LostRecordsOf(topic string) bool {
	return slices.Contains(c.prunedSessions, topicLine(topic))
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
