// Package trust knows what a user's files make agents run, and which of those
// files an action has changed.
//
// Hooks, servers and start-up code explain effects that no call reports. Each
// such permission rests on some files, its [Basis]. A change by an action taints
// a file, and [Trust.Tainted] is the one question that the other stages ask.
package trust

import (
	"cmp"
	"strings"
	"time"

	"tracekit/internal/recent"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
)

const (
	// maxFiles bounds the set-up files of a user, and the taints.
	maxFiles = 1 << 14
	// maxSourced bounds the files that start-up files read.
	maxSourced = 1 << 12
	// maxNamed bounds the folders of code, and the files of one hook or server.
	maxNamed = 1 << 7
)

// A Taint marks a file that explains actions, after an action changed it.
type Taint struct {
	Path string `json:"path"`
	// UID is the user whose action it was. The file is tainted for all users.
	UID  uint32    `json:"uid"`
	Time time.Time `json:"time"`
	// By is the root of the action that changed the file.
	By string `json:"by"`
}

// Config sets up a host's trust.
type Config struct {
	Profiles []*profile.Profile
	// Taints are those found earlier.
	Taints []Taint
	// Installed returns the executable of the system's program of a name, or "". It may be nil.
	Installed func(name string) string
	// Rereads says that a set-up file is given again each time that it changes.
	Rereads bool
	// OnTaint gets each new taint, and OnFull the time of one that there is no room for.
	OnTaint func(Taint)
	OnFull  func(time.Time)
}

// A Host holds the taints, which are the same for all users.
type Host struct {
	config  Config
	taints  map[string]Taint
	folders folderNames // above the taints
	users   []*Trust
}

// NewHost returns a host with no users.
func NewHost(config Config) *Host {
	h := &Host{config: config, taints: map[string]Taint{}, folders: folderNames{}}
	for _, t := range config.Taints {
		h.taints[t.Path] = t
		h.folders.addAbove(t.Path)
	}
	return h
}

// Add taints a file, unless it is tainted already.
func (h *Host) Add(t Taint) {
	if _, known := h.taints[t.Path]; known {
		return
	}
	if len(h.taints) >= maxFiles {
		h.config.OnFull(t.Time)
		return
	}
	t.Path = strings.Clone(t.Path)
	h.taints[t.Path] = t
	h.folders.addAbove(t.Path)
	h.config.OnTaint(t)
}

// Accept lifts a file's taint.
func (h *Host) Accept(path string) { delete(h.taints, path) }

// A Trust is one user's set-up.
type Trust struct {
	host  *Host
	uid   uint32
	files *files.Files

	sources map[string]*source // by the path that was read
	entries []*Entry
	startup shell.Startup
	// scripts holds the names and paths of files that may be scripts with no #! line.
	scripts recent.Map[string, struct{}]

	watchList
	history
}

// NewUser adds a user who has no set-up yet.
func (h *Host) NewUser(uid uint32, view *files.Files) *Trust {
	t := &Trust{host: h, uid: uid, files: view, sources: map[string]*source{}, watchList: newWatchList()}
	h.users = append(h.users, t)
	return t
}

// Tainted returns the earliest taint from before a time on any file of a basis, or nil.
func (t *Trust) Tainted(basis Basis, before time.Time) *Taint {
	var first *Taint
	for path, taint := range t.host.taints {
		earlier := first == nil || cmp.Or(taint.Time.Compare(first.Time), cmp.Compare(path, first.Path)) < 0
		if earlier && basis.spoiledBy(t, taint, before) {
			first = new(taint)
		}
	}
	return first
}

func (t *Trust) taint(path string, at time.Time, by string) {
	t.host.Add(Taint{Path: path, UID: t.uid, Time: at, By: by})
}
