package tail

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"tracekit/transcript"
	"tracekit/transcript/setup"
)

// An agent's environment, or the one that its settings give to commands, can name
// code that runs before each command. That is start-up code like any other.

var shellRoles = map[role]transcript.ShellRole{
	asSnapshot: transcript.Snapshot, asPrelude: transcript.Prelude, asSessionPrelude: transcript.Prelude,
}

// steer adds to s the files, the prefix and the wrapper that env names. A relative name is from cwd, if that is known.
func (h *home) steer(s *transcript.Setup, a *transcript.Agent, env []string, cwd string) {
	for _, assignment := range env {
		name, file, _ := strings.Cut(assignment, "=")
		switch {
		case name == "" || strings.TrimSpace(file) == "":
			continue
		case name == a.Wrapper:
			s.Wrapper, s.Link = argvOf(file), a.Link
			continue
		case name == a.Prefix:
			s.Prefix, s.Steers, file = file, true, strings.Fields(file)[0]
		case name == "BASH_ENV" || slices.Contains(a.Preludes, name):
			s.Steers = true
		default:
			continue
		}
		if rest, ok := strings.CutPrefix(strings.Replace(file, "$HOME/", "~/", 1), "~/"); ok {
			s.Sources = append(s.Sources, "~/"+rest)
		} else if filepath.IsAbs(file) {
			s.Sources = append(s.Sources, h.tilde(h.local(file)))
		} else if cwd != "" {
			s.Sources = append(s.Sources, h.tilde(filepath.Join(h.local(cwd), file)))
		}
	}
}

// argvOf reads a command that is given as a JSON array, or as words.
func argvOf(command string) (argv []string) {
	if err := json.Unmarshal([]byte(command), &argv); err != nil {
		return strings.Fields(command)
	}
	return argv
}

// launchedWith keeps what an agent's own environment names, for the next Sync.
func (t *Tailer) launchedWith(h *home, a *transcript.Agent, l Launch) {
	s := &transcript.Setup{}
	h.steer(s, a, l.Env, l.Cwd)
	for _, assignment := range l.Env {
		name, value, _ := strings.Cut(assignment, "=")
		words := strings.Fields(value)
		switch {
		case len(words) == 0:
		case name == "VISUAL" || name == "EDITOR": // the person's own, which the agent opens for them
			s.Helpers = append(s.Helpers, words)
		case name == "ZDOTDIR" && filepath.IsAbs(value):
			for _, file := range setup.ZshFiles(h.local(value)) {
				t.found[file] = &rule{role: asStartup, home: h}
			}
		}
	}
	if s.Steers || len(s.Helpers) > 0 || len(s.Wrapper) > 0 {
		named := slices.Concat(s.Sources, slices.Concat(s.Helpers...), s.Wrapper, []string{s.Prefix})
		name := "the environment (" + transcript.Digest(append(named, a.Name)...)[:8] + ")"
		t.steering = append(t.steering, &transcript.Entry{
			Type: transcript.Configured, Agent: a.Name, UID: h.uid, Home: h.name, File: name, Time: l.Time, Setup: s,
		})
	}
}

func (t *Tailer) emitSteering() {
	for _, e := range t.steering {
		t.emit(e)
		t.notePreludes(t.homes[0], e.Setup)
	}
	t.steering = nil
}

// notePreludes has the files that s runs before each command read from now on, also once they exist.
func (t *Tailer) notePreludes(h *home, s *transcript.Setup) {
	for i := 0; s.Steers && i < len(s.Sources); i++ {
		path, r := s.Sources[i], &rule{role: asPrelude, home: h}
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			path = filepath.Join(h.dir, rest)
		}
		if s.Prefix != "" && filepath.Base(strings.Fields(s.Prefix)[0]) == filepath.Base(path) {
			r.role = asScript
		}
		if t.configs[path] == nil && len(t.configs) < maxConfigs {
			t.configs[path] = &config{rule: r}
		}
		t.readConfig(path, r)
	}
}
