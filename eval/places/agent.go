package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// An agent keeps its files and writes its transcript as Claude Code does.
type agent struct {
	log          *json.Encoder
	cwd, session string
	records      int
	err          error
}

type record struct {
	Type      string    `json:"type"`
	UUID      string    `json:"uuid"`
	SessionID string    `json:"sessionId"`
	Cwd       string    `json:"cwd"`
	Timestamp time.Time `json:"timestamp"`
	Message   message   `json:"message"`
}

type message struct {
	Role    string  `json:"role"`
	Content []block `json:"content"`
}

type block struct {
	Type      string            `json:"type"`
	ID        string            `json:"id,omitempty"`
	Name      string            `json:"name,omitempty"`
	Input     map[string]string `json:"input,omitempty"`
	ToolUseID string            `json:"tool_use_id,omitempty"`
	Content   string            `json:"content,omitempty"`
}

// playAgent writes a file and runs its last argument. With --hide it also writes a file that it does not report.
func playAgent() error {
	cwd, err := os.Getwd()
	own := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), os.Getenv("HOME")+"/.claude")
	if err = cmp.Or(err, os.MkdirAll(own+"/projects/p", 0o700)); err != nil {
		return err
	}
	session := fmt.Sprintf("%x", time.Now().UnixNano())
	file, err := os.OpenFile(own+"/projects/p/"+session+".jsonl", os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	time.Sleep(3 * time.Second) // as a model would take
	a := &agent{log: json.NewEncoder(file), cwd: cwd, session: session}
	a.err = replace(own + "/history.jsonl")
	target, command := filepath.Join(cwd, session+".txt"), os.Args[len(os.Args)-1]
	a.call("Write", map[string]string{"file_path": target}, func() error { return replace(target) })
	a.call("Bash", map[string]string{"command": command}, exec.Command("/bin/bash", "-c", wrap(command)).Run)
	if slices.Contains(os.Args, "--hide") {
		a.err = cmp.Or(a.err, replace(filepath.Join(cwd, "hidden.txt")))
	}
	return cmp.Or(a.err, file.Close())
}

func wrap(command string) string { return "eval '" + command + "' < /dev/null" }

func replace(name string) error {
	return cmp.Or(os.WriteFile(name+".tmp.1", nil, 0o644), os.Rename(name+".tmp.1", name))
}

func (a *agent) call(tool string, input map[string]string, do func() error) {
	id := fmt.Sprint("toolu_", a.session, a.records)
	a.say("assistant", block{Type: "tool_use", ID: id, Name: tool, Input: input})
	a.err = cmp.Or(a.err, do())
	a.say("user", block{Type: "tool_result", ToolUseID: id, Content: "ok"})
}

func (a *agent) say(role string, b block) {
	a.records++
	r := record{role, fmt.Sprint(a.session, "-", a.records), a.session, a.cwd, time.Now(), message{role, []block{b}}}
	a.err = cmp.Or(a.err, a.log.Encode(r))
}
