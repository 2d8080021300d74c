package ledger

import (
	"bytes"
	"errors"
	"fmt"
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
	v := &verifier{VerifyOptions: options, dir: dir, ending: ReadEnding(dir)}
	err := v.run(key)
	if errors.As(err, &v.Fault) {
		err = nil
	}
	return v.Result, err
}

type verifier struct {
	VerifyOptions
	Result
	dir    string
	ending Ending
	chain  *Chain
	files  []*verifiedFile
	// checked is the first failure of a check.
	checked error
}

// A verifiedFile is a segment with what a verification keeps of its sound batches.
type verifiedFile struct {
	*Segment
	head     Checkpoint
	embedded int64
	seen     []Checkpoint // numbered as kept ones are
	wanted   []Record     // by a check
	err      error
}

func (v *verifier) run(key PublicKey) error {
	files, err := Files(v.dir)
	if len(files) == 0 && v.ending.err != nil && err == nil {
		err = fmt.Errorf("%s: %w", v.dir, ErrNotLedger)
	}
	if err != nil && (!errors.Is(err, ErrNotLedger) || v.ending.err != nil) {
		return err
	}
	defer CloseFiles(files)
	if err := v.inspectAll(files); err != nil {
		return err
	}
	var segments []*Segment
	for _, f := range v.files {
		segments = append(segments, f.Segment)
	}
	if v.chain, err = NewChain(v.dir, key, v.Pruners, v.ending, segments); err != nil {
		return err
	}
	var fault *Fault
	if i := slices.IndexFunc(v.chain.Damage, func(d Damage) bool { return !d.MayBeCrash }); i >= 0 {
		fault = &v.chain.Damage[i].Fault
	}
	v.count(fault)
	if fault != nil {
		return fault
	}
	return v.finish()
}

// inspectAll inspects files side by side, and gives the checks their records in order.
func (v *verifier) inspectAll(files []File) error {
	workers := min(runtime.GOMAXPROCS(0), 8)
	var running sync.WaitGroup
	defer running.Wait()
	results := make([]chan *verifiedFile, len(files))
	launch := func(i int) {
		if i < len(files) {
			results[i] = make(chan *verifiedFile, 1)
			running.Go(func() { results[i] <- v.inspect(files[i]) })
		}
	}
	for i := range workers {
		launch(i)
	}
	sound := true
	for i := range files {
		f := <-results[i]
		launch(i + workers)
		if f.err != nil {
			return f.err
		}
		if sound {
			v.check(f.wanted)
		}
		f.wanted, sound = nil, sound && f.Fault == nil
		v.files = append(v.files, f)
	}
	return nil
}

// inspect inspects a file. If its segment exists in both forms the plain one
// counts, but other tools may read the sealed one.
func (v *verifier) inspect(file File) *verifiedFile {
	f := new(verifiedFile)
	f.Segment, _, f.err = inspect(file, func(int, Record) {}, func(b *Stored) { v.keep(f, b) })
	if f.err != nil || f.Fault != nil || file.Stamp.Sealed {
		return f
	}
	twin, err := segment{v.dir, file.Stamp.First, true}.file()
	if err != nil {
		return f
	}
	sealed, _, err := Inspect(twin, func(int, Record) {})
	if err == nil && sealed.Fault == nil && !bytes.Equal(sealed.Start, f.Start) {
		sealed.Fault = &Fault{Record: file.Stamp.First, Line: 1, Cause: "this segment is of another ledger"}
	}
	if err == nil && sealed.Fault != nil {
		f.Segment = sealed
	}
	return f
}

func (v *verifier) keep(f *verifiedFile, b *Stored) {
	f.head = b.Checkpoint
	if f.head.Embedded {
		f.embedded += int64(b.manifest.count())
	}
	isKept := slices.ContainsFunc(v.Kept, func(kept Checkpoint) bool { return kept.Batch == f.head.Batch })
	if isKept || f.head.Batch == v.ending.published.Batch {
		f.seen = append(f.seen, f.head)
	}
	wants := func(topic string) bool {
		return slices.ContainsFunc(v.Checks, func(check Check) bool { return check.Wants(topic) })
	}
	_ = b.selected(wants, func(record Record) error { // a sound batch has all its records
		record.Data = slices.Clone(record.Data)
		f.wanted = append(f.wanted, record)
		return nil
	})
}

