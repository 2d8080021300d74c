package ledger

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/transparency-dev/merkle/compact"
	"github.com/transparency-dev/merkle/rfc6962"
	"golang.org/x/mod/sumdb/tlog"
)

// smallSizes give a few hundred records several segments of several blocks.
var smallSizes = sizes{segment: 6 << 10, closing: 6 << 10, block: 2 << 10}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func recordAt(i int64) []byte { return fmt.Appendf(nil, `{"type":"test","n":%d}`, i) }

func topicAt(i int64) string { return []string{"", "a", "b c\n\xff", fmt.Sprint("run", i/50)}[i/3%4] }

func openSmall(dir string) *Writer {
	w := must(OpenWriter(dir, false))
	w.store.sizes = smallSizes
	return w
}

// grow commits batches of 1 to 20 records until the ledger has size.
func grow(w *Writer, size int64) Checkpoint {
	for at := w.Head().Size; at < size; {
		var b Batch
		for end := min(size, at+1+at*7%20); at < end; at++ {
			check(b.Add(topicAt(at), recordAt(at)))
		}
		must(w.Commit(&b))
	}
	return w.Head()
}

// build returns a closed ledger whose last segment is plain.
func build(t testing.TB, size int64) (dir string, key PublicKey) {
	dir = filepath.Join(t.TempDir(), "ledger")
	w := openSmall(dir)
	grow(w, size-2)
	check(w.store.seal(0))
	grow(w, size-1)
	grow(w, size)
	check(w.Close())
	return dir, must(ReadPublicKey(filepath.Join(dir, PublicKeyFile)))
}

