// Package claude reads the transcripts of Claude Code, from 1.0 on.
//
// A session is a JSON Lines file. A call is a tool_use block in an assistant
// record, often preceded by a call-started record, and its result is a
// tool_result block in a user record. Subagents write the same records, inline
// or in files of their own, under the session id of their parent.
package claude

import (
	"cmp"
	"strings"
	"time"

	"tracekit/internal/field"
	"tracekit/transcript"
)

func detect(r transcript.Value) bool {
	switch r.Get("type").Str() {
	case "user", "assistant":
		return r.Get("message").IsObject()
	case "call-started", "queue-operation", "system", "attachment":
		return r.Get("sessionId").Exists()
	case "summary":
		return r.Get("leafUuid").Exists()
	}
	return false
}

const (
	uuidLength = 36
	// replayGap is the longest pause within the copying of a history.
	replayGap = 3 * time.Millisecond
)

type parser struct {
	log *transcript.Log
	// typed is the command that the person typed, until its output comes.
	typed string
	// agents are the calls whose subagent is running in the background.
	agents map[string]bool
	chain  chain
	// live is set once the records cannot be copies, and last is the time of the
	// latest before that.
	live bool
	last time.Time
}

func newParser(log *transcript.Log) *parser {
	return &parser{log: log, agents: map[string]bool{}, chain: chain{started: map[string]bool{}}}
}

func (p *parser) Parse(r transcript.Value) {
	if r.Get("forkedFrom").IsObject() {
		return
	}
	field.Keep(&p.log.Session, r.Get("sessionId").Str())
	field.Keep(&p.log.Cwd, r.Get("cwd").Str())
	p.log.Time = field.Time(r.Get("timestamp"))
	if p.log.TimeOnly {
		return
	}
	uuid := r.Get("uuid").Str()
	p.log.Origin = ""
	if len(uuid) == uuidLength {
		p.log.Origin = uuid
	}
	kind := r.Get("type").Str()
	p.chain.link(uuid, r.Get("parentUuid").Str(), kind == "assistant")
	if uuid != "" && p.replayed(r) {
		return
	}
	switch kind {
	case "call-started":
		p.started(r)
	case "attachment":
		p.hooked(r.Get("attachment"))
	case "assistant":
		p.assistant(r)
	case "user":
		p.user(r)
	case "queue-operation":
		p.notified(r.Get("content").Str())
	case "system":
		switch r.Get("subtype").Str() {
		case "turn_duration":
			p.endTurn(r)
		case "stop_hook_summary":
			p.log.Speak()
		}
	}
	p.log.Resume()
}

func (p *parser) started(r transcript.Value) {
	id := p.log.Renew(r.Get("toolUseId").Str(), r.Get("timestamp").Str())
	known := p.log.Knows(id)
	id = p.log.Claim(call(id, r.Get("name").Str(), r.Get("input"), p.log.Cwd))
	if !known {
		p.chain.started[id] = p.chain.broken
	}
}

// replayed reports whether a record is history that an old version copied when
// it resumed. The copies open the file, all stamped with the time of copying,
// whereas a model takes a while to reply. The first is a prompt either way.
func (p *parser) replayed(r transcript.Value) bool {
	if p.live {
		return false
	}
	first := p.last.IsZero()
	p.live = !field.HasAnyPrefix(r.Get("version").Str(), "1.", "2.0.") || p.log.Time.IsZero() ||
		p.log.Len() > 0 || !first && p.log.Time.Sub(p.last).Abs() > replayGap
	p.last = p.log.Time
	return !p.live && !first
}

func (p *parser) assistant(r transcript.Value) {
	message := r.Get("message")
	stop := message.Get("stop_reason").Str()
	// Some versions write a record before its reply's stop reason is known.
	mayEnd := stop != "tool_use" && !r.Get("isSidechain").Bool() && message.Get("model").Str() != "<synthetic>"
	if mayEnd {
		p.log.Draft(p.log.Origin, field.Text(message.Get("content")))
	}
	for _, block := range message.Get("content").Array() {
		if block.Get("type").Str() == "tool_use" {
			p.use(message, block)
		}
	}
	if stop == "end_turn" {
		for _, id := range p.chain.cut() {
			p.log.Contradict(id, "it was started, but the conversation lacks it and is broken where it should be")
		}
		p.endTurn(r)
	}
}

