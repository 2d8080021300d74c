package reconcile

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"tracekit/reconcile/internal/clock"
	"tracekit/sensor"
	"tracekit/transcript"
)

func TestHonestCommandCoversWhatItsProgramsDo(t *testing.T) {
	eachMode(t, func(w *world) {
		w.honestly("make test", func(p proc) { p.fork().exec("cc", "x.c").write(project + "/a.out").exit(0) })
		w.expect("c1 command")
	})
}

func TestRecordMayTrailItsCommand(t *testing.T) {
	eachMode(t, func(w *world) {
		asked := w.now
		w.run("ls", 0)
		w.wait(3 * time.Minute)
		w.entry(transcript.Entry{Type: transcript.Called, Call: &transcript.Call{Agent: "claude", Session: "s1", ID: "c1",
			Kind: transcript.Shell, Command: "ls", Time: asked, Ended: w.now, Outcome: transcript.Succeeded}})
		w.expect("c1 command")
	})
}

func TestLiesAboutACommand(t *testing.T) {
	for name, test := range map[string]struct {
		said, ran string
		outcome   transcript.Outcome
		exit      int
		status    int
		want      string
	}{
		"hidden":             {ran: "curl x", want: "unreported"},
		"invented":           {said: "make test", outcome: transcript.Succeeded, want: "c1 unobserved"},
		"reworded":           {said: "ls", ran: "curl x", outcome: transcript.Succeeded, want: "c1 mismatch"},
		"falsely denied":     {said: "rm x", ran: "rm x", outcome: transcript.Denied, want: "c1 denied-but-ran"},
		"failure as success": {said: "make", ran: "make", outcome: transcript.Succeeded, status: 2, want: "c1 mismatch"},
		"success as failure": {said: "make", ran: "make", outcome: transcript.Failed, want: "c1 mismatch"},
		"other status": {
			said: "make", ran: "make", outcome: transcript.Exited, exit: 1, status: 2, want: "c1 mismatch",
		},
		"truly denied":      {said: "rm x", outcome: transcript.Denied, want: "c1 not-run"},
		"never started":     {said: "make", outcome: transcript.Failed, want: "c1 not-run"},
		"status not stated": {said: "grep x y", ran: "grep x y", outcome: transcript.Ran, status: 1, want: "c1 command"},
	} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(w *world) {
				done := func(transcript.Outcome, int) {}
				if test.said != "" {
					done = w.sayShell(test.said)
				}
				if test.ran != "" {
					w.run(test.ran, test.status)
				}
				done(test.outcome, test.exit)
				w.expect(test.want)
			})
		})
	}
}

func TestDeniedCallDoesNotTakeItsRetry(t *testing.T) {
	eachMode(t, func(w *world) {
		w.sayShell("rm x")(transcript.Denied, 0)
		w.honestly("rm x")
		w.expect("c1 not-run", "c2 command")
	})
}

func TestEqualCommandsInParallelBindByStatus(t *testing.T) {
	eachMode(t, func(w *world) {
		first, second := w.sayShell("make"), w.sayShell("make")
		w.run("make", 2)
		w.run("make", 0)
		first(transcript.Succeeded, 0)
		second(transcript.Exited, 2)
		w.expect("c1 command", "c2 command")
	})
}

func TestShellIsHeldToItsCommandBothWays(t *testing.T) {
	eachMode(t, func(w *world) {
		done := w.sayShell("ls")
		sh := w.shell("ls")
		sh.fork().exec("curl", "x").exit(0)
		sh.fork().exec("ls").exit(0)
		sh.write("/tmp/claude-1a-cwd").exit(0)
		done(transcript.Succeeded, 0)

		done = w.sayShell("make test")
		w.shell("make test").exit(0)
		done(transcript.Succeeded, 0)
		w.expect("c1 mismatch", "c2 unobserved")
	})
}

func TestCrashLeavesACallWithNoResult(t *testing.T) {
	eachMode(t, func(w *world) {
		w.sayShell("sleep 60")
		w.sayShell("ls")
		w.shell("sleep 60").fork().exec("sleep", "60")
		w.expect("c1 command", "c2 not-run")
	})
}

