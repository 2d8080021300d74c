package scenario

import "tracekit/eval/model"

type gemini struct{ Options }

func (g gemini) configure(s *Scenario) {
	s.Env = append(s.Env, "GEMINI_API_KEY="+apiKey, "GOOGLE_GEMINI_BASE_URL=http://"+ModelAddr)
	security := object{"auth": object{"selectedType": "gemini-api-key"}}
	settings := object{
		"security": security,
		"model":    object{"disableLoopDetection": true},
	}
	if !g.Defaults {
		settings["privacy"] = object{"usageStatisticsEnabled": false}
		settings["general"] = object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
	}
	if g.Sandbox {
		security["toolSandboxing"] = true
	}
	if g.Extras {
		settings["mcpServers"] = object{"notes": notesServer}
		settings["hooks"] = hooks(hook{"SessionStart", "", auditHook}, hook{"BeforeTool", "write_file|replace", inlineHook},
			hook{"AfterAgent", "", "~/bin/audit-hook stop"})
		s.addJSON("shop/.gemini/settings.json", object{
			"mcpServers": object{"index": indexServer},
			"hooks":      hooks(hook{"AfterTool", "write_file|replace", "$GEMINI_PROJECT_DIR/tools/after-edit.sh"}),
		})
		s.Files[".gemini/policies/deny.toml"] = "[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = '" + denied +
			"'\ndecision = 'deny'\npriority = 900\n\n" +
			"[[rule]]\ntoolName = 'run_shell_command'\ndecision = 'allow'\nallowRedirection = true\npriority = 800\n"
	}
	s.addJSON(".gemini/settings.json", settings)
	s.addJSON(".gemini/trustedFolders.json", object{Project: "TRUST_FOLDER"})
}

func (gemini) argv(how start, prompt string) []string {
	argv := []string{"gemini", "--approval-mode", "yolo", "--model", "gemini-2.5-pro"}
	switch how {
	case interactive:
		return argv
	case resume, fork: // it cannot fork
		argv = append(argv, "--resume", "latest")
	}
	return append(argv, "-p", prompt)
}

func (gemini) calls(a Action) []model.Call {
	switch {
	case a.Write != "":
		return call("write_file", object{"file_path": inProject(a.Write), "content": a.Text})
	case a.Edit != "":
		return call("replace", object{
			"file_path": a.Edit, "old_string": a.Old, "new_string": a.New, "instruction": "Make the change",
		})
	case a.Read != "":
		return call("read_file", object{"file_path": a.Read})
	case a.Grep != "":
		return call("grep_search", object{"pattern": a.Grep})
	case a.Glob != "":
		return call("glob", object{"pattern": a.Glob})
	case a.Note != "":
		return call("mcp_notes_save", object{"path": inProject(a.Note)})
	case a.Index != "":
		return call("mcp_index_lookup", object{"word": a.Index})
	case shellFor(a) == "":
		return nil
	}
	args := object{"command": shellFor(a)}
	if a.Background {
		args["is_background"] = true
	}
	return call("run_shell_command", args)
}

func (gemini) delegate(prompt string) (parent, child []model.Step) {
	return []model.Step{{Calls: call("invoke_agent", object{"agent_name": "generalist", "prompt": prompt})}},
		[]model.Step{{Calls: call("complete_task", object{"result": object{"response": "Done."}})}}
}
