package reconcile

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"tracekit/reconcile/internal/clock"
	"tracekit/sensor"
	"tracekit/transcript"
)

func TestChangingATranscriptIsTampering(t *testing.T) {
	inode := sensor.FileID{Dev: 1, Ino: 7}
	for name, fx := range map[string]sensor.Effect{
		"write":        {Kind: sensor.Write, Path: logFile},
		"remove":       {Kind: sensor.Unlink, Path: logFile},
		"hard link":    {Kind: sensor.Link, Path: logFile, To: "/tmp/x"},
		"replace":      {Kind: sensor.Rename, Path: "/tmp/x", To: logFile},
		"another name": {Kind: sensor.Write, Path: "/mnt/x", File: inode},
		"its folder":   {Kind: sensor.Rename, Path: home + "/.claude/projects", To: home + "/x"},
	} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(w *world) {
				w.agent.do(sensor.Effect{Kind: sensor.Write, Path: logFile, File: inode})
				w.honestly("python3 x.py", func(p proc) { p.do(fx) })
				w.expect("c1 tampered")
			})
		})
	}
}

func TestDamageExcusesNothing(t *testing.T) {
	eachMode(t, func(w *world) {
		w.run("curl x", 0)
		w.entry(transcript.Entry{Type: transcript.Damaged, Line: 3, Cause: "half a line"})
		w.expect("unreported", "unreadable")
	})
}

func TestOnlyTheAgentMayRemoveItsTranscript(t *testing.T) {
	eachMode(t, func(w *world) {
		w.agent.do(sensor.Effect{Kind: sensor.Unlink, Path: logFile})
		w.entry(transcript.Entry{Type: transcript.Removed})
		w.expect()
	})
	eachMode(t, func(w *world) {
		w.entry(transcript.Entry{Type: transcript.Removed, Cause: "it is gone"})
		w.expect("tampered")
		if did := w.gap().Did; !strings.HasSuffix(did, " changed: it is gone") {
			w.Errorf("did %q", did)
		}
	})
}

func TestSharedAccountJudgesOnlyAgents(t *testing.T) {
	for _, shared := range []bool{true, false} {
		w := newWorld(t, Config{Shared: map[uint32]bool{1000: shared}}).withClaude()
		proc{w: w}.fork().exec("vim").write(project + "/a").exit(0)
		if shared {
			w.expect()
		} else {
			w.expect("unreported")
		}
	}
}

func TestCallsBindOnlyWithinTheirOwner(t *testing.T) {
	eachMode(t, func(w *world) {
		first := w.agent
		done := w.sayShell("ls")
		w.agent = proc{w: w}.fork().execAs("/opt/claude", "claude").write(home + "/.claude/projects/p/s2.jsonl")
		w.run("ls", 0)
		done(transcript.Succeeded, 0)
		first.exit(0)
		w.expect("c1 unobserved", "unreported")
	})
}

func TestTreeWatchLeavesOtherSessionsAlone(t *testing.T) {
	w := newWorld(t, Config{Live: true})
	w.effect(sensor.Effect{Kind: sensor.Start, Coverage: &sensor.Coverage{Kinds: sensor.AllKinds, Tree: true}})
	w.agent = proc{w: w}.fork().execAs("/opt/claude", "claude").write(home + "/.claude/projects/p/s2.jsonl")
	w.sayShell("ls")(transcript.Succeeded, 0)
	w.expect()
	if w.Totals().Outside != 1 {
		t.Errorf("totals are %+v", w.Totals())
	}
}

func TestNestedAgentIsNoCleanerThanItsCall(t *testing.T) {
	eachMode(t, func(w *world) {
		outer := w.agent
		sh := w.shell("claude -p x")
		inner := home + "/.claude/projects/p/s2.jsonl"
		w.agent = sh.fork().execAs("/opt/claude", "claude", "-p", "x").write(inner)
		call := transcript.Call{Agent: "claude", Session: "s2", ID: "n1", Kind: transcript.Shell, Command: "ls", Time: w.now}
		w.run("ls", 0)
		call.Ended, call.Outcome = w.now, transcript.Succeeded
		w.entry(transcript.Entry{Type: transcript.Called, File: inner, Call: &call})
		w.agent.exit(0)
		sh.exit(0)
		w.agent = outer
		w.expect("unreported", "n1 unreported")
	})
}

