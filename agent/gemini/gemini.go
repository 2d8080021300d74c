// Package gemini reads the chats of Gemini CLI.
//
// A chat is one JSON document (before 0.39), or JSON Lines: a header, then each
// message again whenever it changes, among $set, $patch and $rewindTo lines.
// Those lines remove messages when history is compressed or rewound. The calls
// in them still ran, so removals are ignored.
package gemini

import (
	"net/url"
	"path"
	"strings"
	"time"

	"tracekit/internal/field"
	"tracekit/transcript"
)

func detect(r transcript.Value) bool {
	switch r.Get("type").Str() {
	case "":
		return r.Get("sessionId").Exists() && r.Get("projectHash").Exists() || r.Get("$set").IsObject()
	case "gemini":
		return r.Get("id").Exists()
	}
	return false
}

type parser struct {
	log      *transcript.Log
	subagent bool
	// busy is set from a call until the person's next prompt.
	busy bool
	// replied is the time of the model's latest message or result.
	replied time.Time
}

func newParser(log *transcript.Log) *parser { return &parser{log: log} }

func (p *parser) Parse(r transcript.Value) {
	if r.Get("type").Exists() {
		p.message(r)
		return
	}
	if r.Get("$rewindTo").Exists() && !p.subagent {
		p.endTurn()
	}
	if id := r.Get("sessionId").Str(); id != "" {
		// A subagent's chat is in a folder named for its parent's session.
		p.subagent = r.Get("kind").Str() == "subagent"
		if dir := path.Dir(p.log.Path); p.subagent && path.Base(dir) != "chats" {
			id = path.Base(dir)
		}
		field.Keep(&p.log.Session, id)
		if p.log.Cwd == "" {
			field.Keep(&p.log.Cwd, r.Get("directories.0").Str())
		}
	}
	for _, message := range r.First("messages", "$set.messages").Array() {
		p.message(message)
	}
}

func (p *parser) message(m transcript.Value) {
	p.log.Time = field.Time(m.Get("timestamp"))
	if m.Get("type").Str() == "user" {
		p.said(m.Get("id").Str(), field.Text(m.Get("content")))
		return
	}
	if m.Get("type").Str() == "info" {
		p.informed(m.Get("id").Str(), m.Get("content").Str())
	}
	if m.Get("type").Str() == "gemini" && !p.subagent {
		// A reply is a string. History that is restated or made up is a list of parts.
		p.log.Draft(m.Get("id").Str(), m.Get("content").Str())
		p.replied = p.log.Time
	}
	sent := p.log.Time
	for _, use := range m.Get("toolCalls").Array() {
		p.log.Discard()
		c := p.call(use)
		c.Time = sent
		if t := field.Time(use.Get("timestamp")); !t.IsZero() {
			p.log.Time, p.replied = t, t
		}
		p.busy = p.busy || !p.log.Knows(c.ID)
		res := result(c.Kind, use)
		if strings.HasSuffix(res.Output, "modified by a hook before execution.") {
			p.log.Revise(c)
		}
		if id := p.log.Claim(c); res.Outcome != transcript.Open {
			p.log.Finish(id, res)
		}
	}
}

// informed handles what Gemini CLI tells the person of their own commands.
func (p *parser) informed(id, text string) {
	file, shared := strings.CutPrefix(text, "Conversation shared to ")
	switch {
	case shared:
		p.log.Saved(id, "/chat share", file)
	case strings.HasPrefix(text, "Empty GEMINI.md created."):
		p.log.Saved(id, "/init", path.Join(p.log.Cwd, "GEMINI.md"))
	}
}

// said handles the text of a user message.
func (p *parser) said(id, text string) {
	const typed = "I ran the following shell command:\n```sh\n"
	if text != "" {
		p.log.Speak()
	}
	switch {
	case strings.HasPrefix(text, "<session_context>"):
		if p.log.Cwd == "" {
			field.Keep(&p.log.Cwd, field.Between(text, "**Workspace Directories:**\n  - ", "\n"))
		}
	case strings.HasPrefix(text, typed):
		command := strings.NewReplacer(`\\`, `\`, "\\`", "`").Replace(field.Between(text, typed, "\n```\n"))
		p.log.Claim(transcript.Call{
			ID: id, Tool: "run_shell_command", Kind: transcript.Shell, Command: command,
			Typed: true, Outcome: transcript.Ran, Ended: p.log.Time,
		})
	case text != "" && !p.subagent:
		if p.busy {
			p.endTurn()
		}
		p.log.BeginTurn()
	}
}

// endTurn ends the turn at the model's last message. That looks like one whose
// calls have yet to come, until the person does something.
func (p *parser) endTurn() {
	now := p.log.Time
	p.busy, p.log.Time = false, p.replied
	p.log.EndTurn()
	p.log.Time = now
}

func (p *parser) call(use transcript.Value) transcript.Call {
	c := toolCall(use.Get("name").Str(), use.Get("args"), p.log.Cwd)
	c.ID = use.Get("id").Str()
	// Only the display name tells the server from the tool, and not at first.
	if c.Kind == transcript.Passive && strings.HasSuffix(use.Get("displayName").Str(), " MCP Server)") {
		c.Kind = transcript.MCP
	}
	return c
}

// toolCall describes one use of a tool.
func toolCall(tool string, args transcript.Value, cwd string) transcript.Call {
	c := transcript.Call{Tool: tool, Kind: transcript.Passive}
	switch c.Tool {
	case "run_shell_command":
		c.Kind, c.Command = transcript.Shell, args.Get("command").Str()
		c.Cwd = field.Abs(cwd, args.First("dir_path", "directory").Str())
		return c
	case "write_file", "replace", "edit":
		c.Kind, c.Changes = transcript.File, field.Changed(cwd, unescaped(args.Get("file_path").Str()))
		return c
	case "web_fetch":
		c.Kind, c.Args = transcript.Network, field.Args(args)
		for word := range strings.FieldsSeq(args.Get("prompt").Str()) {
			if field.HasAnyPrefix(word, "http://", "https://") && len(c.Args) < 16 {
				c.Args = append(c.Args, word)
			}
		}
		return c
	}
	if strings.HasPrefix(c.Tool, "mcp_") {
		c.Kind = transcript.MCP
	}
	c.Args = field.Args(args)
	return c
}

// unescaped reads a path as the file tools do, to which %20 is a space.
func unescaped(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}
