package trust

import (
	"maps"
	"slices"
	"strings"

	"tracekit/internal/recent"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/shell"
	"tracekit/transcript"
)

// A source is one file of the set-up.
type source struct {
	// name is the file's path, from ~ if it lies in the home.
	name            string
	shell, included bool
	sources         []string
	entries         []*Entry
	// steering is nil unless it has an agent run something before each command.
	steering *steering
}

// Configure takes what a configuration or start-up file now says.
func (t *Trust) Configure(read *transcript.Entry) {
	t.configure(read)
	if read.Version != nil {
		t.host.observe(read.Version, t.contentOf(read))
	}
}

// contentOf returns what a file held, once its Setup has been taken.
func (t *Trust) contentOf(read *transcript.Entry) *Content {
	content := &Content{Digest: read.Version.Digest, Lines: read.Version.Lines}
	src := t.sources[read.File]
	switch {
	case content.Digest == "":
	case src != nil && src.shell:
		content.Parts = t.startup.Definitions(src.name)
	case read.Version.Settings:
		// Of settings, only what they make the agent run counts.
		content.Settings = true
		for i := 0; src != nil && i < len(src.entries); i++ {
			content.Parts = append(content.Parts, src.entries[i].key)
		}
		if src != nil && src.steering != nil {
			content.Parts = append(content.Parts, src.steering.key)
		}
		slices.Sort(content.Parts)
		content.Digest = transcript.Digest(content.Parts...)
	}
	return content
}

func (t *Trust) configure(read *transcript.Entry) {
	old := t.sources[read.File]
	if read.Setup == nil || old == nil && len(t.sources) >= maxFiles {
		return
	}
	src := &source{name: read.File, shell: read.Setup.Shell != "", sources: read.Setup.Sources}
	if read.Rel != "" && !strings.HasPrefix(read.Rel, "..") {
		src.name = "~/" + read.Rel
	}
	if read.Setup.Steers {
		src.steering = steeringOf(read)
		t.Watch(src.name)
	}
	src.entries, src.included = entriesOf(read, src.name), len(read.Setup.IncludedBy) > 0
	t.watchSource(src, read.Setup.Real)
	for _, name := range read.Setup.Scripts {
		t.scripts.Put(name, struct{}{}, maxFiles)
	}
	if src.shell {
		t.startup.Learn(src.name, read.Setup)
	} else {
		t.startup.Forget(src.name)
	}
	t.sources[read.File] = src
	if len(src.entries) == 0 && !src.shell && src.steering == nil {
		delete(t.sources, read.File)
	}
	if src.isListed() || old != nil && old.isListed() {
		t.list()
	}
}

func (src *source) isListed() bool { return len(src.entries) > 0 || src.steering != nil }

// list gathers the entries of all sources, and the sources that steer.
func (t *Trust) list() {
	t.entries, t.steerers = nil, nil
	for _, file := range slices.Sorted(maps.Keys(t.sources)) {
		src := t.sources[file]
		t.entries = append(t.entries, src.entries...)
		if src.steering != nil {
			t.steerers = append(t.steerers, src)
		}
	}
}

// watchSource watches a file, the one that it links to, and all that it names.
func (t *Trust) watchSource(src *source, target string) {
	for _, x := range src.entries {
		for _, file := range x.files {
			t.Watch(file)
		}
		if x.isHelper() && len(x.files) == 2 { // it names no file but its configuration, so any of its name may be run
			t.Watch(x.argv[0])
		}
	}
	if target != "" && len(t.real) < maxFiles {
		t.real[src.name] = target
		t.Watch(target)
	}
	for _, name := range src.sources {
		if !slices.Contains(t.sourced, name) {
			t.sourced = recent.Append(t.sourced, name, maxSourced)
			t.Watch(name)
		}
	}
	if src.shell || src.included {
		t.Watch(src.name)
	}
}

// ShellStartup returns what the user's start-up files and snapshots define and do.
func (t *Trust) ShellStartup() *shell.Startup { return &t.startup }

// KnowsOwnStartup reports whether any of the user's own start-up files has been read.
func (t *Trust) KnowsOwnStartup() bool {
	return t.anySource(func(src *source) bool { return src.shell && strings.HasPrefix(files.Base(src.name), ".") })
}

// IsShellFile reports whether path is a start-up file or snapshot that has been read.
func (t *Trust) IsShellFile(path string) bool {
	return t.anySource(func(src *source) bool { return src.shell && t.names(src.name, path) })
}

func (t *Trust) anySource(is func(*source) bool) bool {
	for _, src := range t.sources {
		if is(src) {
			return true
		}
	}
	return false
}

// withSourced returns the start-up files of these names, and all that they source.
func (t *Trust) withSourced(names []string) []string {
	names = slices.Clone(names)
	for i := 0; i < len(names); i++ {
		for _, src := range t.sources {
			for _, name := range src.sources {
				if src.name == names[i] && !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}
