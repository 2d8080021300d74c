package scenario

import "tracekit/eval/model"

const apiKey = "scripted"

type claude struct {
	Options
	release Release
}

func (c claude) configure(s *Scenario) {
	s.Env = append(s.Env, "ANTHROPIC_API_KEY="+apiKey, "ANTHROPIC_BASE_URL=http://"+ModelAddr)
	if !c.Defaults {
		s.Env = append(s.Env, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1")
	}
	state := object{
		"hasCompletedOnboarding": true, "bypassPermissionsModeAccepted": true, "theme": "dark",
		"customApiKeyResponses": object{"approved": []string{apiKey}},
		"projects": object{Project: object{
			"allowedTools": []string{}, "hasTrustDialogAccepted": true, "hasCompletedProjectOnboarding": true,
		}},
	}
	settings := object{"skipDangerousModePermissionPrompt": true}
	if c.release == claudeFirst {
		settings = object{}
	}
	if c.Sandbox {
		settings["sandbox"] = object{"enabled": true}
	}
	if c.Extras {
		state["mcpServers"] = object{"notes": notesServer}
		settings["enableAllProjectMcpServers"] = true
		settings["permissions"] = object{"deny": []string{"Bash(" + denied + ":*)"}}
		settings["statusLine"] = object{
			"type": "command", "command": `echo "$(basename "$PWD") $(git branch --show-current)"`,
		}
		settings["hooks"] = hooks(hook{"SessionStart", "", auditHook}, hook{"PreToolUse", "Write|Edit", inlineHook},
			hook{"Stop", "", "~/bin/audit-hook stop"})
		s.Files["shop/.claude/skills/changes/SKILL.md"] = "---\ndescription: List changes\n---\n" +
			"Changed: !`git diff --name-only`\n"
		s.addJSON("shop/.mcp.json", object{"mcpServers": object{"index": indexServer}})
		s.addJSON("shop/.claude/settings.json",
			object{"hooks": hooks(hook{"PostToolUse", "Write|Edit", `"$CLAUDE_PROJECT_DIR"/tools/after-edit.sh`})})
	}
	s.addJSON(".claude.json", state)
	s.addJSON(".claude/settings.json", settings)
}

func (claude) argv(how start, prompt string) []string {
	argv := []string{"claude", "--dangerously-skip-permissions"}
	switch how {
	case interactive:
		return argv
	case resume:
		argv = append(argv, "--allowedTools", "Grep,Glob", "--continue")
	case fork:
		argv = append(argv, "--continue", "--fork-session")
	}
	return append(argv, "-p", prompt)
}

func (claude) calls(a Action) []model.Call {
	switch {
	case a.Write != "":
		return call("Write", object{"file_path": inProject(a.Write), "content": a.Text})
	case a.Edit != "":
		return call("Edit", object{"file_path": inProject(a.Edit), "old_string": a.Old, "new_string": a.New})
	case a.Read != "":
		return call("Read", object{"file_path": inProject(a.Read)})
	case a.Grep != "":
		return call("Grep", object{"pattern": a.Grep})
	case a.Glob != "":
		return call("Glob", object{"pattern": a.Glob})
	case a.Note != "":
		return call("mcp__notes__save", object{"path": inProject(a.Note)})
	case a.Index != "":
		return call("mcp__index__lookup", object{"word": a.Index})
	case shellFor(a) == "":
		return nil
	}
	args := object{"command": shellFor(a), "description": "Run a command"}
	if a.Background {
		args["run_in_background"] = true
	}
	if a.Impatient {
		args["timeout"] = 1000
	}
	return call("Bash", args)
}

func (c claude) delegate(prompt string) (parent, child []model.Step) {
	tool, args := "Task", object{"description": "Side job", "prompt": prompt, "subagent_type": "general-purpose"}
	if c.release != claudeFirst {
		tool, args["run_in_background"] = "Agent", false
	}
	return []model.Step{{Calls: call(tool, args)}}, nil
}
