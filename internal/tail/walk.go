package tail

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tracekit/internal/glob"
	"tracekit/transcript"
)

// maxDepth is how many folders deep "**" reaches.
const maxDepth = 24

// A role is what a file is read as.
type role uint8

const (
	asTranscript role = iota
	asSettings
	asStartup
	asSnapshot
	asPrelude        // a file that is run before each command
	asSessionPrelude // one that lasts a session, as a snapshot does
	asScript         // code that a hook or a server runs
)

// A rule names files by a glob pattern beneath a folder.
type rule struct {
	base  string
	parts []string
	role  role
	// agent is nil when the content decides it, and for start-up files.
	agent *transcript.Agent
	// sharers are the other agents that read the same settings file.
	sharers []string
	home    *home
	// named marks the rule for one file that the caller named.
	// If it is read only once, it may be a pipe.
	named, once bool
	// polled marks a rule whose folders are too busy or too many to watch.
	polled bool
	// project marks a rule for the configuration of a working directory.
	project bool
	// includedBy are the settings files that led to this one.
	includedBy []string
}

// A cursor is a rule with the part of its pattern that applies in some folder.
type cursor struct {
	*rule
	part int
}

// add adds a rule for each pattern, and finds the files that match now.
func (t *Tailer) add(r rule, patterns ...string) {
	for _, pattern := range patterns {
		for _, p := range expandBraces(pattern) {
			r := r
			r.parts = strings.Split(strings.TrimPrefix(p, "/"), "/")
			if r.parts[len(r.parts)-1] == "**" {
				r.parts = append(r.parts, "*")
			}
			t.rules = append(t.rules, &r)
			t.walk(r.base, cursor{rule: &r})
		}
	}
}

// expandBraces turns a{b,c} into ab and ac. A profile with too many choices was
// refused when it was loaded.
func expandBraces(pattern string) []string {
	all, _ := glob.Expand(pattern)
	return all
}

// walk finds the files beneath dir that the cursor leads to. It watches each
// folder before it lists it, so that nothing is created unseen in between.
func (t *Tailer) walk(dir string, c cursor) {
	if t.notifier != nil && !c.polled && !slices.Contains(t.dirs[dir], c) {
		if len(t.dirs[dir]) == 0 {
			t.notifier.watch(dir)
		}
		t.dirs[dir] = append(t.dirs[dir], c)
	}
	part := c.parts[c.part]
	if !strings.ContainsAny(part, `*?[\`) {
		if _, err := os.Lstat(filepath.Join(dir, part)); err == nil {
			t.step(dir, part, c, true)
		}
		return
	}
	entries, _ := os.ReadDir(dir) // a folder that is missing or closed to us holds nothing
	for _, e := range entries {
		t.step(dir, e.Name(), c, !e.Type().IsRegular())
	}
}

// step follows the cursor to one name in its folder. It looks at the name only if that may be a folder.
func (t *Tailer) step(dir, name string, c cursor, mayBeDir bool) {
	part := c.parts[c.part]
	if part == "**" {
		t.step(dir, name, cursor{c.rule, c.part + 1}, mayBeDir)
		if !mayBeDir {
			return
		}
		path := filepath.Join(dir, name)
		if info, err := os.Lstat(path); err == nil && info.IsDir() && strings.Count(path[len(c.base):], "/") < maxDepth {
			if c.agent == nil && t.holdsAgents(path) { // a home within a named folder
				t.addHome(t.homeAt(path), true)
			} else {
				t.walk(path, c)
			}
		}
		return
	}
	if ok, _ := filepath.Match(part, name); !ok {
		return
	}
	path := filepath.Join(dir, name)
	if c.part < len(c.parts)-1 {
		if mayBeDir && isDir(path) {
			t.walk(path, cursor{c.rule, c.part + 1})
		}
	} else if other := t.found[path]; other == nil || c.named {
		t.found[path] = c.rule
	}
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// changed follows up an event. It reports false for one that concerns a watched
// folder itself, after which the watches beneath it cannot be trusted.
func (t *Tailer) changed(path string) bool {
	if len(t.dirs[path]) > 0 {
		return false
	}
	dir := filepath.Dir(path)
	for _, c := range t.dirs[dir] {
		t.step(dir, filepath.Base(path), c, true)
	}
	return true
}

// rescan finds every file again, and looks at those that were known.
func (t *Tailer) rescan() {
	for dir := range t.dirs {
		if !isDir(dir) {
			t.notifier.unwatch(dir)
		}
	}
	clear(t.dirs)
	for _, r := range t.rules {
		t.walk(r.base, cursor{rule: r})
	}
	for _, f := range t.files {
		t.found[f.path] = f.rule
	}
}
