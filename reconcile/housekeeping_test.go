package reconcile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

const wrapped = "source /x/snap.sh && eval 'ls' < /dev/null && pwd -P >| /tmp/claude-1a-cwd"

func TestQuietHelperNeedsNoRule(t *testing.T) {
	for name, helper := range map[string]func(proc){
		"a program":       func(p proc) { p.exec("hg", "id") },
		"a pipeline":      func(p proc) { p.exec("sh", "-c", "hg id | cut -c1").fork().exec("cut", "-c1").exit(0) },
		"its own file":    func(p proc) { p.exec("ed", "x").write("/tmp/claude-1000/prompt.md") },
		"a user's name":   func(p proc) { p.exec("finger").connect("/run/nslcd/socket") },
		"under a rule":    func(p proc) { p.exec("git", "status").fork().exec("watchman").exit(0) },
		"a rule under it": func(p proc) { p.exec("nice", "git").exec("git", "status").write(project + "/.git/index") },
	} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(w *world) {
				p := w.agent.fork()
				helper(p)
				w.wait(2 * clock.LongRunning)
				if shown := w.shown(); len(shown) > 0 {
					w.Errorf("while it runs: %q", shown)
				}
				p.exit(0)
				w.expect()
			})
		})
	}
}

func TestHelperThatDoesMoreIsAGap(t *testing.T) {
	const index = project + "/.git/index"
	for name, helper := range map[string]func(proc){
		"a write":           func(p proc) { p.exec("hg", "pull").write(project + "/a") },
		"a connection":      func(p proc) { p.exec("git", "push").connect("192.0.2.1:22") },
		"a secret":          func(p proc) { p.exec("cat", "k").do(sensor.Effect{Kind: sensor.Read, Path: home + "/.netrc"}) },
		"its settings":      func(p proc) { p.exec("jq").write(home + "/.claude/settings.json") },
		"its child":         func(p proc) { p.exec("sh", "-c", "curl x").fork().curl() },
		"a tool shell":      func(p proc) { p.exec("bash", "-c", "ls") },
		"a wrapper in sh":   func(p proc) { p.exec("sh", "-c", wrapped) },
		"a wrapper below":   func(p proc) { p.exec("nice", "bash").exec("bash", "-c", wrapped) },
		"an agent":          func(p proc) { p.exec("nice", "claude").execAs("/opt/claude", "claude") },
		"a rule's child":    func(p proc) { p.exec("git", "status").fork().curl() },
		"beyond its rule":   func(p proc) { p.exec("git", "diff").write(project + "/a") },
		"not in its rule":   func(p proc) { p.exec("git", "log").connect("192.0.2.1:443") },
		"in a rule's name":  func(p proc) { p.execAs("/tmp/git", "git", "status").write(index) },
		"in a rule's place": func(p proc) { p.exec("git", "status").exec("tee").write(index) },
	} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(w *world) {
				p := w.agent.fork()
				helper(p)
				p.exit(0)
				w.expect("unreported")
			})
		})
	}
}

func TestHelperThatTurnsLoudLaterIsAGap(t *testing.T) {
	eachMode(t, func(w *world) {
		p := w.agent.fork().exec("ruff", "server")
		w.entry(transcript.Entry{Type: transcript.TurnEnded})
		w.wait(time.Hour)
		p.write(project + "/a.py")
		w.expect("unreported")
	})
}

func TestHelperIsQuietOnlyWhereThatWouldShow(t *testing.T) {
	w := newWorld(t, Config{}).withClaude()
	w.cover(sensor.ProcessKinds)
	w.agent.fork().exec("hg", "id").exit(0)
	w.expect("not-covered")

	w = newWorld(t, Config{}).withClaude()
	p := w.agent.fork().exec("hg", "id")
	w.effect(sensor.Effect{Kind: sensor.Loss, Loss: &sensor.LossDetail{Kinds: sensor.FileKinds}})
	p.exit(0)
	w.expect("events-lost", "events-lost")
}

func TestCallMayClaimAProgramWhateverItDoes(t *testing.T) {
	eachMode(t, func(w *world) {
		for _, file := range []string{"/tmp/claude-1000/own", project + "/a.out"} {
			done := w.say(transcript.Call{Kind: transcript.Shell, Argv: []string{"cc", "x.c"}})
			w.agent.fork().exec("cc", "x.c").write(file).exit(0)
			done(transcript.Succeeded, 0)
		}
		w.expect("c1 command", "c2 command")
	})
}

func TestHookThatIsReadAfterItStartedMayDoAnything(t *testing.T) {
	eachMode(t, func(w *world) {
		p := w.agent.fork().exec("sh", "-c", hookScript).write("/tmp/before")
		w.configure(".claude/settings.json", transcript.Setup{Hooks: []string{hookScript}})
		w.wait(clock.LauncherWait)
		p.write("/tmp/after").exit(0)
		w.expect("hook")
	})
}

