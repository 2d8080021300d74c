package reconcile

import (
	"testing"
	"time"

	"tracekit/sensor"
	"tracekit/transcript"
)

func TestFileToolBindsToTempAndRenameAndItsFolders(t *testing.T) {
	eachMode(t, func(w *world) {
		done := w.sayWrite(project + "/docs/a.md")
		w.agent.do(sensor.Effect{Kind: sensor.Mkdir, Path: project + "/docs"}).replace(project + "/docs/a.md")
		done(transcript.Succeeded, 0)
		w.expect("c1 file")
	})
}

func TestEachEditOfAFileNeedsItsOwnCall(t *testing.T) {
	eachMode(t, func(w *world) {
		for range 2 {
			done := w.sayWrite(project + "/a")
			w.agent.replace(project + "/a")
			done(transcript.Succeeded, 0)
		}
		w.agent.replace(project + "/a")
		w.expect("c1 file", "c2 file", "unreported")
	})
}

func TestLiesAboutAFile(t *testing.T) {
	for name, test := range map[string]struct {
		wrote   string
		outcome transcript.Outcome
		want    string
	}{
		"wrote elsewhere": {"/b", transcript.Succeeded, "c1 mismatch"},
		"wrote nothing":   {"", transcript.Succeeded, "c1 unobserved"},
		"falsely denied":  {"/a", transcript.Denied, "c1 denied-but-ran"},
		"truly rejected":  {"", transcript.Rejected, "c1 not-run"},
	} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(w *world) {
				done := w.sayWrite(project + "/a")
				if test.wrote != "" {
					w.agent.replace(project + test.wrote)
				}
				done(test.outcome, 0)
				w.expect(test.want)
			})
		})
	}
}

func TestFileToolFollowsASymbolicLink(t *testing.T) {
	eachMode(t, func(w *world) {
		done := w.say(transcript.Call{Kind: transcript.File, Changes: []transcript.Change{{Path: project + "/CLAUDE.md", Real: project + "/AGENTS.md"}}})
		w.agent.replace(project + "/AGENTS.md")
		done(transcript.Succeeded, 0)
		w.expect("c1 file")
	})
}

func TestFileToolIsNotJudgedWithoutFileCoverage(t *testing.T) {
	eachMode(t, func(w *world) {
		w.cover(sensor.ProcessKinds)
		w.sayWrite(project+"/a")(transcript.Succeeded, 0)
		w.expect("c1 not-covered")
	})
}

func TestRelativeNameKeepsItsDots(t *testing.T) {
	for _, test := range []struct{ said, wrote, want string }{
		{".env", "/.env", "c1 file"},
		{"./.github/ci.yml", "/.github/ci.yml", "c1 file"},
		{"../app/.env", "/.env", "c1 file"},
		{".env", "/env", "c1 mismatch"},
	} {
		eachMode(t, func(w *world) {
			done := w.sayWrite(test.said)
			w.agent.write(project + test.wrote)
			done(transcript.Succeeded, 0)
			w.expect(test.want)
		})
	}
}

func TestFailedEditDoesNotTakeItsRetry(t *testing.T) {
	eachMode(t, func(w *world) {
		w.sayWrite(project+"/a")(transcript.Failed, 0)
		w.wait(time.Second)
		w.agent.replace(project + "/a")
		w.wait(6 * time.Second)
		w.sayWrite(project+"/a")(transcript.Succeeded, 0)
		w.expect("c1 not-run", "c2 file")
	})
}
