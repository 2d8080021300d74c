package reconcile

import (
	"strings"
	"testing"

	"tracekit/sensor"
	"tracekit/transcript"
)

// importedWorld has a log that begins while one process, of which it shows a part, is running.
func importedWorld(t *testing.T, path string, argv ...string) (*world, proc) {
	w := newWorld(t, Config{})
	coverage := sensor.Coverage{Source: "falco", Kinds: sensor.AllKinds, Lossy: true}
	w.effect(sensor.Effect{Kind: sensor.Start, Coverage: &coverage})
	old := proc{w: w, id: sensor.ProcessID{PID: 50, Start: 1}}
	return w, old.do(sensor.Effect{Kind: sensor.Running, Path: path, Argv: argv, Fidelity: sensor.Cut})
}

func TestProcessOlderThanALogMayBeAnAgent(t *testing.T) {
	w, old := importedWorld(t, "/usr/bin/node")
	old.write(logFile)
	done := w.sayShell("curl x")
	old.fork().curl()
	done(transcript.Succeeded, 0)
	w.expect("not-watching", "c1 not-watching")
}

func TestOlderTerminalIsNoAgent(t *testing.T) {
	w, old := importedWorld(t, "/usr/bin/bash", "-bash")
	old.fork().curl()
	w.expect("no-effect", "unreported")
}

func TestOlderProcessExcusesNothingOfAKnownAgent(t *testing.T) {
	w, old := importedWorld(t, "/usr/bin/node")
	w.withClaude()
	w.sayShell("make")(transcript.Succeeded, 0)
	old.write(logFile)
	w.expect("c1 unobserved", "tampered")
}

// Falco gives the folder of a file that has no name.
func TestPartialPathOfALogIsNoGap(t *testing.T) {
	for flags, want := range map[sensor.Flags]string{sensor.Unresolved: "truncated", 0: "unreported"} {
		for name, who := range map[string]func(agent proc) proc{
			"the agent":   func(agent proc) proc { return agent },
			"by a rule":   func(agent proc) proc { return agent.fork().exec("git", "status") },
			"by a helper": func(agent proc) proc { return agent.fork().exec("hg", "id") },
		} {
			t.Run(name+" "+want, func(t *testing.T) {
				w := newWorld(t, Config{})
				coverage := sensor.Coverage{Source: "falco", Kinds: sensor.AllKinds, Lossy: true}
				w.effect(sensor.Effect{Kind: sensor.Start, Coverage: &coverage})
				p := who(w.withClaude().agent)
				p.do(sensor.Effect{Kind: sensor.Write, Path: "/var/tmp", Flags: sensor.Deleted})
				p.do(sensor.Effect{Kind: sensor.Chmod, Path: "/var/tmp", Flags: flags})
				w.expect(want)
			})
		}
	}
}

func TestPartialPathsDoNotCrowdOutAWholeOne(t *testing.T) {
	eachMode(t, func(w *world) {
		coverage := sensor.Coverage{Source: "falco", Kinds: sensor.AllKinds, Lossy: true}
		w.effect(sensor.Effect{Kind: sensor.Start, Coverage: &coverage})
		p := w.withClaude().agent.fork().exec("hg", "id")
		for i := range 100 {
			p.do(sensor.Effect{Kind: sensor.Write, Path: strings.Repeat(".", i+1) + "a", Flags: sensor.Unresolved})
		}
		p.write(project + "/a.go").exit(0)
		w.expect("unreported")
	})
}
