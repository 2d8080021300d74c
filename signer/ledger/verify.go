package ledger

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/sumdb/note"
)

// A Check examines records after they have been verified, in the ledger's order.
type Check interface {
	// Wants selects records by topic. It is called concurrently.
	Wants(topic string) bool
	// Record and Done return a [*Fault] to fail the verification, and any
	// other error if they cannot do their job.
	Record(Record) error
	Done() error
}

// VerifyOptions are the optional parts of a verification.
type VerifyOptions struct {
	// Kept are checkpoints from elsewhere, which the ledger must contain.
	Kept []Checkpoint
	// Pruners may sign a pruning, as the ledger's own keys may.
	Pruners []note.Verifier
	Checks  []Check
}

// A Result says how much of a ledger is as it was signed.
type Result struct {
	// The records from First up to Head.Size are verified. First is zero unless
	// the ledger was pruned.
	First int64      `json:"first"`
	Head  Checkpoint `json:"checkpoint,omitzero"`
	// Embedded counts those of them that an embedded signer signed.
	Embedded  int64 `json:"embedded"`
	Rotations int   `json:"rotations"`
	// Unsigned counts the lines after Head of a write that is torn or under way.
	Unsigned int `json:"unsigned"`
	// Fault is the first one, if there is any.
	Fault *Fault `json:"fault,omitempty"`
}

// Verify checks the ledger in dir against a key: the one in use, or one that
// has handed over to it. An error means that it could not find out. It is safe
// beside a writer.
func Verify(dir string, key PublicKey, options VerifyOptions) (Result, error) {
	v := &verifier{VerifyOptions: options, dir: dir, key: key}
	err := v.run()
	if errors.As(err, &v.Fault) {
		err = nil
	}
	return v.Result, err
}

type verifier struct {
	VerifyOptions
	Result
	dir       string
	key       PublicKey
	published Checkpoint

	start, end state
	badIndex   *Fault // named only if no record is wrong
	// seen holds the ledger's own checkpoints that are numbered as kept ones are.
	seen map[int64]Checkpoint
}

func (v *verifier) run() error {
	// A writer moves these last, so they are read first.
	closed, clean := closedAt(v.dir)
	publishedPath := filepath.Join(v.dir, CheckpointFile)
	published, publishedErr := ReadCheckpoint(publishedPath)
	v.published, v.seen = published, map[int64]Checkpoint{}
	segments, err := someSegments(v.dir)
	if errors.Is(err, ErrNotLedger) && publishedErr == nil {
		return &Fault{File: filepath.Join(v.dir, recordsDir), Cause: "missing, with all the others"}
	} else if err != nil {
		return err
	}

	last, err := v.verifySegments(segments)
	if err != nil {
		return err
	}
	closedNow, cleanNow := closedAt(v.dir)
	crashed := !clean || !cleanNow || !closedNow.Equal(closed)
	if last.torn > 0 && crashed && v.Head.Batch >= max(published.Batch, 1) {
		v.Unsigned, last.fault = last.torn, nil
	}
	if err := cmp.Or(v.trust(last.fault), v.checkStart(segments[0])); err != nil {
		return err
	}
	if last.fault != nil {
		return last.fault
	}
	for _, kept := range v.Kept {
		if err := v.contains(kept, "the kept checkpoint"); err != nil {
			return err
		}
	}
	if publishedErr == nil {
		if !crashed || !v.readTorn(published, publishedPath) {
			err = v.contains(published, publishedPath)
		}
	} else if !crashed && !errors.Is(publishedErr, fs.ErrNotExist) && !errors.Is(publishedErr, fs.ErrPermission) {
		err = &Fault{Record: v.Head.Size, Cause: publishedErr.Error()}
	}
	if err == nil && v.badIndex != nil {
		err = v.badIndex
	}
	if err == nil {
		err = v.checkStrays()
	}
	for _, check := range v.Checks {
		if err == nil {
			err = check.Done()
		}
	}
	return err
}

// verifySegments checks segments side by side, and joins the results in order.
// It returns the last that it looked at, which holds the fault if there is one.
func (v *verifier) verifySegments(segments []segment) (last *segmentResult, err error) {
	workers := min(runtime.GOMAXPROCS(0), 8)
	var running sync.WaitGroup
	defer running.Wait()
	scanners := make([]scanner, workers)
	results := make([]chan *segmentResult, len(segments))
	launch := func(i int) {
		if i < len(segments) {
			results[i] = make(chan *segmentResult, 1)
			running.Go(func() { results[i] <- v.verifySegment(&scanners[i%workers], segments[i]) })
		}
	}
	for i := range workers {
		launch(i)
	}
	for i, seg := range segments {
		last = <-results[i]
		launch(i + workers)
		if last.err != nil {
			return nil, last.err
		}
		if i == 0 {
			v.start, v.First = last.start, last.start.tree.End
		} else if fault := v.follows(seg, last); fault != nil {
			return &segmentResult{fault: fault}, nil
		}
		if i < len(segments)-1 {
			last.torn = 0
		}
		if err := v.take(last); err != nil || last.fault != nil {
			return last, err
		}
	}
	return last, nil
}

