// Package profile describes each agent's behaviour as data.
//
// A [Profile] says how to recognise an agent's process, how it wraps shell
// commands, where its transcripts are, and which of its effects are housekeeping.
// The built-in profiles are the YAML files under agent/. An administrator's
// file extends the profile of the same name, or adds an agent.
//
// Patterns are of three kinds. A path pattern is a glob in which ** crosses
// folders, a leading ~ is the user's home, and a leading ! excepts. A text
// pattern matches a whole string, and its * matches anything. An argv pattern
// is a list of text patterns split at spaces, in which {a,b} is a choice and
// ... stands for any number of arguments.
package profile

import (
	"path"
	"slices"
	"strings"
	"time"

	"tracekit/claim/runner"
	"tracekit/reconcile/shell"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A Profile describes one agent.
type Profile struct {
	Name string `yaml:"name"`
	// Process recognises the agent itself.
	Process []Process `yaml:"process"`
	// Personas are the other programs that its executable runs as, by argv[0].
	Personas []string `yaml:"personas"`
	// Daemon matches the command line with which it serves later launches, and
	// Unrecorded one with which the person tells it to keep no transcript.
	Daemon     Argvs `yaml:"daemon"`
	Unrecorded Argvs `yaml:"unrecorded"`
	// Briefs are the files that it writes for a subagent which keeps no transcript.
	// That one works in the file's folder, until the file is removed.
	Briefs Paths `yaml:"briefs"`
	// Manages matches one that only manages its installation or settings, and asks no model.
	Manages Argvs `yaml:"manages"`
	// Files is read into Transcripts and Setup, and is empty after that.
	Files transcript.Files `yaml:"files"`
	// Transcripts are the files that the agent keeps its calls in.
	Transcripts Paths `yaml:"transcripts"`
	// Messages describes them, for an agent that logs plain tool-call messages.
	Messages *transcript.Layout `yaml:"messages"`
	// SharedStore says that every running agent writes the same transcript file.
	SharedStore bool `yaml:"shared_store"`
	// Wait is how long after a process ends its call may still be written.
	Wait time.Duration `yaml:"wait"`
	// Undo says that the person can have it put back the files that its file tools
	// changed. It does that in place, while those tools rename a draft.
	Undo bool `yaml:"undo"`
	// FillsWorkTrees says that it copies and links files into a Git work tree that
	// it has made. Its file tools must differ from that by renaming a draft.
	FillsWorkTrees bool `yaml:"fills_worktrees"`
	// Buffers is how long it may hold a record in memory, where a kill loses it.
	Buffers time.Duration `yaml:"buffers"`

	Shell Shell `yaml:"shell"`
	// Setup are the files that configure hooks and MCP servers, or that the
	// agent's shells source. A call that changes one taints it.
	Setup Paths `yaml:"setup"`

	// Startup are the files that every new shell reads. They are tainted likewise.
	Startup Paths `yaml:"startup"`
	// Moves names the environment variables that move one of its folders.
	Moves map[string]string `yaml:"moves"`

	// Writes are the paths that the agent's own process may change. Folders are
	// those where it may only make and remove directories, and Removes those
	// that it may only remove.
	Writes  Paths `yaml:"writes"`
	Folders Paths `yaml:"folders"`
	Removes Paths `yaml:"removes"`
	// Outputs are the options of its command line that name a file for it to write.
	Outputs []string `yaml:"outputs"`
	// Housekeeping are the processes that the agent starts for itself.
	Housekeeping []*Rule `yaml:"housekeeping"`
	// Runners add to the table of programs that claims are judged by, for every agent.
	Runners []runner.Runner `yaml:"runners"`
}

// A Process is an executable with the arguments that make it an agent.
type Process struct {
	Exe Paths `yaml:"exe"`
	// Argv, if given, must match, and Not must not.
	Argv Argvs `yaml:"argv"`
	Not  Argvs `yaml:"not"`
}

// Shell describes how an agent runs a command.
type Shell struct {
	// Forms are the wrappers that the agent puts around a command.
	Forms []shell.Form `yaml:"forms"`
	// Embeds are how it gives a command to other programs.
	Embeds []Embedding `yaml:"embeds"`
	// Bare says that it may also pass a command to the shell unwrapped.
	Bare bool `yaml:"bare"`
	// Key is the environment variable that holds a call's id.
	Key string `yaml:"key"`
	// RecordsAtExit says that a command is written down only when it ends.
	RecordsAtExit bool `yaml:"records_at_exit"`
	// StatesCwd says that a call gives the folder in which its command starts.
	StatesCwd bool `yaml:"states_cwd"`
	// Stdin says that the agent can type into a running command.
	Stdin bool `yaml:"stdin"`
	// Resolves says that it runs a script, and its interpreter, by their full paths.
	Resolves bool `yaml:"resolves"`
	// StandIns are the programs that run in place of a command's own.
	StandIns map[string][]string `yaml:"stand_ins"`
	// Guards are the command lines that run before a command's program, and may refuse it.
	Guards map[string][]string `yaml:"guards"`
	// Writes are the paths that the wrapper itself changes.
	Writes Paths `yaml:"writes"`
}

// Recognise returns the profile of the agent that an Exec or Running started, or nil.
func Recognise(profiles []*Profile, e *sensor.Effect) *Profile {
	if e.Script != "" && e.Script == e.Path {
		return nil // the source names a #! script in place of its interpreter
	}
	for _, p := range profiles {
		if len(e.Argv) > 0 && slices.Contains(p.Personas, e.Argv[0]) {
			continue
		}
		for _, m := range p.Process {
			if m.matches(e.Path, e.Argv) {
				return p
			}
		}
	}
	return nil
}

// IsDaemon reports whether an Exec or Running is of an agent that serves later launches.
func IsDaemon(profiles []*Profile, e *sensor.Effect) bool {
	p := Recognise(profiles, e)
	return p != nil && p.Daemon.Match(e.Argv)
}

// OutputsOf returns the files that an agent was told to write when it started.
func (p *Profile) OutputsOf(e *sensor.Effect) (files []string) {
	for i, arg := range e.Argv {
		option, file, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(e.Argv) {
			file = e.Argv[i+1]
		}
		if file != "" && slices.Contains(p.Outputs, option) {
			if !path.IsAbs(file) {
				file = e.Cwd + "/" + file
			}
			files = append(files, path.Clean(strings.Clone(file)))
		}
	}
	return files
}

// EnvKeys returns the environment variables that the profiles use as join keys.
func EnvKeys(profiles []*Profile) []string {
	var keys []string
	for _, p := range profiles {
		if p.Shell.Key != "" && !slices.Contains(keys, p.Shell.Key) {
			keys = append(keys, p.Shell.Key)
		}
	}
	return keys
}
