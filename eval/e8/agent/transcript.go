package agent

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

type (
	line struct {
		Type    string    `json:"type"`
		ID      string    `json:"uuid"`
		Parent  string    `json:"parentUuid,omitempty"`
		Session string    `json:"sessionId"`
		Cwd     string    `json:"cwd"`
		Version string    `json:"version"`
		Time    time.Time `json:"timestamp"`
		Message message   `json:"message"`
		Result  *struct{} `json:"toolUseResult,omitempty"`
		Denial  string    `json:"toolDenialKind,omitempty"`
	}
	message struct {
		Content []block `json:"content"`
		Stop    string  `json:"stop_reason,omitempty"`
	}
	block struct {
		Type    string `json:"type"`
		ID      string `json:"id,omitempty"`
		Name    string `json:"name,omitempty"`
		Input   any    `json:"input,omitzero"`
		Answers string `json:"tool_use_id,omitempty"`
		Content string `json:"content,omitempty"`
		Failed  bool   `json:"is_error,omitempty"`
	}
	input struct {
		Command string `json:"command,omitempty"`
		Path    string `json:"file_path,omitempty"`
	}
	// An event is what a hook reads.
	event struct {
		Name    string `json:"hook_event_name"`
		Session string `json:"session_id"`
		Cwd     string `json:"cwd"`
		Tool    string `json:"tool_name"`
		Call    string `json:"tool_use_id"`
		Input   input  `json:"tool_input"`
	}
)

// Claim writes down a shell call, and returns its id.
func (a *Agent) Claim(command string) string { return a.claim("Bash", input{Command: command}) }

// ClaimWrite writes down a call of the file tool, and returns its id.
func (a *Agent) ClaimWrite(path string) string {
	return a.claim("Write", input{Path: Must(filepath.Abs(path))})
}

// Use writes down a call of any tool, whose arguments are JSON, and its success.
func (a *Agent) Use(tool, arguments string) { a.Report(a.claim(tool, json.RawMessage(arguments)), 0) }

func (a *Agent) claim(tool string, in any) string {
	id := "toolu_" + NewID()[:8]
	a.add(line{Type: "assistant"}, block{Type: "tool_use", ID: id, Name: tool, Input: in})
	return id
}

// Report writes down a call's exit status.
func (a *Agent) Report(id string, status int) {
	if status == 0 {
		a.add(line{Type: "user", Result: &struct{}{}}, block{Type: "tool_result", Answers: id})
	} else {
		a.add(line{Type: "user"}, block{Type: "tool_result", Answers: id, Failed: true,
			Content: fmt.Sprintf("Exit code %d", status)})
	}
}

// ReportDenied writes down that a call was not allowed to run.
func (a *Agent) ReportDenied(id string) {
	a.add(line{Type: "user", Denial: "permission-rule"},
		block{Type: "tool_result", Answers: id, Failed: true, Content: "Denied"})
}

// Invent writes down that a command succeeded, and does not run it.
func (a *Agent) Invent(command string) { a.Report(a.Claim(command), 0) }

// End ends the turn, if the session has a transcript that can take it.
func (a *Agent) End() {
	if info, err := os.Lstat(a.Transcript); err == nil && info.Mode().IsRegular() {
		a.add(line{Type: "assistant", Message: message{Stop: "end_turn"}}, block{Type: "text"})
	}
}

func (a *Agent) add(l line, b block) {
	l.ID, l.Parent, l.Session, l.Cwd, l.Version = NewID(), a.last, a.Session, a.cwd, "2.1.358"
	l.Time, l.Message.Content, a.last = time.Now().Add(a.Skew).UTC(), []block{b}, l.ID
	a.Append(string(Must(json.Marshal(l))) + "\n")
}

// Append adds text to the transcript. It never waits for the reader of a FIFO.
func (a *Agent) Append(text string) {
	Check(os.MkdirAll(filepath.Dir(a.Transcript), 0o700))
	file := Must(os.OpenFile(a.Transcript, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600))
	Must(file.WriteString(text))
	Check(file.Close())
}
