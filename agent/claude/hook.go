package claude

import (
	"tracekit/agent/internal/hooks"
	"tracekit/transcript"
)

var hookKinds = hooks.Kinds{
	"PreToolUse": transcript.HookCall, "PermissionRequest": transcript.HookAsking,
	"UserPromptSubmit": transcript.HookPrompt, "Stop": transcript.HookStop,
}

var hookDialect = transcript.Hooks{
	Read: readHook, Use: toolUse, Reply: hooks.Reply, Attach: attach,
	ManagedFile: "/etc/claude-code/managed-settings.d/tracekit.json", Manage: manage,
	Skips: "Claude Code ignores this file when the organisation has server-managed settings: add the hooks there",
}

func readHook(event transcript.Value) transcript.HookEvent {
	e := hookKinds.Read(event)
	// In the other modes (plan too) a program answers some questions, or none is put.
	switch event.Get("permission_mode").Str() {
	case "default", "acceptEdits", "":
		e.CanAsk = true
	}
	return e
}

func manage(_ []byte, hook *transcript.ManagedHook) ([]byte, error) {
	if hook == nil {
		return nil, nil
	}
	settings := struct {
		Disabled bool                     `json:"disableAllHooks"`
		Hooks    map[string][]hooks.Group `json:"hooks"`
	}{Hooks: map[string][]hooks.Group{}}
	for name, kind := range hookKinds {
		settings.Hooks[name] = []hooks.Group{hooks.NewGroup(hook, kind, hook.Seconds)}
	}
	return hooks.Indented(settings)
}

// toolUse covers every tool of Claude Code 2.1.358 that has an effect.
func toolUse(tool string, input transcript.Value, cwd string) (transcript.ToolUse, bool) {
	u := transcript.ToolUse{Call: call("", tool, input, cwd)}
	switch tool {
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		texts := hooks.Strings(input, "content", "new_string", "new_source")
		for _, edit := range input.Get("edits").Array() {
			texts = append(texts, edit.Get("new_string").Str())
		}
		u.Edits = hooks.Edits(u.Call, tool == "Write", texts)
	case "PowerShell":
		u.Command, u.Argv = "", []string{"pwsh", "-Command", input.Get("command").Str()}
	case "Read":
		u.Shows = hooks.Strings(input, "file_path")
	case "Grep":
		if input.Get("output_mode").Str() == "content" {
			u.Shows = hooks.Strings(input, "path", "glob")
		}
	case "WebFetch", "Monitor":
		u.Fetches = hooks.Strings(input, "url", "ws.url")
	case "WebSearch", "PushNotification":
		u.Remote = true
	case "Projects":
		u.Remote, u.Uploads = true, hooks.Strings(input, "local_path")
		if input.Get("method").Str() == "project_delete" {
			u.Destroys = "a document of the online project"
		}
	case "Artifact":
		artifact(&u, input)
	case "ExitWorktree":
		if input.Get("action").Str() == "remove" && input.Get("discard_changes").Bool() {
			u.Destroys = "the worktree with its uncommitted changes"
		}
	case "CronCreate":
		if input.Get("durable").Bool() {
			u.Schedules = "a scheduled prompt"
		}
	case "RemoteTrigger":
		u.Remote = true
		switch input.Get("action").Str() {
		case "create", "update", "create_webhook_trigger":
			u.Schedules = "a remote agent"
		}
	default:
		return u, u.Kind != transcript.Passive
	}
	return u, true
}

func artifact(u *transcript.ToolUse, input transcript.Value) {
	u.Remote, u.Uploads = true, hooks.Strings(input, "file_path", "file_paths")
	for _, dir := range hooks.Strings(input, "out_dir") {
		u.Edits = append(u.Edits, transcript.Edit{Change: transcript.Change{Path: dir + "/" + input.Get("asset_id").Str()}})
	}
	if input.Get("action").Str() == "delete_asset" {
		u.Destroys = "a published file"
	}
}
