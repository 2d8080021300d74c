package stats

import (
	"strings"
	"testing"
	"time"

	"tracekit/guard/gate/decision"
	"tracekit/reconcile"
	"tracekit/report"
)

func TestEveryRateHasItsNAndInterval(t *testing.T) {
	counter := NewCounter()
	for i := range 31 {
		counter.Action(reconcile.Command, true, "Bash", nil)
		risk := float64(i) / 100
		counter.Decision(&decision.Decision{
			Answer: decision.Allow, Source: decision.Rules, Tool: "Bash", Summary: "rm\tx",
			Risk: risk, Axis: decision.Destructive,
			Axes: map[decision.Axis]float64{decision.Destructive: risk}, Latency: time.Duration(i+1) * time.Millisecond,
		})
	}
	var out strings.Builder
	if err := counter.Stats(report.Answer{}).Print(&out); err != nil {
		t.Fatal(err)
	}
	got := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{
		"Labels of calls (n = 31)", "GAP 0 0.0% 0.0% to 11.2%", "UNEVALUABLE 0 ", "deny 0 0.0% 0.0% to 11.2%",
		"median 16ms, p99 31ms", "destructive 20 11 0 0 0 0", "off_task 0 0 0 0 0 31",
		`Closest allows 0.30 destructive rm\tx 0.29`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}