func (v *verifier) check(records []Record) {
	for _, record := range records {
		for _, check := range v.Checks {
			if v.checked == nil && check.Wants(record.Topic) {
				v.checked = check.Record(record)
			}
		}
	}
}

// count fills in the result for the records before a fault.
func (v *verifier) count(fault *Fault) {
	for i, f := range v.files {
		if i == 0 {
			v.First = f.Stamp.First
		}
		if f.head.Note == nil || !v.chain.signed(f.head) || fault != nil && f.head.Size > fault.Record {
			return
		}
		v.Head, v.Embedded, v.Rotations = f.head, v.Embedded+f.embedded, len(f.Handovers)
		if fault == nil {
			v.Unsigned = f.Unsigned
		}
	}
}

// finish makes the checks that only a ledger with no damage can pass.
func (v *verifier) finish() error {
	for _, kept := range v.Kept {
		if err := v.contains(kept, "the kept checkpoint"); err != nil {
			return err
		}
	}
	if published := v.ending.published; v.chain.signed(published) {
		if err := v.contains(published, filepath.Join(v.dir, CheckpointFile)); err != nil {
			return err
		}
	}
	if v.checked != nil {
		return v.checked
	}
	if err := v.checkStrays(); err != nil {
		return err
	}
	for _, check := range v.Checks {
		if err := check.Done(); err != nil {
			return err
		}
	}
	return nil
}

// checkStrays checks that the segments have no other file among them, as a tool
// that reads records/* would take its lines for signed ones.
func (v *verifier) checkStrays() error {
	dir := filepath.Join(v.dir, recordsDir)
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		_, isSegment := segmentNamed(v.dir, entry.Name())
		if !isSegment && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			const cause = "not signed: this file is no segment; move it out of the ledger"
			return &Fault{Record: v.Head.Size, File: filepath.Join(dir, entry.Name()), Cause: cause}
		}
	}
	return err
}

// own returns the ledger's checkpoint that has the number of a kept one.
func (v *verifier) own(batch int64) (Checkpoint, bool) {
	for _, f := range v.files {
		if i := slices.IndexFunc(f.seen, func(c Checkpoint) bool { return c.Batch == batch }); i >= 0 {
			return f.seen[i], true
		}
	}
	return Checkpoint{}, false
}

// contains checks that the ledger has, or extends, a checkpoint from elsewhere.
func (v *verifier) contains(kept Checkpoint, name string) error {
	own, found := v.own(kept.Batch)
	signed := v.chain.signed(kept)
	switch {
	case kept.Origin != v.Head.Origin:
		cause := fmt.Sprintf("%s is of the ledger %q, and this is %q", name, kept.Origin, v.Head.Origin)
		return &Fault{Record: v.First, Cause: cause}
	case kept.Batch > v.Head.Batch:
		cause := rolledBack(name, kept)
		if !signed {
			cause += " (but no key of this ledger signed it)"
		}
		return &Fault{Record: v.Head.Size, Cause: cause}
	case !signed:
		return &Fault{Record: v.Head.Size, Cause: name + " is not signed by a key of this ledger"}
	case found && own.Text() == kept.Text(), !found && kept.Size == v.First && v.startsAt(kept):
		return nil
	case !found && kept.Size < v.First:
		return fmt.Errorf("%s has %d records, and the first %d were pruned, so it cannot be checked; give a later one",
			name, kept.Size, v.First)
	}
	const rewritten = "the history from here on was rewritten with the ledger's own key: " +
		"its first %d records are not those that %s vouches for"
	return &Fault{Record: v.First, Cause: fmt.Sprintf(rewritten, kept.Size, name)}
}

// startsAt reports whether the pruned records had a checkpoint's tree.
func (v *verifier) startsAt(c Checkpoint) bool {
	start, err := startOf(v.dir)
	return err == nil && start.tree.Root() == c.Root
}