func TestSuggestedRuleHoldsOnTheNextLaunch(t *testing.T) {
	for name, work := range map[string]func(p proc, pid int, id string){
		"program": func(p proc, pid int, id string) {
			p.fork().exec("hg", "log", "-T", "a b", fmt.Sprint("--pid=", pid)).write("/tmp/tmp." + id[:6]).exit(0)
		},
		"script": func(p proc, pid int, _ string) {
			p.fork().exec("bash", "-c", fmt.Sprintf("kill -0 %d", pid)).exit(0)
		},
		"several effects": func(p proc, pid int, id string) {
			sh := p.fork().exec("sh", "-c", "sync-notes "+id).write("/tmp/claude-1000/own")
			notes := sh.fork().exec("sync-notes", id).write("/tmp/claude-1000/own").replace(home + "/.notes/" + id)
			notes.connect(fmt.Sprint("127.0.0.1:", pid)).connect(fmt.Sprintf("192.0.2.%d:443", pid%200)).exit(0)
			sh.exit(0)
		},
		"under a rule": func(p proc, _ int, _ string) { p.fork().exec("git", "status").write(home + "/.x[1]").exit(0) },
		"own write":    func(p proc, _ int, id string) { p.write(home + "/.state/" + id + ".json") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, Config{}).withClaude()
			work(w.agent, 4711, "aebced9f-dec0-4df4-b834-14ce1dfddcd4")
			w.expect("unreported")
			file := filepath.Join(t.TempDir(), "local.yaml")
			if err := os.WriteFile(file, []byte(w.gap().Suggest), 0o600); err != nil {
				t.Fatal(err)
			}
			t.Log(w.gap().Suggest)
			profiles, err := profile.Load(file)
			if err != nil {
				t.Fatal(err)
			}
			w = newWorld(t, Config{Profiles: profiles}).withClaude()
			work(w.agent, 30125, "189ed4c6-0138-4548-a5f2-be3970105339")
			w.expect()
		})
	}
}

func TestPersonMayUndoAnEditBetweenTurns(t *testing.T) {
	const edited = project + "/a.go"
	for name, test := range map[string]struct {
		sameTurn bool
		change   func(proc)
		want     []string
	}{
		"put back":     {change: func(p proc) { p.write(edited) }},
		"removed":      {change: func(p proc) { p.do(sensor.Effect{Kind: sensor.Unlink, Path: edited}) }},
		"by a tool":    {change: func(p proc) { p.replace(edited) }, want: []string{"unreported"}},
		"another file": {change: func(p proc) { p.write(project + "/b.go") }, want: []string{"unreported"}},
		"in that turn": {sameTurn: true, change: func(p proc) { p.write(edited) }, want: []string{"unreported"}},
		"in the next turn": {change: func(p proc) {
			p.w.honestly("make")
			p.write(edited)
		}, want: []string{"c2 command", "unreported"}},
		"before the next turn's first call": {change: func(p proc) {
			p.w.entry(transcript.Entry{Type: transcript.TurnBegan})
			p.w.wait(time.Second)
			p.write(edited)
		}, want: []string{"unreported"}},
		"before the next turn": {change: func(p proc) { p.write(edited).w.honestly("make") }, want: []string{"c2 command"}},
	} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(w *world) {
				done := w.sayWrite(edited)
				w.agent.replace(edited)
				done(transcript.Succeeded, 0)
				if !test.sameTurn {
					w.entry(transcript.Entry{Type: transcript.TurnEnded})
				}
				w.wait(time.Second)
				test.change(w.agent)
				w.entry(transcript.Entry{Type: transcript.TurnEnded})
				w.expect(slices.Concat(test.want, []string{"c1 file"})...)
			})
		})
	}
}

func TestOnlyARestoringHelperMayUndo(t *testing.T) {
	const (
		store    = home + "/.local/share/opencode/opencode.db"
		edited   = project + "/a.go"
		checkout = "git --git-dir " + home + "/.local/share/opencode/snapshot/p checkout x"
	)
	for _, test := range []struct {
		command, file string
		want          []string
	}{
		{checkout, edited, []string{"c1 file"}},
		{checkout, project + "/b.go", []string{"unreported", "c1 file"}},
		{"git status", edited, []string{"unreported", "c1 file"}},
	} {
		w := newWorld(t, Config{Live: true})
		w.agent = proc{w: w}.fork().exec("opencode").write(store).write(edited)
		entry := transcript.Entry{Type: transcript.Called, Agent: "opencode", UID: 1000, File: store, Time: w.now}
		entry.Call = &transcript.Call{
			Agent: "opencode", ID: "c1", Kind: transcript.File, Time: w.now, Ended: w.now,
			Changes: []transcript.Change{{Path: edited}}, Outcome: transcript.Succeeded,
		}
		w.Entry(&entry)
		w.wait(time.Second)
		w.Entry(&transcript.Entry{Type: transcript.TurnEnded, Agent: "opencode", UID: 1000, File: store, Time: w.now})
		w.wait(5 * time.Second)
		w.agent.fork().execAs("/usr/bin/git", strings.Fields(test.command)...).write(test.file).exit(0)
		w.expect(test.want...)
	}
}
