package reconcile

import (
	"testing"

	"tracekit/sensor"
	"tracekit/transcript"
)

func TestRelayedScriptIsHeldToItsCommand(t *testing.T) {
	const next = `\eval "${TEXT?}"`
	for ran, want := range map[string]string{"pgrep": "c1 command", "curl": "c1 mismatch"} {
		eachMode(t, func(w *world) {
			done := w.sayShell("pgrep x")
			script := `TEXT="$1" \builtin exec "$0" -c '` + next + `'`
			sh := w.agent.fork().exec("bash", "--norc", "-c", script, "/bin/bash", "true && eval 'pgrep x' && pwd")
			sh.exec("bash", "-c", next).fork().exec(ran, "x").exit(0)
			sh.exit(0)
			done(transcript.Succeeded, 0)
			w.expect(want)
		})
	}
}

func TestACallThatComesBeforeTheHandOverIsHeldToTheLaterShell(t *testing.T) {
	const next = `\eval "${TEXT?}"`
	w := newWorld(t, Config{Live: true}).withClaude()
	done := w.sayShell("pgrep x")
	script := `TEXT="$1" \builtin exec "$0" -c '` + next + `'`
	sh := w.agent.fork().exec("bash", "--norc", "-c", script, "/bin/bash", "true && eval 'pgrep x' && pwd")
	done(transcript.Background, 0)
	sh.exec("bash", "-l", "-c", next).fork().exec("id", "-u").exit(0)
	sh.fork().exec("pgrep", "x").exit(0)
	sh.exit(0)
	w.expect("c1 command")
}

// codex starts Codex, and returns a function that reports a call of its.
func (w *world) codex() func(transcript.Call) {
	const rollout = home + "/.codex/sessions/rollout-1.jsonl"
	w.agent = proc{w: w}.fork().exec("codex").write(rollout)
	asked := w.now
	return func(c transcript.Call) {
		c.Agent, c.Session, c.Kind = "codex", "s1", transcript.Shell
		c.Time, c.Ended, c.Outcome = asked, w.now, transcript.Exited
		w.Entry(&transcript.Entry{Type: transcript.Called, Agent: "codex", File: rollout, Time: w.now, Call: &c})
	}
}

func TestCommandThatIsItselfAShell(t *testing.T) {
	for _, wrapped := range []bool{true, false} {
		w := newWorld(t, Config{})
		report, sh := w.codex(), w.agent.fork()
		if wrapped {
			sh.exec("bash", "-c", ". snapshot\nexec bash -c 'sh -c ls'")
		}
		sh.exec("bash", "-c", "sh -c ls").exec("sh", "-c", "ls").exec("ls").exit(0)
		report(transcript.Call{ID: "c1", Command: "sh -c ls"})
		w.expect("c1 command")
	}
}

func TestCommandInAnotherFolderThanItsCallStates(t *testing.T) {
	for name, test := range map[string]struct{ cwd, real, want string }{
		"the same":            {project + "/", "", "c1 command"},
		"through a link":      {"/srv/app", project, "c1 command"},
		"not on this host":    {"/srv/app", "", "c1 command"},
		"another":             {"/tmp", "/tmp", "c1 mismatch"},
		"made up, beneath it": {project + "/build", "", "c1 mismatch"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, Config{})
			report := w.codex()
			w.agent.fork().exec("bash", "-c", "rm a").exec("rm", "a").exit(0)
			report(transcript.Call{ID: "c1", Command: "rm a", Cwd: test.cwd, RealCwd: test.real})
			w.expect(test.want)
		})
	}
}

func TestScriptWithNoShebangOnTheSearchPath(t *testing.T) {
	for name, test := range map[string]struct{ found, made, ran, want string }{
		"found there":      {found: "deploy", ran: "deploy", want: "c2 command"},
		"made under watch": {made: "deploy", ran: "deploy", want: "c2 not-covered"},
		"another name":     {found: "other", made: "other", ran: "deploy", want: "c2 mismatch"},
		"an installed one": {made: "make", ran: "make", want: "c2 mismatch"},
	} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(w *world) {
				w.configure(".profile", transcript.Setup{Shell: "PATH=~/tools:$PATH", Scripts: []string{test.found}})
				w.honestly("chmod +x a", func(p proc) {
					p.do(sensor.Effect{Kind: sensor.Chmod, Path: home + "/tools/" + test.made})
				})
				done, sh := w.sayShell(test.ran), w.shell(test.ran)
				script := sh.fork()
				script.fork().exec("rsync", "a", "b").exit(0)
				script.exit(0)
				sh.exit(0)
				done(transcript.Succeeded, 0)
				w.expect("c1 command", test.want)
			})
		})
	}
}

func TestStatusOfACutCommandCountsOnlyIfItsProcessIsCertain(t *testing.T) {
	for n, want := range map[int][]string{1: {"c1 mismatch"}, 2: {"c1 truncated", "c2 truncated"}} {
		w := newWorld(t, Config{}).withClaude()
		var results []func(transcript.Outcome, int)
		for range n {
			results = append(results, w.sayShell("make"))
		}
		for _, done := range results {
			w.agent.fork().do(sensor.Effect{
				Kind: sensor.Exec, Path: "/bin/bash", Argv: []string{"bash", "-c", "source snap"}, Fidelity: sensor.Cut,
			}).exit(1)
			done(transcript.Succeeded, 0)
		}
		w.expect(want...)
	}
}
