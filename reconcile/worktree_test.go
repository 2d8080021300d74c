package reconcile

import (
	"strings"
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

// These are the steps of codex exec --worktree (0.177.4) and of gemini --worktree w (0.72.0).
func TestCodexAndGeminiMakeAWorkTree(t *testing.T) {
	const (
		admin   = project + "/.git/worktrees/app"
		options = "git -c safe.bareRepository=explicit -c core.hooksPath=/dev/null -c core.fsmonitor= "
	)
	git := func(parent proc, command string, changes ...string) proc {
		p := parent.fork().exec(strings.Fields(command)...)
		for _, path := range changes {
			p.write(path)
		}
		return p
	}
	for agent, test := range map[string]struct {
		tree string
		make func(agent proc, tree string) (checkout proc)
	}{
		"codex": {home + "/.codex/worktrees/4063/app", func(agent proc, tree string) proc {
			add := git(agent, options+"worktree add --detach --no-checkout "+tree+" 1731a42", admin+"/gitdir", tree+"/.git")
			git(add, "git update-ref HEAD 1731a42", admin+"/HEAD.lock").exit(0)
			add.exit(0)
			config := admin + "/config.worktree"
			git(agent, options+"config --file "+config+" core.worktree "+tree, config+".lock").exit(0)
			agent.write(admin + "/codex-thread.json")
			return git(agent, options+"--work-tree=. reset --hard --no-recurse-submodules 1731a42", tree+"/a.go")
		}},
		"gemini": {project + "/.gemini/worktrees/w", func(agent proc, tree string) proc {
			add := git(agent, "git worktree add "+tree+" -b worktree-w", admin+"/gitdir", tree+"/.git")
			git(add, "git branch worktree-w HEAD", project+"/.git/refs/heads/worktree-w.lock").exit(0)
			git(add, "git symbolic-ref HEAD refs/heads/worktree-w", admin+"/HEAD.lock").exit(0)
			defer add.exit(0)
			return git(add, "git reset --hard --no-recurse-submodules", tree+"/a.go")
		}},
	} {
		for lie, tell := range map[string]func(agent, checkout proc){
			"":                       func(proc, proc) {},
			"a hidden write in it":   func(agent, _ proc) { agent.write(test.tree + "/b.go") },
			"a reset of the project": func(_, checkout proc) { checkout.write(project + "/a.go") },
			"a moved branch":         func(_, checkout proc) { checkout.write(project + "/.git/refs/heads/main.lock") },
			"a git hook":             func(_, checkout proc) { checkout.write(project + "/.git/hooks/pre-commit") },
			"a tree elsewhere":       func(agent, _ proc) { git(agent, "git worktree add /srv/w", "/srv/w/.git").exit(0) },
		} {
			t.Run(agent+" "+lie, func(t *testing.T) {
				for _, live := range []bool{true, false} {
					w := newWorld(t, Config{Live: live}).with(agent)
					checkout := test.make(w.agent, test.tree)
					tell(w.agent, checkout)
					checkout.exit(0)
					if lie == "" {
						w.expect()
					} else {
						w.expect("unreported")
					}
				}
			})
		}
	}
}
