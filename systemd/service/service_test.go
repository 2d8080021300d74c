package service

import (
	"strings"
	"testing"
	"time"

	"tracekit/internal/record"
	"tracekit/pipeline"
	"tracekit/reconcile"
	"tracekit/sensor"
)

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

func TestWhatAStartAdmits(t *testing.T) {
	boot, now := pipeline.BootID(), noon.Add(time.Hour)
	for _, c := range []struct {
		before  State
		resumed bool
		cause   string
	}{
		{State{}, false, ""},
		{State{Boot: boot, Stored: noon}, true, ""},
		{State{Boot: "another", Stored: noon}, false, "reboot"},
		{State{Boot: boot, Stored: noon}, false, "not attached"},
		{State{Boot: boot, Stored: noon, Unstored: true}, true, "signer had not taken"},
		{State{Boot: boot, Stored: noon, Detached: true}, true, "not attached"},
	} {
		b, blind := c.before.blind(c.resumed, now, nil)
		if blind != (c.cause != "") || !strings.Contains(b.Cause, c.cause) || blind && !b.From.Equal(noon) {
			t.Errorf("%+v, resumed %t: got %+v", c.before, c.resumed, b)
		}
	}
}

func TestOnlyAnOrderlyRebootLeavesNothingUnchecked(t *testing.T) {
	defer func(path string) { noLogin = path }(noLogin)
	closed, open := t.TempDir(), t.TempDir()+"/none"
	for _, c := range []struct {
		shutdown, shared bool
		logins           string
		down             bool
	}{{true, true, closed, true}, {false, true, closed, false}, {true, false, closed, false}, {true, true, open, false}} {
		noLogin = c.logins
		before := State{Boot: "another", Stored: noon, Shutdown: c.shutdown}
		b, blind := before.blind(false, noon.Add(time.Hour), []record.User{{Shared: c.shared}})
		if !blind || b.Down != c.down {
			t.Errorf("%+v: got %+v", c, b)
		}
	}
}

func TestStateFileAdmitsOneService(t *testing.T) {
	dir := t.TempDir() + "/state"
	first, err := lockState(dir)
	if err != nil {
		t.Fatal(err)
	}
	if err := first.save(State{Stored: noon, Unstored: true}); err != nil {
		t.Fatal(err)
	}
	if _, err := lockState(dir); err == nil {
		t.Error("a second service started")
	}
	for _, want := range []Phase{Starting, Recording, Starting} {
		err := first.enter(want)
		if _, phase, unread := ReadState(dir); phase != want || err != nil || unread != nil {
			t.Errorf("the phase is %d, want %d: %v, %v", phase, want, err, unread)
		}
	}
	first.close()
	if s, phase, err := ReadState(dir); phase != Stopped || err != nil || !s.Stored.Equal(noon) || !s.Unstored {
		t.Errorf("got %+v, %d, %v", s, phase, err)
	}
}

func TestOneUsersFloodLeavesOthersTheirAllowance(t *testing.T) {
	l := limiter{users: map[uint32]*allowance{}}
	flood := func(uid uint32, at time.Time, hold bool) (admitted int) {
		for range 1000 {
			if l.admit(uid, at) {
				admitted++
				if !hold {
					l.release(uid, 0)
				}
			}
		}
		return admitted
	}
	got := [...]int{
		flood(1, noon, false), flood(1, noon.Add(time.Second), false), flood(2, noon, false), flood(3, noon, true),
	}
	if want := [...]int{hookBurst, hookRate, hookBurst, hookParallel}; got != want {
		t.Errorf("admitted %v, want %v", got, want)
	}
}

func TestMetrics(t *testing.T) {
	var m metrics
	m.count([]sensor.Effect{{Kind: sensor.Exec}, {Kind: sensor.Exec}, {Kind: sensor.Loss, Count: 7}, {Kind: sensor.Stop}})
	m.verdict(&reconcile.Verdict{Label: reconcile.Gap, Reason: reconcile.Unreported})
	m.verdict(&reconcile.Verdict{Label: reconcile.Unevaluable, Reason: reconcile.Pending})
	var text strings.Builder
	m.write(&text)
	for _, want := range []string{
		`effects_total{kind="exec"} 2`, `effects_lost_total 7`, `verdicts_total{label="GAP"} 1`,
		`verdicts_total{label="UNEVALUABLE"} 0`, `ledger_writable 1`,
	} {
		if !strings.Contains(text.String(), "\ntracekit_"+want+"\n") {
			t.Errorf("no %s in\n%s", want, &text)
		}
	}
}
