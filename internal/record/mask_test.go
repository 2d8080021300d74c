package record

import (
	"strings"
	"testing"

	"tracekit/internal/field"
	"tracekit/reconcile"
	"tracekit/sensor"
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

// Or else a GAP could be moved out of its session, which would then read as clean.
func TestACommandCannotHaveItsSessionMasked(t *testing.T) {
	const session, call = "0b1f6c1e-6f0a-4a5e-9d51-3c8f2a7e4b90", "call_1|fc_9f8c1d2e7a6b4c3d8e5f0a1b2c3d4e5f"
	m := NewMask(nil)
	c := m.Call(&transcript.Call{Session: session, ID: call, Command: "TOKEN=" + session + " true"})
	v := m.Verdict(&reconcile.Verdict{Session: session, Call: call})
	if c.Session != session || v.Session != session || c.ID != call || v.Call != call {
		t.Errorf("got %s %s and %s %s", c.Session, c.ID, v.Session, v.Call)
	}
}

func TestASuggestedRuleHoldsNoMaskedArgument(t *testing.T) {
	v := NewMask(nil).Verdict(&reconcile.Verdict{
		Effects: []sensor.Effect{{Kind: sensor.Exec, Argv: []string{"tool", "Wq81zK5mPd7vXr2a+kdhwnBqzLmxc/Tz4Nh9Js6Yb="}}},
		Suggest: "run: [tool *+kdhwnBqzLmxc/*=]",
	})
	if want := "run: [tool *+*/*=]"; v.Suggest != want {
		t.Errorf("got %q, want %q", v.Suggest, want)
	}
}
