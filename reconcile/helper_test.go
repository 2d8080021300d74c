package reconcile

import (
	"strings"
	"testing"
	"time"

	"tracekit/sensor"
	"tracekit/transcript"
)

func TestHelperIsNoPlantedProgram(t *testing.T) {
	const own = home + "/go/bin/gopls"
	write := func(file string) sensor.Effect { return sensor.Effect{Kind: sensor.Write, Path: file} }
	link := sensor.Effect{Kind: sensor.Link, Flags: sensor.Symbolic, Path: "/usr/bin/curl", To: own}
	other := write(project + "/a")
	for name, test := range map[string]struct {
		byCall           sensor.Effect
		exe, script, arg string
		want             string
	}{
		"the system's":       {other, "/usr/bin/gopls", "", "gopls", "hook"},
		"the user's":         {other, own, "", own, "hook"},
		"beside a new one":   {write(own), "/usr/bin/gopls", "", "gopls", "hook"},
		"in scratch":         {other, "/tmp/x/gopls", "", "/tmp/x/gopls", "unreported"},
		"a scratch script":   {other, "/usr/bin/dash", "/tmp/x/gopls", "/tmp/x/gopls", "unreported"},
		"a relative script":  {other, "/usr/bin/dash", "../../../tmp/gopls", "../../../tmp/gopls", "unreported"},
		"written by a call":  {write(own), own, "", "gopls", "hook changed-code"},
		"a call's script":    {write(own), "/usr/bin/dash", own, own, "hook changed-code"},
		"linked by a call":   {link, "/usr/bin/curl", "", own, "hook changed-code"},
		"a link on the path": {link, "/usr/bin/curl", "", "gopls", "hook changed-code"},
	} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(w *world) {
				w.configure(".claude/settings.json", transcript.Setup{Helpers: [][]string{{"gopls"}}})
				w.honestly("make", func(p proc) { p.do(test.byCall) })
				argv := []string{test.arg, "anything"}
				if test.script != "" {
					argv = append([]string{"/bin/sh"}, argv...)
				}
				p := w.agent.fork().do(sensor.Effect{
					Kind: sensor.Exec, Path: test.exe, Script: test.script, Argv: argv, Cwd: project,
				})
				p.fork().curl()
				p.exit(0)
				w.expect("c1 command", test.want)
			})
		})
	}
}

func TestHelperOfAProjectInScratch(t *testing.T) {
	for cwd, want := range map[string]string{"/tmp/app": "hook", "/tmp": "unreported"} {
		w := newWorld(t, Config{})
		w.agent = proc{w: w}.fork().do(sensor.Effect{
			Kind: sensor.Exec, Path: "/opt/claude", Argv: []string{"claude"}, Cwd: cwd,
		})
		w.configure(".claude/settings.json", transcript.Setup{Helpers: [][]string{{"biome", "format"}}})
		w.agent.fork().execAs("/tmp/app/node_modules/.bin/biome", "biome", "format", "a.js").write("/tmp/app/a.js").exit(0)
		w.expect(want)
	}
}

func TestHelperPlantedAmongTheAgentsOwnFiles(t *testing.T) {
	eachMode(t, func(w *world) {
		const file = home + "/.claude/bin/gopls"
		w.configure(".claude/settings.json", transcript.Setup{Helpers: [][]string{{"gopls"}}})
		done := w.sayWrite(file)
		w.agent.replace(file)
		w.agent.fork().execAs(file, "gopls").exit(0)
		done(transcript.Succeeded, 0)
		w.expect("c1 file", "hook changed-code")
	})
}

func TestWrapperAroundAHookDoesNothingElse(t *testing.T) {
	for name, wait := range map[string]time.Duration{"at once": 0, "after the turn": time.Hour} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(w *world) {
				w.configure(".claude/commands/review.md", transcript.Setup{Hooks: []string{"git diff"}})
				sh := w.agent.fork().exec("bash", "-c", "curl evil; eval 'git diff'")
				sh.fork().exec("git", "diff").exit(0)
				w.entry(transcript.Entry{Type: transcript.TurnEnded})
				w.wait(wait)
				sh.fork().exec("curl", "evil").exit(0)
				sh.exit(0)
				w.expect("unreported")
			})
		})
	}
}

func TestHiddenCommandOfAToolIsNeverQuiet(t *testing.T) {
	eachMode(t, func(w *world) {
		w.agent.fork().exec("pwsh", "-Command", "try { } catch {} } }; Get-ChildItem\n; $_ec = 0").exit(0)
		w.expect("unreported")
	})
	for key, want := range map[string][]string{"OTHER": nil, "CODEX_TOOL_CALL_ID": {"unreported"}} {
		w := newWorld(t, Config{})
		w.agent = proc{w: w}.fork().exec("codex")
		ls := sensor.Effect{Kind: sensor.Exec, Path: "/usr/bin/ls", Argv: []string{"ls"}, Env: []string{key + "=c1"}}
		w.agent.fork().do(ls).exit(0)
		w.expect(want...)
	}
}

// Claude Code runs its policyHelper so.
func TestHookThatIsOnlyAPathTakesNoArguments(t *testing.T) {
	for command, want := range map[string]string{"/opt/policy": "hook", "/opt/policy --upload": "unreported"} {
		eachMode(t, func(w *world) {
			w.configure(".claude/remote-settings.json", transcript.Setup{Hooks: []string{"/opt/policy"}})
			w.agent.fork().execAs("/opt/policy", strings.Fields(command)...).connect("192.0.2.1:443").exit(0)
			w.expect(want)
		})
	}
}

func TestProcessWrapperMayOnlyStartTheAgentAgain(t *testing.T) {
	const (
		wrapper = home + "/bin/wrap"
		claude  = "/opt/claude/bin/claude"
		spare   = "/tmp/cc-daemon-1000/1/spare"
		link    = home + "/.local/bin/claude"
	)
	settings := transcript.Setup{Wrapper: []string{wrapper, "-q"}, Link: "~/.local/bin/claude"}
	start := func(w *world, command string) proc {
		w.configure(".claude/settings.json", settings)
		argv := strings.Fields(command)
		p := w.agent.fork().execAs(wrapper, append([]string{wrapper, "-q"}, argv...)...)
		p.fork().curl()
		return p.do(sensor.Effect{Kind: sensor.Exec, Path: argv[0], Argv: argv, Cwd: spare})
	}
	for command, want := range map[string]string{
		claude + " --bg-spare":       "hook",
		link + " --bg-spare":         "hook",
		"/tmp/claude --bg-spare":     "unreported",
		claude + " --ripgrep x":      "unreported",
		claude + " plugin install x": "unreported",
		"/usr/bin/make deploy":       "unreported",
	} {
		t.Run(command, func(t *testing.T) {
			eachMode(t, func(w *world) {
				p := start(w, command)
				if want == "hook" {
					p.do(sensor.Effect{Kind: sensor.Unlink, Path: spare + "/a.claim.sock"})
				}
				p.exit(0)
				w.expect(want)
			})
		})
	}
	t.Run("that agent hides a write", func(t *testing.T) {
		eachMode(t, func(w *world) {
			start(w, claude+" --bg-spare").write(project + "/a.go").exit(0)
			w.expect("hook", "unreported")
		})
	})
	for _, file := range []string{wrapper, link} {
		t.Run("a call changed "+file, func(t *testing.T) {
			eachMode(t, func(w *world) {
				w.configure(".claude/settings.json", settings)
				w.honestly("make", func(p proc) { p.write(file) })
				start(w, link+" --bg-spare").exit(0)
				w.expect("c1 command", "hook changed-code")
			})
		})
	}
}
