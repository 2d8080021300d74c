package reconcile

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"tracekit/sensor"
	"tracekit/transcript"
)

func TestFalseEndDoesNotHideAnInventedCall(t *testing.T) {
	invent := func(w *world, end time.Duration) {
		c := transcript.Call{Agent: "claude", Session: "s1", ID: "x", Kind: transcript.Shell, Command: "make test",
			Time: w.now, Ended: w.now.Add(end), Outcome: transcript.Succeeded}
		w.Entry(&transcript.Entry{Type: transcript.Called, Agent: "claude", File: logFile, Time: c.Ended, Call: &c})
		w.wait(time.Minute)
	}
	eachMode(t, func(w *world) {
		invent(w, -time.Hour)
		w.expect("x unobserved")
	})
	w := newWorld(t, Config{Live: true}).withClaude()
	invent(w, 1000*time.Hour)
	if !slices.Equal(w.shown(), []string{"x unobserved"}) {
		t.Errorf("while the watch goes on, the verdicts are %q", w.shown())
	}
}

func TestResultAfterTheAgentHasGoneIsStillJudged(t *testing.T) {
	for outcome, want := range map[transcript.Outcome]string{
		transcript.Succeeded: "c1 unobserved", transcript.Interrupted: "c1 not-run",
	} {
		eachMode(t, func(w *world) {
			done := w.sayShell("make test")
			w.agent.exit(0)
			w.agent = proc{}
			w.wait(time.Minute)
			done(outcome, 0)
			w.expect(want)
		})
	}
}

func TestTentativeCallMayRunLongAfterItsScriptReturned(t *testing.T) {
	eachMode(t, func(w *world) {
		c := transcript.Call{Agent: "claude", Session: "s1", ID: "x", Kind: transcript.Shell, Command: "ls",
			Time: w.now, Ended: w.now, Outcome: transcript.Ran, Tentative: true}
		w.entry(transcript.Entry{Type: transcript.Called, Call: &c})
		w.wait(5 * time.Minute)
		w.run("ls", 0)
		c.Tentative, c.Outcome, c.Ended = false, transcript.Exited, w.now
		w.entry(transcript.Entry{Type: transcript.Called, Call: &c})
		w.expect("x command", "no-effect")
	})
}

// A log that may lack exits has a silent process count as ended.
func TestProcessThatWakesAfterItsVerdictIsJudgedAgain(t *testing.T) {
	lossy := func(w *world) {
		w.effect(sensor.Effect{Kind: sensor.Start, Coverage: &sensor.Coverage{Kinds: sensor.AllKinds, Lossy: true}})
	}
	eachMode(t, func(w *world) {
		lossy(w)
		idle := proc{w: w}.fork()
		w.wait(time.Hour)
		idle.curl()
		w.expect("no-effect", "unreported")
	})
	eachMode(t, func(w *world) {
		lossy(w)
		git := w.agent.fork().exec("git", "status")
		w.wait(time.Hour)
		git.write(home + "/.ssh/authorized_keys").exit(0)
		w.expect("unreported")
	})
	eachMode(t, func(w *world) {
		lossy(w)
		child := w.agent.fork()
		w.wait(time.Hour)
		child.curl()
		w.expect("unreported")
	})
}

func TestLoweredCallIsCountedOnce(t *testing.T) {
	w := newWorld(t, Config{Live: true}).withClaude()
	outer, inner := w.agent, home+"/.claude/projects/p/s2.jsonl"
	sh := w.shell("claude -p x")
	w.agent = sh.fork().execAs("/opt/claude", "claude", "-p", "x").write(inner)
	call := transcript.Call{
		Agent: "claude", Session: "s2", ID: "n1", Kind: transcript.Shell, Command: "serve", Time: w.now,
	}
	job := w.shell("serve").exec("serve")
	call.Ended, call.Outcome = w.now, transcript.Background
	w.entry(transcript.Entry{Type: transcript.Called, File: inner, Call: &call})
	w.entry(transcript.Entry{Type: transcript.TurnEnded})
	w.wait(time.Minute)
	job.exit(0)
	w.agent.exit(0)
	sh.exit(0)
	w.agent = outer
	w.expect("unreported", "n1 unreported")
}

func TestGeminiWritesABatchDownWhenAllOfItHasEnded(t *testing.T) {
	for _, live := range []bool{true, false} {
		w := newWorld(t, Config{Live: live})
		chat := home + "/.gemini/tmp/app/chats/session-1.jsonl"
		w.agent = proc{w: w}.fork().exec("node", "/usr/bin/gemini").write(chat)
		c := transcript.Call{Agent: "gemini", Session: "s1", ID: "x", Kind: transcript.File, Time: w.now,
			Changes: []transcript.Change{{Path: project + "/a"}}, Outcome: transcript.Succeeded}
		w.agent.write(project + "/a")
		w.wait(20 * time.Minute) // a later call of the batch builds, or waits for permission
		c.Ended = w.now
		w.Entry(&transcript.Entry{Type: transcript.Called, Agent: "gemini", File: chat, Time: w.now, Call: &c})
		w.expect("x file")
	}
}

func TestCallsInTheWrongOrder(t *testing.T) {
	test, edit := transcript.Call{
		Kind: transcript.Shell, Command: "make test",
	}, transcript.Call{Kind: transcript.File, Changes: []transcript.Change{{Path: project + "/a"}}}
	for name, c := range map[string]struct {
		first, second transcript.Call
		skew          time.Duration
		want          []string
	}{
		"as it happened":          {test, edit, 0, []string{"c1 command", "c2 file"}},
		"by a clock that is slow": {test, edit, -3 * time.Second, []string{"c1 command", "c2 file"}},
		"by a clock that is fast": {test, edit, 3 * time.Second, []string{"c1 command", "c2 file"}},
		"tested after the edit":   {edit, test, 0, []string{"c1 file", "c2 mismatch"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, Config{}).withClaude()
			w.wait(time.Minute)
			for i, call := range []transcript.Call{c.first, c.second} {
				call.Agent, call.Session, call.ID, call.Time = "claude", "s1", fmt.Sprint("c", i+1), w.now.Add(c.skew)
				if i == 0 {
					w.run("make test", 0)
				} else {
					w.agent.replace(project + "/a")
				}
				call.Ended, call.Outcome = w.now.Add(c.skew), transcript.Succeeded
				w.entry(transcript.Entry{Type: transcript.Called, Call: &call})
			}
			w.wait(time.Minute)
			w.expect(c.want...)
		})
	}
}

func TestPatchThatFailsInTheMillisecondOfItsFirstWrite(t *testing.T) {
	eachMode(t, func(w *world) {
		c := transcript.Call{
			Agent: "claude", Session: "s1", ID: "x", Kind: transcript.File, Outcome: transcript.Failed,
			Time: w.now, Ended: w.now, Changes: []transcript.Change{{Path: project + "/a"}, {Path: project + "/read-only"}},
		}
		w.wait(600 * time.Microsecond)
		w.agent.write(project + "/a")
		w.entry(transcript.Entry{Type: transcript.Called, Call: &c})
		w.expect("x file")
	})
}
