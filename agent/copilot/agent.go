package copilot

import (
	_ "embed" // the profile

	"tracekit/transcript"
	"tracekit/transcript/setup"
)

//go:embed copilot.yaml
var profile string

// Agent describes GitHub Copilot CLI.
func Agent() *transcript.Agent {
	return &transcript.Agent{
		Profile:  profile,
		Detect:   detect,
		New:      func(log *transcript.Log) transcript.Parser { return newParser(log) },
		Settings: setup.Reader(settings),
		Flags:    flags,
		Hooks:    &hookDialect,

		OwnResults: "{task,*_agent,skill,ask_user,update_todo,report_intent,exit_plan_mode}",
	}
}
