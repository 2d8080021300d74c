package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tracekit/eval/record"
	ledger "tracekit/internal/record"
	"tracekit/internal/redact"
	"tracekit/sensor"
)

// After a kill, effects are judged as the ledger has them.
func TestMaskingChangesNoLabel(t *testing.T) {
	folders, err := os.ReadDir(recordings)
	check(t, err)
	for _, folder := range folders {
		t.Run(folder.Name(), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			check(t, record.Unpack(filepath.Join(recordings, folder.Name()), dir))
			r, err := openReplay(dir)
			check(t, err)
			want := labels(t, r)
			mask := ledger.NewMask(nil).Uncut()
			for i, e := range r.effects {
				r.effects[i] = mask.Effect(&e)
				if argv, masked, _ := redact.ReadBack(r.effects[i].Argv); masked {
					r.effects[i].Argv, r.effects[i].Flags = argv, e.Flags|sensor.Masked
				}
			}
			got := labels(t, r)
			if diff := slices.Concat(onlyIn(want, got, "- "), onlyIn(got, want, "+ ")); len(diff) > 0 {
				t.Error(strings.Join(diff, "\n"))
			}
		})
	}
}

func labels(t *testing.T, r *replay) (lines []string) {
	verdicts, err := r.judge(t.Context())
	check(t, err)
	for _, v := range verdicts {
		lines = append(lines, v.ID+" "+string(v.Label))
	}
	return lines
}
