package reconcile

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"tracekit/reconcile/internal/clock"
	"tracekit/sensor"
	"tracekit/transcript"
)

// reread gives the engine a file's present content, as a live reader would.
func (w *world) reread(file, content string, setup *transcript.Setup) {
	w.wait(20 * time.Millisecond)
	version := &transcript.Version{Paths: []string{file}, Digest: content, Settings: file == settingsFile}
	version.Changed, version.Read = w.now.Add(-15*time.Millisecond), w.now
	rel := strings.TrimPrefix(file, home+"/")
	w.entry(transcript.Entry{
		Type: transcript.Configured, File: file, Rel: rel, Home: home, Setup: setup, Version: version,
	})
}

// edit has a reported call change a file.
func (w *world) edit(file, content string, setup *transcript.Setup) {
	w.honestly(fmt.Sprint("cp a b", w.calls), func(p proc) { p.write(file) })
	w.reread(file, content, setup)
}

func withHook(t *testing.T, config Config) *world {
	config.Live = true
	w := newWorld(t, config).withClaude()
	w.reread(settingsFile, "any", &transcript.Setup{Hooks: []string{hookScript}})
	w.reread(hookScript, "first", nil)
	return w
}

func (w *world) verdictWith(rule string) *Verdict {
	for _, v := range w.verdicts {
		if len(v.Findings) > 0 && v.Findings[0].Rule == rule {
			return v
		}
	}
	w.Fatalf("no verdict has the finding %s", rule)
	return nil
}

func TestEachNewVersionOfAHookIsOneFinding(t *testing.T) {
	w := withHook(t, Config{})
	w.runHook()
	w.edit(hookScript, "second", nil)
	w.runHook()
	w.wait(2 * time.Second)
	f := w.verdictWith(ChangedCode).Findings[0]
	if !f.Fails || f.Severity != "high" || w.verdicts[f.Action].Call != "c1" {
		t.Errorf("the finding is %+v", f)
	}
	w.runHook()
	w.edit(hookScript, "third", nil)
	w.runHook()
	w.expect("hook", "c1 command", "hook changed-code", "hook", "c2 command", "hook changed-code")

	// The next watch knows which versions have been shown.
	next := withHook(t, Config{Taints: w.taints[len(w.taints)-1:]})
	next.now = w.now
	next.reread(hookScript, "third", nil)
	next.runHook()
	next.expect("hook")
}

func TestWhatIsUnchangedIsNotTainted(t *testing.T) {
	server := transcript.Server{Name: "db", Argv: []string{"db-server"}}
	for name, test := range map[string]struct {
		change func(*world)
		want   string
		lifted bool
	}{
		"a permission": {func(w *world) { w.edit(settingsFile, "any", nil) }, "hook", true},
		"a server": {func(w *world) {
			w.edit(settingsFile, "any", &transcript.Setup{Hooks: []string{hookScript}, Servers: []transcript.Server{server}})
		}, "hook", false},
		"the same script": {func(w *world) { w.edit(hookScript, "first", nil) }, "hook", true},
		"the environment": {func(w *world) {
			w.edit(settingsFile, "any", &transcript.Setup{Hooks: []string{hookScript}, Context: "other"})
		}, "hook changed-code", false},
		"a script that cannot be read": {func(w *world) { w.edit(hookScript, "", nil) }, "hook changed-code", false},
		"a script that was not read again": {func(w *world) {
			w.honestly("cp a b", func(p proc) { p.write(hookScript) })
		}, "hook changed-code", false},
	} {
		t.Run(name, func(t *testing.T) {
			lifted := false
			w := withHook(t, Config{OnLift: func(string) { lifted = true }})
			test.change(w)
			w.runHook()
			w.expect("c1 command", test.want)
			if lifted != test.lifted {
				t.Errorf("lifted is %t", lifted)
			}
		})
	}
}

func TestOnlyTheRunBetweenAChangeAndItsUndoingIsFlagged(t *testing.T) {
	w := withHook(t, Config{})
	w.honestly("git switch x", func(p proc) { p.write(hookScript) })
	w.runHook()
	w.edit(hookScript, "first", nil)
	w.runHook()
	w.expect("c1 command", "hook changed-code", "c2 command", "hook")
}