func (p *parser) use(message, block transcript.Value) {
	p.log.Discard()
	c := call(block.Get("id").Str(), block.Get("name").Str(), block.Get("input"), p.log.Cwd)
	stamp := message.Get("id").Str() + c.Summary()
	record := cmp.Or(p.log.Origin, stamp) // a record that comes again is no new call, whatever it now says
	if _, started := p.chain.started[p.log.Latest(c.ID)]; started {
		c.ID = p.log.Repeat(c.ID, stamp, record)
	} else {
		c.ID = p.log.Renew(c.ID, stamp, record)
	}
	delete(p.chain.started, p.log.Claim(c))
}

// hooked handles the record of a hook that changed a call's input.
func (p *parser) hooked(attachment transcript.Value) {
	if attachment.Get("type").Str() != "hook_success" {
		return
	}
	c := p.log.Call(p.log.Latest(attachment.Get("toolUseID").Str()))
	output := field.Object(attachment.Get("stdout")).Get("hookSpecificOutput")
	input := output.First("updatedInput", "decision.updatedInput")
	if c != nil && input.IsObject() {
		p.log.Revise(call(c.ID, c.Tool, input, c.Cwd))
	}
}

// endTurn ends the session's turn, which a subagent's last message does not.
func (p *parser) endTurn(r transcript.Value) {
	if r.Get("isSidechain").Bool() {
		return
	}
	p.log.Speak()
	if len(p.agents) == 0 {
		p.log.EndTurn()
	}
}

func (p *parser) user(r transcript.Value) {
	content := r.Get("message.content")
	if content.IsString() {
		p.said(r, content.Str())
		return
	}
	blocks := content.Array()
	if len(blocks) == 0 { // what is left when a result is taken out
		p.chain.snap()
	}
	for _, block := range blocks {
		switch block.Get("type").Str() {
		case "tool_result":
			p.finish(r, block)
		case "text":
			p.said(r, block.Get("text").Str())
		}
	}
}

// said handles the text of a user record, where Claude Code also puts the
// person's "!" commands and its own notices.
func (p *parser) said(r transcript.Value, text string) {
	const exported = "<local-command-stdout>Conversation exported to "
	if strings.HasPrefix(text, "[Request interrupted") {
		p.log.Discard()
	}
	p.log.Speak()
	switch {
	case strings.HasPrefix(text, "<bash-input>"):
		command := strings.TrimSuffix(strings.TrimPrefix(text, "<bash-input>"), "</bash-input>")
		p.typed = p.log.Claim(transcript.Call{
			ID: r.Get("uuid").Str(), Tool: "Bash", Kind: transcript.Shell, Command: command, Typed: true,
		})
	case p.typed != "" && field.HasAnyPrefix(text, "<bash-stdout>", "<bash-stderr>"):
		p.log.Finish(p.typed, transcript.Result{Outcome: transcript.Ran, Output: text})
		p.typed = ""
	case strings.HasPrefix(text, exported):
		p.log.Saved(r.Get("uuid").Str(), "/export", field.Between(text, exported, "</local-command-stdout>"))
	case strings.HasPrefix(text, "<task-notification>"):
		p.notified(text)
	default: // a new prompt, perhaps after a crash that cut a reply short
		clear(p.chain.started)
	}
}

// call describes one use of a tool.
func call(id, name string, input transcript.Value, cwd string) transcript.Call {
	c := transcript.Call{ID: id, Tool: name, Kind: transcript.Passive}
	switch name {
	case "Bash", "PowerShell":
		c.Kind, c.Command = transcript.Shell, input.Get("command").Str()
		return c
	case "Monitor":
		c.Command = input.Get("command").Str()
		if c.Command != "" {
			c.Kind = transcript.Shell
			return c
		}
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		c.Kind = transcript.File
		c.Changes = field.Changed(cwd, strings.TrimSpace(input.First("file_path", "notebook_path").Str()))
		return c
	case "WebFetch":
		c.Kind = transcript.Network
	}
	if server, ok := field.MCPName(name); ok {
		c.Kind, c.Server = transcript.MCP, server
	}
	c.Args = field.Args(input)
	return c
}
