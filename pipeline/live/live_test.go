package live_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"tracekit/internal/record"
	"tracekit/pipeline/live"
	"tracekit/pipeline/livetest"
)

// A scene is a watch at work on a scripted host.
type scene struct {
	*testing.T
	*livetest.Host
	watch  *live.Watch
	source *livetest.Source
	ledger *livetest.Ledger
	stop   func()
}

func play(t *testing.T, script func(s scene)) {
	synctest.Test(t, func(t *testing.T) {
		s := scene{T: t, Host: new(livetest.Host), ledger: new(livetest.Ledger)}
		o := s.Options()
		o.Pipeline.Records, s.source = record.NewWriter(s.ledger), o.Source.(*livetest.Source)
		var err error
		if s.watch, err = live.Open(o); err != nil {
			t.Fatal(err)
		}
		done := make(chan error)
		go func() { done <- s.watch.Run(nil) }()
		s.stop = sync.OnceFunc(func() {
			s.watch.Stop()
			if err := <-done; err != nil {
				t.Error(err)
			}
		})
		defer s.stop()
		script(s)
	})
}

func (s scene) want(verdicts ...string) {
	s.Helper()
	if got := s.Verdicts(); !slices.Equal(got, verdicts) {
		s.Errorf("the verdicts are %q, want %q", got, verdicts)
	}
}

func TestVerdictsComeWithinAFewRounds(t *testing.T) {
	play(t, func(s scene) {
		agent := s.StartAgent()
		agent.Run("make")
		agent.Hide("curl x")
		agent.EndTurn()
		time.Sleep(100 * time.Millisecond)
		s.want("command make", "unreported curl x")
	})
}

func TestAnIdleWatchHasNoRounds(t *testing.T) {
	play(t, func(s scene) {
		agent := s.StartAgent()
		agent.Run("make")
		agent.Exit()
		time.Sleep(time.Hour)
		before := s.source.Reads.Load()
		time.Sleep(24 * time.Hour)
		if reads := s.source.Reads.Load() - before; reads > 0 {
			s.Errorf("%d reads in an idle day", reads)
		}
	})
}

func TestNoTickComesBeforeASlowReadersCalls(t *testing.T) {
	play(t, func(s scene) {
		agent := s.StartAgent()
		time.Sleep(time.Second)
		s.StallReader(15 * time.Second)
		agent.Run("make")
		agent.Exit()
		time.Sleep(14 * time.Second)
		s.want()
		time.Sleep(5 * time.Second)
		s.want("command make")
	})
}

func TestAReaderThatEndsOrHangsIsReplaced(t *testing.T) {
	for complaint, fault := range map[string]func(scene){
		"its process ended": scene.KillReader,
		"does not answer":   func(s scene) { s.StallReader(time.Hour) },
	} {
		play(t, func(s scene) {
			agent := s.StartAgent()
			agent.Run("make one")
			time.Sleep(5 * time.Second)
			fault(s)
			agent.Run("make two")
			agent.Exit()
			time.Sleep(time.Minute)
			s.want("command make one", "command make two")
			if s.Readers() != 2 || !strings.Contains(s.Warnings(), complaint) {
				s.Errorf("%d readers, and the warnings %q", s.Readers(), s.Warnings())
			}
			if calls := s.ledger.Lines("call"); len(calls) != 4 {
				s.Errorf("each call is stored when it opens and ends, and no more:\n%s", strings.Join(calls, "\n"))
			}
		})
	}
}

func TestAReaderThatEndsAtOnceCausesNoGap(t *testing.T) {
	play(t, func(s scene) {
		s.KillReader()
		agent := s.StartAgent()
		agent.Run("make")
		agent.Exit()
		time.Sleep(time.Minute)
		s.want("command make")
	})
}

func TestAJobAfterARoundSeesAllThatCameBefore(t *testing.T) {
	play(t, func(s scene) {
		s.StartAgent().Run("make")
		if err := s.watch.AfterRound(s.Context(), func() { s.want("command make") }); err != nil {
			s.Error(err)
		}
		s.stop()
		late := s.watch.Do(context.Background(), func() { s.Error("a job ran after the end") })
		if !errors.Is(late, live.ErrBusy) {
			s.Errorf("got %v", late)
		}
	})
}
