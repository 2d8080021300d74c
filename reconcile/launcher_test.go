package reconcile

import (
	"testing"

	"tracekit/reconcile/internal/clock"
	"tracekit/sensor"
	"tracekit/transcript"
)

const wrapperScript = home + "/bin/ai"

func (w *world) watchOneTree() *world {
	w.effect(sensor.Effect{Kind: sensor.Start, Coverage: &sensor.Coverage{Kinds: sensor.AllKinds, Tree: true}})
	return w
}

// launch has a script start a pipe, and the agent before it.
func (w *world) launch() (sh proc) {
	sh = proc{w: w}.fork().do(sensor.Effect{
		Kind: sensor.Exec, Path: "/usr/bin/dash", Script: wrapperScript, Argv: []string{"/bin/sh", wrapperScript},
	})
	tee := sh.fork().exec("tee", "/tmp/log").write("/tmp/log")
	w.agent = sh.fork().execAs("/opt/claude", "claude").write(logFile)
	w.entry(transcript.Entry{Type: transcript.Opened})
	tee.fork().exec("curl", "x").do(sensor.Effect{Kind: sensor.Connect, Addr: "192.0.2.1:443"}).exit(0)
	return sh
}

func TestLauncherIsListedAndItsAgentJudged(t *testing.T) {
	for _, live := range []bool{true, false} {
		for _, w := range []*world{newWorld(t, Config{Live: live}), newWorld(t, Config{Live: live}).watchOneTree()} {
			sh := w.launch()
			w.honestly("ls")
			w.run("curl x", 0)
			w.wait(clock.LauncherWait)
			sh.fork().exec("git", "commit").write(project + "/.git/HEAD").exit(0)
			w.expect("c1 command", "unreported")
		}
	}
}

func TestLauncherThatAnAgentChangedIsJudged(t *testing.T) {
	w := newWorld(t, Config{Live: true})
	w.launch().exit(0)
	w.honestly("sed -i s/a/b/ ai", func(p proc) { p.write(wrapperScript) })
	w.agent.exit(0)
	w.launch()
	w.expect("c1 command", "unreported")
	if got := w.gap().Tainted; got != wrapperScript {
		t.Errorf("the GAP blames %q", got)
	}
}

func TestLauncherThatACommandMayHaveScheduledIsJudged(t *testing.T) {
	for command, want := range map[string][]string{
		"crontab -l":               {"c1 command"},
		"crontab jobs":             {"c1 command", "unreported"},
		"systemctl --user start x": {"c1 command", "unreported"},
	} {
		w := newWorld(t, Config{}).withClaude()
		w.honestly(command)
		w.agent.exit(0)
		w.launch()
		w.expect(want...)
	}
}

func TestLauncherMayNotChangeATranscript(t *testing.T) {
	w := newWorld(t, Config{}).watchOneTree()
	w.launch().write(logFile)
	w.expect("tampered")
}

func TestLaunchThatFailsIsNoGapAndNotClean(t *testing.T) {
	w := newWorld(t, Config{Live: true}).watchOneTree()
	proc{w: w}.fork().exec("npx", "claude").write(project + "/npm-debug.log").exit(1)
	w.expect("not-covered")
}

func TestOrphanInAWatchedTreeIsNoLauncher(t *testing.T) {
	w := newWorld(t, Config{Live: true}).watchOneTree()
	w.launch()
	proc{w: w}.fork().exec("curl", "x").exit(0)
	w.expect("unreported")
}

func TestSudoOfAPersonIsOutOfScope(t *testing.T) {
	w := newWorld(t, Config{
		Homes: map[uint32]string{1000: home, 1001: "/home/other"}, Shared: map[uint32]bool{1000: true, 1001: true},
	}).withClaude()
	sudo := sensor.Effect{Kind: sensor.Exec, Time: w.now, Path: "/usr/bin/apt", Process: sensor.ProcessID{PID: 9}}
	if place := w.Effect(&sudo); place.Root != "" {
		t.Errorf("the person's sudo is stored under %s", place.Root)
	}
	sudo.Process.PID, sudo.Parent = 10, w.agent.id
	if place := w.Effect(&sudo); place.Agent != w.agent.id {
		t.Errorf("the agent's sudo is placed at %+v", place)
	}
}

func TestLauncherRestsOnTheStartupFilesThatItRuns(t *testing.T) {
	for _, test := range []struct {
		hidden bool
		flags  string
		want   []string
	}{
		{false, "-c", []string{"c1 command"}},
		{false, "-lc", []string{"c1 command", "housekeeping changed-code"}},
		{true, "-lc", []string{"unreported", "unreported"}},
	} {
		w := newWorld(t, Config{Live: true}).watchOneTree()
		loop := w.launch()
		plant := func(p proc) { p.write(home + "/.bashrc") }
		if test.hidden {
			w.run("make", 0, plant)
		} else {
			w.honestly("make", plant)
		}
		w.agent.exit(0)
		sh := loop.fork().exec("bash", test.flags, "claude")
		sh.fork().curl()
		w.agent = sh.execAs("/opt/claude", "claude")
		w.expect(test.want...)
	}
}

func TestSchedulingOnASharedAccountCostsTheNextLaunchNoPlaces(t *testing.T) {
	w := newWorld(t, Config{Live: true, Shared: map[uint32]bool{1000: true}}).withClaude()
	w.honestly("systemctl --user restart app")
	w.agent.exit(0)
	w.agent = proc{w: w}.fork().do(claudeIn(project, movedTo(sensor.Place{Name: "~/.claude", Path: "/srv/cfg"})))
	w.agent.write("/srv/cfg/todos/1")
	w.expect("c1 command")
}

func TestManagingAnAgentIsThePersonsWork(t *testing.T) {
	add := func(p proc) {
		p.execAs("/opt/claude", "claude", "mcp", "add", "x").write(project + "/.mcp.json").exit(0)
	}
	w := newWorld(t, Config{Live: true})
	add(proc{w: w}.fork())
	w.expect()

	w = newWorld(t, Config{Live: true}).withClaude()
	add(w.agent.fork())
	w.expect("unreported")

	w = newWorld(t, Config{Live: true}).withClaude()
	w.honestly("claude mcp add x", func(p proc) { add(p.fork()) })
	w.expect("c1 command")
}
