package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
)

func readLines(seg segment) [][]byte {
	var sc scanner
	return slices.Collect(bytes.Lines(must(io.ReadAll(sc.text(seg, bytes.NewReader(must(os.ReadFile(seg.path()))))))))
}

func writeLines(seg segment, lines [][]byte) {
	data := bytes.Join(lines, nil)
	if seg.sealed {
		encoder := encoders.Get().(*zstd.Encoder)
		defer encoders.Put(encoder)
		data = encoder.EncodeAll(data, nil)
	}
	check(os.WriteFile(seg.path(), data, fileMode))
}

// tamper changes a segment's lines, and returns the first line that differs.
func tamper(random *rand.Rand, lines [][]byte) (_ [][]byte, at int, how string) {
	lines = slices.Clone(lines)
	at = random.IntN(len(lines))
	other := random.IntN(len(lines))
	switch how = []string{"flip", "delete", "insert", "repeat", "swap", "move", "cut"}[random.IntN(7)]; how {
	case "flip":
		lines[at] = slices.Clone(lines[at])
		lines[at][random.IntN(len(lines[at]))] ^= 1 << random.IntN(8)
	case "delete":
		lines = slices.Delete(lines, at, at+1)
	case "insert":
		lines = slices.Insert(lines, at+1, []byte(`{"type":"forged"}`+"\n"))
		at++
	case "repeat":
		lines = slices.Insert(lines, at+1, lines[at])
		at++
	case "swap":
		lines[at], lines[other] = lines[other], lines[at]
		at = min(at, other)
	case "move":
		line := lines[at]
		lines = slices.Insert(slices.Delete(lines, at, at+1), other, line)
		at = min(at, other)
	case "cut":
		lines = lines[:at]
	}
	return lines, at, how
}

// TestTamperingsAreLocated wants the very record where a record's line is the
// first to differ. Where one of the ledger's own lines is involved, so that the
// batch's tags are lost or displaced, it wants a record of that batch.
func TestTamperingsAreLocated(t *testing.T) {
	dir, key := build(t, 200)
	segments := must(listSegments(dir))
	random := rand.New(rand.NewPCG(6, 2))
	exact := 0
	for done := 0; done < 1000; {
		seg := segments[random.IntN(len(segments))]
		original, lines := must(os.ReadFile(seg.path())), readLines(seg)
		changed, at, how := tamper(random, lines)
		if slices.EqualFunc(lines, changed, bytes.Equal) {
			continue
		}
		batch, record := seg.first, seg.first
		for _, line := range lines[:at] {
			if ownLine(line) {
				batch = record
			} else {
				record++
			}
		}
		// The tags survive if the next checkpoint line is still the batch's own.
		end, newEnd := slices.IndexFunc(lines[at:], ownLine), slices.IndexFunc(changed[at:], ownLine)
		tagged := at > 0 && end >= 0 && newEnd >= 0 && bytes.Equal(lines[at+end], changed[at+newEnd])

		writeLines(seg, changed)
		result, err := Verify(dir, key, VerifyOptions{})
		f := result.Fault
		switch {
		case err != nil || f == nil:
			t.Fatalf("%s at %s:%d: fault %v, error %v", how, seg.path(), at+1, f, err)
		case tagged && (f.Record != record || f.Line != at+1 || f.File != seg.path()),
			f.Record < batch || f.Record > record, result.Head.Size > record:
			t.Fatalf("%s at %s:%d, record %d: %d verified, and %v", how, seg.path(), at+1, record, result.Head.Size, f)
		case tagged:
			exact++
		}
		check(os.WriteFile(seg.path(), original, fileMode))
		done++
	}
	t.Logf("%d located to the record and line, the rest to the batch", exact)
	wantSound(t, dir, key, 200)
}

func TestEveryBitOfTheFilesCounts(t *testing.T) {
	dir, key := build(t, 12)
	sealed := must(listSegments(dir))[0]
	random, text := rand.New(rand.NewPCG(3, 3)), readLines(sealed)
	for _, path := range []string{sealed.path(), lastSegment(dir).path(), filepath.Join(dir, CheckpointFile)} {
		data := must(os.ReadFile(path))
		for at := random.IntN(3); at < len(data)-1; at += 3 {
			changed := slices.Clone(data)
			changed[at] ^= 1 << random.IntN(8)
			check(os.WriteFile(path, changed, fileMode))
			result, err := Verify(dir, key, VerifyOptions{})
			// Some bits of a zstd frame do not affect its text.
			if err != nil || result.Fault == nil && !slices.EqualFunc(readLines(sealed), text, bytes.Equal) ||
				result.Fault == nil && path != sealed.path() {
				t.Fatalf("byte %d of %s: error %v", at, path, err)
			}
		}
		check(os.WriteFile(path, data, fileMode))
	}
}

