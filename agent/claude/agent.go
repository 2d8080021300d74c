package claude

import (
	_ "embed" // the profile

	"tracekit/transcript"
	"tracekit/transcript/setup"
)

//go:embed claude.yaml
var profile string

const wrapperVariable = "CLAUDE_CODE_PROCESS_WRAPPER"

// Agent describes Claude Code.
func Agent() *transcript.Agent {
	return &transcript.Agent{
		Profile:  profile,
		Preludes: []string{"CLAUDE_ENV_FILE"},
		Prefix:   "CLAUDE_CODE_SHELL_PREFIX",
		Wrapper:  wrapperVariable,
		Link:     "~/.local/bin/claude",
		Detect:   detect,
		New:      func(log *transcript.Log) transcript.Parser { return newParser(log) },
		Settings: setup.Reader(settings),
		Hooks:    &hookDialect,
		Flags:    flags,

		OwnResults: "{Agent,Task,Task{Create,Get,Update,List,Stop},TodoWrite,Skill,ToolSearch,SendMessage," +
			"AskUserQuestion,*PlanMode,*Worktree,Cron*,ScheduleWakeup,Workflow,Monitor}",
	}
}
