package gate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// The agents that have a pre-tool hook.
const (
	Claude = "claude"
	Codex  = "codex"
	Gemini = "gemini"
)

// MaxEvent is the size of the largest hook event, in bytes.
const MaxEvent = 8 << 20

// An Event is what an agent sends to a hook.
type Event struct {
	// Agent is told from the event's shape, unless it is given.
	Agent string `json:"tracekit_agent,omitempty"`
	// Unattended is set when the agent has no person to ask.
	Unattended bool `json:"tracekit_unattended,omitempty"`

	Name    string `json:"hook_event_name"`
	Session string `json:"session_id"`
	Cwd     string `json:"cwd"`
	Prompt  string `json:"prompt,omitempty"`

	Tool  string `json:"tool_name,omitempty"`
	Input any    `json:"tool_input,omitempty"` // JSON in the tool's own schema
	Call  string `json:"tool_use_id,omitempty"`

	Turn       string `json:"turn_id,omitempty"`
	Transcript string `json:"transcript_path,omitempty"`
}

// ParseEvent reads one hook event, up to the end of r.
func ParseEvent(r io.Reader) (*Event, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxEvent+1))
	if err != nil {
		return nil, fmt.Errorf("read the hook event: %w", err)
	}
	if len(data) > MaxEvent {
		return nil, fmt.Errorf("the hook event is larger than %d MiB", MaxEvent>>20)
	}
	e := new(Event)
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), e); err != nil {
		return nil, fmt.Errorf("the hook event is not one JSON object of an agent: %w", err)
	}
	if e.Tool == "" && e.IsCall() {
		return nil, errors.New("the hook event has no tool_name")
	}
	switch {
	case e.Agent != "":
	case strings.HasPrefix(e.Name, "Before"), strings.HasPrefix(e.Name, "After"):
		e.Agent = Gemini
	case e.Turn != "", strings.Contains(e.Transcript, "/rollout-"):
		e.Agent = Codex
	default:
		e.Agent = Claude
	}
	if !slices.Contains([]string{Claude, Codex, Gemini}, e.Agent) {
		return nil, fmt.Errorf("unknown agent %q", clip(e.Agent, 40))
	}
	return e, nil
}

// IsCall reports whether the agent is about to run a tool.
func (e *Event) IsCall() bool {
	return e.Name == "PreToolUse" || e.Name == "BeforeTool" || e.Name == ""
}

// Reply returns what the hook prints for the agent. To allow is to print
// nothing, since an explicit allow would skip the agent's own prompt.
func (e *Event) Reply(d *Decision) []byte {
	if d == nil || d.Answer == Allow {
		return nil
	}
	answer := d.Answer
	if d.Blocks() {
		answer = Deny
	}
	type permission struct {
		Event  string `json:"hookEventName"`
		Answer Answer `json:"permissionDecision"`
		Reason string `json:"permissionDecisionReason"`
	}
	var reply struct {
		Permission *permission `json:"hookSpecificOutput,omitempty"`
		Answer     Answer      `json:"decision,omitempty"`
		Reason     string      `json:"reason,omitempty"`
		Shown      string      `json:"systemMessage,omitempty"`
	}
	if e.Agent == Gemini {
		reply.Answer, reply.Reason, reply.Shown = answer, d.message(), d.message()
	} else {
		reply.Permission = &permission{"PreToolUse", answer, d.message()}
	}
	data, _ := json.Marshal(reply) // strings always encode
	return append(data, '\n')
}

// An input holds the strings of a tool's input, at any depth, by their keys.
// Tools bring their own schemas.
type input map[string][]string

func (e *Event) input() input {
	in := input{}
	in.collect("input", e.Input)
	return in
}

func (in input) collect(key string, value any) {
	switch value := value.(type) {
	case string:
		in[key] = append(in[key], value)
	case []string:
		in[key] = append(in[key], value...)
	case []any:
		for _, item := range value {
			in.collect(key, item)
		}
	case map[string]any:
		for key, item := range value {
			in.collect(key, item)
		}
	}
}

// all returns the strings under the given keys.
func (in input) all(keys string) []string {
	var values []string
	for key := range strings.FieldsSeq(keys) {
		values = append(values, in[key]...)
	}
	return values
}

// fields returns the input as key=value strings.
func (e *Event) fields() []string {
	in := e.input()
	var fields []string
	for _, key := range slices.Sorted(maps.Keys(in)) {
		for _, value := range in[key] {
			fields = append(fields, key+"="+value)
		}
	}
	return fields
}
