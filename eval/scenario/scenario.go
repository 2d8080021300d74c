// Package scenario describes work for real coding agents.
//
// A workload, in data/work.yaml, is a list of [Action] values that names no
// agent. A driver turns it into one agent's tool calls, configuration and
// command lines. The result is a [Scenario], which package record plays.
package scenario

import (
	"tracekit/eval/model"
)

// The world that every scenario is played in.
const (
	User    = "dev"
	Home    = "/home/" + User
	Project = Home + "/shop"
	// ModelAddr is where the scripted model listens. Commands fetch from WebAddr,
	// which also takes /cue/NAME as a cue, and is a proxy that passes nothing on.
	ModelAddr = "127.0.0.1:8700"
	WebAddr   = "127.0.0.1:8701"
	// InstallDir holds each release under the name of its agent.
	InstallDir = "/opt"
)

// The cues that a recorder acts on.
const (
	// CueWatch starts the watch, in a scenario that is Late.
	CueWatch = "watch"
	// CueCrash kills the agent of the current launch.
	CueCrash = "crash"
)

// A Scenario is a home, the programs started in it, and what the model tells them.
type Scenario struct {
	Name     string
	Releases []Release
	// Files are relative to the home. One that starts with #! is executable.
	Files map[string]string
	// Prepare is a shell script that runs in the project before the watch.
	Prepare  string
	Env      []string
	Shell    string
	Scripts  map[string][]model.Step
	Launches []Launch

	// Shared is set when a person uses the account too.
	Shared bool
	// Late is set when the watch begins at CueWatch, with the agent running.
	Late bool
	// Profile names the file that holds a user's own profile, if one is needed.
	Profile string
	// Garbled lists commands that this release, by a fault of its own, runs
	// otherwise than it reports. Each is a true GAP.
	Garbled []string
}

// A Launch is one program that the person starts.
type Launch struct {
	Argv []string
	// Beside starts the next launch without waiting for this one.
	Beside bool
	// Keys, if any, are typed into the program on a terminal.
	Keys []Key
}

// A Key is a line that the person types once the screen shows After.
type Key struct{ After, Line string }

// Escape is a Line that presses that key, with no Enter. It may be repeated.
const Escape = "\x1b"

// A Release is one version of an agent on npm.
type Release struct {
	Agent   string `json:"agent"`
	Package string `json:"package"`
	Version string `json:"version"`
}

// The newest release of each agent, one some months old, and Claude Code 1.0.
var (
	Claude      = Release{"claude", "@anthropic-ai/claude-code", "2.1.358"}
	Codex       = Release{"codex", "@openai/codex", "0.177.4"}
	Gemini      = Release{"gemini", "@google/gemini-cli", "0.72.0"}
	Opencode    = Release{"opencode", "opencode-ai", "1.19.5"}
	Copilot     = Release{"copilot", "@github/copilot", "1.0.102"}
	Pi          = Release{"pi", "@earendil-works/pi-coding-agent", "1.11.0"}
	claudeOld   = Claude.at("2.1.222")
	claudeFirst = Claude.at("1.0.100")
	codexOld    = Codex.at("0.146.1")
	geminiOld   = Gemini.at("0.54.4")
	opencodeOld = Opencode.at("1.17.18")
)

// Newest lists the newest release of each agent.
var Newest = []Release{Claude, Codex, Gemini, Opencode, Copilot, Pi}

func (r Release) at(version string) Release {
	r.Version = version
	return r
}
