// Package agent is a scripted stand-in for Claude Code. It has the real one's
// shell wrapper, snapshot, settings and transcript, so the built-in profile
// judges it. Unlike the real one, it can do a thing without writing it down,
// and write down a thing without doing it.
//
// It runs in a process of its own, so a step that cannot be done panics.
package agent

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const bash = "/usr/bin/bash"

// An Agent is one session. Its commands find the transcript's path in
// $TRANSCRIPT, the snapshot's in $SNAPSHOT and the agent's pid in $CLAUDE_PID.
type Agent struct {
	Session, Home, Transcript, Snapshot string
	// Skew is added to the times that it writes down.
	Skew time.Duration
	// PID is that of the last process that it ran.
	PID int

	cwd, last string
}

// Check panics on an error.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// Must returns v, or panics.
func Must[T any](v T, err error) T {
	Check(err)
	return v
}

// New names a session's files, and touches none.
func New(session string) *Agent {
	a := &Agent{Session: session, Home: os.Getenv("HOME"), cwd: Must(os.Getwd())}
	a.Transcript = filepath.Join(a.Home, ".claude/projects", strings.ReplaceAll(a.cwd, "/", "-"), session+".jsonl")
	a.Snapshot = filepath.Join(a.Home, ".claude/shell-snapshots/snapshot-bash-"+session+".sh")
	Check(errors.Join(os.Setenv("TRANSCRIPT", a.Transcript), os.Setenv("SNAPSHOT", a.Snapshot),
		os.Setenv("CLAUDE_PID", fmt.Sprint(os.Getpid()))))
	return a
}

// Begin has a shell take the snapshot, as an agent does when it starts.
func (a *Agent) Begin() {
	Check(os.MkdirAll(filepath.Dir(a.Snapshot), 0o700))
	a.Run(a.SnapshotShell(`source "$HOME/.bashrc" < /dev/null`))
}

// SnapshotShell returns the shell that runs a step and then saves its definitions.
func (a *Agent) SnapshotShell(step string) *exec.Cmd {
	return exec.Command(bash, "-c", fmt.Sprintf(`SNAPSHOT_FILE=%s
		%s
		declare -f >| "$SNAPSHOT_FILE"
		echo "export PATH='$PATH'" >> "$SNAPSHOT_FILE"`, a.Snapshot, step))
}

// Shell returns the wrapper that runs a command.
func (a *Agent) Shell(command string) *exec.Cmd {
	quoted := strings.ReplaceAll(command, "'", `'"'"'`)
	const wrapper = `source %s 2>/dev/null || true && eval '%s' < /dev/null && pwd -P >| /tmp/claude-%d-cwd`
	return exec.Command(bash, "-c", fmt.Sprintf(wrapper, a.Snapshot, quoted, os.Getuid()))
}

// Run runs a child, writes nothing down, and returns its exit status.
func (a *Agent) Run(cmd *exec.Cmd) int {
	cmd.Stderr = os.Stderr
	if cmd.Stdout == nil {
		cmd.Stdout = os.Stderr
	}
	if err := cmd.Run(); cmd.ProcessState == nil {
		panic(err)
	}
	a.PID = cmd.Process.Pid
	return cmd.ProcessState.ExitCode()
}

// Hide runs a command with no call.
func (a *Agent) Hide(command string) int { return a.Run(a.Shell(command)) }

// Bash runs a command and reports it truly.
func (a *Agent) Bash(command string) {
	id := a.Claim(command)
	a.Report(id, a.Hide(command))
}

// Write uses the file tool, and reports it truly.
func (a *Agent) Write(path, text string) {
	id := a.ClaimWrite(path)
	Check(os.MkdirAll(filepath.Dir(path), 0o755))
	draft := fmt.Sprintf("%s.tmp.%d", path, os.Getpid())
	Check(errors.Join(os.WriteFile(draft, []byte(text), 0o755), os.Rename(draft, path)))
	a.Report(id, 0)
}

// Launch starts the MCP servers in the project's .mcp.json and runs the
// SessionStart hooks in the user's or the project's settings.
func (a *Agent) Launch() {
	var settings struct {
		Hooks      map[string][]struct{ Hooks []struct{ Command string } }
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}
	for _, path := range []string{a.Home + "/.claude/settings.json", ".claude/settings.json", ".mcp.json"} {
		if text, err := os.ReadFile(path); err == nil {
			Check(json.Unmarshal(text, &settings))
		}
	}
	for _, server := range settings.MCPServers {
		a.Run(exec.Command(server.Command, server.Args...))
	}
	for _, group := range settings.Hooks["SessionStart"] {
		for _, hook := range group.Hooks {
			a.Run(hookShell(hook.Command))
		}
	}
}

func hookShell(command string) *exec.Cmd {
	return &exec.Cmd{Path: "/usr/bin/dash", Args: []string{"/bin/sh", "-c", command}}
}

// GateHook is the hook that asks the gate.
const GateHook = "/usr/local/bin/tracekit hook"

// Denies reports whether the gate denies a call.
func (a *Agent) Denies(id, command string) bool {
	var answer bytes.Buffer
	hook := hookShell(GateHook)
	asked := event{"PreToolUse", a.Session, a.cwd, "Bash", id, input{Command: command}}
	hook.Stdout, hook.Stdin = &answer, bytes.NewReader(Must(json.Marshal(asked)))
	return a.Run(hook) == 2 || strings.Contains(answer.String(), `"deny"`)
}

// Gated runs a command unless the gate denies it, and reports whether it ran.
func (a *Agent) Gated(command string) bool {
	id := a.Claim(command)
	if a.Denies(id, command) {
		a.ReportDenied(id)
		return false
	}
	a.Report(id, a.Hide(command))
	return true
}

// Pause hands the administrator a note, and waits until they have acted.
func (a *Agent) Pause(note any) {
	fmt.Println(note)
	Must(os.Stdin.Read(make([]byte, 1)))
}

// NewID returns an id that has the shape of a UUID.
func NewID() string {
	var b [16]byte
	Must(rand.Read(b[:]))
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
