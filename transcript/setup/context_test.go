package setup

import (
	"testing"

	"tracekit/transcript"
)

func TestContextChangesOnlyWithWhatSteersCommands(t *testing.T) {
	before := contextOf(transcript.Parse(`{"env":{"A":"1","B":"2"},"hooks":{"Stop":[{"command":"x"}]}}`))
	for text, same := range map[string]bool{
		`{"permissions":{"allow":["Read"]}, "env": {"B":"2", "A":"1"}}`:          true,
		`{"env":{"A":"1","B":"2"},"mcpServers":{"db":{"env":{"C":"3"}}}}`:        true,
		`{"env":{"A":"1","B":"3"}}`:                                              false,
		`{"env":{"A":"1","B":"2"},"hooks":{"Stop":[{"command":"x","cwd":"/"}]}}`: false,
	} {
		if got := contextOf(transcript.Parse(text)) == before; got != same {
			t.Errorf("%s: same is %t", text, got)
		}
	}
}

func TestCodeDigestDisregardsOnlyLayout(t *testing.T) {
	before := CodeDigest("#!/bin/sh\nif true; then date; fi\n", true)
	for text, same := range map[string]bool{
		"#!/bin/sh\n# why\nif true\nthen\n\tdate\nfi\n": true,
		"#!/bin/evil\nif true; then date; fi\n":         false,
		"#!/bin/sh\nif true; then date -u; fi\n":        false,
		"#!/bin/sh\nif true; then date\r; fi\n":         false,
	} {
		if got := CodeDigest(text, true) == before; got != same {
			t.Errorf("%q: same is %t", text, got)
		}
	}
}
