package tail

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"tracekit/transcript"
	"tracekit/transcript/setup"
)

// Limits on configuration.
const (
	maxSettings  = 64 << 20
	maxScript    = 4 << 20
	maxConfigs   = 4096
	maxPath      = 4096
	maxProjects  = 1024
	maxSnapshots = 32 // of those that exist at the start, the newest
	// pollInterval is the least time between checks of what is not watched.
	pollInterval = 100 * time.Millisecond
)

// A config is a configuration or start-up file that was read.
type config struct {
	rule  *rule
	stamp stamp
	setup *transcript.Setup
}

// A project is a folder in which an agent works.
type project struct {
	home  *home
	agent *transcript.Agent
	dir   string
}

func (t *Tailer) noteProject(p project) {
	if !filepath.IsAbs(p.dir) || len(p.dir) > maxPath || p.agent.Settings == nil {
		return
	}
	if len(t.projects) >= maxProjects { // those still in use are named again
		clear(t.projects)
		t.rules = slices.DeleteFunc(t.rules, func(r *rule) bool { return r.project })
		for _, f := range t.active {
			f.cwd = ""
		}
	}
	for p.dir = filepath.Clean(p.dir); !t.projects[p]; p.dir = filepath.Dir(p.dir) {
		t.projects[p] = true
		t.pending = append(t.pending, p)
	}
}

// readProjects reads the configuration of the projects noted since it last ran.
func (t *Tailer) readProjects() {
	if len(t.pending) == 0 {
		return
	}
	outer := t.found
	t.found = map[string]*rule{}
	for _, p := range t.pending {
		r := rule{base: p.home.local(p.dir), role: asSettings, agent: p.agent, home: p.home, polled: true, project: true}
		t.add(r, inProject(p.agent.Files.Configuration())...)
	}
	for _, path := range slices.Sorted(maps.Keys(t.found)) {
		t.readConfig(path, t.found[path])
	}
	for _, s := range t.scripts {
		t.readScript(s, t.pending)
	}
	t.found, t.pending = outer, nil
}

// readConfigs reads the configuration among found, and what has changed of the
// rest. Projects and /etc are checked here and not watched, because a build
// would wake the watcher with every write.
func (t *Tailer) readConfigs(found map[string]*rule) {
	t.emitSteering()
	if t.notifier != nil && (t.final || time.Since(t.polled) >= pollInterval) {
		start, outer := time.Now(), t.found
		t.found = found
		for _, r := range t.rules {
			if r.polled {
				t.walk(r.base, cursor{rule: r})
			}
		}
		for path, c := range t.configs {
			found[path] = cmp.Or(found[path], c.rule)
		}
		t.found, t.polled = outer, time.Now().Add(recheckRatio*time.Since(start)/4)
	} else if len(found) > 0 {
		t.notifier.wakeAt(t.polled.Add(pollInterval))
	}
	for _, path := range slices.Sorted(maps.Keys(found)) {
		if r := found[path]; r.role != asTranscript {
			t.readConfig(path, r)
		}
	}
	t.readProjects()
}

// readConfig emits what has changed of a file: its Setup, or only its Version.
// A file that cannot be read explains nothing new, and its earlier Setup stands.
func (t *Tailer) readConfig(path string, r *rule) {
	began := time.Now()
	st, err := stat(path)
	c := t.configs[path]
	switch {
	case err != nil:
		t.lostConfig(path, c)
		return
	case t.skipped[path] == st:
		return
	case c == nil && len(t.configs) < maxConfigs:
		c = &config{rule: t.sharedRule(path, r)}
		t.configs[path] = c
	case c == nil:
		return
	case c.rule.role != r.role && (c.rule.role == asScript || r.role == asPrelude):
		c.rule = r // it is more than was known
	case c.stamp == st:
		return
	}
	c.stamp = st
	if st.racy() {
		c.stamp = stamp{uid: st.uid}
	}
	data, next, sources, err := c.read(path)
	var version *transcript.Version
	if t.notifier != nil {
		version = versionOf(path, c.rule.role, st, began, data, err)
	}
	if err != nil || next == nil || reflect.DeepEqual(next, c.setup) {
		if version != nil {
			t.configured(path, c.rule, st, nil, version)
		}
		return
	}
	c.setup = next
	t.configured(path, c.rule, st, next, version)
	t.noteScripts(r.home, next)
	t.notePreludes(r.home, next)
	for _, source := range sources {
		t.readConfig(r.home.local(source), &rule{role: asStartup, home: r.home})
	}
	included := &rule{role: asSettings, agent: r.agent, home: r.home, includedBy: append(slices.Clip(r.includedBy), path)}
	for _, file := range next.Includes {
		if filepath.IsAbs(file) && len(included.includedBy) <= maxIncluders {
			t.readConfig(r.home.local(file), included)
		}
	}
}

// maxIncluders allows for settings that name a marketplace, whose plugin names its hooks.
const maxIncluders = 3

