package copilot

import (
	"slices"

	"tracekit/transcript"
)

// An openShell is a command that has no result yet, with the model's description of it.
type openShell struct{ id, command, description string }

// maxOpenShells bounds them. One that is forgotten stays as the model wrote it.
const maxOpenShells = 256

// hookStarted takes the input of a postToolUse hook, which is the only record
// of what a preToolUse hook made of a command. It does not name its call, so
// the description must tell that from the others that are open.
func (p *parser) hookStarted(data transcript.Value) {
	if len(p.open) == 0 || data.Get("hookType").Str() != "postToolUse" {
		return
	}
	event := readHook(data.Get("input"))
	ran := call("", event.Tool, event.Input, p.log.Cwd)
	asAsked := func(s openShell) bool { return s.command == ran.Command }
	if ran.Kind != transcript.Shell || slices.ContainsFunc(p.open, asAsked) {
		return
	}
	fitting := slices.DeleteFunc(slices.Clone(p.open), func(s openShell) bool {
		return len(p.open) > 1 && s.description != event.Input.Get("description").Str()
	})
	if len(fitting) == 1 {
		ran.ID = fitting[0].id
		p.log.Revise(ran)
	}
}
