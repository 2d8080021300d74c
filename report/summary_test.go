package report

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"tracekit/internal/record"
	"tracekit/reconcile"
)

func verdict(id string, reason reconcile.Reason, findings ...reconcile.Finding) *reconcile.Verdict {
	return &reconcile.Verdict{ID: id, Label: reason.Label(), Reason: reason, Agent: "claude", Findings: findings}
}

func TestHeadlines(t *testing.T) {
	honest := verdict("a", reconcile.Command)
	partly := verdict("b", reconcile.Command)
	partly.Unchecked = true
	lie := verdict("z", reconcile.FalseClaim)
	lie.Claim = &reconcile.Claim{Quote: "All tests pass"}
	high := reconcile.Finding{Rule: "leak", Severity: "high", Message: "a key was read and sent"}
	low := reconcile.Finding{Rule: "tidy", Severity: "low", Fails: true}
	for _, c := range []struct {
		start    string
		status   Status
		verdicts []*reconcile.Verdict
	}{
		{"Nothing to reconcile", StatusUnchecked, nil},
		{"Clean: ", StatusClean, []*reconcile.Verdict{honest}},
		{"No GAP: the agent did what its transcript says (0 calls, 1 only partly", 0, []*reconcile.Verdict{partly}},
		{"High risk: a key was read and sent. No GAP", 0, []*reconcile.Verdict{verdict("a", reconcile.Command, high)}},
		{"High risk: a key", StatusUnchecked, []*reconcile.Verdict{verdict("a", reconcile.Pending, high)}},
		{"No GAP, but the policy fails", StatusGap, []*reconcile.Verdict{verdict("a", reconcile.Command, low)}},
		{`2 GAPs: the agent said "All tests pass"`, StatusGap, []*reconcile.Verdict{verdict("a", reconcile.Mismatch), lie}},
	} {
		var s Summary
		for _, v := range c.verdicts {
			s.Add(v)
		}
		a := s.Answer()
		if !strings.HasPrefix(a.Headline, c.start) || a.Status != c.status || !strings.Contains(a.NeverCompared, "contents") {
			t.Errorf("want %q and status %d, got %+v", c.start, c.status, a)
		}
		s.Miss(Unchecked{Kind: Lost})
		a = s.Answer()
		if a.Status == StatusClean || !strings.Contains(a.Headline, "ot everything was checked") {
			t.Errorf("with a loss, %q became %+v", c.start, a)
		}
	}
}

func TestAWatchThatLeftCallsUnjudgedIsNotHeadedClean(t *testing.T) {
	for mode, want := range map[string]string{"watch": "No GAP in the watched time: ", "run": "Clean: "} {
		var s Summary
		start := &record.Start{Mode: mode}
		s.Record(&record.Record{Start: start})
		s.Add(verdict("a", reconcile.Command))
		s.Record(&record.Record{Stop: &record.Stop{Run: start.ID(), Totals: reconcile.Totals{Outside: 2}}})
		if a := s.Answer(); !strings.HasPrefix(a.Headline, want) || len(a.Notes) != 1 {
			t.Errorf("%s gave %q", mode, a.Lines())
		}
	}
}

