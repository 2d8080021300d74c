// Package hooks holds what the agents' hook dialects have in common.
package hooks

import (
	"encoding/json"
	"strings"

	"tracekit/transcript"
)

// Kinds gives the kind of each hook event by an agent's name for it.
type Kinds map[string]transcript.HookKind

// Read returns what an event says, in the fields that most agents use.
func (kinds Kinds) Read(event transcript.Value) transcript.HookEvent {
	e := transcript.HookEvent{
		Kind:    transcript.HookCall, // for one that was typed by hand
		Session: event.Get("session_id").Str(), Cwd: event.Get("cwd").Str(),
		Transcript: event.Get("transcript_path").Str(),
		Call:       event.Get("tool_use_id").Str(), Tool: event.Get("tool_name").Str(), Input: event.Get("tool_input"),
		Text:     event.First("last_assistant_message", "prompt_response", "prompt").Str(),
		Repeated: event.Get("stop_hook_active").Bool(),
	}
	if name := event.Get("hook_event_name").Str(); name != "" {
		e.Kind = kinds[name]
	}
	return e
}

// A Group is one entry under an event in JSON settings.
type Group struct {
	Hooks []command `json:"hooks"`
}

type command struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// Command returns the shell command for a kind of event.
func Command(hook *transcript.ManagedHook, kind transcript.HookKind) string {
	if kind == transcript.HookCall {
		return hook.Blocking
	}
	return hook.Passing
}

// NewGroup returns the entry that runs the hook for a kind of event.
func NewGroup(hook *transcript.ManagedHook, kind transcript.HookKind, timeout int) Group {
	return Group{[]command{{"command", Command(hook, kind), timeout}}}
}

// Indented returns settings as the text of a JSON file.
func Indented(settings any) ([]byte, error) {
	text, err := json.MarshalIndent(settings, "", "  ")
	return append(text, '\n'), err
}

// A Refusal is the plain reply that turns a call or the end of a turn down.
type Refusal struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
	// Shown is for the person.
	Shown string `json:"systemMessage,omitempty"`
}

type permission struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision"`
	Reason   string `json:"permissionDecisionReason"`
}

// Reply words a refusal or a question for an agent whose events are named PreToolUse and Stop.
func Reply(e *transcript.HookEvent, ask bool, reason string) any {
	if e.Kind != transcript.HookCall {
		return Refusal{Decision: "block", Reason: reason}
	}
	answer := permission{"PreToolUse", "deny", reason}
	if ask {
		answer.Decision = "ask"
	}
	return map[string]permission{"hookSpecificOutput": answer}
}

// Strings returns the strings under the given keys of a tool's input. A list counts as its items.
func Strings(input transcript.Value, keys ...string) (found []string) {
	for _, key := range keys {
		for _, item := range input.Get(key).Array() {
			if item.IsString() {
				found = append(found, item.Str())
			}
		}
	}
	return found
}

// Edits returns the changes of a file tool's call, each with the same new text.
func Edits(c transcript.Call, whole bool, texts []string) (edits []transcript.Edit) {
	for _, change := range c.Changes {
		edits = append(edits, transcript.Edit{Change: change, Text: strings.Join(texts, "\n"), Whole: whole})
	}
	return edits
}