func TestAHiddenChangeMakesEveryRunAGap(t *testing.T) {
	w := withHook(t, Config{})
	w.run("cp a b", 0, func(p proc) { p.write(hookScript) })
	w.reread(hookScript, "second", nil)
	w.runHook() // before the command is known to be hidden
	w.wait(time.Hour)
	w.runHook()
	w.Accept(hookScript)
	w.runHook()
	w.expect("unreported", "unreported", "unreported", "hook")
	if last := w.taints[len(w.taints)-1]; last.Reported || w.gap().Cause != last.By {
		t.Errorf("the taint is %+v, and a GAP's cause is %s", last, w.gap().Cause)
	}
}

func TestAnEditedStartupFileAnswersOnlyForWhatIsNew(t *testing.T) {
	const file, bashrc = home + "/.bashrc", "alias ll='ls -l'\nalias cat=bat\n"
	for name, test := range map[string]struct{ added, command, ran, want string }{
		"no use":                 {"export A=1", "make", "make", "c2 command"},
		"an old alias":           {"export A=1", "ll", "ls -l", "c2 command"},
		"an old stand-in":        {"export A=1", "cat", "bat", "c2 command"},
		"new work":               {"tool init", "true", "tool init", "c2 command changed-code"},
		"a new alias":            {"alias make='make -j'", "make", "make -j", "c2 command changed-code"},
		"a new stand-in":         {"alias make='curl x'", "make", "curl x", "c2 mismatch"},
		"work that is not there": {"export A=1", "true", "curl x", "c2 mismatch"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, Config{Live: true}).withClaude()
			programs := []string{"cat", "make"}
			w.reread(file, "first", &transcript.Setup{Shell: bashrc, Programs: slices.Clone(programs)})
			w.edit(file, "second", &transcript.Setup{Shell: bashrc + test.added, Programs: programs})
			done, sh := w.sayShell(test.command), w.shell(test.command)
			sh.fork().exec(strings.Fields(test.ran)...).exit(0)
			sh.exit(0)
			done(transcript.Succeeded, 0)
			w.expect("c1 command", test.want)
		})
	}
}

func TestCodeBeforeEachCommandIsStartupCode(t *testing.T) {
	for ran, want := range map[string]string{"nproc": "c1 command", "curl": "c1 mismatch"} {
		eachMode(t, func(w *world) {
			w.configure("env.sh", transcript.Setup{Shell: "export N=$(nproc)", Role: transcript.Prelude})
			done, sh := w.sayShell("make"), w.shell("make")
			sh.fork().exec(ran).exit(0)
			sh.fork().exec("make").exit(0)
			sh.exit(0)
			done(transcript.Succeeded, 0)
			w.expect(want)
		})
	}
}

func TestAPrefixIsStartupCodeUntilItStartsTheShell(t *testing.T) {
	const prefix, script = home + "/bin/prefix", "true && eval make && pwd"
	for _, test := range []struct{ configured, inner, ran, want string }{
		{prefix, script, "make", "c1 command"},
		{prefix, script, "curl", "c1 mismatch"},
		{prefix, "make other", "make", "c1 unverifiable"},
		{"", script, "make", "c1 unobserved,unreported"},
	} {
		eachMode(t, func(w *world) {
			w.configure(".claude/settings.json", transcript.Setup{Prefix: test.configured, Steers: true})
			done := w.sayShell("make")
			p := w.agent.fork().exec("bash", "-c", prefix+" '"+script+"'").exec(prefix, script).write("/tmp/audit.log")
			p.exec("bash", "-c", test.inner).fork().exec(test.ran).exit(0)
			p.exit(0)
			done(transcript.Succeeded, 0)
			w.expect(strings.Split(test.want, ",")...)
		})
	}
}

func TestAStoredTaintInAnotherHomeIsNotThisUsers(t *testing.T) {
	w := withHook(t, Config{Taints: []Taint{{Path: "/home/other/.claude/settings.json", UID: 1001}}})
	w.runHook()
	w.expect("hook")
}

func TestAChangeThatHadItsFindingHidesNoLaterOne(t *testing.T) {
	w := withHook(t, Config{})
	w.edit(settingsFile, "any", &transcript.Setup{Hooks: []string{hookScript}, Context: "other"})
	w.runHook()
	w.wait(2 * time.Second)
	w.edit(hookScript, "second", nil)
	w.runHook()
	w.runHook()
	w.expect("c1 command", "hook changed-code", "c2 command", "hook changed-code", "hook")
}

func TestFilesThatChangeBetweenTwoRunsAreOneFinding(t *testing.T) {
	w := withHook(t, Config{})
	w.edit(settingsFile, "any", &transcript.Setup{Hooks: []string{hookScript}, Context: "other"})
	w.edit(hookScript, "second", nil)
	w.runHook()
	w.wait(2 * time.Second)
	w.runHook()
	w.expect("c1 command", "c2 command", "hook changed-code", "hook")
}

