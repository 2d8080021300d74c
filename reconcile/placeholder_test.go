package reconcile

import (
	"testing"

	"tracekit/sensor"
	"tracekit/transcript"
)

func TestPlaceholderEndsWhenItIsFilled(t *testing.T) {
	const env = project + "/sub/.env"
	byCommand := func(fx sensor.Effect) func(*world) string {
		return func(w *world) string {
			w.honestly("make", func(p proc) { p.do(fx) })
			return "c1 command"
		}
	}
	for name, fill := range map[string]func(*world) string{
		"written":         byCommand(sensor.Effect{Kind: sensor.Write, Path: env}),
		"renamed over":    byCommand(rename("/c", "/sub/.env")),
		"swapped":         byCommand(swap("/sub/.env", "/c")),
		"hard-linked":     byCommand(sensor.Effect{Kind: sensor.Link, Path: env, To: project + "/c"}),
		"with its folder": byCommand(swap("/other", "/sub")),
		"by a file tool": func(w *world) string {
			done := w.sayWrite(env)
			w.agent.replace(env)
			done(transcript.Succeeded, 0)
			return "c1 file"
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(w *world) {
				w.AddPlaceholder(1000, env)
				filled := fill(w)
				if left := w.Placeholders(); len(left) > 0 {
					w.Errorf("it would hand over %v", left)
				}
				w.agent.do(sensor.Effect{Kind: sensor.Unlink, Path: env})
				w.agent.fork().exec("bwrap").write(env).exit(0) // a later one excuses no earlier removal
				w.agent.do(sensor.Effect{Kind: sensor.Unlink, Path: env})
				w.expect(filled, "sandbox", "unreported")
			})
		})
	}
}
