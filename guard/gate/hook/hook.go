// Package hook speaks the agents' hook protocols.
//
// [Read] takes the event that an agent writes to a hook's input, [Event.Relay]
// has a server decide it, and [Event.Reply] puts a decision in the agent's own
// words. What differs between agents is in their [transcript.Hooks].
package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"tracekit/agent"
	"tracekit/guard/gate/decision"
	"tracekit/transcript"
)

// MaxEvent is the size of the largest event, in bytes.
const MaxEvent = 8 << 20

// The members by which a relayed event names its agent, and gives the claims of a closing message.
const agentKey, statementKey = "tracekit_agent", "tracekit_statement"

// An Event is what an agent has sent to a hook.
type Event struct {
	transcript.HookEvent
	dialect *transcript.Hooks
	text    string
}

// Agents returns the names of the agents that have hooks.
func Agents() (names []string) {
	for _, a := range agent.All() {
		if a.Hooks != nil {
			names = append(names, a.Name)
		}
	}
	return names
}

// Read reads one event, up to the end of r. With no name, the event's shape tells its agent.
func Read(r io.Reader, agentName string) (*Event, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxEvent+1))
	if err != nil {
		return nil, fmt.Errorf("read the hook event: %w", err)
	}
	if len(data) > MaxEvent {
		return nil, fmt.Errorf("the hook event is larger than %d MiB", MaxEvent>>20)
	}
	text := string(bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff"))))
	value := transcript.Parse(text)
	if !value.IsObject() {
		return nil, errors.New("the hook event is not one JSON object of an agent")
	}
	if agentName == "" {
		agentName = senderOf(value)
	}
	if !slices.Contains(Agents(), agentName) {
		return nil, fmt.Errorf("unknown agent %.40q: give one of %s", agentName, strings.Join(Agents(), ", "))
	}
	e := &Event{dialect: agent.Named(agentName).Hooks, text: text}
	e.HookEvent = e.dialect.Read(value)
	e.Agent = agentName
	if found := value.Get(statementKey).Str(); found != "" {
		if err := json.Unmarshal([]byte(found), &e.Statement); err != nil {
			return nil, fmt.Errorf("the hook event's claims: %w", err)
		}
	}
	if e.Kind == transcript.HookCall && e.Tool == "" {
		return nil, errors.New("the hook event has no tool_name")
	}
	return e, nil
}

func senderOf(event transcript.Value) (name string) {
	if stated := event.Get(agentKey).Str(); stated != "" {
		return stated
	}
	for _, a := range agent.All() {
		switch {
		case a.Hooks == nil:
		case a.Hooks.Recognizes == nil && name == "":
			name = a.Name
		case a.Hooks.Recognizes != nil && a.Hooks.Recognizes(event):
			return a.Name
		}
	}
	return name
}

// Use returns what the event's tool would do. A tool that its agent does not
// describe is taken for another agent's of that name, or else for a shell if it
// is given a command.
func (e *Event) Use() *transcript.ToolUse {
	use, known := e.dialect.Use(e.Tool, e.Input, e.Cwd)
	for _, a := range agent.All() {
		if !known && a.Hooks != nil {
			use, known = a.Hooks.Use(e.Tool, e.Input, e.Cwd)
		}
	}
	if command := e.Input.First("command", "cmd").Str(); !known && command != "" {
		use.Kind, use.Command = transcript.Shell, command
	}
	use.Agent, use.Session, use.ID, use.Tool = e.Agent, e.Session, e.Call, e.Tool
	if use.Cwd == "" {
		use.Cwd = e.Cwd
	}
	return &use
}

// Reply returns what the hook prints for the agent. To allow is to print
// nothing, since an explicit allow would skip the agent's own prompt.
func (e *Event) Reply(d *decision.Decision) []byte {
	if d == nil || d.Answer == decision.Allow {
		return nil
	}
	data, _ := json.Marshal(e.dialect.Reply(&e.HookEvent, !d.Blocks(), message(d))) // strings always encode
	return append(data, '\n')
}

// message words a decision for the person and the agent.
func message(d *decision.Decision) string {
	text := "tracekit: " + d.Reason
	switch {
	case d.Rule != "":
		text += fmt.Sprintf(" (rule %s)", d.Rule)
	case d.Axis != "":
		text += fmt.Sprintf(" (%s %.2f)", d.Axis, d.Risk)
	}
	if d.Answer == decision.Ask && d.Blocks() {
		text += ". This needs the user's approval, which cannot be requested here: ask the user to do it"
	}
	if d.Lasts {
		text += ". A yes holds for the rest of this session"
	}
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text)
}