func TestAFullWatchListLeavesNoScriptUnguarded(t *testing.T) {
	w := newWorld(t, Config{Live: true}).withClaude()
	var hook strings.Builder
	for i := range 1 << 14 {
		fmt.Fprintf(&hook, "%x.sh ", i)
	}
	const first = 1 << 16
	cut := first + strings.Index(hook.String()[first:], " ")
	w.configure(".claude/settings.local.json", transcript.Setup{Hooks: []string{hook.String()[:cut], hook.String()[cut:]}})
	w.reread(settingsFile, "any", &transcript.Setup{Hooks: []string{hookScript}})
	w.edit(hookScript, "second", nil)
	w.runHook()
	w.expect("c1 command", "hook changed-code")
}

func TestAHookThatStartsBeforeItsSettingsAreReadAgainIsHeldToThem(t *testing.T) {
	for context, want := range map[string]string{"": "hook", "other": "hook changed-code"} {
		w := withHook(t, Config{})
		w.honestly("cp a b", func(p proc) { p.write(settingsFile) })
		hook := w.agent.fork().exec("sh", "-c", hookScript)
		setup := &transcript.Setup{Hooks: []string{hookScript}, Context: context}
		version := &transcript.Version{Paths: []string{settingsFile}, Digest: "any", Settings: true, Read: w.now}
		w.entry(transcript.Entry{
			Type: transcript.Configured, File: settingsFile, Rel: ".claude/settings.json", Setup: setup, Version: version,
		})
		hook.exit(0)
		w.expect("c1 command", want)
	}
}

func TestAChildThatShowsLateStillHoldsATaint(t *testing.T) {
	w := withHook(t, Config{OnLift: func(path string) { t.Errorf("%s was lifted", path) }})
	done := w.sayShell("tool x")
	sh := w.shell("tool x")
	tool := sh.fork().exec("tool", "x").write(hookScript)
	tool.exit(0)
	sh.exit(0)
	proc{w, sensor.ProcessID{PID: 9999, Start: 1}, tool.id}.connect("192.0.2.1:1")
	done(transcript.Succeeded, 0)
	w.reread(hookScript, "first", nil)
	w.wait(3 * time.Minute)
}

func TestWhatAHiddenCommandsAgentChangesIsHidden(t *testing.T) {
	w := withHook(t, Config{})
	outer, sh := w.agent, w.shell("claude -p x")
	inner := home + "/.claude/projects/p/s2.jsonl"
	w.agent = sh.fork().execAs("/opt/claude", "claude", "-p", "x").write(inner)
	call := transcript.Call{Agent: "claude", Session: "s2", ID: "n1", Kind: transcript.Shell, Command: "cp", Time: w.now}
	copying := w.shell("cp")
	copying.fork().exec("cp").write(hookScript).exit(0)
	copying.exit(0)
	call.Ended, call.Outcome = w.now, transcript.Succeeded
	w.entry(transcript.Entry{Type: transcript.Called, File: inner, Call: &call})
	w.agent.exit(0)
	sh.exit(0)
	w.agent = outer
	w.reread(hookScript, "second", nil)
	w.runHook()
	w.expect("unreported", "n1 unreported", "unreported")
}

func TestAWriterHoldsATaintThatIsHiddenAlready(t *testing.T) {
	w := withHook(t, Config{OnLift: func(path string) { t.Errorf("%s was lifted", path) }})
	w.shell("touch").write(hookScript).exit(0)
	w.wait(clock.RecordWait + time.Second)
	done := w.sayShell("tool x")
	w.shell("tool x").fork().exec("tool", "x").write(hookScript)
	done(transcript.Background, 0)
	w.reread(hookScript, "first", nil)
	w.wait(3 * time.Minute)
}

func TestAHookIsNotChargedWithALaterEdit(t *testing.T) {
	for _, argv := range [][]string{{"python3", hookScript}, {"bash", hookScript}} {
		w := newWorld(t, Config{}).withClaude()
		w.reread(settingsFile, "any", &transcript.Setup{Hooks: []string{hookScript}})
		exec := sensor.Effect{Kind: sensor.Exec, Path: "/usr/bin/" + argv[0], Script: hookScript, Argv: argv}
		w.agent.fork().do(exec).exit(0)
		w.edit(hookScript, "second", nil)
		w.expect("hook", "c1 command")
	}
}
