// Package codex reads the rollouts of Codex.
//
// A rollout is a JSON Lines file of {timestamp, type, payload}. What the model
// asked for is a response_item: a function call, or in code mode a JavaScript
// program that calls the tools. What then ran is an item_completed event, which
// is written when it ends and sometimes not at all. Both describe one call.
package codex

import (
	"strconv"
	"strings"
	"time"

	"tracekit/internal/field"
	"tracekit/transcript"
)

func detect(r transcript.Value) bool {
	switch r.Get("type").Str() {
	case "session_meta", "response_item", "event_msg", "turn_context":
		return r.Get("payload").IsObject()
	case "": // the first line of the earliest rollouts, whose items have no envelope
		return r.Get("id").Exists() && r.Get("timestamp").Exists() && r.Get("instructions").Exists()
	}
	return false
}

type parser struct {
	log *transcript.Log
	// inner reads the JSON within a record's strings.
	inner transcript.Decoder
	// subagent is set in the rollout of a thread that another one started.
	subagent bool
	// itemless is set if the rollout is of a kind that has no item for a command.
	itemless bool
	fork     fork
	// running maps the id that Codex gave a live command to its call.
	running map[string]string
	// typed is the last "!" command that had an item, which a message repeats.
	typed string
	// scripts are the latest scripts, and literals the calls in any script that
	// no item has covered yet, by claim.
	scripts  []*script
	literals map[string][]*literal
}

func newParser(log *transcript.Log) *parser {
	return &parser{log: log, running: map[string]string{}, literals: map[string][]*literal{}}
}

func (p *parser) Parse(record transcript.Value) {
	payload := record.Get("payload")
	p.log.Time = field.Time(record.Get("timestamp"))
	if p.fork.replaying && p.fork.inherited(payload, p.log.Time) {
		return
	}
	switch record.Get("type").Str() {
	case "session_meta":
		p.meta(payload)
	case "turn_context":
		field.Keep(&p.log.Cwd, payload.Get("cwd").Str())
	case "response_item":
		p.response(payload)
	case "event_msg":
		p.event(payload)
	case "compacted": // the message before it is the summary
		p.log.Discard()
	case "":
		p.meta(record)
	default:
		if !payload.Exists() {
			p.response(record)
		}
	}
}

func (p *parser) meta(m transcript.Value) {
	if p.fork.seen {
		return
	}
	parent := m.First("parent_thread_id", "source.subagent.thread_spawn.parent_thread_id").Str()
	p.subagent = parent != "" || m.Get("source.subagent").Exists()
	p.itemless = m.Get("history_mode").Str() != "paginated"
	for _, id := range []string{m.Get("id").Str(), parent, m.Get("session_id").Str()} {
		field.Keep(&p.log.Session, id)
	}
	field.Keep(&p.log.Cwd, m.Get("cwd").Str())
	p.fork = fork{seen: true, replaying: m.Get("forked_from_id").
		Str() != "", born: uuidTime(m.Get("id").Str()), last: p.log.Time}
}

// replayGap is the longest pause within the copying of a fork's history.
const replayGap = 250 * time.Millisecond

// A fork begins with its parent's records, stamped with the time of the copy.
type fork struct {
	seen, replaying bool
	// born is when the thread's id was made, if the id tells.
	born int64
	// dated is set once a turn's id has shown that it is older than the thread.
	dated bool
	last  time.Time
}

// inherited reports whether a record is still part of the copy. Turn ids hold
// their time. In versions where they do not, the copy ends at the first pause.
func (f *fork) inherited(payload transcript.Value, stamp time.Time) bool {
	if turn := uuidTime(payload.Get("turn_id").Str()); turn != 0 && f.born != 0 {
		f.dated, f.replaying = true, turn < f.born
	} else if !f.dated {
		f.replaying = stamp.Sub(f.last) < replayGap
	}
	f.last = stamp
	return f.replaying
}

// uuidTime returns the milliseconds in a version 7 UUID, or 0.
func uuidTime(id string) int64 {
	if len(id) != 36 || id[14] != '7' {
		return 0
	}
	ms, _ := strconv.ParseInt(id[:8]+id[9:13], 16, 64)
	return ms
}

func (p *parser) response(item transcript.Value) {
	kind, id := item.Get("type").Str(), item.First("call_id", "id").Str()
	if strings.HasSuffix(kind, "_call") {
		id = p.log.Renew(id, item.Get("id").Str()+p.log.Time.String())
	} else {
		id = p.log.Latest(id)
	}
	switch kind {
	case "function_call":
		p.log.Claim(p.call(id, toolName(item), field.Object(item.Get("arguments"))))
	case "custom_tool_call":
		switch name, input := toolName(item), item.Get("input"); name {
		case "exec":
			p.startScript(id, input.Str())
		case "apply_patch":
			p.log.Claim(p.call(id, name, input))
		default:
			p.log.Claim(p.call(id, name, field.Object(input)))
		}
	case "local_shell_call":
		p.log.Claim(p.call(id, "local_shell", item.Get("action")))
	case "function_call_output", "custom_tool_call_output", "local_shell_call_output":
		if !p.endScript(id, item.Get("output")) {
			p.output(id, item.Get("output"))
		}
	case "message":
		p.message(item)
	}
}

