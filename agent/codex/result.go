package codex

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"tracekit/internal/field"
	"tracekit/transcript"
)

// timeoutStatus is what Codex reports for a command that it killed.
const timeoutStatus = 124

// exited is the result for an exit code. Codex makes one up when it kills a
// command or loses track of it.
func exited(code int, output string) transcript.Result {
	switch {
	case code < 0:
		return transcript.Result{Outcome: transcript.Interrupted, Output: output}
	case code == timeoutStatus:
		return transcript.Result{Outcome: transcript.Failed, Output: output}
	}
	return transcript.Result{Outcome: transcript.Exited, Exit: code, Output: output}
}

// output handles what a tool returned to the model.
func (p *parser) output(id string, output transcript.Value) {
	text := field.Text(output)
	if output.IsObject() && text == "" {
		text = output.Get("content").Str()
	}
	c := p.log.Call(id)
	res := transcript.Result{Outcome: transcript.Ran, Output: text}
	if c == nil || c.Kind == transcript.MCP || c.Kind == transcript.Passive && c.Target == "" {
		p.log.Finish(id, res)
		return
	}
	stated, process := status(text)
	switch {
	case c.Target != "": // the status is that of the command typed into
		if stated.Outcome == transcript.Exited {
			p.log.Finish(c.Target, transcript.Result{Outcome: stated.Outcome, Exit: stated.Exit})
		}
	case c.Kind == transcript.File && stated.Outcome == transcript.Exited:
		res.Outcome = transcript.Succeeded
		if stated.Exit != 0 {
			res.Outcome = transcript.Failed
		}
	case c.Kind != transcript.Stdin:
		res = stated
		if process != "" {
			p.running[process] = c.ID
		}
	}
	p.log.Finish(id, res)
}

// status reads the header that Codex writes before a command's output, or the
// error that it writes instead. It returns the id of a command still running.
func status(text string) (res transcript.Result, process string) {
	if strings.HasPrefix(text, "{") {
		if old := transcript.Parse(text); old.Get("metadata.exit_code").IsNumber() {
			return exited(old.Get("metadata.exit_code").Int(), old.Get("output").Str()), ""
		}
	}
	header, _, ok := strings.Cut(text, "\nOutput:")
	if ok && field.HasAnyPrefix(text, "Chunk ID:", "Wall time:", "Exit code:") {
		for line := range strings.SplitSeq(header, "\n") {
			for _, prefix := range []string{"Process exited with code ", "Exit code: "} {
				if code, ok := field.Number(line, prefix); ok {
					return exited(code, text), ""
				}
			}
			if process, ok := strings.CutPrefix(line, "Process running with session ID "); ok {
				return transcript.Result{Outcome: transcript.Background, Output: text}, process
			}
		}
		return transcript.Result{Outcome: transcript.Ran, Output: text}, ""
	}
	return transcript.Result{Outcome: refusal(text), Output: text}, ""
}

// refusal judges the error that took the place of a result.
func refusal(text string) transcript.Outcome {
	first, _, _ := strings.Cut(text, "\n")
	switch {
	case strings.Contains(first, "rejected by user"), strings.Contains(first, "Failed to create"):
		return transcript.Failed // the person may have refused a second try, outside the sandbox
	case strings.Contains(first, `{ message: "Rejected(`), strings.Contains(first, "rejected: "),
		strings.HasPrefix(first, "patch rejected"),
		strings.Contains(first, "blocked by PreToolUse hook"), strings.HasPrefix(first, "approval policy is"):
		return transcript.Denied
	case field.HasAnyPrefix(first, "apply_patch verification failed", "failed to parse function arguments",
		"unsupported "):
		return transcript.Rejected
	case strings.HasPrefix(first, "Success."):
		return transcript.Succeeded
	case field.HasAnyPrefix(first, "exec_command failed", "execution error", "failed in sandbox"):
		return transcript.Failed
	}
	return transcript.Interrupted // "aborted", or words that we do not know
}

