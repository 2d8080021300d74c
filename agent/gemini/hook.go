package gemini

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tracekit/agent/internal/hooks"
	"tracekit/internal/field"
	"tracekit/transcript"
)

var hookKinds = hooks.Kinds{
	"BeforeTool": transcript.HookCall, "BeforeAgent": transcript.HookPrompt, "AfterAgent": transcript.HookStop,
}

// Gemini CLI 0.72 lets a hook's "ask" replace a deny rule, even an
// administrator's, so no event has CanAsk.
var hookDialect = transcript.Hooks{
	Recognizes: func(event transcript.Value) bool {
		return field.HasAnyPrefix(event.Get("hook_event_name").Str(), "Before", "After")
	},
	Read: hookKinds.Read, Use: toolUse, Attach: attach,
	Reply: func(_ *transcript.HookEvent, _ bool, reason string) any {
		return hooks.Refusal{Decision: "deny", Reason: reason, Shown: reason}
	},
	ManagedFile: "/etc/gemini-cli/settings.json", Manage: manage,
	Skips: "Gemini CLI runs no hook under --acp, in an untrusted folder, if hooksConfig.disabled lists it, " +
		"or if GEMINI_CLI_SYSTEM_SETTINGS_PATH names another file",
}

func toolUse(tool string, input transcript.Value, cwd string) (transcript.ToolUse, bool) {
	u := transcript.ToolUse{Call: toolCall(tool, input, cwd)}
	switch tool {
	case "write_file", "replace", "edit":
		u.Edits = hooks.Edits(u.Call, tool == "write_file", hooks.Strings(input, "content", "new_string"))
	case "read_file", "read_many_files":
		u.Shows = hooks.Strings(input, "file_path", "absolute_path", "paths", "include")
	case "grep_search", "search_file_content":
		u.Shows = hooks.Strings(input, "path", "dir_path", "include", "include_pattern")
	case "web_fetch":
		for word := range strings.FieldsSeq(input.Get("url").Str() + " " + input.Get("prompt").Str()) {
			if strings.Contains(word, "://") {
				u.Fetches = append(u.Fetches, word)
			}
		}
	case "google_web_search":
		u.Remote = true
	default:
		return u, u.Kind != transcript.Passive
	}
	return u, true
}

// An object is a JSON object whose other members are kept as they are.
type object map[string]json.RawMessage

func (o object) get(key string, into any) error {
	raw := o[key]
	if raw == nil || string(raw) == "null" {
		return nil
	}
	if err := json.Unmarshal(raw, into); err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

// set stores a value, or removes the member if it is empty.
func (o object) set(key string, value any, empty bool) {
	delete(o, key)
	if !empty {
		o[key], _ = json.Marshal(value) // it holds only strings, numbers and parsed JSON
	}
}

func manage(old []byte, hook *transcript.ManagedHook) ([]byte, error) {
	settings, events, switches := object{}, object{}, object{}
	if len(bytes.TrimSpace(old)) > 0 {
		if err := json.Unmarshal(old, &settings); err != nil || settings == nil {
			return nil, fmt.Errorf("not a JSON object without comments: %v", err) //nolint:errorlint // err may be nil
		}
	}
	if err := errors.Join(settings.get("hooks", &events), settings.get("hooksConfig", &switches)); err != nil {
		return nil, err
	}
	isOurs := func(group json.RawMessage) bool {
		return bytes.Contains(group, []byte(transcript.HookWords+"gemini ||"))
	}
	for name, kind := range hookKinds {
		var groups []json.RawMessage
		if err := events.get(name, &groups); err != nil {
			return nil, err
		}
		groups = slices.DeleteFunc(groups, isOurs)
		if hook != nil {
			ours, _ := json.Marshal(hooks.NewGroup(hook, kind, hook.Seconds*1000))
			groups = append(groups, ours)
		}
		events.set(name, groups, len(groups) == 0)
	}
	switches.set("enabled", true, hook == nil && len(events) == 0)
	settings.set("hooks", events, len(events) == 0)
	settings.set("hooksConfig", switches, len(switches) == 0)
	if len(settings) == 0 {
		return nil, nil
	}
	return hooks.Indented(settings)
}
