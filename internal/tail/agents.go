package tail

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tracekit/agent"
	"tracekit/agent/messages"
	"tracekit/internal/glob"
	"tracekit/transcript"
)

// unnamed is the agent of plain messages when no layout is given.
const unnamed = "generic"

// agents lists every agent, in the order in which they are tried on a file.
func agents(layouts map[string]transcript.Layout) ([]*transcript.Agent, error) {
	all := slices.Clone(agent.All())
	for _, name := range slices.Sorted(maps.Keys(layouts)) {
		layout := layouts[name]
		if err := messages.Validate(layout); err != nil {
			return nil, fmt.Errorf("profile %s: %w", name, err)
		}
		if len(layout.Files)+len(layout.Tools) > 0 {
			all = append(all, messages.Agent(name, layout))
		}
	}
	return append(all, messages.Agent(unnamed, transcript.Layout{})), nil
}

// agentOf returns the agent that writes such a record, or nil. The users' own
// agents write alike, so among those that fit, one whose files are so named
// comes first.
func (t *Tailer) agentOf(path string, record transcript.Value) (first *transcript.Agent) {
	named := func(pattern string) bool {
		return glob.Match(strings.Replace(pattern, "~/", "**/", 1), path)
	}
	for _, a := range t.agents {
		if !a.Detect(record) {
			continue
		}
		if slices.ContainsFunc(a.Files.Transcripts, named) {
			return a
		}
		if first == nil {
			first = a
		}
	}
	return first
}

// inHome returns the patterns that apply in a home, relative to it.
func inHome(patterns []string) []string {
	return append(after("~/", patterns), inProject(patterns)...)
}

// inProject returns the patterns that apply in a working directory, relative to it.
func inProject(patterns []string) []string { return after("**/", patterns) }

// inSystem returns the absolute patterns, relative to the root.
func inSystem(patterns []string) []string { return after("/", patterns) }

func after(prefix string, patterns []string) (rests []string) {
	for _, pattern := range patterns {
		if rest, ok := strings.CutPrefix(pattern, prefix); ok {
			rests = append(rests, rest)
		}
	}
	return rests
}

// sharedRule returns the rule to read a settings file by. Several agents may read
// one file, as Claude Code and Copilot CLI do .mcp.json. Whichever of them led to
// it, the first in the list parses it for all.
func (t *Tailer) sharedRule(path string, r *rule) *rule {
	if r.role != asSettings {
		return r
	}
	matches := func(pattern string) bool { return glob.Match(pattern, path) }
	var readers []*transcript.Agent
	for _, a := range t.agents {
		if a == r.agent || slices.ContainsFunc(a.Files.Settings, matches) {
			readers = append(readers, a)
		}
	}
	if len(readers) < 2 {
		return r
	}
	shared := *r
	shared.agent, shared.sharers = readers[0], nil
	for _, a := range readers[1:] {
		shared.sharers = append(shared.sharers, a.Name)
	}
	return &shared
}
