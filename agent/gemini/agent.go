package gemini

import (
	_ "embed" // the profile
	"time"

	"tracekit/transcript"
	"tracekit/transcript/setup"
)

//go:embed gemini.yaml
var profile string

// Agent describes Gemini CLI.
func Agent() *transcript.Agent {
	return &transcript.Agent{
		Profile:  profile,
		Detect:   detect,
		New:      func(log *transcript.Log) transcript.Parser { return newParser(log) },
		Pause:    2 * time.Second,
		Settings: setup.Reader(settings),
		Hooks:    &hookDialect,

		Overrides:  []string{"GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH"},
		OwnResults: "{invoke_agent,complete_task,activate_skill,ask_user,write_todos,*_plan_mode}",
	}
}
