package tail

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"tracekit/agent"
	"tracekit/transcript"
	"tracekit/transcript/setup"
)

// A Launch is the start of an agent. It says where the agent's configuration
// is: in its working directory, and on its command line.
type Launch struct {
	Agent, Cwd string
	UID        uint32
	Time       time.Time
	// Flags come from [Flags].
	Flags []transcript.Flag
	// Env is its environment, which only a live watch knows.
	Env []string
	// Nested is set below another agent. What a call gives an agent is the watched
	// party's choice and explains nothing, so then Flags and Env are empty.
	Nested bool
}

// Flags returns the configuration on the command line of the agent of that name.
func Flags(name string, argv []string) []transcript.Flag {
	if a := agent.Named(name); a != nil && a.Flags != nil {
		return a.Flags(argv)
	}
	return nil
}

// Configure emits what the launch's flags and variables make the agent run. It reads only
// files that its user may read, and one that cannot be read explains nothing.
func (l Launch) Configure(emit func(*transcript.Entry)) {
	a, user := agent.Named(l.Agent), &home{uid: l.UID, watched: true}
	if a == nil {
		return
	}
	send := func(file string, setup *transcript.Setup, err error) {
		if err == nil {
			emit(&transcript.Entry{
				Type: transcript.Configured, Agent: l.Agent, UID: l.UID, File: file, Time: l.Time, Setup: setup,
			})
		}
	}
	for _, flag := range slices.Concat(l.Flags, l.overrides(a)) {
		if flag.Text != "" {
			setup, err := a.Settings(flag.File, []byte(flag.Text))
			send(fmt.Sprintf("the command line (%.4x)", sha256.Sum256([]byte(flag.Text))), setup, err)
			continue
		}
		for _, file := range l.files(a, flag) {
			setup, err := user.settings(a, file)
			send(file, setup, err)
		}
	}
}

// overrides returns the settings that the environment gives, which are as good as flags.
func (l Launch) overrides(a *transcript.Agent) (flags []transcript.Flag) {
	for _, assignment := range l.Env {
		name, value, _ := strings.Cut(assignment, "=")
		if value != "" && slices.Contains(a.Overrides, name) {
			flags = append(flags, setup.JSONOrFile(value))
		}
	}
	return flags
}

// files returns the settings files that a flag names.
func (l Launch) files(a *transcript.Agent, flag transcript.Flag) (files []string) {
	name := filepath.Clean(cmp.Or(flag.Plugin, flag.File))
	if !filepath.IsAbs(name) {
		name = filepath.Join(cmp.Or(l.Cwd, "/"), name)
	}
	if flag.Plugin == "" {
		return []string{name}
	}
	for _, pattern := range a.Files.InPlugin {
		matches, _ := doublestar.Glob(os.DirFS(name), pattern) // a folder that is missing holds nothing
		for _, match := range matches[:min(len(matches), maxConfigs)] {
			files = append(files, filepath.Join(name, match))
		}
	}
	return files
}
