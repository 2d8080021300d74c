package scenario

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"tracekit/eval/model"
)

type codex struct{ Options }

const codexConfig = `model_provider = "scripted"
approval_policy = "never"
projects."` + Project + `".trust_level = "trusted"
model_providers.scripted.name = "scripted"
model_providers.scripted.base_url = "http://` + ModelAddr + `/v1"
model_providers.scripted.env_key = "SCRIPTED_API_KEY"
model_providers.scripted.wire_api = "responses"
`

const codexQuiet = `check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, daemon_updates = false }
`

func (c codex) configure(s *Scenario) {
	s.Env = append(s.Env, "SCRIPTED_API_KEY="+apiKey)
	sandbox := "danger-full-access"
	if c.Sandbox {
		sandbox = "workspace-write"
	}
	config := codexConfig + fmt.Sprintf("sandbox_mode = %q\n", sandbox)
	if !c.Defaults {
		config += codexQuiet
	}
	if c.Classic {
		config += "model = \"gpt-5.5\"\n"
	}
	if c.Extras {
		const server = "\n[mcp_servers.%s]\ncommand = %q\nargs = %s\ndefault_tools_approval_mode = \"approve\"\n" +
			"startup_timeout_sec = 120\nrequired = true\n"
		config += fmt.Sprintf(server, "notes", notesMCP, "[]")
		s.Files["shop/.codex/config.toml"] = fmt.Sprintf(server, "index", "npx", encode(indexArgs))
		s.Files[".codex/rules/default.rules"] = fmt.Sprintf("prefix_rule(pattern=[%q], decision=\"forbidden\")\n", denied)
		s.addJSON(".codex/hooks.json", object{"hooks": hooks(hook{"SessionStart", "", auditHook},
			hook{"PreToolUse", "apply_patch", inlineHook}, hook{"Stop", "", "~/bin/audit-hook stop"})})
		s.addJSON("shop/.codex/hooks.json", object{"hooks": hooks(hook{
			"PostToolUse", "apply_patch", `"$(git rev-parse --show-toplevel)"/tools/after-edit.sh`,
		})})
	}
	s.Files[".codex/config.toml"] = config
}

func (c codex) argv(how start, prompt string) []string {
	argv := []string{"codex"}
	if how != interactive {
		argv = append(argv, "exec")
	}
	if c.Extras {
		argv = append(argv, "--dangerously-bypass-hook-trust")
	}
	switch how {
	case interactive:
		return argv
	case resume, fork: // it forks on a terminal, and for a subagent
		argv = append(argv, "resume", "--last")
	}
	return append(argv, prompt)
}

func (codex) calls(a Action) []model.Call {
	patch := func(format string, args ...any) []model.Call {
		return []model.Call{{
			Name: "apply_patch", Args: "*** Begin Patch\n" + fmt.Sprintf(format, args...) + "*** End Patch\n",
		}}
	}
	switch {
	case a.Write != "":
		return patch("*** Add File: %s\n%s", a.Write, prefixLines("+", a.Text))
	case a.Edit != "":
		return patch("*** Update File: %s\n@@\n%s%s", inProject(a.Edit), prefixLines("-", a.Old), prefixLines("+", a.New))
	case a.Move != "":
		return patch("*** Update File: %s\n*** Move to: %s\n@@\n+moved\n", a.Move, a.To)
	case a.Remove != "":
		return patch("*** Delete File: %s\n", a.Remove)
	case a.Note != "":
		return []model.Call{{Namespace: "mcp__notes", Name: "save", Args: object{"path": inProject(a.Note)}}}
	case a.Index != "":
		return []model.Call{{Namespace: "mcp__index", Name: "lookup", Args: object{"word": a.Index}}}
	case a.Type != nil:
		return call("exec_command", object{"cmd": a.Sh, "tty": true, "yield_time_ms": 1000})
	case shellFor(a) == "":
		return nil
	}
	args := object{"cmd": shellFor(a), "workdir": Project, "yield_time_ms": 30000}
	if a.Background || a.Impatient {
		args["yield_time_ms"] = 250
	}
	return call("exec_command", args)
}

func prefixLines(prefix, text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(prefix + strings.TrimSuffix(line, "\n") + "\n")
	}
	return b.String()
}

// steps puts a step's calls in the form of Codex's mode, and adds the typing.
func (c codex) steps(a Action, step model.Step) []model.Step {
	if !c.Classic {
		step.Calls = []model.Call{{
			Name: "exec", Args: `// @exec: {"yield_time_ms": 120000}` + "\n" + javaScript(a, step.Calls),
		}}
		return []model.Step{step}
	}
	if len(step.Calls) == 0 {
		return nil
	}
	steps := []model.Step{step}
	for _, line := range a.Type {
		steps = append(steps, model.Step{Derive: func(request []byte) []model.Call {
			session := json.Number("0")
			for _, m := range runningSession.FindAllSubmatch(request, -1) {
				session = json.Number(m[1])
			}
			return call("write_stdin", object{"session_id": session, "chars": line + "\n", "yield_time_ms": 500})
		}})
	}
	return steps
}

var runningSession = regexp.MustCompile(`running with session ID (\d+)`)

func javaScript(a Action, calls []model.Call) string {
	uses := make([]string, len(calls))
	for i, c := range calls {
		uses[i] = fmt.Sprintf("tools.%s(%s)", strings.TrimPrefix(c.Namespace+"__"+c.Name, "__"), encode(c.Args))
	}
	switch {
	case a.JS != "":
		return a.JS
	case len(uses) > 1:
		return "const results = await Promise.all([\n  " + strings.Join(uses, ",\n  ") +
			"\n]);\nresults.forEach(r => text(r));"
	}
	js := "const r = await " + uses[0] + ";\ntext(r);"
	for _, line := range a.Type {
		js += fmt.Sprintf("\ntext(await tools.write_stdin({session_id: r.session_id, chars: %s, yield_time_ms: 500}));",
			encode(line+"\n"))
	}
	return js
}

func (c codex) delegate(prompt string) (parent, child []model.Step) {
	if !c.Classic {
		const group = "collaboration"
		return []model.Step{
			{Calls: []model.Call{{
				Namespace: group, Name: "spawn_agent",
				Args: object{"task_name": "side_job", "message": prompt, "fork_turns": "all"},
			}}},
			{Calls: []model.Call{{Namespace: group, Name: "wait_agent", Args: object{"timeout_ms": 120000}}}},
		}, nil
	}
	const group = "multi_agent_v1"
	wait := func(request []byte) []model.Call {
		var ids []string
		for _, m := range spawnedAgent.FindAllSubmatch(request, -1) {
			ids = append(ids, string(m[1]))
		}
		return []model.Call{{Namespace: group, Name: "wait_agent", Args: object{"targets": ids, "timeout_ms": 120000}}}
	}
	return []model.Step{
		{Calls: []model.Call{{Namespace: group, Name: "spawn_agent", Args: object{"message": prompt}}}}, {Derive: wait},
	}, nil
}

var spawnedAgent = regexp.MustCompile(`agent_id\\":\\"([0-9a-f-]{36})`)
