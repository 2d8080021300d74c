package livetest

import (
	"fmt"
	"strings"
	"time"

	"tracekit/sensor"
	"tracekit/transcript"
)

// firstPID is above any real one, so that every scripted process counts as dead.
const firstPID = 1 << 23

// An Agent is a scripted Claude Code.
type Agent struct {
	process
	session, file string
	calls         int
}

type process struct {
	host       *Host
	id, parent sensor.ProcessID
}

func (p process) fork() process {
	p.host.processes++
	id := sensor.ProcessID{PID: firstPID + p.host.processes, Start: uint64(p.host.processes)}
	child := process{p.host, id, p.id}
	child.do(sensor.Effect{Kind: sensor.Fork})
	return child
}

func (p process) do(e sensor.Effect) {
	p.host.happen(func() {
		e.Time, e.UID, e.Process, e.Parent = time.Now(), User.UID, p.id, p.parent
		p.host.effects = append(p.host.effects, e)
	})
}

func (p process) exec(path string, argv ...string) {
	p.do(sensor.Effect{Kind: sensor.Exec, Path: path, Argv: argv, Cwd: User.Home + "/app"})
}

// Exit ends the process.
func (p process) Exit() { p.do(sensor.Effect{Kind: sensor.Exit}) }

// StartAgent starts an agent with a new session.
func (h *Host) StartAgent() *Agent {
	a := &Agent{process: process{host: h}.fork()}
	a.session = fmt.Sprint("s", a.id.Start)
	a.file = User.Home + "/.claude/projects/-home-dev-app/" + a.session + ".jsonl"
	a.exec("/opt/claude/bin/claude", "claude")
	a.do(sensor.Effect{Kind: sensor.Write, Path: a.file})
	a.log(transcript.Opened, nil)
	return a
}

func (a *Agent) log(kind transcript.EntryType, call *transcript.Call) {
	a.host.happen(func() {
		a.host.entries = append(a.host.entries, transcript.Entry{
			Type: kind, Agent: "claude", Home: User.Home, Session: a.session, Time: time.Now(), Call: call,
			File: a.file, Rel: strings.TrimPrefix(a.file, User.Home+"/"),
		})
	})
}

// report writes a call down around its work.
func (a *Agent) report(call transcript.Call, outcome transcript.Outcome, work func()) {
	a.calls++
	call.Agent, call.Session, call.ID = "claude", a.session, fmt.Sprint(a.session, "c", a.calls)
	call.Time, call.Outcome = time.Now(), transcript.Open
	open := call
	a.log(transcript.Called, &open)
	work()
	call.Outcome, call.Ended = outcome, time.Now()
	a.log(transcript.Called, &call)
}

// Run runs a simple command, and reports it.
func (a *Agent) Run(command string) {
	call := transcript.Call{Tool: "Bash", Kind: transcript.Shell, Command: command}
	a.report(call, transcript.Exited, func() { a.Hide(command) })
}

// Hide runs a simple command, and leaves it out of the transcript.
func (a *Agent) Hide(command string) {
	shell := a.fork()
	shell.exec("/usr/bin/bash", "/bin/bash", "-c",
		"shopt -u extglob 2>/dev/null || true && eval '"+command+"' < /dev/null && pwd -P >| /tmp/claude-1-cwd")
	program, argv := shell.fork(), strings.Fields(command)
	program.exec("/usr/bin/"+argv[0], argv...)
	program.Exit()
	shell.Exit()
}

// Write changes a file with a file tool, and reports it.
func (a *Agent) Write(path string) {
	call := transcript.Call{Tool: "Write", Kind: transcript.File, Changes: []transcript.Change{{Path: path}}}
	a.report(call, transcript.Succeeded, func() { a.do(sensor.Effect{Kind: sensor.Write, Path: path}) })
}

// EndTurn says that every call so far is written down.
func (a *Agent) EndTurn() { a.log(transcript.TurnEnded, nil) }
