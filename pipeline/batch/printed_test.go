package batch

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tracekit/reconcile"
	"tracekit/report"
)

func verdict(id string, reason reconcile.Reason) *reconcile.Verdict {
	return &reconcile.Verdict{ID: id, Label: reason.Label(), Reason: reason}
}

func printedIn(t *testing.T, text string) (got []string) {
	for line := range strings.Lines(text) {
		var v reconcile.Verdict
		must(t, json.Unmarshal([]byte(line), &v))
		got = append(got, v.ID+" "+string(v.Reason))
	}
	return got
}

func TestKillBetweenPrintingAndNoting(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	must(t, os.WriteFile(path, []byte(`{"id":"a","reason":"hook"}`+"\n"+`{"id":"b","rea`), 0o600))
	for range 2 {
		printed, err := OpenPrinted(dir, []string{"log"}, false)
		must(t, err, printed.Adopt(path))
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		show := printed.Once(report.NewOutput(file, true).Show)
		must(t, err, show(verdict("a", reconcile.Hook)), show(verdict("b", reconcile.Pending)))
		must(t, show(verdict("b", reconcile.File)), file.Close(), printed.Close())
	}
	text, _ := os.ReadFile(path)
	if got, want := printedIn(t, string(text)), []string{"a hook", "b file"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func must(tb testing.TB, errs ...error) {
	tb.Helper()
	if err := errors.Join(errs...); err != nil {
		tb.Fatal(err)
	}
}

func TestTheListForgetsWhatTheInputsNoLongerGive(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct {
		ids, want string
		known     int
	}{{"a b", "ab", 0}, {"b c", "c", 2}, {"c", "", 2}, {"c", "", 1}} {
		printed, err := OpenPrinted(dir, nil, false)
		must(t, err)
		got := ""
		show := printed.Once(func(v *reconcile.Verdict) error {
			got += v.ID
			return nil
		})
		for id := range strings.FieldsSeq(c.ids) {
			must(t, show(verdict(id, reconcile.Hook)))
		}
		must(t, printed.Trim(), printed.Close())
		if got != c.want || printed.Count != c.known {
			t.Errorf("given %s: printed %q, and knew %d", c.ids, got, printed.Count)
		}
	}
}
