package claude

import (
	"strings"

	"tracekit/internal/field"
	"tracekit/transcript"
)

func (p *parser) finish(r transcript.Value, block transcript.Value) {
	id := p.log.Latest(block.Get("tool_use_id").Str())
	if id == "" {
		return
	}
	if !p.log.Knows(id) { // 2.1.152 to 2.1.162 may write a result one line above its call
		record, result := r.String(), block.String()
		p.log.Await(id, func() { p.finish(transcript.Parse(record), transcript.Parse(result)) })
		return
	}
	c, detail, failed := p.log.Call(id), r.Get("toolUseResult"), block.Get("is_error").Bool()
	shell := c != nil && c.Kind == transcript.Shell
	var res transcript.Result
	if p.log.Outputs || failed || shell && !detail.IsObject() { // most of a transcript is this text
		res.Output = field.Text(block.Get("content"))
	}
	switch {
	case failed:
		res.Outcome, res.Exit = failure(r, res.Output, shell)
		ranFirst := r.Get("toolCallEnded").Str() == "stopped_during_run"
		res.Stopped = shell && res.Outcome == transcript.Interrupted && !ranFirst && stoppedByPerson(r, res.Output)
	case shell:
		res.Outcome = success(c, detail, res.Output)
	case c == nil:
		res.Outcome = transcript.Ran
	default:
		res.Outcome = transcript.Succeeded
		if detail.Get("status").Str() == "async_launched" {
			p.agents[c.ID] = true
		}
	}
	p.log.Finish(id, res)
}

// success judges a command that Claude Code reported no error for.
func success(c *transcript.Call, detail transcript.Value, text string) transcript.Outcome {
	switch {
	case c.Tool == "Monitor", detail.Get("backgroundTaskId").Str() != "":
		return transcript.Background
	case detail.Get("interrupted").Bool():
		return transcript.Interrupted
	case detail.Get("returnCodeInterpretation").Str() != "":
		return transcript.Ran
	case detail.IsObject():
		return transcript.Succeeded
	}
	// Subagents' records can lack the details, which leaves only the text.
	if strings.HasPrefix(text, "Command ") && strings.Contains(text, "background") && strings.Contains(text, "ID: ") {
		return transcript.Background
	}
	for part := range strings.FieldsFuncSeq(c.Command, func(r rune) bool { return strings.ContainsRune("|&;(\n", r) }) {
		switch program, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(part), "git "), " "); program {
		case "grep", "egrep", "fgrep", "rg", "find", "diff", "cmp", "test", "[":
			return transcript.Ran // exit status 1 of these is not called an error
		}
	}
	return transcript.Succeeded
}

// failure judges an error. Only the start of its text is read, because the
// rest is the command's own output.
func failure(r transcript.Value, text string, shell bool) (transcript.Outcome, int) {
	if code, ok := field.Number(text, "Exit code "); ok && shell {
		if _, rest, _ := strings.Cut(text, "\n"); field.HasAnyPrefix(rest, "Command timed out", "[Request interrupted") {
			return transcript.Failed, 0 // the code is Claude Code's, not the process's
		}
		return transcript.Exited, code
	}
	inner, wrapped := strings.CutPrefix(text, "<tool_use_error>")
	switch {
	case r.Get("toolCallEnded").Str() == "stopped_during_run":
		return transcript.Interrupted, 0
	case r.Get("permissionDecision.decision").Str() == "reject":
		return transcript.Denied, 0
	case field.HasAnyPrefix(inner, "Cancelled", "Sibling tool call", "Error: Streaming fallback", "Streaming fallback",
		"[Request interrupted", "[Tool call interrupted", "Interrupted by user"):
		return transcript.Interrupted, 0
	case stoppedByPerson(r, text) && !shell:
		return transcript.Failed, 0
	case stoppedByPerson(r, text):
		return transcript.Interrupted, 0
	case r.Get("toolDenialKind").Str() != "", field.HasAnyPrefix(text, "Permission to use ", "Permission for this ",
		"Claude requested permissions", "This command requires approval", "PreToolUse:"):
		return transcript.Denied, 0
	case wrapped && !strings.HasPrefix(inner, "Error calling tool"):
		return transcript.Rejected, 0
	}
	return transcript.Failed, 0
}

// stoppedByPerson reports whether the person refused a call or stopped it as it
// ran. Version 2.1.222 records the two alike, and later ones add toolCallEnded.
func stoppedByPerson(r transcript.Value, text string) bool {
	return r.Get("toolDenialKind").Str() == "user-rejected" || strings.HasPrefix(text, "The user doesn't want to")
}

// notified handles the notice that a background command or subagent has ended.
func (p *parser) notified(text string) {
	if !strings.HasPrefix(text, "<task-notification>") {
		return
	}
	id := p.log.Latest(field.Between(text, "<tool-use-id>", "</tool-use-id>"))
	status := field.Between(text, "<status>", "</status>")
	if status == "" || status == "running" {
		return
	}
	delete(p.agents, id)
	if c := p.log.Call(id); c == nil || c.Kind != transcript.Shell || c.Final() {
		return
	}
	// The summary quotes the model's description of the command before the code.
	res := transcript.Result{Outcome: transcript.Ran}
	summary := field.Between(text, "<summary>", "</summary>")
	summary = summary[strings.LastIndexByte(summary, '"')+1:]
	for _, prefix := range []string{" completed (exit code ", " failed with exit code "} {
		if code, ok := field.Number(summary, prefix); ok && !strings.Contains(summary, ": ") {
			res = transcript.Result{Outcome: transcript.Exited, Exit: code}
		}
	}
	p.log.Finish(id, res)
}
