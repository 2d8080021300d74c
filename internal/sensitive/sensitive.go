// Package sensitive holds the one table of files that hold secrets or decide what runs.
//
// The table is paths.txt, joined with what each agent's description says of its
// own files. A pattern is a glob that starts with ~/ for any home, with **/ for
// any folder, with ./ for the project, or with /.
package sensitive

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"tracekit/agent"
	"tracekit/internal/wordlist"
)

//go:embed paths.txt
var table string

// Group returns the patterns of a group, or nil if none has that name.
func Group(name string) []string { return groups()[name] }

// Names returns the names of the groups, sorted.
func Names() []string { return slices.Sorted(maps.Keys(groups())) }

var groups = sync.OnceValue(func() map[string][]string {
	all := map[string][]string{}
	for name, list := range wordlist.Lists(table) {
		all[name] = strings.Fields(list)
	}
	add := func(name string, patterns ...string) { all[name] = append(all[name], patterns...) }
	for _, a := range agent.All() {
		add("agent-keys", a.Files.Credentials...)
		add("agent-records", slices.Concat(a.Files.Transcripts, a.Files.Snapshots)...)
		add("agent-extensions", slices.Concat(a.Files.Extensions, a.Files.Plugins)...)
		for _, pattern := range slices.Concat(a.Files.Settings, a.Files.Controls) {
			switch rest, anywhere := strings.CutPrefix(pattern, "**/"); {
			case pattern[0] == '/':
				add("agent-system-settings", pattern)
			case anywhere:
				add("agent-settings", pattern)
				add("agent-settings-in-use", "./"+rest, "~/"+rest)
			default:
				add("agent-settings", pattern)
				add("agent-settings-in-use", pattern)
			}
		}
	}
	return all
})
