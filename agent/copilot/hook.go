package copilot

import (
	"strings"

	"tracekit/agent/internal/hooks"
	"tracekit/internal/field"
	"tracekit/transcript"
)

// Copilot does not tell a hook whether anyone is watching, so no event has CanAsk.
var hookDialect = transcript.Hooks{
	Recognizes: func(event transcript.Value) bool { return event.Get("sessionId").Exists() },
	Read:       readHook, Use: toolUse,
	Reply: func(_ *transcript.HookEvent, _ bool, reason string) any {
		return map[string]string{"permissionDecision": "deny", "permissionDecisionReason": reason}
	},
	ManagedFile: "/etc/github-copilot/policy.d/tracekit.json", Manage: manage,
	Skips: "Copilot CLI reads its hooks only when it starts",
}

// readHook tells the kind of an event by its fields, since it has no name.
func readHook(event transcript.Value) transcript.HookEvent {
	e := transcript.HookEvent{
		Session: event.Get("sessionId").Str(), Cwd: event.Get("cwd").Str(), Text: event.Get("prompt").Str(),
		Tool: event.Get("toolName").Str(), Input: event.Get("toolArgs"),
	}
	if object := field.Object(e.Input); object.IsObject() { // some versions send it as text
		e.Input = object
	}
	switch {
	case e.Text != "":
		e.Kind = transcript.HookPrompt
	case !event.Get("toolResult").Exists():
		e.Kind = transcript.HookCall
	}
	return e
}

func manage(_ []byte, hook *transcript.ManagedHook) ([]byte, error) {
	if hook == nil {
		return nil, nil
	}
	type entry struct {
		Type    string `json:"type"`
		Bash    string `json:"bash"`
		Seconds int    `json:"timeoutSec"`
	}
	return hooks.Indented(struct {
		Version int                `json:"version"`
		Hooks   map[string][]entry `json:"hooks"`
	}{1, map[string][]entry{
		"preToolUse":          {{"command", hook.Blocking, hook.Seconds}},
		"userPromptSubmitted": {{"command", hook.Passing, hook.Seconds}},
	}})
}

func toolUse(tool string, input transcript.Value, cwd string) (transcript.ToolUse, bool) {
	u := transcript.ToolUse{Call: call("", tool, input, cwd)}
	switch tool {
	case "create", "edit":
		u.Edits = hooks.Edits(u.Call, tool == "create", hooks.Strings(input, "file_text", "new_str"))
	case "apply_patch":
		u.Edits = field.Edits(cwd, input.Str()+input.First("input", "patch").Str())
	case "view", "grep", "rg":
		u.Shows = hooks.Strings(input, "path", "paths", "glob")
	case "web_fetch":
		u.Fetches = hooks.Strings(input, "url")
	case "web_search":
		u.Remote = true
	default:
		if strings.Contains(tool, "-") { // SERVER-TOOL
			u.Kind = transcript.MCP
		}
		return u, u.Kind != transcript.Passive
	}
	return u, true
}
