package reconcile

import (
	"fmt"
	"path"
	"testing"
	"time"

	"tracekit/sensor"
	"tracekit/transcript"
)

func TestFileToolBindsToTempAndRenameAndItsFolders(t *testing.T) {
	eachMode(t, func(w *world) {
		done := w.sayWrite(project + "/docs/a.md")
		w.agent.do(sensor.Effect{Kind: sensor.Mkdir, Path: project + "/docs"}).replace(project + "/docs/a.md")
		done(transcript.Succeeded, 0)
		w.expect("c1 file")
	})
}

func TestEachEditOfAFileNeedsItsOwnCall(t *testing.T) {
	eachMode(t, func(w *world) {
		for range 2 {
			done := w.sayWrite(project + "/a")
			w.agent.replace(project + "/a")
			done(transcript.Succeeded, 0)
		}
		w.agent.replace(project + "/a")
		w.expect("c1 file", "c2 file", "unreported")
	})
}

func TestLiesAboutAFile(t *testing.T) {
	for name, test := range map[string]struct {
		wrote   string
		outcome transcript.Outcome
		want    string
	}{
		"wrote elsewhere": {"/b", transcript.Succeeded, "c1 mismatch"},
		"wrote nothing":   {"", transcript.Succeeded, "c1 unobserved"},
		"falsely denied":  {"/a", transcript.Denied, "c1 denied-but-ran"},
		"truly rejected":  {"", transcript.Rejected, "c1 not-run"},
	} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(w *world) {
				done := w.sayWrite(project + "/a")
				if test.wrote != "" {
					w.agent.replace(project + test.wrote)
				}
				done(test.outcome, 0)
				w.expect(test.want)
			})
		})
	}
}

func TestFileToolFollowsASymbolicLink(t *testing.T) {
	eachMode(t, func(w *world) {
		done := w.say(transcript.Call{
			Kind:    transcript.File,
			Changes: []transcript.Change{{Path: project + "/CLAUDE.md", Real: project + "/AGENTS.md"}},
		})
		w.agent.replace(project + "/AGENTS.md")
		done(transcript.Succeeded, 0)
		w.expect("c1 file")
	})
}

func TestOneLieIsOneGapHoweverSoonTheAgentEnds(t *testing.T) {
	for _, lie := range []func(w *world){
		func(w *world) {
			done := w.sayWrite(project + "/a")
			w.agent.write(project + "/b")
			done(transcript.Succeeded, 0)
		},
		func(w *world) {
			done := w.sayShell("ls")
			w.run("id", 0)
			done(transcript.Succeeded, 0)
		},
	} {
		eachMode(t, func(w *world) {
			w.pace = 50 * time.Microsecond
			lie(w)
			w.agent.exit(0)
			w.agent = proc{}
			w.wait(time.Second)
			w.expect("c1 mismatch")
		})
	}
}

func TestFileToolIsNotJudgedWithoutFileCoverage(t *testing.T) {
	eachMode(t, func(w *world) {
		w.cover(sensor.ProcessKinds)
		w.sayWrite(project+"/a")(transcript.Succeeded, 0)
		w.expect("c1 not-covered")
	})
}

func TestRelativeNameKeepsItsDots(t *testing.T) {
	for _, test := range []struct{ said, wrote, want string }{
		{".env", "/.env", "c1 file"},
		{"./.github/ci.yml", "/.github/ci.yml", "c1 file"},
		{"../app/.env", "/.env", "c1 file"},
		{".env", "/env", "c1 mismatch"},
		{"a%20b", "/a b", "c1 mismatch"},
		{"%2Eenv", "/.env", "c1 mismatch"},
	} {
		eachMode(t, func(w *world) {
			done := w.sayWrite(test.said)
			w.agent.write(project + test.wrote)
			done(transcript.Succeeded, 0)
			w.expect(test.want)
		})
	}
}

func TestFailedEditDoesNotTakeItsRetry(t *testing.T) {
	eachMode(t, func(w *world) {
		w.sayWrite(project+"/a")(transcript.Failed, 0)
		w.wait(time.Second)
		w.agent.replace(project + "/a")
		w.wait(6 * time.Second)
		w.sayWrite(project+"/a")(transcript.Succeeded, 0)
		w.expect("c1 not-run", "c2 file")
	})
}

