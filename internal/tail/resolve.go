package tail

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"tracekit/transcript"
)

// maxHops is how many links Linux follows in one path.
const maxHops = 40

// links remembers, for one Sync, which paths are links and which are missing,
// and where the latest working directory leads.
type links struct {
	known map[string]linkState
	cwd   resolvedDir
}

type linkState struct {
	text    string
	missing bool
}

type resolvedDir struct {
	home         *home
	name, target string
}

func newLinks() *links { return &links{known: map[string]linkState{}} }

func (l *links) forget() {
	clear(l.known)
	l.cwd = resolvedDir{}
}

func (l *links) at(path string) linkState {
	state, known := l.known[path]
	if !known {
		text, err := os.Readlink(path)
		state = linkState{text, err != nil && !errors.Is(err, syscall.EINVAL)}
		if len(l.known) >= maxConfigs {
			clear(l.known)
		}
		l.known[path] = state
	}
	return state
}

// resolveCall adds the names that the kernel gives to a call's paths.
func (l *links) resolveCall(h *home, c *transcript.Call) {
	other := func(path string) string {
		if path == "" {
			return ""
		}
		if target, _ := l.resolve(h, path); target != filepath.Clean(path) {
			return target
		}
		return ""
	}
	for i := range c.Changes {
		change := &c.Changes[i]
		change.Real, change.RealTo = other(change.Path), other(change.To)
	}
	if c.Kind == transcript.Shell {
		c.RealCwd, c.Script = l.resolveDir(h, c.Cwd), other(c.Script)
	}
}

// resolveDir returns where a working directory leads, or "" if it is not there.
func (l *links) resolveDir(h *home, name string) string {
	if l.cwd.home != h || l.cwd.name != name {
		l.cwd = resolvedDir{home: h, name: name}
		if target, found := l.resolve(h, name); found {
			l.cwd.target = target
		}
	}
	return l.cwd.target
}

// resolve follows the links in an absolute path, also one that leads to nothing
// yet, and reports whether the whole of it exists. In a copied home, both paths
// are named as in the original.
func (l *links) resolve(h *home, path string) (target string, found bool) {
	target = "/"
	for rest, hops := path, 0; filepath.IsAbs(path) && len(rest) <= maxPath && hops <= maxHops; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(target, name)
		local := h.local(next)
		state := l.at(local)
		if state.missing {
			return filepath.Join(next, rest), false
		}
		// A link to a copied home says nothing of the original.
		if state.text != "" && (local == next || local != h.dir) {
			next, rest, hops = target, state.text+"/"+rest, hops+1
			if filepath.IsAbs(state.text) {
				next = "/"
			}
		}
		target = next
		if rest == "" {
			return target, true
		}
	}
	return "", false
}
