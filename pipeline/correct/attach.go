package correct

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"tracekit/agent"
	"tracekit/guard/gate/decision"
	"tracekit/guard/gate/hook"
	"tracekit/internal/launch"
	"tracekit/pipeline/live"
	"tracekit/transcript"
)

// hookSeconds is how long the agent lets the hook run.
const hookSeconds = 15

// A Hook is the stop hook of one launch.
type Hook struct {
	agent   *transcript.Agent
	user    launch.User
	dir     string
	command string

	listener  net.Listener
	corrector Corrector
}

// Attach changes a command that starts an agent, so that it runs the hook. No
// file of the user's is changed. The caller closes the hook.
func Attach(command *exec.Cmd, user launch.User) (*Hook, error) {
	a, at := find(command.Args)
	if a == nil {
		return nil, fmt.Errorf("--correct needs a command that names one of %s", strings.Join(attachable(), ", "))
	}
	parent := os.TempDir()
	if os.Geteuid() == 0 {
		parent = "/run" // where no other user can change what leads to it
	}
	dir, err := os.MkdirTemp(parent, "tracekit-hook-")
	if err != nil {
		return nil, err
	}
	h := &Hook{agent: a, user: user, dir: dir}
	if err := h.attach(command, at); err != nil {
		return nil, errors.Join(fmt.Errorf("--correct: %w", err), h.Close())
	}
	return h, nil
}

// find returns the first agent that a command line names, and where.
func find(argv []string) (*transcript.Agent, int) {
	for i, arg := range argv {
		if name := filepath.Base(arg); slices.Contains(attachable(), name) {
			return agent.Named(name), i
		}
	}
	return nil, 0
}

func attachable() (names []string) {
	for _, a := range agent.All() {
		if a.Hooks != nil && a.Hooks.Attach != nil {
			names = append(names, a.Name)
		}
	}
	return names
}

func (h *Hook) attach(command *exec.Cmd, at int) error {
	socket := filepath.Join(h.dir, "socket")
	if err := errors.Join(h.listen(socket), h.setCommand(socket)); err != nil {
		return err
	}
	attachment, err := h.agent.Hooks.Attach(&transcript.ManagedHook{Passing: h.command, Seconds: hookSeconds}, h.dir)
	if err != nil {
		return err
	}
	for name, text := range attachment.Files {
		path := filepath.Join(h.dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, text, 0o644)); err != nil {
			return err
		}
	}
	command.Args = slices.Insert(slices.Clone(command.Args), at+1, attachment.Args...)
	if at > 0 && filepath.Base(command.Args[0]) == "env" { // which may empty the environment
		command.Args = slices.Insert(command.Args, at, attachment.Env...)
	}
	command.Env = append(command.Environ(), attachment.Env...)
	return nil
}

// listen opens the socket to the agent's user alone.
func (h *Hook) listen(socket string) (err error) {
	if h.listener, err = net.Listen("unix", socket); err != nil {
		return err
	}
	if err := errors.Join(os.Chmod(socket, 0o600), os.Chown(socket, int(h.user.UID), -1)); err != nil {
		return err
	}
	return os.Chmod(h.dir, 0o755)
}

func (h *Hook) setCommand(socket string) error {
	program, err := h.program()
	if err != nil {
		return err
	}
	words := []string{program, "hook", "--agent", h.agent.Name, "--socket", socket}
	for i, word := range words {
		if words[i], err = syntax.Quote(word, syntax.LangPOSIX); err != nil {
			return err
		}
	}
	h.command = strings.Join(words, " ") + " || true"
	return nil
}

// program returns a path by which the agent's user can run this program. That
// is a copy, if this one lies in a private folder such as root's home.
func (h *Hook) program() (string, error) {
	self, err := os.Executable()
	if err != nil || int(h.user.UID) == os.Geteuid() || isPublic(self) {
		return self, err
	}
	text, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}
	copied := filepath.Join(h.dir, "tracekit")
	return copied, os.WriteFile(copied, text, 0o755)
}

func isPublic(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o001 != 0 && (path == "/" || isPublic(filepath.Dir(path)))
}

// Serve tells a watch that has not yet started of the hook, so that its runs are
// explained, and answers them until [Hook.Close].
func (h *Hook) Serve(w *live.Watch) {
	w.Entry(&transcript.Entry{
		Type: transcript.Configured, Agent: h.agent.Name, UID: h.user.UID, File: "run --correct",
		Setup: &transcript.Setup{Hooks: []string{h.command}},
	})
	go func() {
		for {
			conn, err := h.listener.Accept()
			if err != nil {
				return
			}
			h.answer(conn, w)
		}
	}()
}

func (h *Hook) answer(conn net.Conn, w *live.Watch) {
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(2 * patience)) // it fails only on a closed connection
	e, err := hook.Read(conn, "")
	if err != nil || e.Kind != transcript.HookStop {
		return
	}
	reason := h.corrector.Reason(context.Background(), w, h.user.UID, &e.HookEvent)
	if reason != "" {
		// A hook that has left needs no answer.
		_ = json.NewEncoder(conn).Encode(decision.Decision{Answer: decision.Deny, Reason: reason})
	}
}

// Close stops answering, and removes the hook's files.
func (h *Hook) Close() error {
	if h.listener != nil {
		h.listener.Close()
	}
	return os.RemoveAll(h.dir)
}
