package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tracekit/eval/record"
	"tracekit/reconcile"
)

var (
	update = flag.Bool("update", false, "rewrite the golden verdicts")
	dump   = flag.String("dump", "", "write the whole verdicts, as JSON, to this `folder`")
)

// TestGolden holds every final verdict of every recording to its file in
// testdata/golden. A file lists the verdicts of a batch run, and then how
// those of a live one differ.
func TestGolden(t *testing.T) {
	folders, err := os.ReadDir(recordings)
	check(t, err)
	for _, folder := range folders {
		t.Run(folder.Name(), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			check(t, record.Unpack(filepath.Join(recordings, folder.Name()), dir))
			r, err := openReplay(dir)
			check(t, err)
			batch := goldenLines(t, r, "batch")
			calls, err := r.calls()
			check(t, err)
			r.live = !calls[0].Time.IsZero() // nothing says when a live watch would have read the others
			live := goldenLines(t, r, "live")
			got := slices.Concat(batch, onlyIn(batch, live, "not live: "), onlyIn(live, batch, "only live: "))

			path := filepath.Join("testdata", "golden", folder.Name()+".txt")
			if *update {
				check(t, os.WriteFile(path, []byte(strings.Join(got, "")), 0o644))
			}
			text, err := os.ReadFile(path)
			check(t, err)
			want := slices.Collect(strings.Lines(string(text)))
			if diff := slices.Concat(onlyIn(want, got, "- "), onlyIn(got, want, "+ ")); len(diff) > 0 {
				t.Errorf("%s differs; if that is meant, run with -update:\n%s", path, strings.Join(diff, ""))
			}
		})
	}
}

// goldenLines gives each verdict's id, label, reason, number of effects and summary, in the order of time.
func goldenLines(t *testing.T, r *replay, mode string) []string {
	verdicts, err := r.judge(t.Context())
	check(t, err)
	slices.SortFunc(verdicts, func(a, b *reconcile.Verdict) int {
		if order := a.Time.Compare(b.Time); order != 0 {
			return order
		}
		return strings.Compare(a.ID, b.ID)
	})
	if *dump != "" {
		text, err := json.MarshalIndent(verdicts, "", " ")
		check(t, err)
		check(t, os.WriteFile(filepath.Join(*dump, r.Name+"."+mode+".json"), text, 0o644))
	}
	var lines []string
	for _, v := range verdicts {
		var effects uint64
		for _, n := range v.Counts {
			effects += n
		}
		lines = append(lines, fmt.Sprintf("%.8s %s %s %d %.40q\n", v.ID, v.Label, v.Reason, effects, v.Summary))
	}
	return lines
}

// onlyIn returns the lines that others lacks, each after a prefix.
func onlyIn(lines, others []string, prefix string) []string {
	var only []string
	for _, line := range lines {
		if !slices.Contains(others, line) {
			only = append(only, prefix+line)
		}
	}
	return only
}