func TestMissingSegments(t *testing.T) {
	dir, key := build(t, 400)
	for _, seg := range must(listSegments(dir)) {
		check(os.Rename(seg.path(), seg.path()+"~"))
		wantFault(t, dir, key, seg.first, "missing")
		check(os.Rename(seg.path()+"~", seg.path()))
	}
}

func TestASegmentInBothForms(t *testing.T) {
	dir, key := build(t, 100)
	sealed := must(listSegments(dir))[0]
	lines := readLines(sealed)
	writeLines(segment{dir, 0, false}, lines)
	wantSound(t, dir, key, 100)
	writeLines(sealed, slices.Delete(lines, 2, 3))
	wantFault(t, dir, key, 0, "missing")
}

func TestAnotherKey(t *testing.T) {
	dir, key := build(t, 50)
	_, other := build(t, 50)
	for _, wrong := range []PublicKey{other, must(generateKey(key.Name())).Public} {
		if result := wantFault(t, dir, wrong, 0, "another key"); result.Head.Size != 0 {
			t.Errorf("%d records are called verified", result.Head.Size)
		}
	}
}

func TestRollbackAndRewriteShowAgainstAKeptCheckpoint(t *testing.T) {
	dir, key := build(t, 100)
	old := copyOf(t, dir)
	w := openSmall(dir)
	kept := grow(w, 150)
	grow(w, 300)
	check(w.Close())
	wantSound(t, dir, key, 300, kept)
	wantSound(t, old, key, 100)
	wantFault(t, old, key, 100, "rolled back", kept)

	w = openSmall(old)
	var b Batch
	check(b.Add("", []byte(`{"type":"forged"}`)))
	must(w.Commit(&b))
	grow(w, 300)
	check(w.Close())
	wantSound(t, old, key, 300)
	wantFault(t, old, key, 0, "rewritten", kept)
}

func TestTornWrites(t *testing.T) {
	dir, key := build(t, 30)
	path, published := lastSegment(dir).path(), must(os.ReadFile(filepath.Join(dir, CheckpointFile)))
	before := len(must(os.ReadFile(path)))
	w := openSmall(dir)
	grow(w, 35)
	check(w.Close())
	whole := must(os.ReadFile(path))
	for at := before + 1; at < len(whole)-8; at += 23 {
		hole := slices.Concat(whole[:at], make([]byte, 8), whole[at+8:])
		for _, torn := range [][]byte{whole[:at], hole} {
			check(os.WriteFile(path, torn, fileMode))
			check(os.WriteFile(filepath.Join(dir, CheckpointFile), published, fileMode))
			check(os.Truncate(filepath.Join(dir, lockFile), 1))
			if result := wantSound(t, dir, key, 30); result.Unsigned == 0 {
				t.Fatalf("a tear at %d went unmentioned", at)
			}
			w := openSmall(dir)
			grow(w, 31)
			check(w.Close())
			if result := wantSound(t, dir, key, 31); result.Unsigned != 0 {
				t.Fatalf("a tear at %d stayed", at)
			}
		}
	}
	if kept := must(os.ReadDir(filepath.Join(dir, tornDir))); len(kept) == 0 {
		t.Error("no torn write was kept")
	}
}

func TestOnlyWhatACrashLeavesCountsAsTorn(t *testing.T) {
	edit := func(lines [][]byte) [][]byte {
		return slices.Replace(lines, len(lines)-2, len(lines)-1, []byte("{}\n"))
	}
	add := func(lines [][]byte) [][]byte { return append(lines, []byte("{}\n")) }
	removeLock, holdLock := os.Remove, func(lock string) error { return os.Truncate(lock, 1) }
	for name, c := range map[string]struct {
		damage func([][]byte) [][]byte
		lock   func(string) error
	}{
		"an edit, and no lock":        {edit, removeLock},
		"an edit, after a crash":      {edit, holdLock},
		"one more line, with no lock": {add, removeLock},
	} {
		dir, key := build(t, 30)
		seg := lastSegment(dir)
		writeLines(seg, c.damage(readLines(seg)))
		check(errors.Join(os.Remove(filepath.Join(dir, CheckpointFile)), c.lock(filepath.Join(dir, lockFile))))
		if result := must(Verify(dir, key, VerifyOptions{})); result.Fault == nil {
			t.Errorf("%s: verified, with %d unsigned lines", name, result.Unsigned)
		}
	}
}

func TestAFileAmongTheSegmentsIsAFault(t *testing.T) {
	dir, key := build(t, 30)
	check(os.WriteFile(filepath.Join(dir, recordsDir, ".0000000000000030.jsonl.tmp"), nil, fileMode))
	wantSound(t, dir, key, 30)
	stray := filepath.Join(dir, recordsDir, "000000000000030.jsonl")
	check(os.WriteFile(stray, []byte("{}\n"), fileMode))
	if fault := must(Verify(dir, key, VerifyOptions{})).Fault; fault == nil || fault.File != stray {
		t.Errorf("got %v, want a fault in %s", fault, stray)
	}
}

