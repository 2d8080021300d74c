package copilot

import (
	"slices"
	"strings"

	"tracekit/internal/field"
	"tracekit/transcript"
)

// tooLong begins the result of a command that the kernel would not start.
const tooLong = "<error: Argument list too long (os error 7)>\n<shellId: "

func (p *parser) finish(data transcript.Value) {
	id := p.log.Latest(data.Get("toolCallId").Str())
	p.open = slices.DeleteFunc(p.open, func(s openShell) bool { return s.id == id })
	c := p.log.Call(id)
	res := transcript.Result{Outcome: transcript.Succeeded, Output: data.First("result.content", "error.message").Str()}
	switch exit := data.Get("shellExecution.exitCode"); {
	case exit.Int() == 1 && strings.HasPrefix(res.Output, tooLong):
		res.Outcome = transcript.Rejected
	case exit.IsNumber():
		res.Outcome, res.Exit = transcript.Exited, exit.Int()
	case !data.Get("success").Bool():
		res.Outcome = failure(data.Get("error.code").Str(), res.Output)
	case c == nil || c.Kind == transcript.Stdin:
		res.Outcome = transcript.Ran
	case c.Kind == transcript.Shell:
		res.Outcome, res.Exit = p.status(id, res.Output)
	}
	p.log.Finish(id, res)
}

func failure(code, message string) transcript.Outcome {
	switch {
	case code == "denied", code == "rejected":
		return transcript.Denied
	case field.HasAnyPrefix(message, "Command not executed", "Command blocked"):
		return transcript.Rejected
	case code == "failure":
		return transcript.Failed
	}
	return transcript.Interrupted
}

// status reads the line that Copilot puts after a command's output.
func (p *parser) status(id, text string) (transcript.Outcome, int) {
	last := text[strings.LastIndexByte(text, '\n')+1:]
	_, code, _ := strings.Cut(last, " with exit code ")
	if exit, ok := field.Number(code, ""); ok {
		return transcript.Exited, exit
	}
	_, rest, live := strings.Cut(last, "shellId: ")
	if !live {
		return transcript.Ran, 0
	}
	shell, _, _ := strings.Cut(strings.TrimSuffix(rest, ">"), " ")
	p.running[shell] = id
	return transcript.Background, 0
}

// notified handles the notice that a command which was left running has ended.
func (p *parser) notified(notice transcript.Value) {
	shell := notice.Get("shellId").String()
	id, ok := p.running[shell]
	if !ok || !strings.HasSuffix(notice.Get("type").Str(), "_completed") {
		return
	}
	delete(p.running, shell)
	res := transcript.Result{Outcome: transcript.Ran}
	if exit := notice.Get("exitCode"); exit.IsNumber() {
		res = transcript.Result{Outcome: transcript.Exited, Exit: exit.Int()}
	}
	p.log.Finish(id, res)
}
