package record

import (
	"strings"
	"testing"

	"tracekit/internal/field"
	"tracekit/reconcile"
	"tracekit/transcript"
)

func TestToolArgumentsAreMaskedByName(t *testing.T) {
	input := `{"host":"db","password":"QQQ a'b","pin":"QQQ1","auth":{"user":"me","pass":"QQQ2"},
		"credentials":{"parts":["QQQ3"]},"headers":{"X-Api-Key":"QQQ4"},"env":[{"name":"A","value":"QQQ5"}]}`
	args := NewMask(nil).Call(&transcript.Call{Args: field.Args(transcript.Parse(input))}).Args
	got := strings.Join(args, " ")
	if strings.Contains(got, "QQQ") || !strings.HasPrefix(got, "db password=[masked] pin") {
		t.Error(got)
	}
}

func TestALongMismatchSaysWhereItDiffers(t *testing.T) {
	steps := strings.Repeat("echo step; ", 1000)
	v := &reconcile.Verdict{Reason: reconcile.Mismatch}
	v.Said, v.Did = steps+"TOKEN=QQQ1 make test; "+steps, "ran "+steps+"TOKEN=QQQ1 true; "+steps
	notes := strings.Join(NewMask(nil).Verdict(v).Notes, "")
	if !strings.Contains(notes, "] make test") || !strings.Contains(notes, "] true") || strings.Contains(notes, "QQQ") {
		t.Errorf("got %q", notes)
	}
}

func TestAClaimsSentenceIsMasked(t *testing.T) {
	const quote = "Updated `.env` with the new key (`QQQ7x81zt4`)."
	stored := NewMask(nil).claims([]transcript.Claim{{Quote: "I ran `seed QQQ7x81zt4`."}, {Quote: quote}})
	v := NewMask(nil).Verdict(&reconcile.Verdict{Said: quote, Claim: &reconcile.Claim{Quote: quote}})
	if got := stored[0].Quote + stored[1].Quote + v.Said + v.Claim.Quote; strings.Contains(got, "QQQ") {
		t.Error(got)
	}
}
