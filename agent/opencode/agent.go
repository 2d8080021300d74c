package opencode

import (
	_ "embed" // the profile

	"tracekit/transcript"
	"tracekit/transcript/setup"
)

//go:embed opencode.yaml
var profile string

// Agent describes opencode.
func Agent() *transcript.Agent {
	return &transcript.Agent{
		Profile:  profile,
		Detect:   detect,
		New:      func(log *transcript.Log) transcript.Parser { return newParser(log) },
		Settings: setup.Reader(settings),
		Store:    &sqliteStore,

		Overrides:  []string{"OPENCODE_CONFIG", "OPENCODE_CONFIG_CONTENT"},
		OwnResults: "{task,skill,todowrite,todoread,question,plan_exit}",
	}
}