func TestAWriterDoesNotCoverUpDamage(t *testing.T) {
	for name, damage := range map[string]func([][]byte) [][]byte{
		"cut":    func(lines [][]byte) [][]byte { return lines[:len(lines)-1] },
		"edited": func(lines [][]byte) [][]byte { return slices.Replace(lines, 1, 2, []byte("{}\n")) },
	} {
		dir, _ := build(t, 30)
		seg := lastSegment(dir)
		writeLines(seg, damage(readLines(seg)))
		damaged := must(os.ReadFile(seg.path()))
		if _, err := OpenWriter(dir, false); err == nil || !bytes.Equal(damaged, must(os.ReadFile(seg.path()))) {
			t.Errorf("%s: the writer went on, or changed the file (%v)", name, err)
		}
	}
}

type sumCheck struct{ sum, done int64 }

func (*sumCheck) Wants(topic string) bool { return topic == "a" }

func (c *sumCheck) Record(r Record) error {
	c.sum = c.sum*31 + r.Index
	return nil
}

func (c *sumCheck) Done() error { return &Fault{Record: c.done, Cause: fmt.Sprint(c.sum)} }

func TestChecksGetTheirRecordsInOrder(t *testing.T) {
	dir, key := build(t, 400)
	want := sumCheck{done: 7}
	check(Select(dir, want.Wants, want.Record))
	result := must(Verify(dir, key, VerifyOptions{Checks: []Check{&sumCheck{done: 7}}}))
	if result.Fault == nil || result.Fault.Error() != want.Done().Error() {
		t.Errorf("got %v, want %v", result.Fault, want.Done())
	}
}

func FuzzSegment(f *testing.F) {
	dir, key := build(f, 4)
	seg := lastSegment(dir)
	original := must(os.ReadFile(seg.path()))
	f.Add(original)
	f.Fuzz(func(t *testing.T, data []byte) {
		check(os.WriteFile(seg.path(), data, fileMode))
		_ = Select(dir, func(string) bool { return true }, func(Record) error { return nil })
		if result, err := Verify(dir, key, VerifyOptions{}); err == nil && result.Fault == nil && len(data) != len(original) {
			t.Errorf("verified %q", data)
		}
	})
}

func TestOversizeInputIsRefusedAtTheLimit(t *testing.T) {
	dir, key := build(t, 30)
	sealed, plain := must(listSegments(dir))[0], lastSegment(dir)
	check(os.Truncate(plain.path(), 1<<32))
	wantFault(t, dir, key, plain.first, "the limit is")

	// Each frame is small, and together they are endless.
	encoder := encoders.Get().(*zstd.Encoder)
	defer encoders.Put(encoder)
	frame := encoder.EncodeAll(make([]byte, 8<<20), nil)
	check(os.WriteFile(sealed.path(), bytes.Repeat(frame, 1000), fileMode))
	wantFault(t, dir, key, 0, "the limit")

	if _, err := ReadPublicKey(plain.path()); err == nil || !strings.Contains(err.Error(), "the limit is") {
		t.Errorf("a key of 4 GiB gave %v", err)
	}
}

// A writer that cannot seal, as on a disk with no inode left, goes on in one file.
func TestASegmentThatCouldNotBeSealedOpensWhole(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "ledger")
	w := must(OpenWriter(dir, false))
	w.store.sizes.segment, w.store.sizes.closing = 1<<40, 1<<40
	const records = maxSegment>>22 + 1
	for range records {
		var b Batch
		check(b.Add("", fmt.Appendf(nil, `{"type":"test","text":"%s"}`, bytes.Repeat([]byte("x"), 1<<22))))
		must(w.Commit(&b))
	}
	wantSound(t, dir, w.Key().Public, records)
	check(w.store.seal(0))
	check(w.Close())
	wantSound(t, dir, w.Key().Public, records)
}

func TestRetentionBySize(t *testing.T) {
	dir, key := build(t, 1200)
	const limit = 6 << 10
	check(must(PlanRetention(dir, time.Time{}, limit)).Do(must(ReadPrivateKey(dir))))
	var size int64
	files := must(Files(dir))
	defer CloseFiles(files)
	for _, file := range files {
		size += file.Stamp.Size
	}
	if result := wantSound(t, dir, key, 1200); result.First == 0 || size > limit || size < limit/2 {
		t.Errorf("%d bytes are left, from record %d", size, result.First)
	}
}

// FuzzSealed gives the reader of zstd frames a damaged file.
func FuzzSealed(f *testing.F) {
	dir, key := build(f, 100)
	seg := must(listSegments(dir))[0]
	text := readLines(seg)
	f.Add(must(os.ReadFile(seg.path())))
	f.Fuzz(func(t *testing.T, data []byte) {
		check(os.WriteFile(seg.path(), data, fileMode))
		result := must(Verify(dir, key, VerifyOptions{}))
		if result.Fault == nil && !slices.EqualFunc(readLines(seg), text, bytes.Equal) {
			t.Errorf("verified %q", data)
		}
	})
}
