package reconcile

import (
	"testing"
	"time"

	"tracekit/sensor"
	"tracekit/transcript"
)

const pyenvInit = "eval \"$(pyenv init -)\"\n"

// startPyenv has a shell's start-up files run pyenv, and its child do one more deed.
func startPyenv(sh proc, more func(proc)) {
	pyenv := sh.fork().exec("pyenv", "init", "-")
	child := pyenv.fork().exec("pyenv-rehash").write(home + "/.pyenv/shims/.lock")
	if more != nil {
		more(child)
	}
	child.exit(0)
	pyenv.exit(0)
}

func (w *world) snapshotWithPyenv(more func(proc)) {
	sh := w.agent.fork().exec("bash", "-c", "-l", "SNAPSHOT_FILE="+home+"/.claude/shell-snapshots/x")
	startPyenv(sh, more)
	sh.exit(0)
}

func (w *world) makeWithPyenv(more func(proc)) {
	done, sh := w.sayShell("make"), w.shell("make")
	startPyenv(sh, more)
	sh.fork().exec("make").write(project + "/out" + w.now.Format(".000")).exit(0)
	sh.exit(0)
	done(transcript.Succeeded, 0)
}

func TestHabitCoversOnlyWhatItsProgramDidBefore(t *testing.T) {
	for name, more := range map[string]func(proc){
		"nothing new":  nil,
		"a program":    func(p proc) { p.fork().exec("curl", "x").exit(0) },
		"a write":      func(p proc) { p.write(home + "/.ssh/authorized_keys") },
		"a connection": func(p proc) { p.do(sensor.Effect{Kind: sensor.Connect, Addr: "192.0.2.1:443"}) },
	} {
		check := func(t *testing.T, start func(*world, func(proc)), clean, caught []string) {
			eachMode(t, func(w *world) {
				w.configure(".bashrc", transcript.Setup{Shell: pyenvInit})
				start(w, nil)
				w.honestly("cp a b", func(p proc) { p.write(home + "/.bashrc") })
				w.configure(".bashrc", transcript.Setup{Shell: "export BASH_ENV=/tmp/e\n" + pyenvInit})
				if start(w, more); more == nil {
					w.expect(clean...)
				} else if w.expect(caught...); w.gap().Tainted != home+"/.bashrc" {
					w.Errorf("the GAP blames %q", w.gap().Tainted)
				}
			})
		}
		t.Run(name+" in a snapshot", func(t *testing.T) {
			check(t, (*world).snapshotWithPyenv, []string{"c1 command"}, []string{"c1 command", "unreported"})
		})
		t.Run(name+" in a command", func(t *testing.T) {
			check(t, (*world).makeWithPyenv, []string{"c1 command", "c2 command", "c3 command"}, []string{"c1 command", "c2 command", "c3 mismatch"})
		})
	}
}

func TestNoHabitIsLearnedBeforeAnEditIsJudged(t *testing.T) {
	eachMode(t, func(w *world) {
		const file = home + "/.claude/env.sh"
		curl := func(p proc) { p.fork().exec("curl", "x").exit(0) }
		w.configure(".bashrc", transcript.Setup{Shell: pyenvInit + ". ~/.claude/env.sh", Sources: []string{"~/.claude/env.sh"}})
		w.makeWithPyenv(nil)
		done := w.sayWrite(file)
		w.agent.replace(file)
		w.makeWithPyenv(curl)
		done(transcript.Succeeded, 0)
		w.wait(time.Minute)
		w.makeWithPyenv(curl)
		w.expect("c1 command", "c2 file", "c3 mismatch", "c4 mismatch")
	})
}