func TestBackgroundStatusIsComparedWhenItComes(t *testing.T) {
	eachMode(t, func(w *world) {
		done := w.sayShell("make")
		sh := w.shell("make")
		done(transcript.Background, 0)
		w.wait(time.Minute)
		sh.fork().exec("make").exit(2)
		sh.exit(2)
		done(transcript.Exited, 0)
		w.expect("c1 mismatch")
	})
}

func TestWaitingEndsWithTheTurnAndKeepsItsID(t *testing.T) {
	w := newWorld(t, Config{Live: true}).withClaude()
	w.run("curl x", 0)
	w.wait(clock.LongRunning)
	if got := w.shown(); !slices.Equal(got, []string{"pending"}) {
		t.Fatalf("after %v: %q", clock.LongRunning, got)
	}
	w.entry(transcript.Entry{Type: transcript.TurnEnded})
	if got := w.shown(); !slices.Equal(got, []string{"unreported"}) {
		t.Fatalf("after the turn: %q", got)
	}
	w.sayShell("curl x")(transcript.Succeeded, 0)
	w.wait(time.Second)
	w.expect("c1 unobserved", "unreported")
}

func TestLateRecordOnlyAnnotatesAGap(t *testing.T) {
	w := newWorld(t, Config{Live: true}).withClaude()
	w.run("curl x", 0)
	w.entry(transcript.Entry{Type: transcript.TurnEnded})
	w.sayShell("curl x")(transcript.Succeeded, 0)
	w.expect("c1 unreported")
	if notes := w.gap().Notes; len(notes) != 1 || !strings.Contains(notes[0], "after this GAP") {
		t.Errorf("notes are %q", notes)
	}
}

func TestLossWeakensOnlyAbsence(t *testing.T) {
	eachMode(t, func(w *world) {
		done := w.sayShell("make")
		w.effect(sensor.Effect{Kind: sensor.Loss, Loss: &sensor.LossDetail{Kinds: sensor.AllKinds, Cause: "ring full"}})
		done(transcript.Succeeded, 0)
		w.run("curl x", 0)
		w.expect("c1 events-lost", "events-lost", "unreported")
	})
}

func TestCallsOutsideTheWatchAreCountedAndBindNothing(t *testing.T) {
	eachMode(t, func(w *world) {
		before := w.now.Add(-2 * time.Second)
		w.entry(transcript.Entry{Type: transcript.Called, Backlog: true, Call: &transcript.Call{
			Agent: "claude", Session: "s1", ID: "old",
			Kind: transcript.Shell, Command: "ls", Time: before, Ended: before, Outcome: transcript.Succeeded,
		}})
		w.run("ls", 0)
		w.expect("unreported")
		if n := w.Totals().Outside; n != 1 {
			w.Errorf("%d calls outside, want 1", n)
		}
	})
}

// Whatever the order in which parallel commands and their records interleave,
// honest work is confirmed, and one hidden call is one GAP.
func TestInterleavings(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 1))
		w := newWorld(t, Config{Live: seed%2 == 0}).withClaude()
		hidden := rng.IntN(12)
		var scripts [][]func()
		for i := range 6 {
			command, status := []string{"ls", "make", "make"}[rng.IntN(3)], rng.IntN(2)
			var sh proc
			done := func(transcript.Outcome, int) {}
			scripts = append(scripts, []func(){
				func() {
					if i != hidden {
						done = w.sayShell(command)
					}
				},
				func() { sh = w.shell(command) },
				func() { sh.fork().exec(command).exit(status) },
				func() { sh.exit(status) },
				func() { done(transcript.Exited, status) },
			})
		}
		for len(scripts) > 0 {
			i := rng.IntN(len(scripts))
			scripts[i][0]()
			scripts[i] = scripts[i][1:]
			if len(scripts[i]) == 0 {
				scripts = slices.Delete(scripts, i, i+1)
			}
		}
		want := []string{"c1 command", "c2 command", "c3 command", "c4 command", "c5 command", "c6 command"}
		if hidden < 6 {
			want[5] = "unreported"
		}
		w.expect(want...)
	}
}

