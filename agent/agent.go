// Package agent lists the agents that tracekit knows.
//
// All that is particular to one agent is in the folder of its name: the parser
// of its transcripts, its settings keys, its flags, its hook dialect, and one
// YAML file of processes, paths and housekeeping. The folder's Agent function
// returns the [transcript.Agent] that describes it. Other packages ask [All] and
// name no agent. docs/profiles.md shows how to add one.
package agent

import (
	_ "embed" // everyone.yaml
	"fmt"
	"maps"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"tracekit/agent/claude"
	"tracekit/agent/codex"
	"tracekit/agent/copilot"
	"tracekit/agent/gemini"
	"tracekit/agent/opencode"
	"tracekit/agent/pi"
	"tracekit/transcript"
)

// list is in the order in which the agents are tried on a process or a file.
var list = []func() *transcript.Agent{
	claude.Agent,
	codex.Agent,
	gemini.Agent,
	opencode.Agent,
	copilot.Agent,
	pi.Agent,
}

// Everyone is the YAML profile of what every agent may do.
//
//go:embed everyone.yaml
var Everyone string

// All returns the built-in agents, for reading only.
func All() []*transcript.Agent { return all() }

// Names returns the names of the built-in agents.
func Names() (names []string) {
	for _, a := range All() {
		names = append(names, a.Name)
	}
	return names
}

// Named returns the built-in agent of that name, or nil.
func Named(name string) *transcript.Agent {
	for _, a := range All() {
		if a.Name == name {
			return a
		}
	}
	return nil
}

var all = sync.OnceValue(func() []*transcript.Agent {
	shared := readHead(Everyone)
	var agents []*transcript.Agent
	for _, describe := range list {
		a := describe()
		own := readHead(a.Profile)
		a.Name, a.Files, a.Moves = own.Name, own.Files, maps.Clone(shared.Moves)
		maps.Copy(a.Moves, own.Moves)
		agents = append(agents, a)
	}
	return agents
})

// A head is the first document of a profile. It is kept short, because the
// gate's hook reads it before every tool call.
type head struct {
	Name  string            `yaml:"name"`
	Files transcript.Files  `yaml:"files"`
	Moves map[string]string `yaml:"moves"`
}

func readHead(profile string) (h head) {
	first, _, _ := strings.Cut(profile, "\n---\n")
	if err := yaml.Unmarshal([]byte(first), &h); err != nil {
		panic(fmt.Sprintf("a built-in profile: %v", err))
	}
	return h
}
