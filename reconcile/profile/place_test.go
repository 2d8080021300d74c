package profile

import (
	"strings"
	"testing"

	"tracekit/sensor"
)

func TestInstalledUnderALongerName(t *testing.T) {
	profiles := Builtin()
	for command, want := range map[string]string{
		"/nix/store/h-claude-code-2/bin/.claude-wrapped":                 "claude",
		"/nix/store/h/bin/.claude-unwrapped":                             "claude",
		"/nix/store/h/bin/.codex-wrapped_":                               "codex",
		"/nix/store/h/bin/.opencode-wrapped":                             "opencode",
		"/opt/bin/codex-0.177.4":                                         "codex",
		"/usr/bin/node-22 /usr/local/bin/gemini":                         "gemini",
		"/usr/bin/node22 /usr/local/bin/claude":                          "claude",
		"/nix/store/h/bin/node /nix/store/i/bin/.gemini-wrapped --yolo":  "gemini",
		"/home/dev/.claude/remote/ccd-cli/2.1.3":                         "claude",
		"/usr/bin/node-22 server.js":                                     "",
		"/usr/bin/claude-monitor":                                        "",
		"/nix/store/h/bin/node /nix/store/i/bin/.eslint-wrapped gemini2": "",
	} {
		argv, got := strings.Fields(command), ""
		if p := Recognise(profiles, &sensor.Effect{Path: argv[0], Argv: argv}); p != nil {
			got = p.Name
		}
		if got != want {
			t.Errorf("%s is taken for %q", command, got)
		}
	}
}