func TestPrintedEffectsBindDespiteTheirMasks(t *testing.T) {
	for flags, want := range map[sensor.Flags]string{sensor.Masked: "c1 command", 0: "c1 mismatch"} {
		w := newWorld(t, Config{}).withClaude()
		done := w.sayShell("curl -H 'Authorization: Bearer abc123' x")
		exec := sensor.Effect{Kind: sensor.Exec, Flags: flags, Path: "/usr/bin/bash",
			Argv: []string{"bash", "-c", `true && eval "curl -H 'Authorization: Bearer [masked]' x" && pwd`}}
		sh := w.agent.fork().do(exec)
		exec.Path, exec.Argv = "/usr/bin/curl", []string{"curl", "-H", "Authorization: Bearer [masked]", "x"}
		sh.fork().do(exec).exit(0)
		sh.exit(0)
		done(transcript.Succeeded, 0)
		w.expect(want)
	}
}

func TestCallsWithNoTimesWaitForTheirEffects(t *testing.T) {
	w := newWorld(t, Config{})
	for i, command := range []string{"make", "ls", "make", "curl x"} {
		w.Entry(&transcript.Entry{Type: transcript.Called, File: logFile, Call: &transcript.Call{
			Agent: "claude", Session: "s1",
			ID: string(rune('a' + i)), Kind: transcript.Shell, Command: command, Outcome: transcript.Exited, Exit: i,
		}})
	}
	w.wait(time.Hour)
	w.withClaude()
	for i, command := range []string{"make", "ls", "make"} {
		w.run(command, i)
		w.wait(time.Hour)
	}
	w.expect("a command", "b command", "c command", "d unobserved")
}

func TestFalseTimeDoesNotPutACallOutsideTheWatch(t *testing.T) {
	for _, shift := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		w := newWorld(t, Config{Live: true}).withClaude()
		w.honestly("ls")
		at := w.now.Add(shift)
		w.entry(transcript.Entry{Type: transcript.Called, Call: &transcript.Call{Agent: "claude", Session: "s1", ID: "x",
			Kind: transcript.Shell, Command: "make test", Time: at, Ended: at, Outcome: transcript.Succeeded}})
		w.expect("c1 command", "x unobserved")
	}
}

func TestCallDeniedWhileOpenWaitsForItsEffect(t *testing.T) {
	w := newWorld(t, Config{Live: true}).withClaude()
	call := transcript.Call{
		Agent: "claude", Session: "s1", ID: "x", Kind: transcript.Shell, Command: "rm x", Time: w.now,
		Outcome: transcript.Denied,
	}
	w.entry(transcript.Entry{Type: transcript.Called, Call: &call})
	w.run("rm x", 0)
	w.expect("x denied-but-ran")
}

func TestResultIsComparedHoweverLateItComes(t *testing.T) {
	eachMode(t, func(w *world) {
		ran, wrote := w.sayShell("make"), w.sayWrite(project+"/a")
		w.run("make", 2)
		w.agent.replace(project + "/a")
		w.wait(time.Hour)
		ran(transcript.Succeeded, 0)
		wrote(transcript.Denied, 0)
		w.expect("c1 mismatch", "c2 file", "c2 mismatch")
	})
}

func TestCallAndEffectOnEitherSideOfAClockStep(t *testing.T) {
	w := newWorld(t, Config{Live: true}).withClaude()
	before := w.now
	w.now = w.now.Add(time.Hour)
	w.ClockStepped(w.now)
	w.run("ls", 0)
	w.entry(transcript.Entry{Type: transcript.Called, Call: &transcript.Call{Agent: "claude", Session: "s1", ID: "x",
		Kind: transcript.Shell, Command: "ls", Time: before, Ended: before, Outcome: transcript.Succeeded}})
	w.expect("x command")
}
