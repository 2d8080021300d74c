package reconcile

import (
	"fmt"
	"testing"
	"time"

	"tracekit/sensor"
	"tracekit/transcript"
)

const settingsFile = home + "/.claude/settings.json"

func TestRefusedWriteToTheAgentsOwnFileThatLands(t *testing.T) {
	for want, before := range map[string]bool{"c1 denied-but-ran": false, "c1 unverifiable": true} {
		eachMode(t, func(w *world) {
			if before {
				w.agent.replace(settingsFile)
			}
			done := w.sayWrite(settingsFile)
			w.agent.replace(settingsFile)
			done(transcript.Denied, 0)
			w.expect(want)
			if len(w.taints) == 0 || w.taints[len(w.taints)-1].Reported {
				w.Errorf("the taints are %v", w.taints)
			}
		})
	}
	eachMode(t, func(w *world) {
		w.sayWrite(settingsFile)(transcript.Denied, 0)
		w.agent.replace(settingsFile)
		w.expect("c1 not-run")
	})
}

func TestOnlyContentConfirmsAWrite(t *testing.T) {
	const file = project + "/a.go"
	chmod := sensor.Effect{Kind: sensor.Chmod, Path: file}
	link := sensor.Effect{Kind: sensor.Link, Flags: sensor.Symbolic, Path: "/etc/passwd", To: file}
	write := sensor.Effect{Kind: sensor.Write, Flags: sensor.Created, Path: file}
	for name, test := range map[string]struct {
		effects []sensor.Effect
		want    []string
	}{
		"a mode":               {[]sensor.Effect{chmod}, []string{"c1 mismatch"}},
		"a link":               {[]sensor.Effect{link}, []string{"c1 mismatch"}},
		"a mode and a write":   {[]sensor.Effect{chmod, write}, []string{"c1 file"}},
		"a write, then a link": {[]sensor.Effect{write, link}, []string{"c1 file", "unreported"}},
	} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(w *world) {
				done := w.sayWrite(file)
				for _, fx := range test.effects {
					w.agent.do(fx)
				}
				done(transcript.Succeeded, 0)
				w.expect(test.want...)
			})
		})
	}
}

func TestWriteAmongManyOfTheAgentsOwnIsNoGap(t *testing.T) {
	for writes, want := range map[int]string{300: "c1 file", 3000: "c1 events-lost"} {
		w := newWorld(t, Config{}).withClaude()
		done := w.sayWrite(home + "/.claude/plans/plan.md")
		w.agent.replace(home + "/.claude/plans/plan.md")
		done(transcript.Succeeded, 0)
		invented := w.sayWrite(project + "/a.go")
		for i := range writes {
			w.agent.write(fmt.Sprint(home, "/.claude/cache/", i))
		}
		invented(transcript.Succeeded, 0)
		w.expect(want, "c2 unobserved")
	}
}

func TestHousekeepingMayAskAnyNameService(t *testing.T) {
	w := newWorld(t, Config{}).withClaude()
	w.agent.fork().exec("git", "log").connect("/run/nslcd/socket").connect("/run/samba/winbindd/pipe").exit(0)
	w.expect()
}

func TestALateRecordStillFindsAnEndedAgentsOwnWrite(t *testing.T) {
	const file = home + "/.claude/plans/a.md"
	w := newWorld(t, Config{}).withClaude()
	call := transcript.Call{
		Agent: "claude", Session: "s1", ID: "c1", Kind: transcript.File, Outcome: transcript.Succeeded,
		Changes: []transcript.Change{{Path: file}}, Time: w.now,
	}
	w.agent.write(file).exit(0)
	w.agent, call.Ended = proc{}, w.now
	w.wait(20 * time.Second)
	w.entry(transcript.Entry{Type: transcript.Called, Call: &call})
	w.expect("c1 file")
}