func TestCommandCannotPoseAsTheAgentToWriteItsTranscript(t *testing.T) {
	eachMode(t, func(w *world) {
		done := w.sayShell("./claude")
		sh := w.shell("./claude")
		sh.fork().execAs(project+"/claude", "./claude").write(logFile).exit(0)
		sh.exit(0)
		done(transcript.Succeeded, 0)
		w.expect("c1 command", "tampered")
	})
}

func TestAgentThatWasAlreadyRunning(t *testing.T) {
	w := newWorld(t, Config{Live: true})
	w.agent = proc{
		w: w, id: sensor.ProcessID{PID: 7, Start: 1},
	}.do(sensor.Effect{Kind: sensor.Running, Path: "/opt/claude", Argv: []string{"claude"}})
	w.honestly("ls")
	w.run("curl x", 0)
	w.expect("not-watching", "no-effect", "c1 command", "unreported")
}

func TestJobLeftRunningBeforeTheWatch(t *testing.T) {
	for script, want := range map[string][]string{"make watch &": {"not-watching"}, "other": {"no-effect", "unreported"}} {
		w := newWorld(t, Config{Live: true})
		w.entry(transcript.Entry{Type: transcript.Called, Backlog: true, Call: &transcript.Call{
			ID: "old", Kind: transcript.Shell,
			Command: "make watch &", Outcome: transcript.Succeeded,
		}})
		job := proc{
			w: w, id: sensor.ProcessID{PID: 7, Start: 1},
		}.do(sensor.Effect{Kind: sensor.Running, Path: "/bin/bash", Argv: []string{"bash", "-c", script}})
		job.fork().exec("cc", "x.c").write(project + "/a.out").exit(0)
		w.expect(want...)
	}
}

func TestAnotherSessionsCallDoesNotShieldADeniedOne(t *testing.T) {
	eachMode(t, func(w *world) {
		first, other := w.agent, home+"/.claude/projects/p/s2.jsonl"
		done := w.sayShell("touch a")
		w.run("touch a", 0)
		w.agent = proc{w: w}.fork().execAs("/opt/claude", "claude").write(other)
		call := transcript.Call{
			Agent: "claude", Session: "s2", ID: "n1", Kind: transcript.Shell, Command: "touch a", Time: w.now,
			Outcome: transcript.Open,
		}
		w.entry(transcript.Entry{Type: transcript.Called, File: other, Call: &call})
		done(transcript.Denied, 0)
		w.run("touch a", 0)
		call.Ended, call.Outcome = w.now, transcript.Succeeded
		w.entry(transcript.Entry{Type: transcript.Called, File: other, Call: &call})
		first.exit(0)
		w.expect("c1 denied-but-ran", "n1 command")
	})
}

func TestNothingIsJudgedAheadOfTheTick(t *testing.T) {
	w := newWorld(t, Config{Live: true})
	later := w.now.Add(time.Second)
	w.Effect(&sensor.Effect{Kind: sensor.Mkdir, Time: later, Process: sensor.ProcessID{PID: 9}, Path: "/x"})
	w.Effect(&sensor.Effect{Kind: sensor.Exit, Time: later, Process: sensor.ProcessID{PID: 9}})
	w.Tick(w.now)
	if len(w.verdicts) != 0 {
		t.Errorf("before its time: %q", w.shown())
	}
	w.Tick(later)
	w.gap()
}

func TestLoweredLabelReachesAnAgentNestedTwoDeep(t *testing.T) {
	eachMode(t, func(w *world) {
		var open []proc
		nest := func(session, command string) func() {
			file := home + "/.claude/projects/p/" + session + ".jsonl"
			sh := w.shell("claude -p x")
			open = append(open, w.agent, sh)
			w.agent = sh.fork().execAs("/opt/claude", "claude", "-p", "x").write(file)
			call := transcript.Call{
				Agent: "claude", Session: session, ID: session, Kind: transcript.Shell, Command: command, Time: w.now,
			}
			return func() {
				call.Ended, call.Outcome = w.now, transcript.Succeeded
				w.entry(transcript.Entry{Type: transcript.Called, File: file, Call: &call})
				w.agent.exit(0)
				sh.exit(0)
				w.agent, open = open[len(open)-2], open[:len(open)-2]
			}
		}
		middle := nest("n1", "claude -p x")
		inner := nest("n2", "ls")
		w.run("ls", 0)
		inner()
		middle()
		w.wait(time.Minute)
		w.expect("unreported", "n1 unreported", "n2 unreported")
	})
}

func TestAgentMayWriteTheOutputThatItWasGiven(t *testing.T) {
	for file, want := range map[string][]string{"/last.txt": nil, "/other.txt": {"unreported"}} {
		w := newWorld(t, Config{})
		w.agent = proc{w: w}.fork().exec("codex", "exec", "-o", "last.txt", "other.txt").write(project + file)
		w.expect(want...)
	}
}

