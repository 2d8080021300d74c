package transcript

import (
	"path"
	"strings"
)

// A Layout describes the transcripts of an agent that logs plain OpenAI,
// DeepSeek or Anthropic messages, one to a line. It is part of a user's profile.
type Layout struct {
	// Files are glob patterns, absolute or relative to the home. "**" stands
	// for any number of folders.
	Files []string `yaml:"files"`
	// Tools says what each tool does, by name. One not listed is Passive.
	Tools map[string]Tool `yaml:"tools"`
}

// Patterns returns Files as [Files] spells them.
func (l *Layout) Patterns() []string {
	var patterns []string
	for _, file := range l.Files {
		if !path.IsAbs(file) {
			file = path.Join("~", strings.TrimPrefix(file, "~/"))
		}
		patterns = append(patterns, path.Clean(file))
	}
	return patterns
}

// A Tool says what one of an agent's tools does and which of its arguments
// hold what. An argument inside another is named with dots, as "options.path".
type Tool struct {
	Kind Kind `yaml:"kind"`
	// Command names the shell text or argv array of a Shell or Stdin tool. The
	// default is "command" or "cmd".
	Command string `yaml:"command"`
	// Path names the file or files of a File tool. The default is "path"
	// or "file_path".
	Path string `yaml:"path"`
	// To names the new path of a File tool that moves its file.
	To string `yaml:"to"`
	// Removes marks a File tool that deletes its file.
	Removes bool `yaml:"removes"`
	// Cwd names the working directory.
	Cwd string `yaml:"cwd"`
	// Exit names the exit code in a result that is a JSON object. The default
	// is the first of "exit_code", "returncode" and "exitCode".
	Exit string `yaml:"exit"`
}