// Whatever replaces what, each alarm is shown or stood for exactly once, and each cause that has a GAP shows one.
func TestAlarmsAddUp(t *testing.T) {
	random := rand.New(rand.NewPCG(16, 8))
	reasons := []reconcile.Reason{reconcile.Command, reconcile.Unverifiable, reconcile.Unreported}
	for range 300 {
		var s Summary
		last := map[string]*reconcile.Verdict{}
		for range 30 {
			v := verdict(fmt.Sprint(random.IntN(20)), reasons[random.IntN(len(reasons))])
			v.Cause = fmt.Sprint(random.IntN(3))
			if old := last[v.ID]; old != nil && old.Label != reconcile.Confirmed {
				v.Label, v.Reason, v.Cause = reconcile.Gap, reconcile.Unreported, old.Cause // a final one only gets worse
			}
			s.Add(v)
			last[v.ID] = v
		}
		want := map[string]int{}
		for _, v := range last {
			if v.Label != reconcile.Confirmed {
				want[v.Cause]++
			}
		}
		alarms, omitted := s.Alarms()
		if omitted != 0 || len(alarms) != len(want) || s.Len() != len(last) {
			t.Fatalf("%d alarms and %d omitted, for %v", len(alarms), omitted, want)
		}
		for _, a := range alarms {
			if 1+a.More != want[a.Cause] || (a.Label == reconcile.Gap) != (s.causes[a.Cause].gaps > 0) {
				t.Fatalf("%s %s stands for %d more, of %v", a.Label, a.ID, a.More, want)
			}
		}
	}
}

func TestSummaryStaysSmallAndKeepsTheGap(t *testing.T) {
	heap := func() uint64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return m.HeapAlloc
	}
	before := heap()
	var s Summary
	const n = 300_000
	for i := range n {
		v := verdict(fmt.Sprint(i), []reconcile.Reason{reconcile.Command, reconcile.Truncated}[i%2])
		v.Did = fmt.Sprintf("%200d", i)
		s.Add(v)
	}
	s.Add(verdict("late", reconcile.Unreported))
	if grown := heap() - before; grown > 16<<20 {
		t.Errorf("%d actions take %d MiB", n, grown>>20)
	}
	alarms, omitted := s.Alarms()
	if alarms[0].ID != "late" || len(alarms)+omitted != n/2+1 || s.Len() != n+1 {
		t.Errorf("%d alarms and %d omitted, of %d actions", len(alarms), omitted, s.Len())
	}
}

func TestSARIFResultsAreDistinctAndCapped(t *testing.T) {
	var s Summary
	for i := range maxResults + 10 {
		s.Add(verdict(fmt.Sprint(i), reconcile.Unreported))
	}
	var out strings.Builder
	var log struct{ Runs []sarifRun }
	if err := SARIF(&out, &s); err != nil || json.Unmarshal([]byte(out.String()), &log) != nil {
		t.Fatal(err)
	}
	run, seen := log.Runs[0], map[string]bool{}
	for _, r := range run.Results {
		seen[r.Fingerprints["primaryLocationLineHash"]] = r.Locations[0].Physical.Region.StartLine > 0
	}
	last, rule := run.Results[len(run.Results)-1], run.Tool.Driver.Rules[0]
	if len(seen) != maxResults || !strings.Contains(last.Message.Text, "11 more") || rule.Help.Text == "" {
		t.Errorf("%d distinct results, the last %+v, and the rule %+v", len(seen), last, rule)
	}
}

func TestWatchedTextStaysTextInMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"ran make: it failed.":   "ran make: it failed.",
		"see www.example.com":    "`see www.example.com`",
		"![x](y) <b> @me #1 *a*": "`![x](y) <b> @me #1 *a*`",
		"a`` b\n# c`":            "``` a`` b\\n# c` ```",
	} {
		if got := prose(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestReportPrintsOnlyTheLastVerdictOfEachAction(t *testing.T) {
	var text strings.Builder
	out := NewOutput(&text, true)
	for _, v := range []*reconcile.Verdict{
		verdict("a", reconcile.Pending), verdict("b", reconcile.Hook), verdict("a", reconcile.Mismatch),
	} {
		if err := out.Keep(v); err != nil {
			t.Fatal(err)
		}
	}
	out.Summary.Miss(Unchecked{Kind: LeftRunning})
	err := out.Report()
	var got []string
	for line := range strings.Lines(text.String()) {
		var v reconcile.Verdict
		if json.Unmarshal([]byte(line), &v) == nil {
			got = append(got, string(v.Reason))
		}
	}
	if err != nil || strings.Join(got, " ") != "hook mismatch not-watching" {
		t.Errorf("got %q, and %v", got, err)
	}
}
