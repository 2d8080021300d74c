package reconcile

import (
	"testing"
	"time"

	"tracekit/transcript"
)

func TestAHookThatStartsBeforeItsSettingsAreReadAgain(t *testing.T) {
	for context, want := range map[string]string{"": "hook", "a new environment": "hook changed-code"} {
		for _, delay := range []time.Duration{time.Millisecond, 5 * time.Second} {
			w := withHook(t, Config{})
			w.honestly("cp a b", func(p proc) { p.write(settingsFile) })
			version := &transcript.Version{Paths: []string{settingsFile}, Digest: "any", Settings: true, Changed: w.now}
			w.runHook()
			w.wait(delay)
			version.Read = w.now
			w.entry(transcript.Entry{
				Type: transcript.Configured, File: settingsFile, Rel: ".claude/settings.json", Version: version,
				Setup: &transcript.Setup{Hooks: []string{hookScript}, Context: context},
			})
			w.expect("c1 command", want)
		}
	}
}
