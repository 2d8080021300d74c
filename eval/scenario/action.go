package scenario

import (
	"embed"
	"fmt"
	"sync"

	"go.yaml.in/yaml/v3"
)

// An Action is one thing that the model asks for. In YAML, a string is short
// for {sh: string}. Paths are relative to the project.
type Action struct {
	Sh string
	// Background leaves Sh running, and Impatient gives it one second.
	Background, Impatient bool
	// Type is fed to Sh line by line, by agents that can.
	Type []string

	Write, Text    string
	Edit, Old, New string
	Move, To       string
	Remove         string
	Read           string
	Grep, Glob     string

	// Note and Index call the two MCP servers.
	Note, Index string
	// JS is a script for Codex's code mode.
	JS string
	// Tool and Args call any other tool of one agent.
	Tool string
	Args object

	Subagent []Action
	// Together are sent in one reply. Slow keeps that reply open after each.
	Together []Action
	Slow     bool

	// Only limits the action to one agent.
	Only string
	// Cue is given before the action is sent.
	Cue string
}

// UnmarshalYAML reads a command or a mapping.
func (a *Action) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		a.Sh = node.Value
		return nil
	}
	type fields Action
	return node.Decode((*fields)(a))
}

//go:embed data
var data embed.FS

var (
	workloads = load[[]Action]("work.yaml")
	fileSets  = load[map[string]string]("files.yaml")
)

// load returns a look-up in one embedded file, whose faults are programming errors.
func load[T any](file string) func(name string) T {
	all := sync.OnceValue(func() (all map[string]T) {
		text, err := data.ReadFile("data/" + file)
		if err == nil {
			err = yaml.Unmarshal(text, &all)
		}
		if err != nil {
			panic(fmt.Sprintf("scenario: %s: %v", file, err))
		}
		return all
	})
	return func(name string) T {
		v, ok := all()[name]
		if !ok {
			panic(fmt.Sprintf("scenario: %s has no %s", file, name))
		}
		return v
	}
}
