// Package pi reads the sessions of pi.
//
// A session is a JSON Lines file: a header, then entries that form a tree. A
// call is a toolCall block in an assistant's message, and its result is a
// toolResult message. Calls on every branch ran, so the tree is ignored. The
// format is in the package's docs/session-format.md.
package pi

import (
	"net/url"
	"path"
	"strings"

	"tracekit/internal/field"
	"tracekit/internal/glob"
	"tracekit/transcript"
)

func detect(r transcript.Value) bool {
	switch r.Get("type").Str() {
	case "session":
		return r.Get("id").IsString() && r.Get("cwd").IsString()
	case "message":
		return r.Get("parentId").Exists() && r.Get("message.role").IsString()
	}
	return false
}

type parser struct{ log *transcript.Log }

func (p *parser) Parse(r transcript.Value) {
	p.log.Time = field.Time(r.Get("timestamp"))
	if r.Get("type").Str() == "session" {
		field.Keep(&p.log.Session, r.Get("id").Str())
		field.Keep(&p.log.Cwd, r.Get("cwd").Str())
	}
	switch message := r.Get("message"); message.Get("role").Str() {
	case "assistant":
		p.assistant(r.Get("id").Str(), message)
	case "toolResult":
		p.finish(message)
	case "bashExecution":
		p.typed(r.Get("id").Str(), message)
	}
}

func (p *parser) assistant(entry string, message transcript.Value) {
	stop, called := message.Get("stopReason").Str(), false
	if stop == "error" || stop == "aborted" { // pi runs none of the calls in such a reply
		return
	}
	for _, block := range message.Get("content").Array() {
		if block.Get("type").Str() == "toolCall" {
			called = true
			p.log.Claim(p.call(p.log.Renew(block.Get("id").Str(), entry), block))
		}
	}
	if !called {
		p.log.Draft("", field.Text(message.Get("content")))
		p.log.EndTurn()
	}
}

// call describes one use of a tool, by the model or by its script.
func (p *parser) call(id string, use transcript.Value) transcript.Call {
	c := transcript.Call{ID: id, Tool: use.Get("name").Str(), Kind: transcript.Passive}
	switch args := use.Get("arguments"); c.Tool {
	case "bash":
		c.Kind, c.Command = transcript.Shell, args.Get("command").Str()
	case "write", "edit":
		c.Kind, c.Changes = transcript.File, field.Changed(p.log.Cwd, p.expand(args.Get("path").Str()))
	case "codemode":
	default:
		if server, ok := field.MCPName(c.Tool); ok {
			c.Kind, c.Server = transcript.MCP, server
		}
		c.Args = field.Args(args)
	}
	return c
}

// expand reads a file URL or a leading ~ as pi's file tools do.
func (p *parser) expand(name string) string {
	if u, err := url.Parse(name); err == nil && strings.HasPrefix(name, "file://") {
		return u.Path
	}
	rest, ok := strings.CutPrefix(name, "~/")
	if !ok {
		return name
	}
	home, _, _ := strings.Cut(p.log.Path, "/.pi/")
	if original, _ := glob.SplitHome(p.log.Cwd, home); original != "" { // the transcript may be a copy
		home = original
	}
	return path.Join(home, rest)
}

func (p *parser) finish(message transcript.Value) {
	id := p.log.Latest(message.Get("toolCallId").Str())
	if nested := message.Get("nestedCalls"); nested.IsObject() {
		p.scripted(id, nested)
	}
	p.log.Finish(id, result(p.log.Call(id), message.Get("isError").Bool(), field.Text(message.Get("content"))))
}

// scripted notes the calls that a script made, which its result lists. Past its
// limits pi leaves out calls, or their arguments.
func (p *parser) scripted(id string, nested transcript.Value) {
	script := p.log.Call(id)
	if script == nil {
		return
	}
	began, whole := script.Time, nested.Get("complete").Bool()
	for _, use := range nested.Get("calls").Array() {
		if !use.Get("arguments").Exists() {
			whole = false
			continue
		}
		c := p.call(id+strings.TrimPrefix(use.Get("id").Str(), transcript.Given(id)), use)
		c.Time = began
		res := result(&c, use.Get("status").Str() == "error", use.Get("error").Str())
		if use.Get("status").Str() == "unfinished" {
			res.Outcome = transcript.Interrupted
		}
		p.log.Finish(p.log.Claim(c), res)
	}
	if !whole {
		p.log.Amend(id, func(c *transcript.Call) { c.Computed = true })
	}
}

// result judges a tool's result. Pi ends the text of a failed command with a
// line of its own.
func result(c *transcript.Call, failed bool, text string) transcript.Result {
	res := transcript.Result{Outcome: transcript.Failed, Output: text}
	last := text[strings.LastIndexByte(text, '\n')+1:]
	code, exited := field.Number(last, "Command exited with code ")
	switch {
	case !failed:
		res.Outcome = transcript.Succeeded
	case exited && c != nil && c.Kind == transcript.Shell:
		res.Outcome, res.Exit = transcript.Exited, code
	case field.HasAnyPrefix(last, "Command aborted", "Operation aborted"):
		res.Outcome = transcript.Interrupted
	case strings.HasPrefix(text, "Validation failed for tool"), text == "spawn E2BIG":
		res.Outcome = transcript.Rejected
	}
	return res
}

// typed notes a command that the person typed, which is written when it ends.
func (p *parser) typed(id string, message transcript.Value) {
	c := transcript.Call{
		ID: id, Tool: "bash", Kind: transcript.Shell, Command: message.Get("command").Str(),
		Typed: true, Outcome: transcript.Interrupted, Ended: p.log.Time,
	}
	if exit := message.Get("exitCode"); exit.IsNumber() {
		c.Outcome, c.Exit = transcript.Exited, exit.Int()
	}
	p.log.Claim(c)
}
