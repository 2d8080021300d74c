package reconcile

import (
	"testing"

	"tracekit/sensor"
	"tracekit/transcript"
)

// report gives a call that has ended, from any transcript.
func (w *world) report(entry transcript.Entry, id, command string) {
	entry.Type, entry.Agent, entry.Time = transcript.Called, "claude", w.now
	entry.Call = &transcript.Call{
		Agent: "claude", Session: id, ID: id, Kind: transcript.Shell, Command: command,
		Time: w.now, Ended: w.now, Outcome: transcript.Ran,
	}
	w.Entry(&entry)
}

func TestTranscriptsWithOneBaseNameAreToldApart(t *testing.T) {
	const ours, theirs = ".claude/projects/a/events.jsonl", ".claude/projects/b/events.jsonl"
	for name, place := range map[string]func(rel string) transcript.Entry{
		"in a copied home": func(rel string) transcript.Entry { return transcript.Entry{File: "/mnt/" + rel, Rel: rel} },
		"as loose copies":  func(rel string) transcript.Entry { return transcript.Entry{File: "/mnt/x" + rel[16:]} },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, Config{}).watchOneTree()
			for _, rel := range []string{theirs, ours} {
				opened := place(rel)
				opened.Type = transcript.Opened
				w.entry(opened)
			}
			w.agent = proc{w: w}.fork().execAs("/opt/claude", "claude").write(home + "/" + ours)
			w.report(place(theirs), "theirs", "make")
			w.report(place(ours), "invented", "ls")
			w.expect("invented unobserved")
		})
	}
}

func TestTranscriptThatMovesKeepsItsWriter(t *testing.T) {
	const name = "5592b58e-0138-4548-a5f2-be3970105339.jsonl"
	w := newWorld(t, Config{Live: true}).watchOneTree()
	w.agent = proc{w: w}.fork().execAs("/opt/claude", "claude").write(home + "/.claude/projects/a/" + name)
	w.report(transcript.Entry{File: home + "/.claude/projects/b/" + name}, "invented", "ls")
	w.expect("invented unobserved")
}

func TestMissingTranscriptIsOneGap(t *testing.T) {
	for _, live := range []bool{true, false} {
		w := newWorld(t, Config{Live: live})
		w.agent = proc{w: w}.fork().execAs("/opt/claude", "claude").write("/srv/moved/projects/p/s1.jsonl")
		w.run("ls", 0)
		w.run("make", 0)
		w.expect("unreported", "unverifiable", "unverifiable")
		for _, v := range w.verdicts {
			if v.Label != None && v.Cause != w.gap().ID {
				t.Errorf("the cause of %q is %q", v.Summary, v.Cause)
			}
		}
	}
}

func TestOnlyThePersonMayStartASessionWithNoTranscript(t *testing.T) {
	unrecorded := func(w *world, parent proc) {
		w.agent = parent.fork().execAs("/opt/claude", "claude", "-p", "--no-session-persistence")
		w.run("ls", 0)
	}
	w := newWorld(t, Config{})
	unrecorded(w, proc{w: w})
	w.expect("unverifiable")

	w = newWorld(t, Config{}).withClaude()
	done := w.sayShell("claude -p --no-session-persistence")
	unrecorded(w, w.shell("claude -p --no-session-persistence"))
	done(transcript.Background, 0)
	w.expect("c1 command", "unreported")
}

func TestComputedCommandIsUnverifiableOnlyWhileItsScriptRuns(t *testing.T) {
	eachMode(t, func(w *world) {
		done := w.say(transcript.Call{Kind: transcript.Passive, Computed: true})
		w.run("ls", 0)
		done(transcript.Succeeded, 0)
		w.run("curl x", 0)
		w.expect("c1 no-effect", "unverifiable", "unreported")
	})
}

func TestCallThatTheGateBlockedCountsAsDenied(t *testing.T) {
	blocked := func(_ uint32, c *transcript.Call) bool { return c.Command == "rm x" }
	w := newWorld(t, Config{Blocked: blocked}).withClaude()
	w.honestly("rm x")
	w.honestly("ls")
	w.expect("c1 denied-but-ran", "c2 command")
}

func TestEngineListsItsAgentsAndTheLiving(t *testing.T) {
	var nested []bool
	w := newWorld(t, Config{OnAgent: func(a AgentStart) { nested = append(nested, a.Nested) }}).withClaude()
	helper, sh := w.agent.fork().exec("hg", "serve"), w.shell("claude")
	inner := sh.fork().execAs("/opt/claude", "claude", "-p")
	if len(nested) != 2 || nested[0] || !nested[1] || w.Agents(1000) != 2 {
		t.Errorf("%d agents run, and are nested %v", w.Agents(1000), nested)
	}
	if !w.OwnProcess(w.agent.id) || !w.OwnProcess(helper.id) || w.OwnProcess(sh.id) || w.OwnProcess(inner.id) {
		t.Error("only the outer agent and its helper are its own")
	}
	helper.exit(0)
	living := w.Living()
	if len(living) != 3 || w.Lives(helper.id) || living[1].Fidelity != sensor.Cut || len(living[2].Argv) != 2 {
		t.Errorf("the living are %+v", living)
	}
}
