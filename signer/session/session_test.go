package session

import (
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tracekit/signer/ledger"
)

var freeze = flag.String("freeze", "", "write a ledger and a certificate to this new `folder`, for a new format")

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// write appends the interleaved actions of the sessions "mine" and "theirs",
// and returns the records of the first.
func write(dir string, from, to, effects int) (mine []string) {
	w := must(ledger.OpenWriter(dir, true))
	random := rand.New(rand.NewPCG(uint64(from), 1))
	var b ledger.Batch
	add := func(id, topic, format string, args ...any) {
		record := fmt.Sprintf(format, args...)
		check(b.Add(topic, []byte(record)))
		if id == "mine" {
			mine = append(mine, record)
		}
	}
	ids := []string{"mine", "theirs"}
	effect := func(id string, action, n int) {
		root := fmt.Sprint(id, "-", action)
		add(id, RootTopic(root), `{"type":"effect","root":%q,"effect":{"kind":"write","path":"/home/%s/src/file-%d.go"}}`,
			root, id, n)
	}
	for action := from; action < to; action++ {
		add("", "", `{"type":"effect","effect":{"kind":"loss","count":%d}}`, action)
		for n := range effects {
			effect(ids[random.IntN(2)], action, n)
		}
		for _, id := range ids {
			add(id, Topic(id), `{"type":"call","call":{"session":%q,"id":"call-%d"}}`, id, action)
			add(id, Topic(id), `{"type":"verdict","verdict":{"session":%q,"call":"call-%d","roots":["%[1]s-%[2]d"]}}`,
				id, action)
			effect(id, action, effects) // a process outlives its verdict
		}
		must(w.Commit(&b))
		b.Reset()
	}
	check(w.Close())
	return mine
}

func rotate(dir string) {
	must(ledger.RequestRotation(dir))
	w := must(ledger.OpenWriter(dir, true))
	check(errors.Join(w.Rotate(), w.Close()))
}

func keyOf(dir string) ledger.PublicKey {
	return must(ledger.ReadPublicKey(filepath.Join(dir, ledger.PublicKeyFile)))
}

// find returns the topics of the session "mine", and the whole ledger.
func find(dir string) (Topics, []ledger.Part) {
	topics := Topics{}
	var parts []ledger.Part
	for _, file := range must(ledger.Files(dir)) {
		segment, blocks, err := ledger.Inspect(file, func(_ int, r ledger.Record) {
			if r.Topic == Topic("mine") {
				check(topics.Learn(r))
			}
		})
		check(err)
		wanted := slices.Repeat([]bool{true}, len(blocks))
		parts = append(parts, ledger.Part{File: file, Segment: segment, Blocks: blocks, Wanted: wanted})
	}
	return topics, parts
}

func read(dir string, fn func(ledger.Record) error) {
	topics, _ := find(dir)
	check(ledger.Select(dir, topics.Has, fn))
}

func export(dir string) []byte {
	var certificate bytes.Buffer
	topics, parts := find(dir)
	must(Export(&certificate, must(ledger.ReadPrivateKey(dir)), "mine", topics, parts))
	return certificate.Bytes()
}

func TestCertificateHoldsOneWholeSession(t *testing.T) {
	dir := t.TempDir()
	mine := write(dir, 0, 20, 200)
	first := keyOf(dir)
	rotate(dir)
	mine = append(mine, write(dir, 20, 25, 10)...)

	certificate := export(dir)
	lines := strings.Split(strings.TrimSpace(string(certificate)), "\n")
	if !slices.Equal(lines[2:], mine) || bytes.Contains(certificate, []byte("theirs")) {
		t.Fatalf("exported %d of %d records, or the other session", len(lines)-2, len(mine))
	}

	var zipped bytes.Buffer
	z := gzip.NewWriter(&zipped)
	must(z.Write(certificate))
	check(z.Close())
	edited := append([]byte("\ufeff"), bytes.ReplaceAll(certificate, []byte("\n"), []byte("\r\n\r\n"))...)
	for _, form := range [][]byte{certificate, zipped.Bytes(), edited} {
		for _, key := range []ledger.PublicKey{first, keyOf(dir)} {
			if r := must(Verify(bytes.NewReader(form), key)); r.Fault != nil || r.Records != len(mine) || r.Session != "mine" {
				t.Errorf("%d records of %q: %v", r.Records, r.Session, r.Fault)
			}
		}
	}

	other := t.TempDir()
	write(other, 0, 1, 1)
	if r := must(Verify(bytes.NewReader(certificate), keyOf(other))); r.Fault == nil {
		t.Error("another key verified it")
	}

	check(must(ledger.PlanPruning(dir, time.Now().Add(time.Hour))).Do(must(ledger.ReadPrivateKey(dir))))
	if r := must(Verify(bytes.NewReader(export(dir)), first)); r.Fault != nil || r.Pruned == 0 || r.Records >= len(mine) {
		t.Errorf("after pruning %d: %d records, %v", r.Pruned, r.Records, r.Fault)
	}
}

