package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"tracekit/internal/atomicfile"
)

// ErrGap means that batches are missing between a mirror and what it was given.
var ErrGap = errors.New("earlier batches are missing")

// An Opening is what a mirror needs before a ledger's first remaining batch.
type Opening struct {
	Header    string   `json:"header"`
	Pruned    string   `json:"pruned,omitempty"`
	Key       string   `json:"key"`
	Handovers []string `json:"handovers,omitempty"`
}

// PrunedBatches returns the number of batches before the first that remains.
func PrunedBatches(dir string) (int64, error) {
	start, err := startOf(dir)
	return start.batches, err
}

func startOf(dir string) (state, error) {
	segments, err := someSegments(dir)
	if err != nil {
		return state{}, err
	}
	return segments[0].start()
}

// ReadOpening returns the opening of the ledger in dir.
func ReadOpening(dir string) (Opening, error) {
	start, err := startOf(dir)
	if err != nil {
		return Opening{}, err
	}
	pruned, err := os.ReadFile(filepath.Join(dir, prunedFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Opening{}, err
	}
	tip, err := ReadTip(dir)
	return Opening{string(start.header()), string(pruned), tip.Key.text, tip.Handovers}, err
}

// A Mirror copies another ledger, and takes only batches that it has verified.
// Its directory is a ledger with no private key. It is not safe for concurrent use.
type Mirror struct {
	store   *store
	trusted PublicKey
	failed  error // of a write, after which the mirror must be opened again
}

// OpenMirror opens or creates a mirror of the ledger that has, or once had, key.
func OpenMirror(dir string, key PublicKey) (*Mirror, error) {
	s, err := lockStore(dir)
	if err != nil {
		return nil, err
	}
	s.mirror = true
	if err = s.recover(); err == nil && s.batches > 0 && s.key.Name() != key.Name() {
		err = fmt.Errorf("%s mirrors the ledger %s, not %s", dir, s.key.Name(), key.Name())
	}
	if err != nil {
		return nil, errors.Join(err, s.close(false))
	}
	return &Mirror{store: s, trusted: key}, nil
}

// Head returns the latest checkpoint, which is zero while the mirror is empty.
func (m *Mirror) Head() Checkpoint { return m.store.head }

// Begin says where an empty mirror starts. Any other mirror only checks that it
// can go on from there. What is wrong with the opening itself is a [*Fault].
func (m *Mirror) Begin(o Opening) error {
	s := m.store
	start, err := parseHeader([]byte(o.Header))
	var keys []PublicKey
	var latest PublicKey
	if err == nil {
		latest, err = ParsePublicKey(o.Key)
	}
	if err == nil {
		err = Trusted(m.trusted, latest, o.Handovers)
		keys, _ = Keys(latest, o.Handovers)
	}
	retired := len(start.handovers)
	switch {
	case err != nil:
		return &Fault{Cause: err.Error()}
	case retired >= len(keys) || !keys[retired].Equal(start.key) || !slices.Equal(start.handovers, o.Handovers[:retired]):
		return &Fault{Cause: "the ledger starts with another key"}
	case prunedTo([]byte(o.Pruned), latest.Name(), keys[retired:]) < start.tree.End:
		return &Fault{Cause: unpruned(start.tree.End)}
	case s.head.Note != nil && start.batches > s.batches:
		return fmt.Errorf("%w: records %d to %d were pruned before they were mirrored", ErrGap, s.tree.End, start.tree.End-1)
	case s.head.Note != nil:
		return nil
	}
	if start.tree.End > 0 {
		if err := atomicfile.Write(filepath.Join(s.dir, prunedFile), []byte(o.Pruned), fileMode); err != nil {
			return err
		}
	}
	s.state = start
	return nil
}

// Append makes durable those of some whole batches that extend the mirror, up
// to the first that is wrong. It ignores batches that are numbered as ones it
// has. What is wrong is [ErrGap], a [*Fork] or a [*Fault].
func (m *Mirror) Append(raw []byte) error {
	s := m.store
	if m.failed != nil {
		return m.failed
	}
	if s.key.text == "" {
		return ErrGap
	}
	ahead := s.state
	ahead.tree = s.tree.clone()
	var sound []signedBatch
	var wrong error
	start, end := 0, 0 // of the sound batches in raw
	for end < len(raw) && wrong == nil {
		b, err := ParseStored(firstBatch(raw[end:]))
		switch {
		case err != nil:
			wrong = &Fault{Record: ahead.tree.End, Cause: err.Error()}
		case b.Checkpoint.Batch <= ahead.batches && len(sound) == 0:
			end += len(b.Raw)
			start = end
		case b.Checkpoint.Batch > ahead.batches+1:
			wrong = ErrGap
		default:
			span, fault := ahead.check(b, true)
			switch {
			case fault == nil:
				ahead.advance(b.Checkpoint, span)
				sound, end = append(sound, signedBatch{Stored: *b, span: span}), end+len(b.Raw)
			case fault.Cause == forked:
				wrong = &Fork{b.Checkpoint}
			default:
				wrong = &Fault{Record: fault.Record, Cause: fault.Cause}
			}
		}
	}
	if len(sound) == 0 {
		return wrong
	}
	m.failed = s.write(raw[start:end])
	if m.failed != nil {
		return m.failed
	}
	stale := s.head.Note == nil || !s.key.Equal(ahead.key)
	for i := range sound {
		s.took(&sound[i].Stored, sound[i].span)
	}
	s.committed()
	if stale {
		_ = s.publishKey() // for people; a verifier is given its key
	}
	return wrong
}

// firstBatch returns raw up to the end of its first checkpoint line, or all of it.
func firstBatch(raw []byte) []byte {
	end := 0
	for line := range bytes.Lines(raw) {
		end += len(line)
		if bytes.HasPrefix(line, []byte(checkpointPrefix)) {
			break
		}
	}
	return raw[:end]
}

// A Fork holds a validly signed checkpoint that contradicts a mirror.
type Fork struct{ Checkpoint Checkpoint }

func (f *Fork) Error() string {
	return fmt.Sprintf("the ledger's key signed another history, of %d records", f.Checkpoint.Size)
}

// Compare checks a checkpoint against the mirror's history. It returns ErrGap if
// the mirror has not got that far, and else nil, a [*Fork] or a [*Fault].
func (m *Mirror) Compare(c Checkpoint) error {
	s := m.store
	if c.Origin != m.trusted.Name() {
		return &Fault{Record: s.tree.End, Cause: fmt.Sprintf("signed by another key, of the ledger %q", c.Origin)}
	}
	if s.head.Note == nil || c.Batch > s.batches {
		return ErrGap
	}
	keys, _ := Keys(s.key, s.handovers) // checked as they came
	if !slices.ContainsFunc(keys, func(key PublicKey) bool { return c.SignedBy(key) == nil }) {
		return &Fault{Record: s.tree.End, Cause: "signed by another key"}
	}
	own := s.head
	if c.Batch < own.Batch {
		found := errors.New("found")
		if err := (&Cursor{Dir: s.dir, After: c.Batch - 1}).Batches(func(b *Stored) error {
			own = b.Checkpoint
			return found
		}); !errors.Is(err, found) {
			return err
		}
	}
	if own.Batch == c.Batch && own.Text() != c.Text() {
		return &Fork{c}
	}
	return nil
}

// Close releases the mirror.
func (m *Mirror) Close() error { return m.store.close(m.failed == nil) }
