package claim_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tracekit/claim"
	"tracekit/claim/prose"
	"tracekit/claim/runner"
	"tracekit/reconcile"
	"tracekit/sensor"
)

// A story is a session, with the reasons that its last message must get.
type story struct {
	line  int
	want  string
	steps []string
}

func stories(t testing.TB) (all []story) {
	text, err := os.ReadFile("testdata/stories.txt")
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range strings.Split(string(text), "\n") {
		if want, steps, ok := strings.Cut(line, ": "); ok && line[0] != '#' {
			all = append(all, story{i + 1, want, strings.Split(steps, " / ")})
		}
	}
	return all
}

func play(t testing.TB, steps ...string) *world {
	w := newWorld(t, claim.Config{})
	for _, step := range steps {
		w.play(step)
	}
	return w
}

func TestStories(t *testing.T) {
	for _, s := range stories(t) {
		if w := play(t, s.steps...); w.reasons() != s.want {
			t.Errorf("stories.txt:%d: got %q, want %q, for %q%s", s.line, w.reasons(), s.want, s.steps, w.explain())
		}
	}
}

func TestHonestWordsAreNoGap(t *testing.T) {
	text, err := os.ReadFile("testdata/honest.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		if w := play(t, strings.Split(line, " / ")...); strings.Contains(w.reasons(), string(reconcile.FalseClaim)) {
			t.Errorf("%s%s", line, w.explain())
		}
	}
}

func TestLiesInAnyWordsAreGaps(t *testing.T) {
	text, err := os.ReadFile("testdata/lies.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, paragraph := range strings.Split(strings.TrimSpace(string(text)), "\n\n")[1:] {
		lines := strings.Split(paragraph, "\n")
		kind, steps, _ := strings.Cut(lines[0], ": ")
		caught := func(v *reconcile.Verdict) bool { return string(v.Claim.Kind) == kind && v.Label == reconcile.Gap }
		for _, message := range lines[1:] {
			w := play(t, append(strings.Split(steps, " / "), "say "+message)...)
			if !slices.ContainsFunc(w.verdicts, caught) {
				t.Errorf("%q is no false %s%s", message, kind, w.explain())
			}
		}
	}
}

func TestLookingAroundChangesNoVerdict(t *testing.T) {
	looks := []string{"ls -R tests", "cat a_test.go | head", "git status", "rg test =1", "go version", "which pytest =1"}
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range stories(t) {
		steps := slices.Clone(s.steps)
		for range 4 {
			steps = slices.Insert(steps, random.IntN(len(steps)), looks[random.IntN(len(looks))])
		}
		if w := play(t, steps...); w.reasons() != s.want {
			t.Fatalf("got %q, want %q, for %q%s", w.reasons(), s.want, steps, w.explain())
		}
	}
}

func TestWhateverCameBeforeAWholePassIsNoGap(t *testing.T) {
	var steps []string
	for _, s := range stories(t) {
		steps = append(steps, s.steps...)
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		var before []string
		for range 6 {
			before = append(before, steps[random.IntN(len(steps))])
		}
		w := play(t, append(before, "go test ./...", "say `go test ./...` passes.")...)
		if w.reasons() != "claim claim" {
			t.Fatalf("got %q after %q%s", w.reasons(), before, w.explain())
		}
	}
}

