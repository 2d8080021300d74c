package reconcile

import (
	"testing"

	"tracekit/sensor"
	"tracekit/transcript"
)

func TestOneUsersChangeTaintsAnothersHook(t *testing.T) {
	for file, want := range map[string]bool{"/srv/app/hook.sh": true, home + "/own.sh": false} {
		w := newWorld(t, Config{Homes: map[uint32]string{1000: home, 1001: "/home/other"}}).withClaude()
		const hook = "/srv/app/hook.sh ~/own.sh"
		setup := &transcript.Setup{Hooks: []string{hook}}
		w.Entry(&transcript.Entry{Type: transcript.Configured, Agent: "claude", UID: 1001, File: "/c", Setup: setup})
		w.honestly("cp a b", func(p proc) { p.write(file) })

		agent := sensor.Effect{Kind: sensor.Exec, Time: w.now, UID: 1001, Path: "/opt/claude", Argv: []string{"claude"}}
		agent.Process.PID = 8
		w.Effect(&agent)
		sh := agent
		sh.Process.PID, sh.Parent, sh.Path, sh.Argv = 9, agent.Process, "/bin/sh", []string{"sh", "-c", hook}
		root := w.Effect(&sh).Root
		w.Close()
		if v := w.verdicts[root]; (v.Tainted == file) != want {
			t.Errorf("after a change of %s, the other user's hook is %s: %s", file, v.Reason, v.Rule)
		}
	}
}

// A shell's start-up file writes, the shell is later taken for a helper, and then an older taint is found.
func TestLateTaintOfAShellThatBecameAHelper(t *testing.T) {
	w := newWorld(t, Config{Live: true}).withClaude()
	before := w.now
	w.configure(".bashrc", transcript.Setup{Shell: "echo > ~/.seen"})
	sh := w.agent.fork().exec("bash", "-l", "-i", "-c", wrapped).write(home + "/.seen")
	w.configure(".claude/settings.json", transcript.Setup{Helpers: [][]string{{"bash", "-l"}}})
	sh.exit(0)
	w.AddTaint(Taint{Path: home + "/.bashrc", UID: 1000, Time: before, By: "x"})
	w.wait(1)
	for _, v := range w.verdicts {
		if v.Tainted == home+"/.bashrc" {
			return
		}
	}
	t.Errorf("nothing rests on the taint: %q", w.shown())
}