func (p *parser) event(e transcript.Value) {
	switch e.Get("type").Str() {
	case "item_completed":
		item := e.Get("item")
		p.item(item.Get("type").Str(), item.Get("id").Str(), item, field.Time(e.Get("started_at_ms")))
	case "exec_command_end":
		p.item("CommandExecution", e.Get("call_id").Str(), e, time.Time{})
	case "patch_apply_end":
		p.item("FileChange", e.Get("call_id").Str(), e, time.Time{})
	case "mcp_tool_call_end":
		p.item("McpToolCall", e.Get("call_id").Str(), e, time.Time{})
	case "task_complete", "turn_complete", "turn_aborted":
		if e.Get("type").Str() == "turn_aborted" {
			p.log.Discard()
		}
		for _, s := range p.scripts {
			if s.end.IsZero() {
				s.end = p.log.Time
			}
		}
		if !p.subagent {
			p.log.EndTurn()
		}
	}
}

// item handles the record of something that ran.
func (p *parser) item(kind, id string, item transcript.Value, started time.Time) {
	c := transcript.Call{ID: p.log.Latest(id), Time: started}
	res := transcript.Result{Outcome: transcript.Succeeded}
	state := item.Get("status").Str()
	if state == "failed" || item.Get("success").String() == "false" || item.Get("result.Err").Exists() {
		res.Outcome = transcript.Failed
	}
	switch kind {
	case "CommandExecution":
		source := item.Get("source").Str()
		if source == "unified_exec_interaction" {
			return
		}
		c.Tool, c.Key, c.Cwd, c.Typed = "exec_command", id, directory(item.Get("cwd").Str()), source == "user_shell"
		setCommand(&c, item.Get("command"))
		if code := item.Get("exit_code"); code.IsNumber() {
			res = exited(code.Int(), item.Get("aggregated_output").Str())
		} else if res.Outcome == transcript.Succeeded {
			res.Outcome = transcript.Ran
		}
		if c.Typed {
			p.typed = c.Command
		}
	case "FileChange":
		c.Tool, c.Kind = "apply_patch", transcript.File
		for name, change := range item.Get("changes").Members() {
			c.Changes = append(c.Changes, transcript.Change{
				Path:    field.Abs(p.log.Cwd, name),
				To:      field.Abs(p.log.Cwd, change.Get("move_path").Str()),
				Removed: change.Get("type").Str() == "delete",
			})
		}
	case "McpToolCall":
		res.Output = field.Text(item.First("result.content", "result.Ok.content"))
		if invocation := item.Get("invocation"); invocation.Exists() {
			item = invocation
		}
		c.Kind, c.Server, c.Args = transcript.MCP, item.Get("server").Str(), field.Args(item.Get("arguments"))
		c.Tool = "mcp__" + c.Server + "__" + item.Get("tool").Str()
	default:
		return
	}
	if state == "declined" {
		res = transcript.Result{Outcome: transcript.Failed} // it may have run in the sandbox first
	}
	p.ran(c, res)
}

// ran joins an item to the call that asked for it, or makes it a call itself.
func (p *parser) ran(c transcript.Call, res transcript.Result) {
	id := c.ID
	if !p.log.Knows(id) {
		id = p.cover(&c)
	}
	switch asked := p.log.Call(id); {
	case id == "":
		if c.ID == "" {
			return
		}
		id = c.ID
		p.log.Claim(c)
	case asked == nil:
	case c.Kind == transcript.MCP:
		if asked.Kind != transcript.MCP { // old names do not tell
			p.log.Amend(id, func(a *transcript.Call) { a.Kind, a.Server = c.Kind, c.Server })
		}
	case claim(asked) == claim(&c):
		// A script may compute the folder, or run one command in several.
		if c.Cwd != "" && c.Cwd != asked.Cwd && id != c.ID {
			p.log.Amend(id, func(a *transcript.Call) { a.Cwd = c.Cwd })
		}
	case p.log.Rewritten && c.Kind == transcript.Shell && asked.Kind == c.Kind && !asked.Final():
		c.ID = id // the rollout has no other trace of what a hook did
		p.log.Revise(c)
	default:
		p.log.Contradict(id, "the record of what ran says: "+c.Summary())
	}
	p.log.Confirm(id, c.Key, res)
}

// claim is what a request and its item must agree on.
func claim(c *transcript.Call) string {
	if c.Argv == nil && c.Changes == nil {
		return string(c.Kind) + "\x00" + c.Command
	}
	var paths []string
	for _, change := range c.Changes {
		paths = append(paths, change.Path)
	}
	slices.Sort(paths)
	return strings.Join(slices.Concat([]string{string(c.Kind), c.Command}, c.Argv, slices.Compact(paths)), "\x00")
}

func directory(cwd string) string {
	if u, err := url.Parse(cwd); err == nil && u.Scheme == "file" {
		return u.Path
	}
	return cwd
}
