package trust

import (
	"strings"

	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A steering is what settings, or an environment, have an agent run before each command.
type steering struct {
	agent, prefix, preamble string
	// key is a digest of all that says so.
	key string
}

func steeringOf(read *transcript.Entry) *steering {
	s := read.Setup
	return &steering{read.Agent, s.Prefix, s.Preamble, transcript.Digest(s.Context, s.Preamble)}
}

// Prefixed returns the script that a shell's script only hands to a configured prefix.
func (t *Trust) Prefixed(script string) (inner string, ok bool) {
	for _, src := range t.steerers {
		if inner, ok := shell.AfterPrefix(script, src.steering.prefix); ok {
			return inner, true
		}
	}
	return "", false
}

// prefixedServer returns the words of the one command that an exec gives to a
// configured prefix, or nil. That is how Claude Code 2.1 starts an MCP server.
func (t *Trust) prefixedServer(fx *sensor.Effect) []string {
	words := profile.Words(fx)
	for _, src := range t.steerers {
		if len(words) == 2 && words[0] == src.steering.prefix {
			return shell.Words(words[1])
		}
	}
	return nil
}

// CutPreamble splits a script into the lines that an agent is set to put before each command, and the rest.
func (t *Trust) CutPreamble(agent, script string) (preamble, command string) {
	for _, src := range t.steerers {
		s := src.steering
		if s.agent == agent && len(s.preamble) > len(preamble) && strings.HasPrefix(script, s.preamble) {
			preamble = s.preamble
		}
	}
	return preamble, script[len(preamble):]
}
