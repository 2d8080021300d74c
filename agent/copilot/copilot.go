// Package copilot reads the sessions of GitHub Copilot CLI.
//
// A session is a JSON Lines file of {type, data, timestamp}, always named
// events.jsonl. A call is a tool.execution_start event and its result a
// tool.execution_complete. Subagents write to the same file. The package that
// Copilot unpacks holds the schema, as schemas/session-events.schema.json.
package copilot

import (
	"strings"

	"tracekit/internal/field"
	"tracekit/internal/recent"
	"tracekit/transcript"
)

func detect(r transcript.Value) bool {
	return r.Get("data").IsObject() && r.Get("parentId").Exists() && strings.Contains(r.Get("type").Str(), ".")
}

type parser struct {
	log *transcript.Log
	// running maps the id that Copilot gave a live shell to its call.
	running map[string]string
	open    []openShell
	// working is set while the top-level agent's latest reply asks for tools.
	working bool
}

func newParser(log *transcript.Log) *parser { return &parser{log: log, running: map[string]string{}} }

func (p *parser) Parse(r transcript.Value) {
	data := r.Get("data")
	p.log.Time = field.Time(r.Get("timestamp"))
	switch kind := r.Get("type").Str(); kind {
	case "session.start", "session.resume":
		field.Keep(&p.log.Session, data.Get("sessionId").Str())
		field.Keep(&p.log.Cwd, data.Get("context.cwd").Str())
		clear(p.running)
		p.open = nil
	case "session.context_changed":
		field.Keep(&p.log.Cwd, data.Get("cwd").Str())
	case "tool.execution_start", "tool.user_requested":
		p.start(data, kind == "tool.user_requested")
	case "tool.execution_complete":
		p.finish(data)
	case "hook.start":
		p.hookStarted(data)
	case "system.notification":
		p.notified(data.Get("kind"))
	default:
		if !r.First("agentId", "data.parentToolCallId").Exists() {
			p.converse(kind, data)
		}
	}
}

// converse follows the top-level agent's replies. What Copilot calls a turn is
// one reply, so the person's turn ends with the first that asks for no tool.
func (p *parser) converse(kind string, data transcript.Value) {
	switch kind {
	case "assistant.message":
		p.working = len(data.Get("toolRequests").Array()) > 0
		if p.working {
			p.log.Discard()
		} else {
			p.log.Draft(data.Get("messageId").Str(), data.Get("content").Str())
		}
	case "session.task_complete": // how autopilot ends
		p.log.Draft("", data.Get("summary").Str())
		p.log.Speak()
	case "assistant.turn_end":
		if !p.working {
			p.log.EndTurn()
		}
	case "abort":
		p.log.Discard()
	}
}

func (p *parser) start(data transcript.Value, typed bool) {
	id := data.Get("toolCallId").Str()
	if c := p.log.Call(p.log.Latest(id)); c != nil && c.Typed && !c.Final() {
		return
	}
	args := data.Get("arguments")
	c := call(p.log.Renew(id, p.log.Time.String()), data.Get("toolName").Str(), args, p.log.Cwd)
	c.Typed = typed
	if c.Kind == transcript.Stdin {
		c.Target = p.running[args.Get("shellId").String()]
	}
	if server := data.First("mcpConfigServerName", "mcpServerName").Str(); server != "" {
		c = transcript.Call{ID: c.ID, Tool: c.Tool, Kind: transcript.MCP, Server: server, Args: field.Args(args)}
	}
	id = p.log.Claim(c)
	if c.Kind == transcript.Shell && !typed && p.log.Rewritten {
		asked := openShell{id, c.Command, args.Get("description").Str()}
		p.open = recent.Append(p.open, asked, maxOpenShells)
	}
}

// call describes one use of a built-in tool.
func call(id, name string, args transcript.Value, cwd string) transcript.Call {
	c := transcript.Call{ID: id, Tool: name, Kind: transcript.Passive}
	switch name {
	case "bash", "local_shell":
		c.Kind, c.Command = transcript.Shell, withoutCd(args.Get("command").Str(), cwd)
		c.Script = scriptOf(c.Command, cwd)
	case "write_bash":
		c.Kind, c.Command = transcript.Stdin, args.Get("input").Str()
	case "create", "edit":
		c.Kind, c.Changes = transcript.File, field.Changed(cwd, args.Get("path").Str())
	case "apply_patch":
		c.Kind, c.Changes = transcript.File, field.Patch(cwd, args.Str()+args.First("input", "patch").Str())
	case "web_fetch":
		c.Kind, c.Args = transcript.Network, field.Args(args)
	default:
		c.Args = field.Args(args)
	}
	return c
}