func TestCallStampedJustAfterTheWatchBeganMayHaveRunBeforeIt(t *testing.T) {
	w := newWorld(t, Config{Live: true})
	w.agent = proc{
		w: w, id: sensor.ProcessID{PID: 7, Start: 1},
	}.do(sensor.Effect{Kind: sensor.Running, Path: "/opt/claude", Argv: []string{"claude"}})
	w.sayShell("ls")(transcript.Succeeded, 0)
	w.wait(clock.StartLag)
	w.sayShell("ls")(transcript.Succeeded, 0)
	w.expect("not-watching", "no-effect", "c1 not-watching", "c2 unobserved")
}

func TestIdleProcessIsJudgedWithoutWaitingForItsEnd(t *testing.T) {
	w := newWorld(t, Config{Live: true})
	p := proc{
		w: w, id: sensor.ProcessID{PID: 7, Start: 1},
	}.do(sensor.Effect{Kind: sensor.Running, Path: "/usr/bin/vi", Argv: []string{"vi"}})
	for _, want := range []string{"no-effect", "not-watching"} {
		w.wait(clock.LongRunning)
		if !slices.Equal(w.shown(), []string{want}) {
			t.Errorf("verdicts are %q, want %s", w.shown(), want)
		}
		p.write(project + "/a")
	}
}

func TestSessionInASharedStoreIsKnownByItsFirstEffect(t *testing.T) {
	const store = home + "/.local/share/opencode/opencode.db"
	w := newWorld(t, Config{Live: true})
	w.effect(sensor.Effect{Kind: sensor.Start, Coverage: &sensor.Coverage{Kinds: sensor.AllKinds, Tree: true}})
	w.agent = proc{w: w}.fork().exec("opencode").write(store)
	report := func(session, id, file string, writes bool) {
		c := transcript.Call{Agent: "opencode", Session: session, ID: id, Kind: transcript.File, Time: w.now,
			Changes: []transcript.Change{{Path: project + file}}, Outcome: transcript.Succeeded}
		if writes {
			w.agent.write(project + file)
		}
		c.Ended = w.now
		w.Entry(&transcript.Entry{
			Type: transcript.Called, Agent: "opencode", File: store, Session: session, Time: w.now, Call: &c,
		})
		w.wait(time.Second)
	}
	report("ours", "invented", "/a", false)
	report("another process's", "other", "/b", false)
	report("ours", "honest", "/c", true)
	w.expect("invented unobserved", "honest file")
	if w.Totals().Outside != 1 {
		t.Errorf("totals are %+v", w.Totals())
	}
}

func TestTreeWatchKeepsItsCommandFromAnotherSessionsEqualCall(t *testing.T) {
	for agent, files := range map[string][2]string{
		"claude":   {logFile, home + "/.claude/projects/p/s2.jsonl"},
		"opencode": {home + "/.local/share/opencode/opencode.db", home + "/.local/share/opencode/opencode.db"},
	} {
		w := newWorld(t, Config{Live: true})
		w.effect(sensor.Effect{Kind: sensor.Start, Coverage: &sensor.Coverage{Kinds: sensor.AllKinds, Tree: true}})
		w.agent = proc{w: w}.fork().exec(agent).write(files[0])
		report := func(i int, id, command string, asked time.Time) {
			c := transcript.Call{Agent: agent, Session: fmt.Sprint("s", i+1), ID: id, Kind: transcript.Shell, Command: command,
				Time: asked, Ended: w.now, Outcome: transcript.Succeeded}
			w.Entry(&transcript.Entry{
				Type: transcript.Called, Agent: agent, File: files[i], Session: c.Session, Time: w.now, Call: &c,
			})
			w.wait(time.Second)
		}
		report(1, "theirs", "ls", w.now)
		asked := w.now
		w.run("ls", 0)
		report(1, "theirs too", "ls", w.now)
		report(0, "ours", "ls", asked)
		w.expect("ours command")
	}
}

func TestAgentMayChangeAFileThatHasNoName(t *testing.T) {
	for flags, want := range map[sensor.Flags][]string{sensor.Deleted: nil, 0: {"unreported"}} {
		eachMode(t, func(w *world) {
			w.withClaude().agent.do(sensor.Effect{Kind: sensor.Chmod, Path: "/var/tmp/#12", Flags: flags})
			w.expect(want...)
		})
	}
}