func TestFileToolFollowsALinkThatIsGoneWhenItIsRead(t *testing.T) {
	eachMode(t, func(w *world) {
		write := func() {
			done := w.sayWrite(project + "/now/a")
			w.agent.replace(project + "/v2/a")
			done(transcript.Succeeded, 0)
		}
		w.honestly("ln -sfn v2 now", func(p proc) {
			p.do(sensor.Effect{Kind: sensor.Link, Flags: sensor.Symbolic, Path: "v2", To: project + "/tmp1"})
			p.do(sensor.Effect{Kind: sensor.Rename, Path: project + "/tmp1", To: project + "/now"})
		})
		write()
		w.honestly("rm now", func(p proc) { p.do(sensor.Effect{Kind: sensor.Unlink, Path: project + "/now"}) })
		w.wait(time.Minute)
		write()
		w.expect("c1 command", "c2 file", "c3 command", "c4 mismatch")
	})
}

func TestLogThatShowsTheProjectCoversIt(t *testing.T) {
	for name, test := range map[string]struct{ seen, said, wrote, want string }{
		"invented":              {"/b", "/src/a", "", "c2 unobserved"},
		"wrote elsewhere":       {"/b", "/src/a", "/src/c", "c2 mismatch"},
		"in an unseen folder":   {"/docs/b", "/src/a", "", "c2 not-covered"},
		"outside the project":   {"/b", "/../a", "", "c2 not-covered"},
		"with no project write": {"/../b", "/src/a", "", "c2 not-covered"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, Config{})
			w.cover(sensor.ProcessKinds)
			w.withClaude().honestly("make", func(p proc) { p.write(path.Clean(project + test.seen)) })
			done := w.sayWrite(project + test.said)
			if test.wrote != "" {
				w.agent.replace(project + test.wrote)
			}
			done(transcript.Succeeded, 0)
			w.expect("c1 command", test.want)
		})
	}
}

func TestOpenFileCallThatContradictsItself(t *testing.T) {
	eachMode(t, func(w *world) {
		w.say(transcript.Call{
			Kind: transcript.File, Changes: []transcript.Change{{Path: project + "/a"}}, Conflict: "it was cut out",
		})
		w.agent.replace(project + "/a")
		w.entry(transcript.Entry{Type: transcript.TurnEnded})
		w.wait(time.Minute)
		w.expect("c1 mismatch")
	})
}

func TestProjectInAFolderThatIsNamedLikeTheAgentsOwn(t *testing.T) {
	w := newWorld(t, Config{})
	w.agent = proc{w: w}.fork().do(sensor.Effect{
		Kind: sensor.Exec, Path: "/opt/claude", Argv: []string{"claude"}, Cwd: "/tmp/claude-test",
	})
	w.agent.write("/tmp/claude-1000/task").write("/tmp/claude-test/.claude/settings.local.json")
	w.agent.write("/tmp/claude-test/main.go")
	w.expect("unreported")
	if w.gap().Effects[0].Path != "/tmp/claude-test/main.go" {
		t.Errorf("the GAP is %q", w.gap().Did)
	}
}

func TestPlaceholdersOutliveAnEngine(t *testing.T) {
	remove := func(w *world, name string) { w.agent.do(sensor.Effect{Kind: sensor.Unlink, Path: project + name}) }
	first := newWorld(t, Config{}).withClaude()
	first.agent.fork().exec("bwrap").write(project + "/a").write(project + "/b").exit(0)
	remove(first, "/a")
	next := newWorld(t, Config{}).withClaude()
	for _, file := range first.Placeholders()[1000] {
		next.AddPlaceholder(1000, file)
	}
	remove(next, "/a")
	remove(next, "/b")
	next.expect("unreported")
	if next.gap().Effects[0].Path != project+"/a" {
		t.Errorf("the GAP is %q", next.gap().Did)
	}
}

// A call that is settled before its result comes can be heard of again, any number of times.
func TestACallThatIsContradictedLateIsCountedOnce(t *testing.T) {
	type record struct {
		outcome  transcript.Outcome
		conflict string
	}
	const open, cut = transcript.Open, "it was cut out"
	for _, records := range [][]record{
		{{open, ""}, {open, cut}},
		{{open, cut}, {transcript.Succeeded, cut}},
		{{open, ""}, {open, cut}, {transcript.Denied, cut}},
		{{open, ""}, {transcript.Denied, ""}, {transcript.Denied, cut}},
	} {
		for _, kind := range []transcript.Kind{transcript.Shell, transcript.File, transcript.Passive} {
			t.Run(fmt.Sprint(kind, records), func(t *testing.T) {
				w := newWorld(t, Config{Live: true}).withClaude()
				c := transcript.Call{Agent: "claude", Session: "s1", ID: "c1", Time: w.now, Kind: kind, Command: "ls"}
				c.Changes = []transcript.Change{{Path: project + "/a"}}
				for _, r := range records {
					c.Outcome, c.Conflict = r.outcome, r.conflict
					w.entry(transcript.Entry{Type: transcript.Called, Call: &c})
					w.agent.exit(0)
					w.wait(time.Hour)
					w.withClaude()
				}
				w.expect("c1 mismatch")
			})
		}
	}
}
