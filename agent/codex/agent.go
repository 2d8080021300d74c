package codex

import (
	_ "embed" // the profile

	"tracekit/transcript"
	"tracekit/transcript/setup"
)

//go:embed codex.yaml
var profile string

// Agent describes Codex.
func Agent() *transcript.Agent {
	return &transcript.Agent{
		Profile:  profile,
		Detect:   detect,
		New:      func(log *transcript.Log) transcript.Parser { return newParser(log) },
		Settings: setup.Reader(settings),
		Hooks:    &hookDialect,
		Flags:    flags,

		OwnResults: "{*_agent,update_plan,request_user_input,tool_search}",
	}
}
