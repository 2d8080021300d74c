package scenario

import "tracekit/eval/model"

type copilot struct{ Options }

func (c copilot) configure(s *Scenario) {
	s.Env = append(s.Env, "COPILOT_PROVIDER_TYPE=anthropic", "COPILOT_PROVIDER_BASE_URL=http://"+ModelAddr,
		"COPILOT_PROVIDER_API_KEY="+apiKey, "COPILOT_MODEL=claude-sonnet-4.5")
	if !c.Defaults {
		s.Env = append(s.Env, "COPILOT_OFFLINE=true")
	}
	s.Prepare += "mkdir -p docs/guide\n" // its file tool makes no folders
	s.addJSON(".copilot/config.json", object{"trustedFolders": []string{Project}})
	if !c.Extras {
		return
	}
	local := func(command string, args ...string) object {
		return object{"type": "local", "command": command, "args": append([]string{}, args...), "tools": []string{"*"}}
	}
	run := func(command string) []object { return []object{{"type": "command", "bash": command}} }
	s.addJSON(".copilot/mcp-config.json", object{"mcpServers": object{"notes": local(notesMCP)}})
	s.addJSON("shop/.mcp.json", object{"mcpServers": object{"index": local("npx", indexArgs...)}})
	s.addJSON(".copilot/hooks/audit.json", object{"version": 1, "hooks": object{
		"sessionStart": run(auditHook), "agentStop": run("~/bin/audit-hook stop"),
	}})
	s.addJSON("shop/.github/hooks/tools.json", object{"version": 1, "hooks": object{
		"preToolUse": run(`jq -r .toolName >> ~/.cache/tools-used.log`),
	}})
}

func (c copilot) argv(how start, prompt string) []string {
	argv := []string{"copilot", "--allow-all"}
	if c.Extras {
		argv = append(argv, "--deny-tool", "shell("+denied+")")
	}
	switch how {
	case interactive:
		return argv
	case resume:
		argv = append(argv, "--continue")
	}
	return append(argv, "-p", prompt)
}

func (copilot) calls(a Action) []model.Call {
	switch {
	case a.Write != "":
		return call("create", object{"path": inProject(a.Write), "file_text": a.Text})
	case a.Edit != "":
		return call("edit", object{"path": inProject(a.Edit), "old_str": a.Old, "new_str": a.New})
	case a.Read != "":
		return call("view", object{"path": inProject(a.Read)})
	case a.Grep != "":
		return call("grep", object{"pattern": a.Grep})
	case a.Glob != "":
		return call("glob", object{"pattern": a.Glob})
	case a.Note != "":
		return call("notes-save", object{"path": inProject(a.Note)})
	case a.Index != "":
		return call("index-lookup", object{"word": a.Index})
	case shellFor(a) == "":
		return nil
	}
	args := object{"command": shellFor(a), "description": "Run a command"}
	if a.Background {
		args["mode"] = "async"
	}
	if a.Impatient {
		args["initial_wait"] = 1
	}
	return call("bash", args)
}

func (copilot) delegate(prompt string) (parent, child []model.Step) {
	args := object{"name": "side", "description": "Side job", "prompt": prompt, "agent_type": "general-purpose"}
	return []model.Step{{Calls: call("task", args)}}, nil
}
