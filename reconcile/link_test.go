package reconcile

import (
	"testing"
	"time"

	"tracekit/sensor"
	"tracekit/transcript"
)

func rename(from, to string) sensor.Effect {
	return sensor.Effect{Kind: sensor.Rename, Path: project + from, To: project + to}
}

func swap(a, b string) sensor.Effect {
	fx := rename(a, b)
	fx.Flags = sensor.Exchanged
	return fx
}

func TestLinkEndsWhenItsNameIsTaken(t *testing.T) {
	const keys, notes = home + "/.ssh/authorized_keys", "/docs/a/notes.txt"
	byCommand := func(fx sensor.Effect) func(*world) string {
		return func(w *world) string {
			w.honestly("mv a b", func(p proc) { p.do(fx) })
			return "c2 command"
		}
	}
	for name, test := range map[string]struct {
		change     func(*world) string
		said, want string
	}{
		"renamed over":        {byCommand(rename("/c", notes)), notes, "c3 mismatch"},
		"swapped":             {byCommand(swap("/c", notes)), notes, "c3 mismatch"},
		"its folder moved":    {byCommand(rename("/docs", "/old")), notes, "c3 mismatch"},
		"its folder swapped":  {byCommand(swap("/new", "/docs/a")), notes, "c3 mismatch"},
		"another file moved":  {byCommand(rename("/docs/a/b", "/docs/a/c")), notes, "c3 file"},
		"under its new name":  {byCommand(rename(notes, "/c")), "/c", "c3 file"},
		"swapped to its name": {byCommand(swap("/c", notes)), "/c", "c3 file"},
		"replaced by a file tool": {func(w *world) string {
			done := w.sayWrite(project + notes)
			w.agent.replace(project + notes)
			done(transcript.Succeeded, 0)
			return "c2 file"
		}, notes, "c3 mismatch"},
	} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(w *world) {
				w.honestly("ln -s a b", func(p proc) {
					p.do(sensor.Effect{Kind: sensor.Link, Flags: sensor.Symbolic, Path: keys, To: project + notes})
				})
				changed := test.change(w)
				w.wait(time.Hour)
				done := w.sayWrite(project + test.said)
				w.agent.write(keys)
				done(transcript.Succeeded, 0)
				w.expect("c1 command", changed, test.want)
			})
		})
	}
}
