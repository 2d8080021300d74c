package tail

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tracekit/internal/glob"
	"tracekit/transcript"
	"tracekit/transcript/setup"
)

// systemRoot is the folder that holds /etc. Tests change it.
var systemRoot = "/"

// A home is the folder that holds a user's agents' files.
type home struct {
	dir string
	// name is the home as the watched processes name it, or "" if not known.
	name string
	uid  uint32
	// watched is set when the files are not the caller's to trust.
	watched bool
	// whole is set once all of its transcripts are read.
	whole bool
	// moves are the folders that agents keep elsewhere.
	moves []move
}

// rel returns a path relative to the home, or "" if it lies outside.
func (h *home) rel(path string) string {
	if h == nil {
		return ""
	}
	deepest := move{usual: ".", dir: h.dir}
	_, found := beneath(h.dir, path)
	for _, m := range h.moves {
		if _, ok := beneath(m.dir, path); ok && (!found || len(m.dir) > len(deepest.dir)) {
			deepest, found = m, true
		}
	}
	if rest, _ := beneath(deepest.dir, path); found {
		return filepath.Join(deepest.usual, rest)
	}
	return ""
}

// beneath returns a path relative to a folder that it lies in.
func beneath(dir, path string) (string, bool) {
	rest, _ := glob.Beneath(path, dir)
	return strings.TrimPrefix(rest, "/"), rest != ""
}

// addHome adds the rules for a home's configuration, and for its transcripts
// too if they are wanted.
func (t *Tailer) addHome(h *home, transcripts bool) {
	if i := slices.IndexFunc(t.homes, func(known *home) bool { return known.dir == h.dir }); i >= 0 {
		h = t.homes[i]
	} else {
		t.homes = append(t.homes, h)
		t.addHomeConfig(h)
	}
	if transcripts && !h.whole {
		h.whole = true
		for _, agent := range t.agents {
			r := rule{agent: agent, home: h}
			t.addInHome(r, inHome(agent.Files.Transcripts))
			for _, pattern := range inSystem(agent.Files.Transcripts) {
				t.addAbsolute(r, "/"+pattern)
			}
		}
	}
}

func (t *Tailer) addHomeConfig(h *home) {
	own, system := setup.StartupFiles()
	t.add(rule{base: h.dir, role: asStartup, home: h}, own...)
	// This host's /etc says nothing about a home that was copied here.
	if h.name != "" {
		t.add(rule{base: systemRoot, role: asStartup, home: h, polled: true}, system...)
	}
	for _, agent := range t.agents {
		t.addInHome(rule{role: asSettings, agent: agent, home: h}, inHome(agent.Files.Configuration()))
		t.addInHome(rule{role: asSnapshot, agent: agent, home: h}, inHome(agent.Files.Snapshots))
		t.addInHome(rule{role: asSessionPrelude, agent: agent, home: h}, inHome(agent.Files.Preludes))
		if h.name != "" {
			r := rule{base: systemRoot, role: asSettings, agent: agent, home: h, polled: true}
			t.add(r, inSystem(agent.Files.Settings)...)
		}
	}
}

// addInHome adds patterns that are relative to the home.
func (t *Tailer) addInHome(r rule, patterns []string) {
	r.base = r.home.dir
	t.add(r, patterns...)
}

// addAbsolute starts a rule at the deepest folder of the pattern that exists.
func (t *Tailer) addAbsolute(r rule, pattern string) {
	r.base = filepath.Dir(pattern)
	for r.base != "/" && (strings.ContainsAny(r.base, `*?[{\`) || !isDir(r.base)) {
		r.base = filepath.Dir(r.base)
	}
	rest, _ := beneath(r.base, pattern)
	t.add(r, rest)
}

// addPath adds the rules for a file, folder or home that the caller named.
func (t *Tailer) addPath(name string) error {
	path, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("transcript: %w", err)
	}
	if info.IsDir() && (t.holdsAgents(path) || t.homeAt(path).name != "") {
		t.addHome(t.homeAt(path), true)
		return nil
	}
	h, agent := t.homeAbove(path)
	switch {
	case !info.IsDir():
		r := rule{base: filepath.Dir(path), home: h, named: true, once: t.notifier == nil}
		t.add(r, glob.Quote(filepath.Base(stem(path)))+"{,"+strings.Join(suffixes(), ",")+"}")
		t.found[path] = t.rules[len(t.rules)-1]
	case h != nil && t.addWithin(path, h, agent):
	default:
		t.add(rule{base: path, home: h}, "**")
	}
	return nil
}

// addWithin adds the part of an agent's patterns that lies beneath dir, so that
// the agent's other files, its credentials among them, are never opened.
func (t *Tailer) addWithin(dir string, h *home, agent *transcript.Agent) (added bool) {
	for _, files := range inHome(agent.Files.Transcripts) {
		for _, pattern := range expandBraces(files) {
			parts := strings.Split(pattern, "/")
			for name := range strings.SplitSeq(h.rel(dir), "/") {
				if ok, _ := filepath.Match(parts[0], name); !ok || len(parts) == 1 {
					parts = nil
					break
				} else if parts[0] != "**" {
					parts = parts[1:]
				}
			}
			if parts != nil {
				t.add(rule{base: dir, agent: agent, home: h}, strings.Join(parts, "/"))
				added = true
			}
		}
	}
	return added
}

// holdsAgents reports whether dir has a folder where an agent would put its
// transcripts, were dir a home.
func (t *Tailer) holdsAgents(dir string) bool {
	for _, agent := range t.agents {
		for _, files := range inHome(agent.Files.Transcripts) {
			for _, pattern := range expandBraces(files) {
				fixed, _, _ := strings.Cut(pattern, "*")
				if sub := filepath.Dir(fixed); sub != "." && isDir(filepath.Join(dir, sub)) {
					return true
				}
			}
		}
	}
	return false
}

// homeAbove returns the home in whose agent's folder a path lies, if any, after
// adding its configuration.
func (t *Tailer) homeAbove(path string) (*home, *transcript.Agent) {
	for _, agent := range t.agents {
		dir, ok := strings.CutPrefix(agent.Files.Dir, "~")
		if i := strings.LastIndex(path+"/", dir+"/"); ok && i >= 0 {
			h := t.homeAt(filepath.Clean(path[:i+1]))
			t.addHome(h, false)
			return h, agent
		}
	}
	return nil, nil
}

func (t *Tailer) homeAt(dir string) *home {
	for _, h := range t.homes {
		if h.dir == dir {
			return h
		}
	}
	h := &home{dir: dir}
	if st, err := stat(dir); err == nil {
		h.uid = st.uid
		if account, err := user.LookupId(strconv.Itoa(int(st.uid))); err == nil && filepath.Clean(account.HomeDir) == dir {
			h.name = dir
		}
	}
	return h
}

// local returns where a path that the watched processes named is to be found,
// given that the home may have been copied.
func (h *home) local(path string) string {
	if h == nil || h.name != "" {
		return path
	}
	parts := strings.SplitN(path, "/", 4)
	switch {
	case strings.HasPrefix(path+"/", h.dir+"/"):
	case len(parts) > 2 && parts[1] == "home":
		return filepath.Join(h.dir, filepath.Join(parts[3:]...))
	case len(parts) > 1 && parts[1] == "root":
		return filepath.Join(h.dir, filepath.Join(parts[2:]...))
	}
	return path
}