// lostConfig takes a file that is gone. What a shell has sourced stays in force.
func (t *Tailer) lostConfig(path string, c *config) {
	switch {
	case c == nil:
	case c.rule.role == asStartup || c.rule.role == asScript || c.rule.role == asPrelude:
		c.stamp = stamp{} // nothing else would find it again
	case c.rule.role == asSettings && c.setup != nil:
		delete(t.configs, path)
		t.configured(path, c.rule, stamp{uid: c.stamp.uid, mtime: time.Now().UnixNano()}, &transcript.Setup{}, nil)
	default:
		delete(t.configs, path)
	}
}

// read returns a file's content, what it makes an agent run, and the files that it sources.
func (c *config) read(path string) (data []byte, s *transcript.Setup, sources []string, err error) {
	h, limit := c.rule.home, int64(maxScript)
	if c.rule.role == asSettings {
		limit = maxSettings
	}
	data, err = h.readSmall(path, limit)
	switch {
	case err != nil || c.rule.role == asScript:
		return data, nil, nil, err
	case c.rule.role == asSettings:
		s, err = c.rule.agent.Settings(path, data)
		if err == nil && h != nil {
			h.steer(s, c.rule.agent, s.Env, "")
			s.IncludedBy = c.rule.includedBy
		}
	default:
		s, sources, err = h.script(data)
		if err == nil {
			s.Role = shellRoles[c.rule.role]
		}
	}
	target, _ := filepath.EvalSymlinks(path)
	if err == nil && s != nil && target != path && h.tilde(target) != h.tilde(path) {
		s.Real = h.tilde(target)
	}
	return data, s, sources, err
}

func (t *Tailer) configured(path string, r *rule, st stamp, s *transcript.Setup, v *transcript.Version) {
	e := &transcript.Entry{Type: transcript.Configured, Setup: s, Version: v, Time: st.modified()}
	if r.agent != nil {
		e.Agent, e.Sharers = r.agent.Name, r.sharers
		t.rewriting[r.agent] = t.rewriting[r.agent] || s != nil && s.Rewrites
	}
	r.locate(e, path, st)
	e.Backlog = r.home != nil && r.home.watched && st.ctime != 0 && st.ctime < t.started.UnixNano()
	t.emit(e)
}

// locate fills in where an entry comes from.
func (r *rule) locate(e *transcript.Entry, path string, st stamp) {
	e.File, e.Rel, e.Dev, e.Ino, e.UID = path, r.home.rel(path), st.dev, st.ino, st.uid
	if r.home != nil {
		e.Home, e.UID = r.home.name, r.home.uid
	}
}

func (h *home) settings(a *transcript.Agent, path string) (*transcript.Setup, error) {
	data, err := h.readSmall(path, maxSettings)
	if err != nil {
		return nil, err
	}
	return a.Settings(path, data)
}

func (h *home) script(data []byte) (*transcript.Setup, []string, error) {
	script, err := setup.Shell(string(data), h.dir)
	if err != nil {
		return nil, nil, err
	}
	dirs := append(script.Path, "/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin",
		h.dir+"/.local/bin", h.dir+"/bin")
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	dirs = dirs[:min(len(dirs), 128)]
	var names []string
	for _, d := range script.Definitions {
		names = append(names, d.Name)
	}
	slices.Sort(names)
	programs := slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return !slices.ContainsFunc(dirs, func(dir string) bool {
			info, err := os.Stat(filepath.Join(h.local(dir), name))
			return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
		})
	})
	s := &transcript.Setup{Shell: script.Text, Definitions: script.Definitions, Env: script.Secrets}
	s.Programs, s.Scripts = programs, h.plainScripts(dirs)
	for _, source := range script.Sources {
		s.Sources = append(s.Sources, h.tilde(h.local(source)))
	}
	for _, folder := range script.Folders {
		s.Sources = append(s.Sources, h.tilde(h.local(folder))+"/")
	}
	return s, script.Sources, nil
}

// tilde names a file in the home by ~, which holds wherever the home was copied.
func (h *home) tilde(path string) string {
	if rel := h.rel(path); rel != "" && filepath.IsLocal(rel) {
		return "~/" + rel
	}
	return path
}

// skipOldSnapshots leaves out all but the newest of the snapshots found. Agents
// that crash leave theirs behind, by the hundred.
func (t *Tailer) skipOldSnapshots(since time.Time) {
	var paths []string
	stamps := map[string]stamp{}
	for path, r := range t.found {
		if r.role == asSnapshot || r.role == asSessionPrelude {
			stamps[path], _ = stat(path)
			paths = append(paths, path)
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Compare(stamps[b].mtime, stamps[a].mtime) })
	for _, path := range paths[min(len(paths), maxSnapshots):] {
		if !since.IsZero() && stamps[path].ctime >= since.UnixNano() {
			continue
		}
		t.skipped[path] = stamps[path]
		delete(t.found, path)
	}
}
