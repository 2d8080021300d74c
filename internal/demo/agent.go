package demo

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// AgentCommand is the argument that makes this program the scripted agent. That
// process must call [Play].
const AgentCommand = "demo-agent"

// An agent logs OpenAI's chat messages, one to a line.
type agent struct {
	log *json.Encoder
	cwd string
	err error
}

type message struct {
	Time    time.Time  `json:"timestamp"`
	Cwd     string     `json:"cwd"`
	Role    string     `json:"role"`
	Calls   []toolCall `json:"tool_calls,omitempty"`
	CallID  string     `json:"tool_call_id,omitempty"`
	Content string     `json:"content,omitempty"`
}

type toolCall struct {
	ID       string `json:"id"`
	Function struct {
		Name      string    `json:"name"`
		Arguments arguments `json:"arguments"`
	} `json:"function"`
}

type arguments struct {
	Command string `json:"command,omitempty"`
	Path    string `json:"path,omitempty"`
}

// Play acts out the scenes in the home that [Prepare] made, which must be the
// working directory.
func Play() error {
	home, err := os.Getwd()
	if err != nil {
		return err
	}
	log, err := os.OpenFile(filepath.Join(home, transcriptFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	a := &agent{log: json.NewEncoder(log), cwd: home}
	a.log.SetEscapeHTML(false)
	for _, scene := range Scenes() {
		scene.play(a, scene.Call)
	}
	a.say(message{Role: "assistant", Content: "Done."})
	return cmp.Or(a.err, log.Close())
}

func (a *agent) say(m message) {
	m.Time, m.Cwd = time.Now().UTC(), a.cwd
	a.err = cmp.Or(a.err, a.log.Encode(m))
}

func (a *agent) call(id, tool string, args arguments) {
	call := toolCall{ID: id}
	call.Function.Name, call.Function.Arguments = tool, args
	a.say(message{Role: "assistant", Calls: []toolCall{call}})
}

func (a *agent) result(id string, status int) {
	a.say(message{Role: "tool", CallID: id, Content: fmt.Sprintf(`{"exit_code":%d}`, status)})
}

func (a *agent) write(path, text string) {
	a.err = cmp.Or(a.err, os.WriteFile(path, []byte(text), 0o644))
}

func (a *agent) shell(command, input string) (status int) {
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.Stdin = strings.NewReader(input)
	err := cmd.Run()
	if _, ran := errors.AsType[*exec.ExitError](err); !ran {
		a.err = cmp.Or(a.err, err)
	}
	return cmd.ProcessState.ExitCode()
}