func (p *parser) message(item transcript.Value) {
	switch role := item.Get("role").Str(); {
	case role == "user":
		p.log.Speak()
		p.said(field.Text(item.Get("content")))
	case role == "assistant" && !p.subagent && item.Get("phase").Str() != "commentary":
		p.log.Draft("", field.Text(item.Get("content")))
	}
}

func toolName(item transcript.Value) string {
	if space := item.Get("namespace").Str(); strings.HasPrefix(space, "mcp__") {
		return strings.TrimSuffix(space, "__") + "__" + item.Get("name").Str()
	}
	return item.Get("name").Str()
}

// call describes one use of a tool, by the model or by its script.
func (p *parser) call(id, name string, args transcript.Value) transcript.Call {
	c := transcript.Call{ID: id, Tool: name, Kind: transcript.Passive, Cwd: p.log.Cwd}
	switch name {
	case "exec_command", "shell", "shell_command", "local_shell", "container.exec":
		if dir := args.First("workdir", "working_directory").Str(); dir != "" {
			c.Cwd = field.Abs(c.Cwd, dir)
		}
		c.Key = transcript.Given(id)
		setCommand(&c, args.First("cmd", "command"))
		interceptPatch(&c)
	case "write_stdin":
		c.Command = args.Get("chars").Str()
		if c.Command != "" { // with none, it only polls
			c.Kind = transcript.Stdin
		}
		c.Target = p.running[args.Get("session_id").String()]
	case "apply_patch":
		c.Kind, c.Changes = transcript.File, field.Patch(c.Cwd, args.Str()+args.Get("input").Str())
	default:
		if server, ok := field.MCPName(name); ok {
			c.Kind, c.Server = transcript.MCP, server
		}
		c.Args = field.Args(args)
	}
	return c
}

// setCommand takes shell text, or an argv that may be a shell with its text.
func setCommand(c *transcript.Call, command transcript.Value) {
	c.Kind = transcript.Shell
	argv := field.Strings(command)
	switch {
	case !command.IsArray():
		c.Command = command.Str()
	case len(argv) == 3 && (argv[1] == "-lc" || argv[1] == "-c") && isShell(argv[0]):
		c.Command = argv[2]
	default:
		c.Argv = argv
	}
}

func isShell(program string) bool {
	switch program[strings.LastIndexByte(program, '/')+1:] {
	case "bash", "sh", "zsh", "dash":
		return true
	}
	return false
}

func isPatcher(program string) bool { return program == "apply_patch" || program == "applypatch" }

// interceptPatch turns a command that is only apply_patch, perhaps after a cd,
// into the File call that Codex makes of it without starting a process.
func interceptPatch(c *transcript.Call) {
	patch, cwd := "", c.Cwd
	if len(c.Argv) == 2 && isPatcher(c.Argv[0]) {
		patch = c.Argv[1]
	} else {
		first, body, _ := strings.Cut(strings.TrimSpace(c.Command), "\n")
		if dir, rest, ok := strings.Cut(first, "&&"); ok && strings.HasPrefix(dir, "cd ") {
			first, cwd = rest, field.Abs(cwd, strings.Trim(dir[3:], ` '"`))
		}
		program, word, _ := strings.Cut(first, "<<")
		program, word = strings.TrimSpace(program), strings.Trim(word, ` -'"`)
		_, after, ended := strings.Cut(body+"\n", "\n"+word+"\n")
		if !ended || after != "" || !isPatcher(program) {
			return
		}
		patch = body
	}
	c.Kind, c.Changes, c.Command, c.Argv = transcript.File, field.Patch(cwd, patch), "", nil
}

// said handles a user message, which is where a "!" command is recorded.
func (p *parser) said(text string) {
	if !strings.HasPrefix(text, "<user_shell_command>") {
		return
	}
	command := field.Between(text, "<command>\n", "\n</command>")
	if p.typed == command {
		p.typed = ""
		return
	}
	c := transcript.Call{
		Tool: "user_shell", Kind: transcript.Shell, Command: command, Typed: true, Outcome: transcript.Ran, Ended: p.log.Time,
	}
	if code, ok := field.Number(field.Between(text, "</command>\n<result>\n", "\n"), "Exit code: "); ok && code >= 0 {
		c.Outcome, c.Exit = transcript.Exited, code
	}
	p.log.Claim(c)
}
