package recovery_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tracekit/internal/record"
	"tracekit/pipeline/live"
	"tracekit/pipeline/livetest"
	"tracekit/pipeline/recovery"
	"tracekit/pipeline/taints"
	"tracekit/reconcile"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// A service is one watch of a series on one ledger.
type service struct {
	*live.Watch
	ledger *livetest.Ledger
	first  recovery.Milestone
	stop   func()
}

func start(t *testing.T, o live.Options, ledger *livetest.Ledger) service {
	o.Pipeline.Records = record.NewWriter(ledger)
	w, err := live.Open(o)
	must(t, err)
	_, err = w.Salvage()
	must(t, err)
	s, done := service{Watch: w, ledger: ledger, first: w.Handover.First()}, make(chan error)
	go func() { done <- w.Run(nil) }()
	s.stop = func() {
		w.Stop()
		must(t, <-done)
	}
	return s
}

// kill returns the options of the next watch, and the ledger as that finds it. The
// rings were last freed some time before the kill.
func (s service) kill(host *livetest.Host, unfreed time.Duration) (live.Options, *livetest.Ledger) {
	synctest.Wait()
	ledger, freed := s.ledger.Copy(), time.Now().Add(-unfreed)
	s.stop()
	time.Sleep(time.Microsecond)
	o := host.Options()
	o.Source = host.Source(freed)
	o.Predecessor = &recovery.Predecessor{Milestone: s.first, Records: ledger.Copy().Read, Freed: freed}
	return o, ledger
}

// lastVerdicts returns the last of each action that is not NONE, as "REASON SUMMARY", sorted.
func lastVerdicts(t *testing.T, lines []string) (all []string) {
	last := map[string]*reconcile.Verdict{}
	for _, line := range lines {
		var r record.Record
		must(t, json.Unmarshal([]byte(line), &r))
		last[r.Verdict.ID] = r.Verdict
	}
	for _, v := range last {
		if v.Label != reconcile.None {
			all = append(all, fmt.Sprint(v.Reason, " ", strings.TrimPrefix(v.Summary, "ran ")))
		}
	}
	slices.Sort(all)
	return all
}

func TestAKillAtAnyMomentLosesNoEffectAndMakesNoFalseGap(t *testing.T) {
	for at := 10 * time.Millisecond; at < 45*time.Millisecond; at += time.Millisecond {
		synctest.Test(t, func(t *testing.T) {
			host := new(livetest.Host)
			first := start(t, host.Options(), new(livetest.Ledger))
			go func() {
				agent := host.StartAgent()
				agent.Run("make one")
				agent.Hide("curl x")
				agent.Run("make two")
				agent.Run("make three")
				agent.Exit()
			}()
			time.Sleep(at + time.Millisecond/2)
			o, ledger := first.kill(host, 5*time.Millisecond)
			time.Sleep(time.Second)
			second := start(t, o, ledger)
			time.Sleep(5 * time.Minute)
			second.stop()

			verdicts := lastVerdicts(t, ledger.Lines("verdict"))
			gaps := slices.DeleteFunc(slices.Clone(verdicts), func(v string) bool {
				return reconcile.Reason(strings.Fields(v)[0]).Label() != reconcile.Gap
			})
			if !slices.Equal(gaps, []string{"unreported curl x"}) {
				t.Errorf("killed at %v: %q", at, verdicts)
			}
			if execs := strings.Count(strings.Join(ledger.Lines("effect"), "\n"), `"kind":"exec"`); execs != 9 {
				t.Errorf("killed at %v: %d of 9 execs are stored", at, execs)
			}
		})
	}
}

func TestAFileToolThatWasNotJudgedStillTaints(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host, settings := new(livetest.Host), livetest.User.Home+"/.claude/settings.json"
		first := start(t, host.Options(), new(livetest.Ledger))
		agent := host.StartAgent()
		host.StallReader(10 * time.Second)
		time.Sleep(time.Second)
		agent.Write(settings)
		o, ledger := first.kill(host, 0)
		o.Pipeline.Taints = taints.Open(t.TempDir())
		start(t, o, ledger).stop()
		if list, err := o.Pipeline.Taints.List(); err != nil || len(list) != 1 || list[0].Path != settings {
			t.Errorf("the taints are %v, %v; want %s", list, err, settings)
		}
	})
}

func TestAMilestoneHoldsNoSecret(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host, secret := new(livetest.Host), "/app/ghp_"+"0123456789abcdefghijABCDEFGHIJ012345/.env"
		o := host.Options()
		o.Source = host.Source(time.Now().Add(-time.Second))
		o.Predecessor = new(recovery.Predecessor)
		o.Predecessor.MountStubs = map[uint32][]string{livetest.User.UID: {"/app/.env", secret}}
		s := start(t, o, new(livetest.Ledger))
		defer s.stop()
		if got := s.first.MountStubs[livetest.User.UID]; !slices.Equal(got, []string{"/app/.env"}) {
			t.Errorf("the milestone has %q", got)
		}
	})
}
