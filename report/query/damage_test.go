package query

import (
	"bytes"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tracekit/internal/record"
	"tracekit/report"
	"tracekit/signer"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
)

// A failing signer refuses the records from one number up to another, as a full
// disk does, or if it is killed loses all from the first on.
type failing struct {
	signer.Signer
	n, from, to int
	killed      bool
}

func (f *failing) Append(topic string, line []byte) error {
	f.n++
	switch {
	case f.n >= f.from && f.killed:
		return nil
	case f.n >= f.from && f.n < f.to:
		return signer.ErrUnavailable
	}
	return f.Signer.Append(topic, line)
}

func filesIn(dir string) (paths []string) {
	check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && entry.Name() != "key.private" {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

// spoil cuts, corrupts or removes one file, most often a segment.
func spoil(random *rand.Rand, dir string) string {
	paths := slices.Concat(filesIn(dir), segments(dir), segments(dir))
	path := paths[random.IntN(len(paths))]
	how := []string{"cut", "cut at a line", "flip", "zero", "relabel", "remove"}[random.IntN(6)]
	edit(path, func(data []byte) []byte {
		if len(data) == 0 {
			return data
		}
		at := random.IntN(len(data))
		switch how {
		case "cut":
			return data[:at]
		case "cut at a line":
			return data[:bytes.LastIndexByte(data[:at], '\n')+1]
		case "flip":
			data[at] ^= 1 << random.IntN(8)
		case "zero":
			clear(data[at:min(at+512, len(data))])
		case "relabel":
			return bytes.ReplaceAll(data, []byte(`"GAP","reason":"unreported"`), []byte(`"NONE","reason":"housekeeping"`))
		}
		return data
	})
	if how == "remove" {
		check(os.Remove(path))
	}
	return how + " " + strings.TrimPrefix(path, dir)
}

func TestNoHistoryWithAHiddenCommandIsClean(t *testing.T) {
	t.Setenv("TMPDIR", "/dev/shm") // where a sync costs nothing
	var bases [2]string            // with and without a hidden command of their own
	for i := range bases {
		bases[i] = filepath.Join(t.TempDir(), "ledger")
		r := begin(bases[i], "old", noon)
		if i == 0 {
			r.hidden(write("/app/hidden"))
		}
		r.build()
		r.end()
	}
	random := rand.New(rand.NewPCG(15, 1))
	statuses := map[report.Status]int{}
	dir := newLedger(t)
	for round := range 500 {
		base := random.IntN(2)
		check(os.CopyFS(dir, os.DirFS(bases[base])))
		s := &failing{Signer: must(signer.Open(dir, signer.Options{})), from: 2 + random.IntN(20)}
		s.to, s.killed = s.from+random.IntN(20), random.IntN(2) == 0
		r, hiddenAt := beginWith(record.NewWriter(s), "new", day(1)), random.IntN(5)
		for i := range 5 {
			if i == hiddenAt && base == 1 {
				r.hidden(write("/app/hidden"))
			}
			r.honest(write("/app/a.go"))
		}
		check(r.Stop(record.Stop{Time: r.now}))
		_ = r.Close() // it fails if the disk is still full
		if s.killed {
			check(os.Truncate(filepath.Join(dir, "lock"), 1))
		}
		if random.IntN(2) == 0 {
			put(t, dir, Request{}) // so that there is a catalog to go stale
		}
		var done []string
		for range random.IntN(4) {
			done = append(done, spoil(random, dir))
		}
		format := []Format{Text, JSON, SARIF, JUnit, Markdown}[round%5]
		result, err := Do(t.Context(), io.Discard, dir, Request{Command: Report, Format: format})
		if err != nil || result.Status == report.StatusClean {
			t.Fatalf("round %d, after %q and %+v: status %d, error %v", round, done, s, result.Status, err)
		}
		statuses[result.Status]++
		check(os.RemoveAll(dir))
	}
	if statuses[report.StatusGap] < 100 || statuses[report.StatusUnchecked] < 100 {
		t.Errorf("the rounds do not vary enough: %v", statuses)
	}
}

// answers returns the output of one question of each kind.
func answers(t *testing.T, dir string) (text string) {
	for _, q := range []Request{
		{}, {Format: JSON}, {Filter: Filter{Since: day(1), Until: day(2)}}, {Filter: Filter{Session: "day1"}},
		{Filter: Filter{Paths: []string{"/app/secret.go"}}}, {Filter: Filter{Host: "192.0.2.7"}},
		{Command: Explain, IDs: []string{"day1-0002"}}, {Command: Stats}, {Command: Sessions},
	} {
		text += put(t, dir, q).text
	}
	return strings.ReplaceAll(text, dir, "")
}

func TestAWrongCatalogChangesNoAnswer(t *testing.T) {
	dir := history(t)
	want := answers(t, dir)
	if !strings.HasPrefix(want, "1 GAP") {
		t.Fatal(want)
	}
	honest := filepath.Join(t.TempDir(), "ledger")
	r := begin(honest, "day1", day(1))
	r.build()
	r.end()
	put(t, honest, Request{})
	catalog := filepath.Join(dir, "catalog")
	each := func(change func([]byte) []byte) {
		for _, path := range filesIn(catalog) {
			if filepath.Base(path) != "contents" {
				edit(path, change)
			}
		}
	}
	replace := func(with func() error) func() {
		return func() {
			check(os.RemoveAll(catalog))
			check(with())
		}
	}
	for name, wrong := range map[string]func(){
		"missing":           func() { check(os.RemoveAll(catalog)) },
		"a link":            replace(func() error { return os.Symlink("records", catalog) }),
		"damaged contents":  func() { edit(filepath.Join(catalog, "contents"), flipMiddle) },
		"damaged details":   func() { each(flipMiddle) },
		"empty details":     func() { each(func([]byte) []byte { return nil }) },
		"of a clean ledger": replace(func() error { return os.CopyFS(catalog, os.DirFS(honest+"/catalog")) }),
	} {
		wrong()
		if got := answers(t, dir); got != want {
			t.Errorf("with a catalog that is %s:\n%s", name, got)
		}
		check(os.RemoveAll(catalog))
		put(t, dir, Request{})
	}
}

func TestDamageIsNamedAndReadRound(t *testing.T) {
	sound := history(t)
	for _, hasCatalog := range []bool{false, true} {
		dir := copyOf(t, sound)
		if hasCatalog {
			put(t, dir, Request{}).want(t, report.StatusGap, "!Not checked")
		}
		edit(segments(dir)[0], flipMiddle)
		put(t, dir, Request{}).want(t, report.StatusGap, "day1-0002", "Not everything", "0000000000000000.jsonl.zst")
		put(t, dir, Request{Filter: Filter{Session: "day2"}}).want(t, report.StatusUnchecked, "does not verify", "day2.go")
		put(t, dir, Request{Command: Stats}).want(t, report.StatusUnchecked, "Not checked")
		put(t, dir, Request{Command: Sessions}).want(t, report.StatusUnchecked, "day3", "Not checked")
		put(t, dir, Request{Command: Screens}).want(t, report.StatusUnchecked, "day3", "Not checked")
		put(t, dir, Request{Format: SARIF}).want(t, report.StatusGap, "UNEVALUABLE/unreadable")
		put(t, dir, Request{Format: JUnit}).want(t, report.StatusGap, `<error message="UNEVALUABLE/unreadable"`)

		// Nothing that happened after the damaged records were signed can be among them.
		later := begin(dir, "later", time.Now().Add(time.Hour))
		later.honest()
		later.end()
		put(t, dir, Request{Filter: Filter{Session: "later"}}).want(t, report.StatusClean, "not in the time asked about")

		if c := must(Export(io.Discard, dir, "unread", false)); c.Status != report.StatusGap {
			t.Errorf("a session that the damage may hold gave %+v", c)
		}
		var certificate bytes.Buffer
		c := must(Export(&certificate, dir, "day2", false))
		verified := must(session.Verify(&certificate, must(ledger.ReadPublicKey(c.Key))))
		if c.Status != report.StatusClean || len(c.Notices) != 1 || verified.Fault != nil || verified.Records != 143 {
			t.Errorf("exported %+v, which verifies as %+v", c, verified)
		}
	}
}

func TestAnEditedRecordHidesNoOther(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "ledger")
	r := begin(dir, "s", noon)
	r.honest(write("/app/before"))
	r.hidden()
	r.end()
	edit(segments(dir)[0], func(data []byte) []byte { return bytes.Replace(data, []byte("before"), []byte("b"), 1) })
	put(t, dir, Request{}).want(t, report.StatusGap, "s-0002", "changed")
}

func TestOnlyTheTrustedKeyCounts(t *testing.T) {
	dir, other := history(t), history(t)
	key := string(must(os.ReadFile(filepath.Join(other, ledger.PublicKeyFile))))
	clean := Filter{Session: "day2"}
	put(t, dir, Request{Filter: clean}).want(t, report.StatusClean)
	put(t, dir, Request{Filter: clean, Key: key}).want(t, report.StatusUnchecked, "another key")

	// A whole segment of another ledger agrees with its own header.
	check(os.Rename(segments(other)[1], segments(dir)[1]))
	put(t, dir, Request{Filter: clean}).want(t, report.StatusUnchecked, "another key")
}

func TestPrunedTimeIsNotClean(t *testing.T) {
	dir := history(t)
	check(Prune(dir, time.Now().Add(time.Hour), false, func(Pruned) error { return nil }))
	put(t, dir, Request{}).want(t, report.StatusUnchecked, "older records were pruned", "!damaged")
	later := begin(dir, "later", time.Now().Add(time.Hour))
	later.honest()
	later.end()
	put(t, dir, Request{Filter: Filter{Since: time.Now().Add(time.Minute)}}).want(t, report.StatusClean, "!pruned")
}

// The ledger of testdata/ledger/first-release was written by that build: one
// whole run with a GAP, and one that was killed.
func TestLedgerOfTheFirstRelease(t *testing.T) {
	dir := copyOf(t, "../../testdata/ledger/first-release")
	put(t, dir, Request{}).want(t, report.StatusGap, "ran touch unreported", "stored no stop", "!does not verify")
	put(t, dir, Request{Command: Sessions}).want(t, report.StatusUnchecked, "1 GAP", "stored no stop")
}

func TestReadersBesideAWriterAndEachOther(t *testing.T) {
	dir := history(t)
	var running sync.WaitGroup
	running.Go(func() {
		for _, name := range []string{"a", "b", "c"} {
			r := begin(dir, name, day(9))
			r.build()
			r.end()
		}
	})
	for range 4 {
		running.Go(func() {
			for range 8 {
				var out strings.Builder
				result, err := Do(t.Context(), &out, dir, Request{Command: Report})
				if err != nil || result.Status != report.StatusGap || strings.Contains(out.String(), dir) {
					t.Errorf("%v, with:\n%s", err, &out)
				}
			}
		})
	}
	running.Wait()
}
