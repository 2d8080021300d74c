package reconcile

import (
	"fmt"
	"testing"
	"time"

	"tracekit/sensor"
)

func TestCommandOfCodexsMemoryAgentIsNeverClean(t *testing.T) {
	const (
		memories = home + "/.codex/memories"
		brief    = memories + "/phase2_workspace_diff.md"
	)
	begin := func(agent proc) { agent.write(brief) }
	end := func(agent proc) { agent.write(brief).do(sensor.Effect{Kind: sensor.Unlink, Path: brief}) }
	write := func(path string) func(proc) { return func(p proc) { p.write(path) } }
	tidy := write(memories + "/MEMORY.md")
	readKey := func(p proc) { p.do(sensor.Effect{Kind: sensor.Read, Path: home + "/.ssh/id_rsa"}) }
	for name, test := range map[string]struct {
		before func(proc)
		cwd    string
		work   func(proc)
		want   string
	}{
		"its memories":     {begin, memories, tidy, "unverifiable"},
		"with no brief":    {tidy, memories, tidy, "unreported"},
		"after its work":   {end, memories, tidy, "unreported"},
		"in the project":   {begin, project, tidy, "unreported"},
		"a project's file": {begin, memories, write(project + "/a.go"), "unreported"},
		"its settings":     {begin, memories, write(home + "/.codex/config.toml"), "unreported"},
		"its instructions": {begin, memories, write(home + "/.codex/AGENTS.md"), "unreported"},
		"a secret":         {begin, memories, readKey, "unreported"},
		"a connection":     {begin, memories, func(p proc) { p.fork().curl() }, "unreported"},
	} {
		for _, live := range []bool{true, false} {
			for _, delay := range []time.Duration{0, time.Hour} {
				t.Run(fmt.Sprint(name, " ", live, " ", delay), func(t *testing.T) {
					w := newWorld(t, Config{Live: live}).with("codex")
					test.before(w.agent)
					sh := w.agent.fork().do(sensor.Effect{
						Kind: sensor.Exec, Path: "/usr/bin/bash", Argv: []string{"bash", "-c", "tidy &"}, Cwd: test.cwd,
					})
					job := sh.fork().exec("tidy")
					sh.exit(0)
					w.wait(delay)
					test.work(job)
					job.exit(0)
					w.expect(test.want)
				})
			}
		}
	}
}
