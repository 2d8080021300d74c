package stats

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tracekit/guard/gate/decision"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/report"
	"tracekit/signer/session"
)

func TestEveryRateHasItsNAndInterval(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "ledger")
	w, err := record.Create(dir)
	if err != nil {
		t.Fatal(err)
	}
	for i := range 31 {
		// A pending verdict that is replaced counts once.
		for _, reason := range []reconcile.Reason{reconcile.Pending, reconcile.Command} {
			_, _ = w.Verdict(&reconcile.Verdict{ID: string(rune('a' + i)), Call: "c", Tool: "Bash", Label: reason.Label(), Reason: reason})
		}
		risk := float64(i) / 100
		_ = w.Other("decision", session.Topic(""), decision.Decision{Answer: decision.Allow, Source: decision.Rules, Tool: "Bash", Summary: "rm\tx",
			Risk: risk, Axis: decision.Destructive, Axes: map[decision.Axis]float64{decision.Destructive: risk}, Latency: time.Duration(i+1) * time.Millisecond})
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	s, err := Read(dir, new(report.Filter))
	var out strings.Builder
	if err != nil || s.Print(&out) != nil {
		t.Fatal(err)
	}
	got := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{
		"Labels of calls (n = 31)", "GAP 0 0.0% 0.0% to 11.2%", "UNEVALUABLE 0 ", "deny 0 0.0% 0.0% to 11.2%",
		"median 16ms, p99 31ms", "destructive 20 11 0 0 0 0", "off_task 0 0 0 0 0 31", `Closest allows 0.30 destructive rm\tx 0.29`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}