func TestTamperedCertificates(t *testing.T) {
	dir := t.TempDir()
	write(dir, 0, 6, 12)
	var indexes []int64
	read(dir, func(r ledger.Record) error {
		indexes = append(indexes, r.Index)
		return nil
	})
	key, certificate := keyOf(dir), export(dir)
	lines := slices.Collect(bytes.Lines(certificate))
	for at := 2; at < len(lines); at++ {
		for cause, changed := range map[string][][]byte{
			"missing":  slices.Delete(slices.Clone(lines), at, at+1),
			"changed":  slices.Replace(slices.Clone(lines), at, at+1, []byte("{}\n")),
			"inserted": slices.Insert(slices.Clone(lines), at, []byte("{}\n")),
		} {
			f := must(Verify(bytes.NewReader(bytes.Join(changed, nil)), key)).Fault
			if f == nil || f.Line != at+1 || f.Record != indexes[at-2] || !strings.Contains(f.Cause, cause) {
				t.Fatalf("line %d %s: %v", at+1, cause, f)
			}
		}
	}
	for at := range len(lines[0]) + len(lines[1]) {
		changed := slices.Clone(certificate)
		changed[at] ^= 1 << (at % 7)
		if r, err := Verify(bytes.NewReader(changed), key); err == nil && r.Fault == nil {
			t.Fatalf("byte %d can change", at)
		}
	}
}

func TestExportRefusesChangedRecords(t *testing.T) {
	dir := t.TempDir()
	write(dir, 0, 3, 5)
	topics, parts := find(dir)
	path := must(filepath.Glob(filepath.Join(dir, "records", "*.jsonl")))[0]
	changed := bytes.Replace(must(os.ReadFile(path)), []byte("/home/mine"), []byte("/home/mind"), 1)
	check(os.WriteFile(path, changed, 0o600))
	if _, err := Export(io.Discard, must(ledger.ReadPrivateKey(dir)), "mine", topics, parts); err == nil {
		t.Error("a changed record was certified")
	}
}

// TestFrozen holds every later release to the files of each earlier format.
func TestFrozen(t *testing.T) {
	if *freeze != "" {
		dir := filepath.Join(*freeze, "ledger")
		write(dir, 0, 4, 800)
		check(os.WriteFile(filepath.Join(*freeze, "first.pub"), []byte(keyOf(dir).String()+"\n"), 0o644))
		write(dir, 4, 8, 800)
		check(must(ledger.PlanPruning(dir, time.Now().Add(time.Hour))).Do(must(ledger.ReadPrivateKey(dir))))
		rotate(dir)
		write(dir, 8, 10, 3)
		z := new(bytes.Buffer)
		w := gzip.NewWriter(z)
		must(w.Write(export(dir)))
		check(errors.Join(w.Close(), os.WriteFile(filepath.Join(*freeze, "certificate.jsonl.gz"), z.Bytes(), 0o644)))
		check(os.Remove(filepath.Join(dir, "key.private")))
	}
	const frozen = "../../testdata/ledger/v1"
	key := must(ledger.ReadPublicKey(frozen + "/first.pub"))
	whole := must(ledger.Verify(frozen+"/ledger", key, ledger.VerifyOptions{}))
	if whole.Fault != nil || whole.First != 3228 || whole.Head.Size != 6476 || whole.Rotations != 1 {
		t.Errorf("the ledger gave %+v", whole)
	}
	records := 0
	read(frozen+"/ledger", func(ledger.Record) error {
		records++
		return nil
	})
	part := must(Verify(bytes.NewReader(must(os.ReadFile(frozen+"/certificate.jsonl.gz"))), key))
	if part.Fault != nil || part.Records != records || part.Head.Root != whole.Head.Root {
		t.Errorf("the certificate gave %+v, and the ledger has %d records of it", part, records)
	}
}

func FuzzVerify(f *testing.F) {
	dir := f.TempDir()
	mine := write(dir, 0, 2, 2)
	key := keyOf(dir)
	f.Add(export(dir))
	f.Fuzz(func(t *testing.T, certificate []byte) {
		if r, err := Verify(bytes.NewReader(certificate), key); err == nil && r.Fault == nil && r.Records != len(mine) {
			t.Errorf("verified %q", certificate)
		}
	})
}

func BenchmarkVerify(b *testing.B) {
	dir := b.TempDir()
	mine := write(dir, 0, 100, 2000)
	key, certificate := keyOf(dir), export(dir)
	for b.Loop() {
		if r := must(Verify(bytes.NewReader(certificate), key)); r.Fault != nil {
			b.Fatal(r.Fault)
		}
	}
	b.ReportMetric(float64(len(mine)), "records")
}

// endless repeats one byte.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestAnEndlessLineIsRefusedAtTheLimit(t *testing.T) {
	dir := t.TempDir()
	write(dir, 0, 1, 1)
	_, err := Verify(endless('x'), keyOf(dir))
	if err == nil || !strings.HasSuffix(err.Error(), "the limit is 8 MiB") {
		t.Errorf("an endless line gave %v", err)
	}
	// A first line grows with its session.
	long := io.MultiReader(strings.NewReader(`{"type":"certificate",`), io.LimitReader(endless('x'), 65<<20))
	if _, err := Verify(long, keyOf(dir)); err == nil || !strings.Contains(err.Error(), "not a certificate") {
		t.Errorf("a long first line gave %v", err)
	}
}

func TestALineThatWaitedOnDiskIsWhole(t *testing.T) {
	want := bytes.Repeat([]byte("0123456"), maxHeld/7+bufferSize)
	l := must(newLines(io.MultiReader(bytes.NewReader(want), strings.NewReader("\r\nnext"))))
	if !l.next(maxClaim) || !bytes.Equal(l.Bytes(), want) {
		t.Errorf("a line of %d bytes came back changed, with %d: %v", len(want), len(l.Bytes()), l.Err())
	}
	if !l.next(maxClaim) || string(l.Bytes()) != "next" || l.Err() != nil {
		t.Errorf("the line after it is %q: %v", l.Bytes(), l.Err())
	}
}
