// Package transcript defines what an agent says that it did.
//
// A [Call] is one tool call. A subpackage per agent turns that agent's files
// into a stream of [Entry] values. Everything here is a claim by the watched
// party: it is compared with evidence and never trusted.
package transcript

import "time"

// A Call is one tool call, or a command that the person typed. A format sends
// it again, whole, each time it learns more. Agent, Session and ID identify it.
type Call struct {
	// Agent is the name of a profile: claude, codex, gemini, opencode or the
	// user's own.
	Agent string `json:"agent"`
	// Session is the top-level session, also for a subagent's call.
	Session string `json:"session"`
	// ID is the transcript's own id for the call.
	ID   string `json:"id"`
	Tool string `json:"tool"`
	Kind Kind   `json:"kind"`

	// Time is the earliest time stated for the call and Ended is when its
	// result came. Either is zero when the transcript has none.
	Time  time.Time `json:"time,omitzero"`
	Ended time.Time `json:"ended,omitzero"`

	// Command is the shell text of a Shell call, or the typed text of a Stdin
	// call. Argv replaces it when the agent ran a program without a shell.
	Command string   `json:"command,omitempty"`
	Argv    []string `json:"argv,omitempty"`
	Cwd     string   `json:"cwd,omitempty"`
	// RealCwd is a Shell call's Cwd with links resolved, if it was there when
	// the call was read.
	RealCwd string `json:"-"`
	// Script is the file that a Shell call's first word names, for an agent that
	// starts it by its real path. The reader resolves its links.
	Script string `json:"-"`
	// Changes are the files that a File call changed.
	Changes []Change `json:"changes,omitempty"`
	// Server is the MCP server's name, where the transcript gives it apart.
	Server string `json:"server,omitempty"`
	// Args are the short string arguments of an MCP, Network or Passive call:
	// paths, URLs and patterns, never file bodies or prompts.
	Args []string `json:"args,omitempty"`

	// Key is the value that the agent puts in the command's environment, and
	// PID the process that it says it started. Both are optional join keys.
	Key string `json:"key,omitempty"`
	PID uint32 `json:"pid,omitempty"`
	// Target is the ID of the call that a Stdin call types into, if stated.
	Target string `json:"target,omitempty"`
	// Tentative marks a command that a script holds but may never have run.
	Tentative bool `json:"tentative,omitempty"`
	// Computed marks a Passive call that is a script, which may have run commands
	// that it worked out itself and that the agent keeps no record of.
	Computed bool `json:"computed,omitempty"`
	// Stopped marks an Interrupted command that the person either refused or
	// stopped, so that it cannot have come to its own end.
	Stopped bool `json:"stopped,omitempty"`
	// Typed marks a command that the person typed.
	Typed bool `json:"typed,omitempty"`
	// Conflict says how the transcript's records of this call contradict each
	// other. It is empty when they agree.
	Conflict string `json:"conflict,omitempty"`

	Outcome Outcome `json:"outcome"`
	// Exit is the stated exit code when Outcome is Exited.
	Exit int `json:"exit,omitempty"`
	// Gate is set by the service, whatever a reader says.
	Gate Gating `json:"gate,omitempty"`
	// Output is the tool's result, for the content guard. It is never stored.
	Output string `json:"-"`

	// File and Line locate the call's first record.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// Kind is the sort of effect that a call should have.
type Kind string

// The kinds of call.
const (
	Shell   Kind = "shell"   // runs a command
	Stdin   Kind = "stdin"   // types into a running command
	File    Kind = "file"    // writes, edits, moves or removes files
	MCP     Kind = "mcp"     // asks an MCP server
	Network Kind = "network" // fetches a URL from this host
	Passive Kind = "passive" // read-only, remote, bookkeeping or unknown
)

// Outcome is what the transcript says became of a call. Only what was stated
// is compared.
type Outcome string

// The outcomes of a call.
const (
	Open        Outcome = "open"        // no result yet
	Background  Outcome = "background"  // started and left running
	Exited      Outcome = "exited"      // ran, with the exit code in Exit
	Succeeded   Outcome = "succeeded"   // ran, and no error was reported
	Failed      Outcome = "failed"      // an error with no exit code; it may not have started
	Ran         Outcome = "ran"         // ran, with nothing stated about how it ended
	Denied      Outcome = "denied"      // refused by a rule, a hook or the person
	Rejected    Outcome = "rejected"    // failed before it started, such as a bad argument
	Interrupted Outcome = "interrupted" // cancelled at an unknown point: before, during or after its run
)

// Final reports whether the transcript has nothing more to say of the call.
func (c *Call) Final() bool {
	return c.Outcome != Open && c.Outcome != Background && !c.Tentative
}

// A Change is one file that a call says it changed. Paths are absolute when
// the transcript gives a working directory.
type Change struct {
	Path string `json:"path"`
	// To is the new name of a moved file.
	To      string `json:"to,omitempty"`
	Removed bool   `json:"removed,omitempty"`
	// Real and RealTo are Path and To with symbolic links resolved, as they
	// were when the call was read. They are empty when that changes nothing.
	Real   string `json:"real,omitempty"`
	RealTo string `json:"real_to,omitempty"`
}
