package report

import (
	"strings"
	"testing"

	"tracekit/reconcile"
)

func TestTerminalLeadsWithTheAnswerAndFoldsNoise(t *testing.T) {
	var s Summary
	s.Add(&reconcile.Verdict{ID: "a", Label: reconcile.Unevaluable, Reason: reconcile.Pending, Call: "c1"})
	s.Add(&reconcile.Verdict{ID: "a", Label: reconcile.Confirmed, Reason: reconcile.Command, Call: "c1", Summary: "ls"})
	s.Add(&reconcile.Verdict{ID: "b", Label: reconcile.None, Reason: reconcile.Housekeeping, Summary: "git status"})
	s.Add(&reconcile.Verdict{ID: "c", Label: reconcile.Gap, Reason: reconcile.Unreported,
		Said: "nothing", Did: "x\x1b[2J\n\u202ey"})
	var out strings.Builder
	if err := Terminal(&out, &s, Style{}); err != nil {
		t.Fatal(err)
	}
	got := out.String()
	if !strings.HasPrefix(got, "1 GAP: ") || strings.Contains(got, "git status") || strings.Contains(got, "pending") {
		t.Errorf("report:\n%s", got)
	}
	if !strings.Contains(got, `  did   x\x1b[2J\n\u202ey`) {
		t.Errorf("watched text is not escaped:\n%s", got)
	}
}