// follows checks that a segment starts where the one before it ended.
func (v *verifier) follows(seg segment, r *segmentResult) *Fault {
	fault := &Fault{Record: v.end.tree.End, File: seg.path()}
	switch {
	case seg.first > v.end.tree.End:
		fault.Cause = fmt.Sprintf("missing, with all before record %d, where this file starts", seg.first)
	case r.start.key.text == "":
		fault.Line, fault.Cause = r.fault.Line, r.fault.Cause
	case !bytes.Equal(r.start.header(), v.end.header()):
		fault.Line, fault.Cause = 1, "this segment does not continue the one before it"
	default:
		return nil
	}
	return fault
}

func (v *verifier) take(r *segmentResult) error {
	v.end, v.Embedded, v.Rotations = r.end, v.Embedded+r.embedded, len(r.end.handovers)
	v.badIndex = cmp.Or(v.badIndex, r.badIndex)
	if r.head.Note != nil {
		v.Head = r.head
	}
	for _, c := range r.seen {
		v.seen[c.Batch] = c
	}
	for _, record := range r.wanted {
		for _, check := range v.Checks {
			if !check.Wants(record.Topic) {
				continue
			}
			if err := check.Record(record); err != nil {
				return err
			}
		}
	}
	return nil
}

// trust checks that the given key stands behind what agreed with itself so far.
func (v *verifier) trust(fault *Fault) error {
	if v.end.key.text == "" {
		return fault
	}
	err := Trusted(v.key, v.end.key, v.end.handovers)
	if err == nil {
		return nil
	}
	v.Head, v.Embedded = Checkpoint{}, 0
	if fault != nil && v.end.key.Name() == v.key.Name() {
		return fault // the handover to the given key may lie beyond it
	}
	return &Fault{Record: v.First, Cause: err.Error()}
}

// checkStart checks that the ledger starts at zero, or was pruned by its signer.
func (v *verifier) checkStart(first segment) error {
	if v.First == 0 && v.start.batches == 0 && len(v.start.handovers) == 0 {
		return nil
	}
	keys, _ := Keys(v.end.key, v.end.handovers) // trust has checked them
	// A key that was retired before the remaining records has no say.
	keys = keys[min(len(keys), len(v.start.handovers)):]
	for _, pruner := range v.Pruners {
		keys = append(keys, PublicKey{Verifier: pruner})
	}
	signed, err := os.ReadFile(filepath.Join(v.dir, prunedFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if size := prunedTo(signed, v.key.Name(), keys); size < v.First || size == 0 {
		v.Head, v.Embedded = Checkpoint{}, 0
		return &Fault{Record: size, File: first.path(), Cause: fmt.Sprintf("missing, with all before record %d, and no signed pruning covers it", v.First)}
	}
	return nil
}

// checkStrays checks that the segments have no other file among them, as a tool
// that reads records/* would take its lines for signed ones.
func (v *verifier) checkStrays() error {
	dir := filepath.Join(v.dir, recordsDir)
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if _, ok := segmentNamed(v.dir, entry.Name()); !ok && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			return &Fault{Record: v.Head.Size, File: filepath.Join(dir, entry.Name()), Cause: "not signed: this file is no segment; move it out of the ledger"}
		}
	}
	return err
}

// readTorn reports whether a checkpoint was read while a writer overwrote it in
// place: no key signed what was read, and the file has changed since.
func (v *verifier) readTorn(read Checkpoint, path string) bool {
	if v.signed(read) {
		return false
	}
	now, _ := ReadCheckpoint(path) // it may be torn again
	return !bytes.Equal(now.Note, read.Note)
}

func (v *verifier) signed(c Checkpoint) bool {
	keys, _ := Keys(v.end.key, v.end.handovers)
	return slices.ContainsFunc(keys, func(key PublicKey) bool { return c.SignedBy(key) == nil })
}

// contains checks that the ledger has, or extends, a checkpoint from elsewhere.
func (v *verifier) contains(kept Checkpoint, name string) error {
	own, found := v.seen[kept.Batch]
	signed := v.signed(kept)
	switch {
	case kept.Origin != v.Head.Origin:
		return &Fault{Record: v.First, Cause: fmt.Sprintf("%s is of the ledger %q, and this is %q", name, kept.Origin, v.Head.Origin)}
	case kept.Batch > v.Head.Batch:
		cause := fmt.Sprintf("missing: the ledger was rolled back or cut, as %s has %d records", name, kept.Size)
		if !signed {
			cause += " (but no key of this ledger signed it)"
		}
		return &Fault{Record: v.Head.Size, Cause: cause}
	case !signed:
		return &Fault{Record: v.Head.Size, Cause: name + " is not signed by a key of this ledger"}
	case found && own.Text() == kept.Text(), !found && kept.Size == v.First && kept.Root == v.start.tree.Root():
		return nil
	case !found && kept.Size < v.First:
		return fmt.Errorf("%s has %d records, and the first %d were pruned, so it cannot be checked; give a later one", name, kept.Size, v.First)
	}
	return &Fault{Record: v.First, Cause: fmt.Sprintf(
		"the history from here on was rewritten with the ledger's own key: its first %d records are not those that %s vouches for", kept.Size, name)}
}
