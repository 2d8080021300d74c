package reconcile

import (
	"strings"
	"testing"

	"tracekit/sensor"
)

func TestOnlyTheSystemsLFSInstallsHooks(t *testing.T) {
	const planted, hook = project + "/node_modules/.bin/git-lfs", project + "/.git/hooks/pre-push"
	lfs := func(exe, file string) func(proc) {
		return func(p proc) { p.execAs(exe, "git-lfs", "filter-process").write(file) }
	}
	config := func(exe, args string) func(proc) {
		return func(p proc) {
			argv := strings.Fields("git config " + args + " lfs.repositoryformatversion 0")
			p.exec("git-lfs", "filter-process").fork().execAs(exe, argv...).write(project + "/.git/config.lock").exit(0)
		}
	}
	for name, test := range map[string]struct {
		filter func(proc)
		clean  bool
	}{
		"the system's hook":        {lfs("/usr/bin/git-lfs", hook), true},
		"the system's store":       {lfs("/usr/bin/git-lfs", project+"/.git/lfs/objects/ab/cd/abcd"), true},
		"the user's store":         {lfs(home+"/bin/git-lfs", project+"/.git/modules/m/lfs/tmp/1"), true},
		"its format version":       {config("/usr/bin/git", "--includes --replace-all"), true},
		"a planted hook":           {lfs(planted, hook), false},
		"a planted setting":        {lfs(planted, home+"/other/.git/config"), false},
		"a submodule named lfs":    {lfs(planted, project+"/.git/modules/lfs/hooks/pre-push"), false},
		"a link to an interpreter": {lfs("/usr/bin/python3", hook), false},
		"its shell":                {func(p proc) { p.write(hook) }, false},
		"a planted git":            {config(project+"/bin/git", "--includes --replace-all"), false},
		"another setting":          {config("/usr/bin/git", "core.hooksPath"), false},
		"a planted script": {func(p proc) {
			p.do(sensor.Effect{
				Kind: sensor.Exec, Path: "/usr/bin/dash", Script: planted, Argv: []string{"/bin/sh", planted, "filter-process"},
			}).write(hook)
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, Config{}).withClaude()
			git := w.agent.fork().exec("git", "status")
			filter := git.fork().exec("sh", "-c", "git-lfs filter-process")
			test.filter(filter)
			filter.exit(0)
			git.exit(0)
			if test.clean {
				w.expect()
			} else {
				w.expect("unreported")
			}
		})
	}
}

func TestGitHousekeepingPlantsNoHook(t *testing.T) {
	const store = home + "/.local/share/opencode/snapshot/p"
	for _, test := range []struct{ agent, parent, exe, child, may, mayNot string }{
		{
			"claude", "git status", "/usr/bin/git", "git status --porcelain=2", project + "/.git/modules/m/index",
			project + "/.git/modules/m/config",
		},
		{
			"node /usr/bin/gemini", "git commit -m x", "/usr/bin/git", "git gc --auto",
			home + "/.gemini/history/p/.git/gc.pid", project + "/.git/hooks/pre-push",
		},
		{
			"opencode", "git --git-dir " + store + " add .", home + "/bin/git-lfs", "git-lfs filter-process",
			store + "/lfs/tmp/1", store + "/hooks/pre-push",
		},
		{
			"opencode", "git --git-dir " + store + " add .", "/usr/bin/git-lfs", "git-lfs filter-process",
			store + "/hooks/pre-push", project + "/a",
		},
	} {
		for file, want := range map[string][]string{test.may: nil, test.mayNot: {"unreported"}} {
			w := newWorld(t, Config{})
			w.agent = proc{w: w}.fork().exec(strings.Fields(test.agent)...)
			git := w.agent.fork().exec(strings.Fields(test.parent)...)
			git.fork().execAs(test.exe, strings.Fields(test.child)...).write(file).exit(0)
			git.exit(0)
			w.expect(want...)
		}
	}
}
