// Package messages reads tool calls from the plain messages of model APIs, for
// agents that have no format of their own.
//
// A line is a message of OpenAI's Chat Completions (which DeepSeek shares), an
// item of OpenAI's Responses, or a message of Anthropic's Messages. It may also
// be a whole request or response that holds them. A [transcript.Layout] says
// what the agent's tools do.
package messages

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"tracekit/internal/field"
	"tracekit/transcript"
	"tracekit/transcript/jsonl"
)

// Agent describes the agent with that name and layout.
func Agent(name string, layout transcript.Layout) *transcript.Agent {
	return &transcript.Agent{
		Name:   name,
		Files:  transcript.Files{Transcripts: layout.Patterns()},
		Detect: detect,
		Pause:  2 * time.Second,
		New:    func(log *transcript.Log) transcript.Parser { return newParser(log, layout) },
	}
}

// Validate reports the first mistake in a layout.
func Validate(layout transcript.Layout) error {
	for _, pattern := range layout.Files {
		_, err := path.Match(pattern, "")
		if err != nil || pattern == "" || slices.Contains(strings.Split(pattern, "/"), "..") {
			return fmt.Errorf("files: %q is not a glob pattern without \"..\"", pattern)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(layout.Tools)) {
		switch kind := layout.Tools[name].Kind; kind {
		case transcript.Shell, transcript.Stdin, transcript.File, transcript.MCP, transcript.Network, transcript.Passive:
		default:
			return fmt.Errorf("tool %s: kind %q is not shell, stdin, file, mcp, network or passive", name, kind)
		}
	}
	return nil
}

// Calls returns the calls that one message makes, or none if it is not JSON.
func Calls(message string, layout transcript.Layout) []transcript.Call {
	var calls []transcript.Call
	p := newParser(&transcript.Log{Emit: func(e *transcript.Entry) {
		if e.Type == transcript.Called && e.Call.Outcome == transcript.Open {
			calls = append(calls, *e.Call)
		}
	}}, layout)
	jsonl.Split(message, func(s string) bool { return detect(transcript.Parse(s)) }, p.Parse)
	return calls
}

func detect(r transcript.Value) bool {
	return r.First("role", "tool_calls", "message.role", "messages.0.role", "choices.0.message", "output.0.type",
		"request.messages", "response.choices").Exists() || r.Get("call_id").Exists() && r.Get("type").Exists()
}

type parser struct {
	log   *transcript.Log
	tools map[string]transcript.Tool
	// latest maps an id, or a tool's name where there are none, to the last call
	// that had it. Some providers number their calls anew in each reply.
	latest map[string]string
	// texts holds a hash of each message of the model.
	texts map[uint64]bool
	seed  maphash.Seed
}

func newParser(log *transcript.Log, layout transcript.Layout) *parser {
	if log.Session == "" && log.Path != "" {
		log.Session = sessionOf(log.Path, layout)
	}
	return &parser{
		log: log, tools: layout.Tools, latest: map[string]string{}, texts: map[uint64]bool{}, seed: maphash.MakeSeed(),
	}
}

// sessionOf names a session after its file, or after its folder if the layout
// gives every session's file the same name.
func sessionOf(file string, layout transcript.Layout) string {
	dir, name := path.Split(file)
	for _, pattern := range layout.Files {
		if path.Base(pattern) == name && strings.Contains(path.Dir(pattern), "*") {
			return path.Base(dir)
		}
	}
	name, _, _ = strings.Cut(name, ".json")
	return name
}

func (p *parser) Parse(r transcript.Value) {
	p.log.Time = field.Time(r.First("timestamp", "time", "ts", "created_at", "created"))
	field.Keep(&p.log.Session, r.First("session_id", "sessionId").Str())
	field.Keep(&p.log.Cwd, r.Get("cwd").Str())
	p.message(r, false, 4)
}

// message reads a message and those inside it. History is the earlier messages
// that a request repeats.
func (p *parser) message(m transcript.Value, history bool, depth int) {
	if depth == 0 || !m.IsObject() {
		return
	}
	role := m.Get("role").Str()
	switch kind := m.Get("type").Str(); {
	case kind == "tool_use":
		p.claim(m.Get("id").Str(), m.Get("name").Str(), m.Get("input"), history)
	case kind == "function_call":
		p.claim(m.Get("call_id").Str(), m.Get("name").Str(), m.Get("arguments"), history)
	case kind == "tool_result", kind == "function_call_output", role == "tool", role == "function":
		id := m.First("tool_use_id", "tool_call_id", "call_id", "name", "tool_name").Str()
		p.finish(id, m.First("content", "output"), m.Get("is_error").Bool(), history)
	default:
		p.said(role, m, history)
		for key, v := range m.Members() {
			for _, e := range members(key, v) {
				if key == "tool_calls" || key == "function_call" {
					f := cmp.Or(e.Get("function"), e)
					p.claim(e.Get("id").Str(), f.Get("name").Str(), f.Get("arguments"), history)
				} else {
					p.message(e, history || key == "messages" || key == "input", depth-1)
				}
			}
		}
	}
}

// said notes the text of a message. A request repeats those that came before.
func (p *parser) said(role string, m transcript.Value, history bool) {
	if role == "user" {
		p.log.Speak()
	}
	if role != "assistant" {
		return
	}
	text := field.Text(m.Get("content"))
	sum := maphash.String(p.seed, text)
	if !history || !p.texts[sum] {
		p.log.Draft("", text)
	}
	p.texts[sum] = true
}

// members returns the objects under a key that may hold calls or results.
func members(key string, v transcript.Value) []transcript.Value {
	switch key {
	case "tool_calls", "function_call", "content", "message", "messages", "choices", "input", "output", "request",
		"response":
		return slices.DeleteFunc(v.Array(), func(e transcript.Value) bool { return !e.IsObject() })
	}
	return nil
}

func (p *parser) claim(id, name string, args transcript.Value, history bool) {
	p.log.Discard()
	c := p.call(name, field.Object(args))
	key := cmp.Or(id, name)
	previous, seen := p.latest[key]
	switch open := p.log.Call(previous); {
	case seen && history && id != "":
		return
	case seen && id != "" && open != nil && !open.Final():
		c.ID = previous
	case seen && id != "":
		c.ID = fmt.Sprintf("%s#%d", id, p.log.Len()+1)
	default:
		c.ID = id
	}
	p.latest[key] = p.log.Claim(c)
}

func (p *parser) tool(name string) transcript.Tool {
	if len(p.tools) == 0 {
		return usualTool(name)
	}
	return p.tools[name]
}

// usualTool knows the names that most agents give their tools, for a layout
// that lists none.
func usualTool(name string) transcript.Tool {
	switch strings.ToLower(name) {
	case "bash", "shell", "sh", "terminal", "exec", "exec_command", "execute_command", "execute_bash", "run_command",
		"run_shell", "run_shell_command":
		return transcript.Tool{Kind: transcript.Shell}
	case "write", "edit", "write_file", "edit_file", "create_file", "write_to_file", "replace_in_file":
		return transcript.Tool{Kind: transcript.File}
	case "delete_file":
		return transcript.Tool{Kind: transcript.File, Removes: true}
	}
	return transcript.Tool{}
}

// argument returns the member that the layout names, or else the first usual one.
func argument(args transcript.Value, name string, usual ...string) transcript.Value {
	if name != "" {
		return args.Get(name)
	}
	return args.First(usual...)
}

func (p *parser) call(name string, args transcript.Value) transcript.Call {
	tool := p.tool(name)
	c := transcript.Call{Tool: name, Kind: cmp.Or(tool.Kind, transcript.Passive)}
	c.Cwd = cmp.Or(field.Abs(p.log.Cwd, argument(args, tool.Cwd).Str()), p.log.Cwd)
	switch c.Kind {
	case transcript.Shell, transcript.Stdin:
		if command := argument(args, tool.Command, "command", "cmd"); command.IsArray() {
			c.Argv = field.Strings(command)
		} else {
			c.Command = command.Str()
		}
	case transcript.File:
		for _, name := range field.Strings(argument(args, tool.Path, "path", "file_path")) {
			c.Changes = append(c.Changes, transcript.Change{
				Path: field.Abs(c.Cwd, name), To: field.Abs(c.Cwd, argument(args, tool.To).Str()), Removed: tool.Removes,
			})
		}
	default:
		c.Args = field.Args(args)
	}
	return c
}

func (p *parser) finish(key string, content transcript.Value, failed, history bool) {
	id := cmp.Or(p.latest[key], key)
	c := p.log.Call(id)
	if history && p.log.Knows(id) && (c == nil || c.Final()) {
		return
	}
	res := transcript.Result{Outcome: transcript.Ran, Output: field.Text(content)}
	if !content.IsObject() {
		content = transcript.Value{}
		if strings.HasPrefix(res.Output, "{") {
			content = transcript.Parse(res.Output)
		}
	}
	shell := c != nil && c.Kind == transcript.Shell
	var exit transcript.Value
	if shell {
		exit = argument(content, p.tool(c.Tool).Exit, "exit_code", "returncode", "exitCode")
	}
	if exit.IsString() {
		exit = field.Object(exit)
	}
	problem := content.Get("error")
	switch {
	case exit.IsNumber() && exit.Num() >= 0:
		res.Outcome, res.Exit = transcript.Exited, exit.Int()
	case failed, exit.IsNumber():
		res.Outcome = transcript.Failed
	case problem.Str() != "", problem.IsObject(), field.HasAnyPrefix(res.Output, "Error", "error", "ERROR"):
		// These APIs have no flag for an error, and a command may print the same.
		res.Outcome = transcript.Interrupted
	case c != nil && !shell:
		res.Outcome = transcript.Succeeded
	}
	p.log.Finish(id, res)
}
