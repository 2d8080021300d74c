package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/signer/ledger"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// grow appends one GAP with one effect.
func grow(dir string, n int) {
	w := must(record.Create(dir))
	id, at := fmt.Sprint("action", n), time.Unix(int64(n), 0)
	check(w.Effect(&sensor.Effect{Kind: sensor.Write, Time: at, Path: "/app/" + id}, id))
	must(w.Verdict(&reconcile.Verdict{ID: id, Reason: reconcile.Unreported, Time: at, Roots: []string{id}}))
	check(w.Close())
}

func open(t *testing.T, dir string, options Options) *Catalog {
	c := must(Open(dir, options))
	t.Cleanup(c.Close)
	return c
}

func actions(c *Catalog) []Action { return must(c.Details(c.Segments[0])).Actions }

func TestAForgedCatalogIsNotBelieved(t *testing.T) {
	dir := t.TempDir()
	grow(dir, 1)
	forge := func(secret []byte) {
		c := open(t, dir, Options{})
		c.Segments[0].Details = c.store.put(Details{}, true)
		if secret != nil {
			c.store.secret = secret
		}
		c.store.save(c.Segments)
	}
	forge([]byte("a guess"))
	if got := actions(open(t, dir, Options{})); len(got) != 1 {
		t.Errorf("without the key, a forger left %v", got)
	}
	forge(nil)
	if got := actions(open(t, dir, Options{})); len(got) != 0 {
		t.Errorf("the forgery is no test, as it fails with the key too: %v", got)
	}
}

func TestDecayThatNoStampShowsIsFoundByReading(t *testing.T) {
	dir := t.TempDir()
	grow(dir, 1)
	c := open(t, dir, Options{})
	path := must(filepath.Glob(dir + "/records/*"))[0]
	check(os.WriteFile(path, bytes.Replace(must(os.ReadFile(path)), []byte("/app"), []byte("/apq"), 1), 0o600))
	files := must(ledger.Files(dir))
	defer ledger.CloseFiles(files)
	c.Segments[0].Stamp = files[0].Stamp
	c.store.save(c.Segments)

	c = open(t, dir, Options{})
	if _, err := c.Details(c.Segments[0]); !errors.Is(err, ledger.ErrChanged) {
		t.Errorf("reading gave %v", err)
	}
	c = open(t, dir, Options{Rebuild: true})
	if len(c.Damage) != 1 || len(actions(c)) != 1 {
		t.Errorf("the damage is %v, and the actions %v", c.Damage, actions(c))
	}
}

func TestAGrowingSegmentIsNotedAsAWholeOneIs(t *testing.T) {
	dir := t.TempDir()
	for n := range 5 {
		grow(dir, n)
		open(t, dir, Options{})
	}
	grown, whole := open(t, dir, Options{}), open(t, dir, Options{Rebuild: true})
	for _, c := range []*Catalog{grown, whole} {
		part := must(c.Find(c.Segments[0], []Key{PathKey("/app/action3")}))
		found := false
		check(part.Read(func(r ledger.Record) error {
			found = found || bytes.Contains(r.Data, []byte("/app/action3"))
			return nil
		}))
		if !found || len(c.Damage) > 0 || len(actions(c)) != 5 {
			t.Errorf("found: %v; damage: %v; actions: %v", found, c.Damage, actions(c))
		}
	}
	a, b := grown.Segments[0], whole.Segments[0]
	if !reflect.DeepEqual(a.Span, b.Span) || a.Times != b.Times || a.Lines != b.Lines {
		t.Errorf("grown: %+v\nwhole: %+v", a, b)
	}
}

func TestEveryFolderAboveAPathHasItsKey(t *testing.T) {
	random := rand.New(rand.NewPCG(19, 1))
	names := []string{"a", "ab", "b", "é"}
	for range 500 {
		var keys []Key
		var before, path string
		for range 4 {
			before, path = path, ""
			for range 1 + random.IntN(4) {
				path += "/" + names[random.IntN(len(names))]
			}
			keys = appendPathKeys(keys, []byte(path), []byte(before))
			set := newKeySet(slices.Clone(keys))
			for end := len(path); end >= 0; end = strings.LastIndexByte(path[:end], '/') {
				if !set.hasAny([]Key{PathKey(path[:end])}) {
					t.Fatalf("%q after %q has no key for %q", path, before, path[:end])
				}
			}
		}
	}
}

func TestOnlyRunsThatTellSomethingAreKept(t *testing.T) {
	dir := t.TempDir()
	w := must(record.Create(dir))
	for _, run := range []string{"first", "plain", "left", "plain", "killed", "next", "blind", "after", "plain"} {
		check(w.Start(record.Start{Run: run, Mode: "run"}))
		check(w.Config(record.Config{}))
		switch run {
		case "killed":
		case "left":
			check(w.Stop(record.Stop{Left: 1}))
		case "blind":
			check(errors.Join(w.Blind(record.Blind{}), w.Stop(record.Stop{})))
		default:
			check(w.Stop(record.Stop{}))
		}
	}
	check(w.Close())
	var kept []string
	open(t, dir, Options{}).States(func(r *record.Record) {
		if r.Start != nil {
			kept = append(kept, r.Start.Run)
		}
	})
	if got := strings.Join(kept, " "); got != "first left killed next blind after" {
		t.Errorf("kept %s", got)
	}
}
