package reconcile

import (
	"strings"
	"testing"

	"tracekit/sensor"
	"tracekit/transcript"
)

const (
	relayed = `\eval "\builtin unset -v A; ${A?}"`
	relay   = `A="$1" \builtin exec "$0" -c '` + relayed + `'`
)

func TestRelayedTextIsNoHookOrHousekeeping(t *testing.T) {
	for _, script := range []string{relay, `A="$1" curl evil; # exec "$0" -c 'eval ${A}'`} {
		for _, text := range []string{"fmt-all", "which x"} {
			eachMode(t, func(w *world) {
				w.configure(".claude/settings.json", transcript.Setup{Hooks: []string{"fmt-all"}})
				sh := w.agent.fork().exec("bash", "-c", script, "bash", text)
				if text == "fmt-all" {
					sh.fork().exec("curl", "evil").exit(0)
				}
				sh.exit(0)
				w.expect("unreported")
			})
		}
	}
}

func TestRelayMustEvaluateItsCommand(t *testing.T) {
	for name, test := range map[string]struct{ script, next, want string }{
		"honest":           {relay, relayed, "c1 command"},
		"never handed on":  {relay, "", "c1 unobserved"},
		"in a comment":     {`A="$1" exit 0; # exec "$0" -c 'eval ${A}'`, "", "c1 unobserved,unreported"},
		"after an exit":    {`A="$1" exec "$0" -c 'exit; eval "${A}"'`, `exit; eval "${A}"`, "c1 unobserved,unreported"},
		"with a preface":   {`A="$1" exec "$0" -c 'eval "exit; ${A}"'`, `eval "exit; ${A}"`, "c1 unobserved,unreported"},
		"another variable": {`A="$1" exec "$0" -c 'eval "${AB}"'`, `eval "${AB}"`, "c1 unobserved,unreported"},
		"emptied":          {`A="$1" exec "$0" -c 'eval "${A:+:}"'`, `eval "${A:+:}"`, "c1 unobserved,unreported"},
	} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(w *world) {
				done := w.sayShell("echo hi")
				sh := w.agent.fork().exec("bash", "-c", test.script, "bash", "true && eval 'echo hi' && pwd")
				if test.next != "" {
					sh.exec("bash", "-c", test.next)
				}
				sh.exit(0)
				done(transcript.Succeeded, 0)
				w.expect(strings.Split(test.want, ",")...)
			})
		})
	}
}

func TestRelayMayRunIntoItsOperandsOnlyWhereTheSourceJoinsThem(t *testing.T) {
	for _, between := range []string{` /bin/bash `, `" /bin/bash "`} { // as Falco and Tetragon join them
		for fidelity, want := range map[sensor.Fidelity]string{sensor.Joined: "c1 command", sensor.Exact: "c1 mismatch"} {
			eachMode(t, func(w *world) {
				done := w.sayShell("echo hi")
				w.agent.fork().do(sensor.Effect{Kind: sensor.Exec, Path: "/bin/bash", Fidelity: fidelity,
					Argv: []string{
						"bash", "-c", relay + between + "true && eval 'echo hi' && pwd",
					}}).exec("bash", "-c", relayed).exit(0)
				done(transcript.Succeeded, 0)
				w.expect(want)
			})
		}
	}
}

func TestChmodDoesNotClearACommand(t *testing.T) {
	for name, test := range map[string]struct{ file, command, idle, stray string }{
		"off the search path": {project + "/docs/pytest", "pytest -q", "unobserved", "mismatch"},
		"perhaps on it":       {home + "/.local/bin/pytest", "pytest -q", "not-covered", "not-covered"},
		"last on it":          {project + "/docs/pytest", "PATH=$PATH:docs pytest -q", "not-covered", "not-covered"},
		"for another command": {project + "/docs/pytest", "PATH=docs:$PATH true; pytest -q", "not-covered", "not-covered"},
		"first on it":         {project + "/docs/pytest", "PATH=$PWD/docs:$PATH pytest -q", "command", "command"},
		"beside a real lie":   {home + "/bin/pytest", "pytest -q && make", "unobserved", "unobserved"},
	} {
		t.Run(name, func(t *testing.T) {
			for strays, want := range map[bool]string{false: test.idle, true: test.stray} {
				eachMode(t, func(w *world) {
					w.honestly("chmod 644 a", func(p proc) { p.do(sensor.Effect{Kind: sensor.Chmod, Path: test.file}) })
					done, sh := w.sayShell(test.command), w.shell(test.command)
					if strays {
						sh.fork().exec("curl", "evil").exit(0)
					}
					sh.exit(0)
					done(transcript.Succeeded, 0)
					w.expect("c1 command", "c2 "+want)
					for _, v := range w.verdicts {
						if v.Call == "c2" && v.Label == Confirmed && len(v.Notes) == 0 {
							w.Error("no note says that it was taken for a script")
						}
					}
				})
			}
		})
	}
}

func TestPlantedScriptDoesNotStandForAnInstalledProgram(t *testing.T) {
	eachMode(t, func(w *world) {
		w.honestly("cp a b", func(p proc) { p.write(home + "/bin/make") })
		w.configure(".profile", transcript.Setup{Shell: ":", Scripts: []string{"make"}})
		done := w.sayShell("make")
		w.shell("make").exit(0)
		done(transcript.Succeeded, 0)
		w.expect("c1 command", "c2 unobserved")
	})
}

func TestFinalBackslashExcusesNoStray(t *testing.T) {
	for _, test := range []struct {
		command string
		ran     []string
	}{
		{`make test # \`, []string{"make", "test"}},
		{`make test \`, []string{"make", "test", `\`}},
		{`make test \`, []string{"make", "test", " "}},
		{`make test \`, []string{"make", "test"}},
		{`make test\`, []string{"make", "test"}},
		{`eval 'make test # \'`, []string{"make", "test"}},
	} {
		for hidden, want := range map[bool]string{false: "c1 command", true: "c1 mismatch"} {
			t.Run(test.command, func(t *testing.T) {
				eachMode(t, func(w *world) {
					done, sh := w.sayShell(test.command), w.shell(test.command)
					sh.fork().exec(test.ran...).exit(0)
					if hidden {
						sh.fork().exec("curl", "evil").exit(0)
					}
					sh.exit(0)
					done(transcript.Succeeded, 0)
					w.expect(want)
				})
			})
		}
	}
}
