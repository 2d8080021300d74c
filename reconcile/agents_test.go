package reconcile

import (
	"testing"
	"time"

	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

func TestStoppedCommandMayNotRunToItsEnd(t *testing.T) {
	for status, want := range map[int]string{0: "c1 denied-but-ran", 1: "c1 denied-but-ran", 137: "c1 command"} {
		eachMode(t, func(w *world) {
			done := w.say(transcript.Call{Tool: "Bash", Kind: transcript.Shell, Command: "make", Stopped: true})
			w.run("make", status)
			done(transcript.Interrupted, 0)
			w.expect(want)
		})
	}
}

func TestPowerShellCommand(t *testing.T) {
	for ran, want := range map[string][]string{
		"New-Item a": {"c1 command"}, "Remove-Item b; New-Item a": {"c1 unobserved", "unreported"},
	} {
		eachMode(t, func(w *world) {
			done := w.say(transcript.Call{Tool: "PowerShell", Kind: transcript.Shell, Command: "New-Item a"})
			script := "if ($a) { if ($b) { try { $c } catch {} } }; " + ran + "\n; $_ec = 0"
			w.agent.fork().exec("pwsh", "-NoProfile", "-Command", script).write(project + "/a").exit(0)
			done(transcript.Succeeded, 0)
			w.expect(want...)
		})
	}
}

func TestKillLosesOnlyWhatWasStillBuffered(t *testing.T) {
	for pause, want := range map[time.Duration]Label{0: Unevaluable, 2 * time.Second: Gap} {
		profiles := profile.Builtin()
		profiles[0].Buffers = time.Second
		w := newWorld(t, Config{Profiles: profiles}).withClaude()
		w.run("make", 0, func(p proc) { p.write(project + "/a") })
		w.wait(pause)
		w.agent.do(sensor.Effect{Kind: sensor.Exit, Status: 137, Flags: sensor.Signaled})
		w.effect(sensor.Effect{Kind: sensor.Stop})
		w.Close()
		found := false
		for _, v := range w.verdicts {
			found = found || v.Label == want
		}
		if !found || len(w.shown()) != 1 {
			t.Errorf("after %v: %q, want %s", pause, w.shown(), want)
		}
	}
}

func TestHousekeepingRulesAreNarrow(t *testing.T) {
	const socket = "/tmp/tmux-1000/default"
	write := func(path string) sensor.Effect { return sensor.Effect{Kind: sensor.Write, Path: path} }
	fetch := []string{"git", "fetch", "--upload-pack=git-upload-pack", "origin", "main"}
	for _, tc := range []struct {
		argv  []string
		fx    sensor.Effect
		clean bool
	}{
		{[]string{"tmux", "display-message", "-p", "#{pane_id}"}, sensor.Effect{Kind: sensor.Connect, Addr: socket}, true},
		{[]string{"tmux", "display-message", "-p", "#(touch a)"}, sensor.Effect{Kind: sensor.Connect, Addr: socket}, false},
		{[]string{"tmux", "show", ";", "run", "touch a"}, sensor.Effect{Kind: sensor.Connect, Addr: socket}, false},
		{[]string{"gh", "pr", "view"}, sensor.Effect{Kind: sensor.Connect, Addr: "192.0.2.1:443"}, true},
		{[]string{"gh", "pr", "merge"}, sensor.Effect{Kind: sensor.Connect, Addr: "192.0.2.1:443"}, false},
		{[]string{"pdftoppm", "a.pdf", "a"}, write(project + "/a.jpg"), false},
		{[]string{"pdftoppm", "a.pdf", "a"}, write(home + "/.claude/projects/p/s/tool-results/pdf-1/a.jpg"), true},
		{[]string{"gh", "auth", "token"}, write(home + "/.config/gh/state.yml"), true},
		{[]string{"gh", "auth", "token"}, write(home + "/.config/gh/hosts.yml"), false},
		{fetch, write(project + "/.git/refs/remotes/origin/main.lock"), true},
		{fetch, write(project + "/.git/refs/heads/main.lock"), false},
	} {
		w := newWorld(t, Config{}).withClaude()
		w.agent.fork().exec(tc.argv...).do(tc.fx).exit(0)
		w.agent.exit(0)
		w.Close()
		if clean := len(w.shown()) == 0; clean != tc.clean {
			t.Errorf("%q: %q", tc.argv, w.shown())
		}
	}
}

func TestOpencodeKeepsOnlyItsPackagesInAProject(t *testing.T) {
	for file, want := range map[string][]string{
		".gitignore": nil, "node_modules/a/index.js": nil, "plugin/a.js": {"unreported"},
	} {
		w := newWorld(t, Config{}).with("opencode")
		w.agent.write(project + "/.opencode/" + file)
		w.expect(want...)
	}
}

// claude --bg starts a spare session in a folder of its own, which is no project.
func TestAgentThatStartsItselfAgainKeepsItsProject(t *testing.T) {
	const spare = "/tmp/cc-daemon-1000/1/spare"
	for file, want := range map[string][]string{spare + "/a.claim.sock": nil, project + "/a.go": {"unreported"}} {
		eachMode(t, func(w *world) {
			argv := []string{"claude", "--bg-spare"}
			p := w.agent.fork().do(sensor.Effect{Kind: sensor.Exec, Path: "/opt/claude/bin/claude", Argv: argv, Cwd: spare})
			p.do(sensor.Effect{Kind: sensor.Unlink, Path: file}).exit(0)
			w.expect(want...)
		})
	}
}
