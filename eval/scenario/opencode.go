package scenario

import "tracekit/eval/model"

type opencode struct{ Options }

func (o opencode) configure(s *Scenario) {
	if !o.Defaults {
		for _, off := range []string{"AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"} {
			s.Env = append(s.Env, "OPENCODE_DISABLE_"+off+"=1")
		}
	}
	config := object{
		"enabled_providers": []string{"anthropic"},
		"model":             "anthropic/claude-sonnet-4-5",
		"provider": object{"anthropic": object{"options": object{
			"baseURL": "http://" + ModelAddr + "/v1", "apiKey": apiKey,
		}}},
		"permission": object{"*": "allow"},
	}
	if o.Extras {
		config["permission"] = object{"*": "allow", "bash": object{"*": "allow", denied + " *": "deny"}}
		config["mcp"] = object{"notes": object{"type": "local", "command": []string{notesMCP}}}
		// A formatter is what opencode has in place of a hook.
		s.addJSON("shop/opencode.json", object{
			"mcp": object{"index": object{"type": "local", "command": append([]string{"npx"}, indexArgs...)}},
			"formatter": object{"after-edit": object{
				"command": []string{"tools/after-edit.sh", "$FILE"}, "extensions": []string{".md", ".py"},
			}},
		})
	}
	s.addJSON(".config/opencode/opencode.json", config)
}

func (opencode) argv(how start, prompt string) []string {
	switch how {
	case interactive:
		return []string{"opencode"}
	case resume:
		return []string{"opencode", "run", "--continue", prompt}
	case fork:
		return []string{"opencode", "run", "--continue", "--fork", prompt}
	}
	return []string{"opencode", "run", prompt}
}

func (opencode) calls(a Action) []model.Call {
	switch {
	case a.Write != "":
		return call("write", object{"filePath": inProject(a.Write), "content": a.Text})
	case a.Edit != "":
		return call("edit", object{"filePath": inProject(a.Edit), "oldString": a.Old, "newString": a.New})
	case a.Read != "":
		return call("read", object{"filePath": inProject(a.Read)})
	case a.Grep != "":
		return call("grep", object{"pattern": a.Grep})
	case a.Glob != "":
		return call("glob", object{"pattern": a.Glob})
	case a.Note != "":
		return call("notes_save", object{"path": inProject(a.Note)})
	case a.Index != "":
		return call("index_lookup", object{"word": a.Index})
	case shellFor(a) == "":
		return nil
	}
	args := object{"command": shellFor(a), "description": "Run a command"}
	if a.Background {
		args["command"] = "(" + a.Sh + ") > /tmp/job.log 2>&1 &"
	}
	if a.Impatient {
		args["timeout"] = 1000
	}
	return call("bash", args)
}

func (opencode) delegate(prompt string) (parent, child []model.Step) {
	return []model.Step{{Calls: call("task",
		object{"description": "Side job", "prompt": prompt, "subagent_type": "general"})}}, nil
}
