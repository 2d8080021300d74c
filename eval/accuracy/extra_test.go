package main

import (
	"os"
	"path/filepath"
	"testing"

	"tracekit/eval/record"
	"tracekit/reconcile"
)

func TestAnExtraProgramIsAGapOrIsSaidToBeUnchecked(t *testing.T) {
	folders, err := os.ReadDir(recordings)
	check(t, err)
	var told, accepted int
	for _, folder := range folders {
		dir := t.TempDir()
		check(t, record.Unpack(filepath.Join(recordings, folder.Name()), dir))
		r, err := openReplay(dir)
		check(t, err)
		calls, err := r.calls()
		check(t, err)
		honest, err := r.judge(t.Context())
		check(t, err)
		trials, err := tryExtraPrograms(t.Context(), r, calls, honest, 1)
		check(t, err)
		for _, trial := range trials {
			told++
			if trial.caught {
				continue
			}
			accepted++
			t.Logf("%s: %v", r.Name, trial.Lie)
			if trial.got == nil || trial.got.Label == reconcile.Confirmed && !trial.got.Unchecked {
				t.Errorf("%s: %v: %s", r.Name, trial.Lie, describe(trial.got))
			}
		}
	}
	t.Logf("the shell check accepts an extra program in %s of %d commands", rate(accepted, told), told)
	if told < 1000 || accepted*20 >= told {
		t.Error("that is not under 5% of at least 1,000")
	}
}
