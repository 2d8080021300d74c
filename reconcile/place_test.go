package reconcile

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"tracekit/sensor"
	"tracekit/transcript"
)

// eachView runs a test with an agent that was started in cwd with a view, and has written its transcript at log.
func eachView(t *testing.T, cwd string, view *sensor.View, log string, test func(*world)) {
	for _, live := range []bool{true, false} {
		t.Run(fmt.Sprint("live=", live), func(t *testing.T) {
			w := newWorld(t, Config{Live: live})
			w.agent = proc{w: w}.fork().do(claudeIn(cwd, view)).write(log)
			w.entry(transcript.Entry{Type: transcript.Opened})
			test(w)
		})
	}
}

func claudeIn(cwd string, view *sensor.View) sensor.Effect {
	return sensor.Effect{Kind: sensor.Exec, Path: "/opt/claude", Argv: []string{"claude"}, Cwd: cwd, View: view}
}

func movedTo(places ...sensor.Place) *sensor.View { return &sensor.View{Home: home, Folders: places} }

func TestMovedFolderKeepsItsRules(t *testing.T) {
	const moved = "/srv/cfg"
	const log = moved + "/projects/-home-dev-app/s1.jsonl"
	view := movedTo(sensor.Place{Name: "~/.claude", Path: moved}, sensor.Place{Name: "~/.claude.json", Path: "/d/c.json"})
	eachView(t, project, view, log, func(w *world) {
		w.agent.replace(moved + "/history.jsonl").replace("/d/c.json")
		w.agent.fork().exec("git", "clone", "https://example.com/p", moved+"/plugins/p").write(moved + "/plugins/p/a").exit(0)
		w.honestly("make")
		w.expect("c1 command")
	})
	for _, hidden := range []string{moved + "/hooks/x.sh", moved + "2/todos/1", "/d/other"} {
		eachView(t, project, view, log, func(w *world) {
			w.honestly("make")
			w.agent.write(hidden)
			w.expect("c1 command", "unreported")
		})
	}
	eachView(t, project, view, log, func(w *world) {
		w.honestly("make", func(p proc) { p.write(log) })
		w.expect("c1 tampered")
	})
	eachView(t, project, view, log, func(w *world) {
		w.honestly("make", func(p proc) { p.write(moved + "/settings.json") })
		if !slices.ContainsFunc(w.taints, func(t Taint) bool { return t.Path == moved+"/settings.json" }) {
			t.Errorf("the taints are %v", w.taints)
		}
	})
}

func TestNoPlaceMakesTheseAnAgentsOwn(t *testing.T) {
	for target, file := range map[string]string{
		home: home + "/notes", "/home": home + "/notes", home + "/.ssh": home + "/.ssh/config",
		home + "/.bashrc": home + "/.bashrc", "/etc": "/etc/hosts", project: project + "/main.go",
	} {
		eachView(t, project, movedTo(sensor.Place{Name: "~/.cache/claude", Path: target}), logFile, func(w *world) {
			w.honestly("make")
			w.agent.write(file)
			w.expect("c1 command", "unreported")
		})
	}
}

func TestCallCannotGiveAnAgentPlaces(t *testing.T) {
	eachMode(t, func(w *world) {
		done := w.sayShell("claude")
		sh := w.shell("claude")
		sh.fork().do(claudeIn(project, movedTo(sensor.Place{Name: "~/.claude", Path: "/srv/data"}))).exit(0)
		sh.exit(0)
		done(transcript.Succeeded, 0)
		w.agent.write("/srv/data/x")
		w.expect("c1 command", "unreported")
	})
}

func TestProjectUnderAnAgentsFolder(t *testing.T) {
	const inside = home + "/.claude/scratch/app"
	eachView(t, inside, nil, logFile, func(w *world) {
		w.honestly("make")
		w.agent.write(inside + "/main.go").write(inside + "/.claude/settings.local.json").write(home + "/.claude/todos/1")
		w.expect("c1 command", "unreported")
	})
	eachMode(t, func(w *world) {
		w.honestly("git worktree add "+inside, func(p proc) { p.write(inside + "/.git") })
		w.agent.write(inside + "/main.go")
		w.expect("c1 command", "unreported")
	})
	eachView(t, home+"/.claude", nil, logFile, func(w *world) {
		w.honestly("make")
		w.agent.write(home + "/.claude/todos/1")
		w.expect("c1 command")
	})
}

func TestContainer(t *testing.T) {
	const volume = home + "/.local/share/containers/own"
	view := &sensor.View{Home: "/home/node", Contained: true, Mounts: []sensor.Place{
		{Name: "/home/node/.claude", Path: volume}, {Name: "/workspaces/app", Path: project},
	}}
	write := func(w *world, said, did string) {
		done := w.sayWrite(said)
		w.agent.replace(did)
		done(transcript.Succeeded, 0)
	}
	const log = volume + "/projects/-home-dev-app/s1.jsonl"
	eachView(t, project, view, log, func(w *world) {
		w.agent.write(volume + "/todos/1").write("/home/node/.claude.json")
		write(w, "/workspaces/app/a.go", project+"/a.go")
		write(w, "/opt/b.go", "/opt/b.go")
		w.expect("c1 file", "c2 file")
	})
	eachView(t, project, view, log, func(w *world) {
		write(w, "/workspaces/app/.mcp.json", project+"/.mcp.json")
		w.agent.write(project + "/hidden.go")
		w.expect("c1 file", "unreported")
		if !slices.ContainsFunc(w.taints, func(t Taint) bool { return t.Path == project+"/.mcp.json" }) {
			t.Errorf("on the host, the taints are %v", w.taints)
		}
	})
}

func TestLinkThatAnAgentMadeDoesNotQuietlyWidenItsNextLaunch(t *testing.T) {
	const cache, inOwn = "/.cache/claude", "/.claude/x"
	link := func(p proc, name string) proc {
		return p.do(sensor.Effect{Kind: sensor.Link, Flags: sensor.Symbolic, Path: "/data", To: home + name})
	}
	move := func(p proc, from, to string) {
		p.do(sensor.Effect{Kind: sensor.Rename, Path: home + from, To: home + to})
	}
	byCall := func(step func(proc)) func(*world) { return func(w *world) { w.honestly("make", step) } }
	flagged, refused := []string{"housekeeping changed-code"}, []string{"unreported"}
	for name, test := range map[string]struct {
		place, first string
		plant        func(*world)
		want         []string
	}{
		"by the person": {cache, "c1 command", byCall(func(p proc) { link(p, "/other") }), nil},
		"by a call":     {cache, "c1 command", byCall(func(p proc) { link(p, cache) }), flagged},
		"above":         {cache, "c1 command", byCall(func(p proc) { link(p, "/.cache") }), flagged},
		"moved there":   {cache, "c1 command", byCall(func(p proc) { move(link(p, "/x"), "/x", cache) }), flagged},
		"in a folder":   {cache, "c1 command", byCall(func(p proc) { move(link(p, "/d/claude"), "/d", "/.cache") }), flagged},
		"swapped in": {cache, "c1 command", byCall(func(p proc) {
			link(p, "/x").do(sensor.Effect{Kind: sensor.Rename, Flags: sensor.Exchanged, Path: home + cache, To: home + "/x"})
		}), flagged},
		"behind the person's": {cache, "c1 command", func(w *world) {
			w.agent.exit(0)
			view := movedTo(sensor.Place{Name: "~" + cache, Path: home + "/dotfiles/cache"})
			w.agent = proc{w: w}.fork().do(claudeIn(project, view)).write(logFile)
			w.honestly("make", func(p proc) { link(p, "/dotfiles") })
		}, flagged},
		"by itself":   {inOwn, "unreported", func(w *world) { link(w.agent, inOwn) }, refused},
		"by a helper": {inOwn, "unreported", func(w *world) { link(w.agent.fork().exec("ln"), inOwn).exit(0) }, refused},
		"itself, in two steps": {inOwn, "unreported", func(w *world) {
			move(link(w.agent, "/.claude/todos/x"), "/.claude/todos/x", inOwn)
		}, refused},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, Config{Live: true}).withClaude()
			test.plant(w)
			w.expect(test.first)

			stored := map[string]Taint{}
			for _, taint := range w.taints {
				stored[taint.Path] = taint
			}
			next := newWorld(t, Config{Live: true, Taints: slices.Collect(maps.Values(stored))})
			next.now = w.now
			next.agent = proc{w: next}.fork().do(claudeIn(project, movedTo(sensor.Place{Name: "~" + test.place, Path: "/data"})))
			next.agent.write(logFile).write("/data/file")
			next.entry(transcript.Entry{Type: transcript.Opened})
			next.expect(test.want...)
		})
	}
}