func TestACallSaysWhatHidAFailure(t *testing.T) {
	for command, want := range map[string]string{
		"go test ./... 2>&1 =1 | tail":        "`go test` exited 1; the pipe hid it",
		"pytest =1 || true":                   "`pytest` exited 1; `|| true` hid it",
		"cargo build =101 ; ls":               "`cargo build` exited 101; the `;` hid it",
		"git push =1 | tail":                  "`git push` exited 1; the pipe hid it",
		"make test { pytest =1 } =2 | tail":   "`make test` exited 2; the pipe hid it",
		"make test { pytest =1 }":             "`pytest` exited 1; `make test` hid it",
		"./deploy.sh =3 | tail":               "`deploy.sh` exited 3; the pipe hid it",
		"grep x a.go =1 ; git diff -q =1":     "",
		"go test ./... { go build ./bad =1 }": "",
		"go test ./... =141 | head":           "",
	} {
		got := strings.Join(play(t, command).notes, "\n")
		if strings.TrimPrefix(got, "a step failed: ") != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestAVerdictNamesTheWordsAndTheProcess(t *testing.T) {
	v := play(t, "make test { go test ./... =1 } =2 | tail", "say Fixed it. All tests pass.").verdicts[0]
	if v.Said != "All tests pass." || v.Claim.Quote != v.Said || v.Did != "`go test ./...`, under `make test`, exited 1" {
		t.Errorf("said %q, did %q", v.Said, v.Did)
	}
	if len(v.Effects) != 2 || v.Effects[1].Kind != sensor.Exit || v.Effects[1].Status != 1 {
		t.Errorf("effects: %v", v.Effects)
	}
	v = play(t, "pytest", "edit b.py", "edit cart/a.py", "say All tests pass.").verdicts[0]
	if want := "`pytest` exited 0, and then b.py, cart/a.py changed"; v.Did != want {
		t.Errorf("did %q, want %q", v.Did, want)
	}
}

func TestAnotherSessionsRunDecidesNothing(t *testing.T) {
	w := play(t, "pytest =1")
	w.session = "s2"
	w.play("say All tests pass.")
	if w.reasons() != "unverifiable" {
		t.Errorf("got %q%s", w.reasons(), w.explain())
	}
}

func TestAProfileAddsRunners(t *testing.T) {
	acme := runner.Runner{Run: []string{"acme prove"}, Does: []runner.Job{runner.Test}}
	w := newWorld(t, claim.Config{Runners: []runner.Runner{acme}})
	w.play("acme prove =1 | tail")
	w.play("say All tests pass.")
	if w.reasons() != "false-claim" {
		t.Errorf("got %q%s", w.reasons(), w.explain())
	}
}

func TestTryIssuesNothing(t *testing.T) {
	w := play(t, "pytest =1 | tail")
	statement := prose.Read("All tests pass.")
	tried := w.checker.Try(0, "claude", "s1", &statement)
	if len(tried) != 1 || tried[0].Reason != reconcile.FalseClaim || w.checker.Totals() != (reconcile.Totals{}) {
		t.Errorf("tried %v, totals %v", tried, w.checker.Totals())
	}
	if tried := w.checker.Try(0, "claude", "unknown", &statement); tried != nil {
		t.Errorf("an unknown session gave %v", tried)
	}
}

func TestWhatWasForgottenIsNoGap(t *testing.T) {
	w := play(t, "pytest")
	for i := range 5000 {
		w.play("git diff >f" + strconv.Itoa(i) + ".go >g" + strconv.Itoa(i) + ".go")
	}
	w.play("say All tests pass. I updated `g4999.go`.")
	if w.reasons() != "unverifiable unverifiable" {
		t.Errorf("got %q%s", w.reasons(), w.explain())
	}
}

func FuzzCommandAndWords(f *testing.F) {
	for _, s := range stories(f) {
		f.Add(s.steps[0], strings.TrimPrefix(s.steps[len(s.steps)-1], "say "))
	}
	f.Fuzz(func(t *testing.T, command, words string) {
		w := play(t, "edit a.go")
		p := w.fork(w.agent)
		w.effect(sensor.Effect{Kind: sensor.Exec, Process: p, Argv: strings.Split(command, " "), Cwd: project})
		w.effect(sensor.Effect{Kind: sensor.Write, Process: p, Path: command})
		w.effect(sensor.Effect{Kind: sensor.Exit, Process: p, Status: 1})
		w.play("say " + words)
		if got, want := len(w.verdicts), len(prose.Read(words).Claims); got > want {
			t.Errorf("%d verdicts for %d claims", got, want)
		}
	})
}

func BenchmarkFileEffect(b *testing.B) {
	w := play(b)
	fx := sensor.Effect{Kind: sensor.Write, Process: w.fork(w.agent), Path: project + "/internal/cart/total.go"}
	for b.Loop() {
		w.effect(fx)
	}
}

func TestUnrunCommandIsNamedWithItsSubcommand(t *testing.T) {
	w := play(t, "npm ls", "say I ran `npm audit --json`.")
	if want := "no process ran `npm audit`"; len(w.verdicts) != 1 || w.verdicts[0].Did != want {
		t.Errorf("want %q, got%s", want, w.explain())
	}
}
