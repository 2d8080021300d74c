package reconcile

import (
	"slices"
	"strings"

	"tracekit/internal/recent"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// A user holds all that is known of one watched account.
type user struct {
	uid    uint32
	shared bool
	homes  []string
	agents []*agent // running, or among the last to end

	calls   map[callKey]*call
	waiting []*call // calls that nothing is bound to, oldest first
	typing  []*call // the latest calls that typed into a command
	// oldCommands holds the hashes of commands from before the watch.
	oldCommands recent.Map[uint64, struct{}]
	settled     recent.Map[uint64, settlement]

	logs     recent.Map[string, *log]
	inodes   recent.Map[sensor.FileID, string]
	sessions recent.Map[string, struct{}] // those that an agent in scope owns
	setup    setup
	// placeholders are the empty files and folders that a sandbox has made.
	placeholders recent.Map[string, *placeholderFile]
	// links are the symbolic links made under watch, and scripts the names and
	// paths of files that may be scripts with no #! line.
	links   recent.Map[string, link]
	scripts recent.Map[string, struct{}]
	// folders are those above the links and placeholders.
	folders recent.Map[string, *folder]
}

func (e *Engine) user(uid uint32) *user {
	key := uid
	if len(e.config.Homes) < 2 {
		key = 0
	}
	u := e.users[key]
	if u == nil {
		u = &user{uid: uid, calls: map[callKey]*call{}, setup: newSetup()}
		for id, home := range e.config.Homes {
			if id == uid || len(e.config.Homes) == 1 {
				u.uid = id
				u.addHome(home)
			}
		}
		for id, shared := range e.config.Shared {
			u.shared = u.shared || shared && (id == uid || len(e.config.Homes) < 2)
		}
		e.users[key] = u
	}
	return u
}

func (u *user) addHome(home string) {
	if home = strings.TrimSuffix(home, "/"); home != "" && !slices.Contains(u.homes, home) && len(u.homes) < maxRecent {
		u.homes = append(u.homes, strings.Clone(home))
	}
}

// inHome returns what follows the home in path, with its leading slash, or "". A log
// read on another host names homes that nobody configured, so the usual places
// count too.
func (u *user) inHome(path string) string {
	best := ""
	for _, home := range u.homes {
		if rest, ok := strings.CutPrefix(path, home); ok && strings.HasPrefix(rest, "/") && (best == "" || len(rest) < len(best)) {
			best = rest
		}
	}
	if best != "" {
		return best
	}
	if rest, ok := strings.CutPrefix(path, "/home/"); ok {
		if i := strings.IndexByte(rest, '/'); i > 0 {
			return rest[i:]
		}
	}
	if strings.HasPrefix(path, "/root/") {
		return path[len("/root"):]
	}
	return ""
}

// home returns the home that a process working in cwd most likely has.
func (u *user) home(cwd string) string {
	if rest := u.inHome(cwd + "/"); rest != "" {
		return (cwd + "/")[:len(cwd)+1-len(rest)]
	}
	if len(u.homes) > 0 {
		return u.homes[0]
	}
	return ""
}

func (u *user) matches(patterns profile.Paths, path string) bool {
	return len(patterns) > 0 && patterns.Match(path, u.inHome(path))
}

// allows reports whether the patterns cover every file that an effect changed,
// or the effect only makes a directory on the way to them.
func (u *user) allows(patterns profile.Paths, fx *sensor.Effect) bool {
	switch fx.Kind {
	case sensor.Mkdir:
		return u.matches(patterns, fx.Path) || patterns.Leads(fx.Path, u.inHome(fx.Path))
	case sensor.Link:
		return u.matches(patterns, fx.To) && (fx.Flags&sensor.Symbolic != 0 || u.matches(patterns, fx.Path))
	case sensor.Rename:
		return u.matches(patterns, fx.To) && u.matches(patterns, fx.Path)
	}
	return u.matches(patterns, fx.Path)
}

// baseName is path.Base for the clean paths that sources give, at less cost.
func baseName(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }
