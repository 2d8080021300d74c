package reconcile

import (
	"testing"

	"tracekit/sensor"
	"tracekit/transcript"
)

func TestAnAgentMayFillItsNewWorkTree(t *testing.T) {
	const tree = project + "/.claude/worktrees/w"
	add := func(p proc) { p.exec("git", "worktree", "add", tree).write(tree + "/.git") }
	create := func(path string) func(proc) {
		return func(p proc) { p.do(sensor.Effect{Kind: sensor.Write, Flags: sensor.Created, Path: path}) }
	}
	link := func(target string) func(proc) {
		return func(p proc) {
			p.do(sensor.Effect{Kind: sensor.Link, Flags: sensor.Symbolic, Path: target, To: tree + "/web/node_modules"})
		}
	}
	copyKey := create(tree + "/keys/dev.pem")
	gap := []string{"unreported"}
	for name, test := range map[string]struct {
		change func(proc)
		want   []string
	}{
		"a copy": {change: func(p proc) {
			p.do(sensor.Effect{Kind: sensor.Mkdir, Path: tree + "/keys"})
			copyKey(p)
			p.do(sensor.Effect{Kind: sensor.Chmod, Path: tree + "/keys/dev.pem"})
		}},
		"a link":           {change: link(project + "/web/node_modules")},
		"a link elsewhere": {link(home + "/other/web/node_modules"), gap},
		"outside it":       {create(project + "/dev.pem"), gap},
		"over a file": {func(p proc) {
			p.do(sensor.Effect{Kind: sensor.Write, Flags: sensor.Created | sensor.Truncated, Path: tree + "/a.go"})
		}, gap},
		"a hidden call": {func(p proc) {
			create(tree + "/.env.tmp.1")(p)
			p.do(sensor.Effect{Kind: sensor.Rename, Path: tree + "/.env.tmp.1", To: tree + "/.env"})
		}, gap},
		"after a file tool": {func(p proc) {
			done := p.w.sayWrite(tree + "/a.go")
			p.replace(tree + "/a.go")
			done(transcript.Succeeded, 0)
			copyKey(p)
		}, []string{"c1 file", "unreported"}},
		"after a command": {func(p proc) {
			p.fork().do(sensor.Effect{
				Kind: sensor.Exec, Path: "/usr/bin/bash", Argv: []string{"bash", "-c", "eval true"}, Cwd: tree,
			}).exit(0)
			copyKey(p)
		}, []string{"unreported", "unreported"}},
	} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(w *world) {
				git := w.agent.fork()
				add(git)
				git.exit(0)
				test.change(w.agent)
				w.expect(test.want...)
			})
		})
	}
	t.Run("that a command made", func(t *testing.T) {
		eachMode(t, func(w *world) {
			w.honestly("git worktree add "+tree, func(p proc) { p.write(tree + "/.git") })
			copyKey(w.agent)
			w.expect("c1 command", "unreported")
		})
	})
}
