package scenario

import "tracekit/eval/model"

type pi struct{ Options }

func (p pi) configure(s *Scenario) {
	if !p.Defaults {
		s.Env = append(s.Env, "PI_OFFLINE=1")
	}
	s.addJSON(".pi/agent/models.json", object{"providers": object{"scripted": object{
		"api": "anthropic-messages", "baseUrl": "http://" + ModelAddr, "apiKey": apiKey, "models": []object{{"id": "m"}},
	}}})
	s.addJSON(".pi/agent/settings.json", object{
		"defaultProvider": "scripted", "defaultModel": "m", "defaultTools": []string{"+grep", "+find", "+codemode"},
	})
	if p.Extras {
		notes := object{"command": notesMCP, "exposure": "direct"}
		index := object{"command": "npx", "args": indexArgs, "exposure": "direct"}
		s.addJSON(".pi/agent/mcp.json", object{"mcpServers": object{"notes": notes}})
		s.addJSON("shop/.pi/mcp.json", object{"mcpServers": object{"index": index}})
	}
}

func (pi) argv(how start, prompt string) []string {
	switch how {
	case interactive:
		return []string{"pi", "--approve"}
	case resume:
		return []string{"pi", "--approve", "--continue", "-p", prompt}
	}
	return []string{"pi", "--approve", "-p", prompt}
}

func (pi) calls(a Action) []model.Call {
	switch {
	case a.Write != "":
		return call("write", object{"path": a.Write, "content": a.Text})
	case a.Edit != "":
		return call("edit", object{"path": a.Edit, "edits": []object{{"oldText": a.Old, "newText": a.New}}})
	case a.Read != "":
		return call("read", object{"path": a.Read})
	case a.Grep != "":
		return call("grep", object{"pattern": a.Grep})
	case a.Glob != "":
		return call("find", object{"pattern": a.Glob})
	case a.Note != "":
		return call("mcp__notes__save", object{"path": inProject(a.Note)})
	case a.Index != "":
		return call("mcp__index__lookup", object{"word": a.Index})
	case a.JS != "":
		return call("codemode", object{"code": a.JS})
	case shellFor(a) == "":
		return nil
	}
	args := object{"command": shellFor(a)}
	if a.Background {
		args["command"] = "(" + a.Sh + ") > /tmp/job.log 2>&1 &"
	}
	if a.Impatient {
		args["timeout"] = 1
	}
	return call("bash", args)
}

// delegate returns nothing, as pi has no subagents.
func (pi) delegate(string) (parent, child []model.Step) { return nil, nil }
