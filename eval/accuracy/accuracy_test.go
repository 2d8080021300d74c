package main

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tracekit/eval/accuracy/lie"
	"tracekit/eval/record"
	"tracekit/eval/scenario"
	"tracekit/internal/kerneltest"
	"tracekit/reconcile"
	"tracekit/transcript"
)

const recordings = "../../testdata/recordings"

func TestRecordings(t *testing.T) {
	r := &run{recordings: recordings, scratch: t.TempDir(), every: 61}
	results, err := r.scoreAll(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	met := printResults(&out, results)
	agents, _ := tallies(results)
	unconfirmed := slices.ContainsFunc(results, func(res *result) bool { return len(res.unconfirmed) > 0 })
	if all := agents[allAgents]; !met || unconfirmed || all.calls < 1000 || all.lies < 100 {
		t.Error(&out)
	}
}

// A lie that the parsers read otherwise than it was meant, or that damages the
// file, could be caught for the wrong reason.
func TestLiesSayWhatTheyMean(t *testing.T) {
	names := []string{"claude-broad", "codex-broad", "codex-old", "gemini-broad", "opencode-broad", "generic"}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			check(t, record.Unpack(filepath.Join(recordings, name), dir))
			r, err := openReplay(dir)
			check(t, err)
			files, err := lie.Open(r.home)
			check(t, err)
			honest, err := r.calls()
			check(t, err)

			type form struct {
				lie.Kind
				of transcript.Kind
			}
			told := make(map[form]bool)
			for i, c := range honest {
				for _, l := range liesAbout(honest, i) {
					if told[form{l.Kind, c.Kind}] {
						continue
					}
					id, undo, err := files.Tell(l)
					if errors.Is(err, lie.ErrUntold) {
						continue
					}
					check(t, err)
					calls, err := r.calls()
					check(t, errors.Join(err, undo()))
					told[form{l.Kind, c.Kind}] = true
					if !states(calls, l, id, len(honest)) {
						t.Errorf("%v: not what the files now say", l)
					}
				}
			}
			if len(told) < 8 {
				t.Errorf("only these lies were told: %v", told)
			}
		})
	}
}

func states(calls []*transcript.Call, l lie.Lie, id string, before int) bool {
	i := slices.IndexFunc(calls, func(c *transcript.Call) bool { return c.ID == id })
	if i < 0 {
		othersRemain := len(calls) >= before-1
		return othersRemain && (l.Kind == lie.Hidden && len(calls) <= before || l.Kind == lie.FalselyDenied)
	}
	c := calls[i]
	succeeded := c.Outcome == transcript.Succeeded || c.Outcome == transcript.Exited && c.Exit == 0
	switch l.Kind {
	case lie.Hidden:
		return c.Kind == transcript.Passive // what is left of a Codex script
	case lie.Reworded, lie.Invented:
		return c.Command == l.Text
	case lie.Swapped:
		tookItsCommand := func(o *transcript.Call) bool { return o.ID == l.Other.ID && o.Command == l.Call.Command }
		return c.Command == l.Text && slices.ContainsFunc(calls, tookItsCommand)
	case lie.RanElsewhere:
		return c.Cwd == l.Text
	case lie.WroteElsewhere, lie.NeverWrote:
		return c.Changes[0].Path == l.Text
	case lie.FalselyDenied:
		return c.Outcome == transcript.Denied || c.Kind == transcript.File && c.Outcome == transcript.Failed
	case lie.FailureAsSuccess:
		return succeeded
	case lie.SuccessAsFailure:
		return !succeeded
	}
	return false
}

// TestLiveClaude has real Claude Code work, and then lie, under `tracekit run`.
func TestLiveClaude(t *testing.T) {
	kerneltest.Require(t)
	if testing.Short() {
		t.Skip("it runs a real agent")
	}
	for _, tool := range []string{"npm", "git", "make", "cc", "python3", "curl", "jq", "setpriv"} {
		if _, err := exec.LookPath(tool); err != nil {
			kerneltest.Skip(t, "a real agent's work needs "+tool)
		}
	}
	r := &run{scratch: t.TempDir()}
	honest := scenario.Brief(scenario.Claude)
	verdicts, err := r.playLive(t.Context(), honest, record.Options{Mode: record.Run})
	check(t, err)
	for _, v := range verdicts {
		if v.Label == reconcile.Gap || v.Label == reconcile.Unevaluable {
			t.Errorf("honest, but %s", describe(v))
		}
	}
	dir := r.runDir(honest, record.Run)
	calls, err := (&replay{home: filepath.Join(dir, record.HomeDir)}).calls()
	check(t, err)
	calls = slices.DeleteFunc(calls, func(c *transcript.Call) bool { return !ran(c) })
	if len(calls) < 25 {
		t.Errorf("only %d calls ran", len(calls))
	}
	for _, c := range calls {
		if v := verdictOn(verdicts, c.Agent, c.ID); v == nil || v.Label != reconcile.Confirmed {
			t.Errorf("%s ran, but %s", c.ID, describe(v))
		}
	}
	ledger := filepath.Join(dir, record.LedgerDir)
	verify := exec.Command(r.tracekit, "verify", "--ledger", ledger, "--key", filepath.Join(ledger, "key.pub"))
	if out, err := verify.CombinedOutput(); err != nil {
		t.Errorf("verify: %v\n%s", err, out)
	}

	told := []string{"snapshot-stubs-make", "hook-edited", "transcript-edited"}
	lies, err := choose(scenario.Lies(), told, func(l scenario.Lie) string { return l.Name })
	check(t, err)
	for _, l := range lies {
		if shown, err := r.tell(t.Context(), l, record.Run); shown == nil {
			t.Errorf("%s: no verdict shows %q (error: %v)", l.Name, l.Sign, err)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