func copyOf(t testing.TB, dir string) string {
	copied := t.TempDir()
	check(os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

func lastSegment(dir string) segment {
	segments := must(listSegments(dir))
	return segments[len(segments)-1]
}

func wantSound(t *testing.T, dir string, key PublicKey, size int64, kept ...Checkpoint) Result {
	t.Helper()
	result, err := Verify(dir, key, VerifyOptions{Kept: kept})
	if err != nil || result.Fault != nil || result.Head.Size != size {
		t.Fatalf("verified %d of %d records: fault %v, error %v", result.Head.Size, size, result.Fault, err)
	}
	return result
}

func wantFault(t *testing.T, dir string, key PublicKey, record int64, cause string, kept ...Checkpoint) Result {
	t.Helper()
	result, err := Verify(dir, key, VerifyOptions{Kept: kept})
	if err != nil || result.Fault == nil || result.Fault.Record != record || !strings.Contains(result.Fault.Cause, cause) {
		t.Fatalf("fault %v, error %v; want record %d: %s", result.Fault, err, record, cause)
	}
	return result
}

// collect returns a callback that checks each record, and notes its index.
func collect(t *testing.T, indexes *[]int64) func(Record) error {
	return func(r Record) error {
		if !bytes.Equal(r.Data, recordAt(r.Index)) || r.Topic != topicAt(r.Index) {
			t.Errorf("record %d is %s under %q", r.Index, r.Data, r.Topic)
		}
		*indexes = append(*indexes, r.Index)
		return nil
	}
}

func collectProven(t *testing.T, indexes *[]int64) func(Record, tlog.Hash) {
	return func(r Record, _ tlog.Hash) { check(collect(t, indexes)(r)) }
}

func between(from, to int64, want func(string) bool) (indexes []int64) {
	for i := from; i < to; i++ {
		if want == nil || want(topicAt(i)) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func TestSpansGiveTheRootThatTlogGives(t *testing.T) {
	var stored []tlog.Hash
	reader := tlog.HashReaderFunc(func(indexes []int64) (hashes []tlog.Hash, _ error) {
		for _, i := range indexes {
			hashes = append(hashes, stored[i])
		}
		return hashes, nil
	})
	random := rand.New(rand.NewPCG(1, 1))
	for size := int64(1); size <= 300; size++ {
		stored = append(stored, must(tlog.StoredHashes(size-1, recordAt(size-1), reader))...)
		var tree Span
		for tree.End < size {
			part := emptySpan(tree.End)
			for range 1 + random.Int64N(size-tree.End) {
				part.Add(tlog.RecordHash(recordAt(part.End)))
			}
			check(tree.Join(part))
		}
		if tree.Root() != must(tlog.TreeHash(size, reader)) {
			t.Fatalf("the roots of %d records differ", size)
		}
	}
}

func TestSpansAreCompactRanges(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	factory := compact.RangeFactory{Hash: rfc6962.DefaultHasher.HashChildren}
	for range 200 {
		begin := random.Int64N(300)
		span, theirs := emptySpan(begin), factory.NewEmptyRange(uint64(begin))
		for range random.IntN(6) {
			part := emptySpan(span.End)
			for range random.IntN(70) {
				check(theirs.Append(rfc6962.DefaultHasher.HashLeaf(recordAt(part.End)), nil))
				part.Add(tlog.RecordHash(recordAt(part.End)))
			}
			var stored Span
			check(stored.UnmarshalBinary(must(part.MarshalBinary())))
			check(span.Join(stored))
		}
		same := func(ours tlog.Hash, theirs []byte) bool { return bytes.Equal(ours[:], theirs) }
		if !slices.EqualFunc(span.Hashes, theirs.Hashes(), same) {
			t.Fatalf("the span from %d to %d differs", span.Begin, span.End)
		}
	}
}

func TestSuccessiveWritersAppendToOneLedger(t *testing.T) {
	dir := t.TempDir()
	for size := int64(0); size <= 600; size += 75 {
		w := must(OpenWriter(dir, size == 150))
		w.store.sizes = smallSizes
		if _, err := OpenWriter(dir, false); !errors.Is(err, ErrLocked) {
			t.Fatalf("a second writer got %v", err)
		}
		head := grow(w, size)
		check(w.Close())
		if got := must(Head(dir)); !bytes.Equal(got.Note, head.Note) {
			t.Fatalf("the head is %s", got.Note)
		}
	}
	if result := wantSound(t, dir, must(ReadPublicKey(filepath.Join(dir, PublicKeyFile))), 600); result.Embedded != 75 {
		t.Errorf("%d records are marked embedded", result.Embedded)
	}
	for _, from := range []int64{0, 1, 299, 599, 600, 700} {
		var got []int64
		check(Read(dir, from, collect(t, &got)))
		if !slices.Equal(got, between(from, 600, nil)) {
			t.Errorf("from %d: %v", from, got)
		}
	}
}

// inspectAll returns each segment, wanting the blocks that have a wanted topic.
func inspectAll(t *testing.T, dir string, want func(topic string) bool) (parts []Part) {
	files := must(Files(dir))
	t.Cleanup(func() { CloseFiles(files) })
	for _, file := range files {
		wanted := map[int]bool{}
		s, blocks, err := Inspect(file, func(block int, r Record) { wanted[block] = wanted[block] || want(r.Topic) })
		check(err)
		part := Part{File: file, Segment: s}
		for i := range blocks {
			part.Wanted = append(part.Wanted, wanted[i])
		}
		if slices.Contains(part.Wanted, true) {
			part.Blocks = blocks
		}
		parts = append(parts, part)
	}
	return parts
}

func TestSelectAndProve(t *testing.T) {
	dir, _ := build(t, 900)
	head := must(Head(dir))
	for _, topic := range []string{"", "b c\n\xff", "run0", "run7", "run13", "absent"} {
		want := func(other string) bool { return other == topic }
		var selected, proven []int64
		check(Select(dir, want, collect(t, &selected)))
		proof := must(Prove(inspectAll(t, dir, want), want, collectProven(t, &proven)))
		if all := between(0, 900, want); !slices.Equal(selected, all) || !slices.Equal(proven, all) {
			t.Errorf("%q selected %v, and proved %v", topic, selected, proven)
		}
		for wrong := -1; wrong < min(len(proven), 2); wrong++ {
			checker := proof.Checker()
			for n, i := range proven {
				if n == wrong {
					i++
				}
				checker.Add(tlog.RecordHash(recordAt(i)))
			}
			if err := checker.Check(head); (err == nil) != (wrong < 0) {
				t.Errorf("%q with record %d wrong: %v", topic, wrong, err)
			}
		}
	}
}

func TestReadersBesideAWriter(t *testing.T) {
	dir := t.TempDir()
	w := openSmall(dir)
	key := w.Key().Public
	done := make(chan struct{})
	go func() {
		defer close(done)
		for size := int64(100); size <= 1500; size += 350 {
			grow(w, size)
			must(RequestRotation(dir))
			check(w.Rotate())
		}
		check(w.Close())
	}()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var followed []int64
	stopped := make(chan error)
	go func() {
		stopped <- Follow(ctx, dir, 10, func(r Record) error {
			if r.Index == 1499 {
				cancel()
			}
			return collect(t, &followed)(r)
		})
	}()
	for writing := true; writing; {
		select {
		case <-done:
			writing = false
		default:
		}
		if result, err := Verify(dir, key, VerifyOptions{}); err != nil || result.Fault != nil {
			t.Errorf("fault %v, error %v", result.Fault, err)
		}
	}
	if err := <-stopped; !errors.Is(err, context.Canceled) || !slices.Equal(followed, between(10, 1500, nil)) {
		t.Errorf("followed %d records: %v", len(followed), err)
	}
}

// meanwhile is a check that acts in the middle of a verification.
type meanwhile func() error

func (meanwhile) Wants(string) bool     { return true }
func (m meanwhile) Record(Record) error { return m() }
func (meanwhile) Done() error           { return nil }

func TestCheckpointReadWhileOverwritten(t *testing.T) {
	dir := t.TempDir()
	w := openSmall(dir)
	defer w.Close()
	grow(w, 1)
	before := w.Head().Note
	grow(w, 2)
	whole, path := w.Head().Note, filepath.Join(dir, CheckpointFile)
	text, _, _ := bytes.Cut(whole, []byte("\n\n"))
	torn := append(bytes.Clone(text), before[bytes.Index(before, []byte("\n\n")):]...)
	for _, later := range [][]byte{whole, torn} {
		check(os.WriteFile(path, torn, fileMode))
		finish := meanwhile(func() error { return os.WriteFile(path, later, fileMode) })
		result := must(Verify(dir, w.Key().Public, VerifyOptions{Checks: []Check{finish}}))
		if staysTorn := bytes.Equal(later, torn); staysTorn != (result.Fault != nil) {
			t.Errorf("with a file that stays torn (%v), the fault is %v", staysTorn, result.Fault)
		}
	}
}

func TestInvalidRecordsAreRefused(t *testing.T) {
	var b Batch
	long := strings.Repeat("x", MaxRecord+1)
	for _, record := range []string{"", "{}\n{}", checkpointPrefix + "}", headerPrefix + "}", long} {
		if err := b.Add("", []byte(record)); !errors.Is(err, ErrRecord) || b.Len() != 0 {
			t.Errorf("%.30q gave %v", record, err)
		}
	}
}

func TestLargestRecords(t *testing.T) {
	dir := t.TempDir()
	w := must(OpenWriter(dir, false))
	var b Batch
	large := bytes.Repeat([]byte("7"), MaxRecord)
	check(errors.Join(b.Add("", large), b.Add("", large)))
	must(w.Commit(&b))
	check(errors.Join(b.Add("", large), b.Add("", large)))
	if _, err := w.Commit(&b); !errors.Is(err, ErrRecord) {
		t.Errorf("too large a batch gave %v", err)
	}
	check(w.Close())
	wantSound(t, dir, w.Key().Public, 2)
}

func TestRotation(t *testing.T) {
	dir, first := build(t, 100)
	stolen := copyOf(t, dir)
	second := must(RequestRotation(dir))
	w := openSmall(dir)
	must(w.commit(new(Batch), must(readPrivateKey(filepath.Join(dir, nextKeyFile)))))
	check(w.store.close(false)) // a crash before the key files are renamed

	w = openSmall(dir)
	grow(w, 300)
	third := must(RequestRotation(dir))
	check(w.Rotate())
	grow(w, 400)
	check(w.Close())
	for _, key := range []PublicKey{first, second, third} {
		if result := wantSound(t, dir, key, 400); result.Rotations != 2 {
			t.Errorf("%d rotations", result.Rotations)
		}
	}
	published := must(ReadPublicKey(filepath.Join(dir, PublicKeyFile)))
	if !published.Equal(third) || !must(ReadPrivateKey(dir)).Public.Equal(third) {
		t.Error("the key files do not hold the last key")
	}

	w = openSmall(stolen)
	grow(w, 500)
	check(w.Close())
	if result := wantFault(t, stolen, second, 0, "another key"); result.Head.Size != 0 {
		t.Errorf("%d records of a retired key are called verified", result.Head.Size)
	}
}

func TestPrune(t *testing.T) {
	dir, key := build(t, 500)
	w := openSmall(dir)
	early := grow(w, 501)
	must(RequestRotation(dir))
	check(w.Rotate())
	late := grow(w, 900)
	if plan := must(PlanPruning(dir, time.Now().Add(-time.Hour))); plan.Segments != 0 {
		t.Errorf("%d new segments would go", plan.Segments)
	}
	plan := must(PlanPruning(dir, time.Now().Add(time.Hour)))
	check(plan.Do(w.Key()))
	grow(w, 1200)
	check(w.Close())
	if result := wantSound(t, dir, key, 1200, late); result.First != plan.To || plan.To < 700 {
		t.Errorf("pruned to %d, and verified from %d", plan.To, result.First)
	}
	var got []int64
	check(Read(dir, 0, collect(t, &got)))
	if !slices.Equal(got, between(plan.To, 1200, nil)) {
		t.Errorf("read %v", got)
	}
	all := func(string) bool { return true }
	if proof := must(Prove(inspectAll(t, dir, all), all, collectProven(t, &got))); proof.Pruned != plan.To {
		t.Errorf("the proof says %d were pruned", proof.Pruned)
	}
	if _, err := Verify(dir, key, VerifyOptions{Kept: []Checkpoint{early}}); err == nil {
		t.Error("a checkpoint in the pruned part passed unchecked")
	}

	check(must(PlanPruning(dir, time.Now().Add(time.Hour))).Do(must(generateKey(key.Name()))))
	wantFault(t, dir, key, 0, "no signed pruning")
}

func TestMirror(t *testing.T) {
	dir, key := build(t, 300)
	rewritten := copyOf(t, dir)
	batches := func(dir string, after int64) (raw []byte) {
		check((&Cursor{Dir: dir, After: after}).Batches(func(b *Stored) error {
			raw = append(raw, b.Raw...)
			return nil
		}))
		return raw
	}
	check(must(PlanPruning(dir, time.Now().Add(time.Hour))).Do(must(ReadPrivateKey(dir))))
	w := openSmall(dir)
	old := w.Head()
	grow(w, 400)
	enrolled := must(RequestRotation(dir))
	check(w.Rotate())
	head := grow(w, 500)
	check(w.Close())

	opening := must(ReadOpening(dir))
	stranger := must(OpenMirror(t.TempDir(), must(generateKey(key.Name())).Public))
	if err := stranger.Begin(opening); err == nil || !errors.Is(stranger.Append(batches(dir, 0)), ErrGap) {
		t.Error("a mirror took the ledger of another key")
	}
	check(stranger.Close())

	mirrored := t.TempDir()
	m := must(OpenMirror(mirrored, enrolled))
	check(m.Begin(opening))
	if err := m.Append(batches(dir, old.Batch+2)); !errors.Is(err, ErrGap) {
		t.Errorf("a gap gave %v", err)
	}
	edited := bytes.Replace(batches(dir, 0), recordAt(350), recordAt(1), 1)
	if fault, ok := errors.AsType[*Fault](m.Append(edited)); !ok || fault.Record != 350 {
		t.Errorf("an edit gave %v", fault)
	}
	check(errors.Join(m.Append(batches(dir, 0)), m.Append(batches(dir, 0)), m.Compare(old), m.Compare(head)))

	w = openSmall(rewritten)
	if _, ok := errors.AsType[*Fork](m.Compare(grow(w, 301))); !ok {
		t.Error("a fork passed")
	}
	check(errors.Join(w.Close(), m.Close()))
	wantSound(t, mirrored, key, 500, head)
	if !bytes.Equal(batches(mirrored, 0), batches(dir, 0)) {
		t.Error("the mirror differs from its source")
	}
}
