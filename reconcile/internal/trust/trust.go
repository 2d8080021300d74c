// Package trust knows what a user's files make agents run, and which of those
// files an action has changed.
//
// Hooks, servers and start-up code explain effects that no call reports. Each
// such permission rests on some files, its [Basis]. A change by an action taints
// a file. Content decides what that spoils: a hook whose entry and code are as
// they were explains what it runs, whatever else has changed around it.
// [Trust.Tainted] is the one question of whether to trust. The others look up
// what the files say.
//
// It is told what a file says ([Trust.Configure]), what a hook or launcher runs
// ([Entry.Started], [Trust.Ran], Watch), which action changed a file ([Trust.Changed],
// [Trust.ChangedByHand], [Trust.Rewrote], [Trust.NoteMode]),
// and what became of that action ([Host.Began], [Host.Ended], [Host.Judged],
// [Host.Flag]). It calls no stage: what may spoil earlier trust waits in [Host.TakeNews].
package trust

import (
	"slices"
	"time"

	"tracekit/internal/recent"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/profile"
	"tracekit/reconcile/shell"
)

const (
	// maxFiles bounds the set-up files of a user, and the taints.
	maxFiles = 1 << 14
	// maxSourced bounds the files that start-up files read, and the watched files of one base name.
	maxSourced = 1 << 12
	// maxNamed bounds the folders of code, and the files of one hook or server.
	maxNamed = 1 << 7
)

// Config sets up a host's trust.
type Config struct {
	Profiles []*profile.Profile
	// Taints are those found earlier.
	Taints []Taint
	// Installed returns the executable of the system's program of a name, or "". It may be nil.
	Installed func(name string) string
	// Rereads says that a set-up file is given again each time that it changes.
	Rereads bool
	// OnTaint and OnLift are for storing taints, and no stage hears of them. OnTaint gets each
	// new one, and again when more is known of it. OnLift gets the path of one whose file is as it was.
	OnTaint func(Taint)
	OnLift  func(path string)
}

// A Trust is one user's set-up.
type Trust struct {
	host  *Host
	uid   uint32
	files *files.Files

	sources map[string]*source // by the path that was read
	entries []*Entry
	startup shell.Startup
	// steerers are the sources that have a steering.
	steerers []*source
	// scripts holds the names and paths of files that may be scripts with no #! line.
	scripts recent.Map[string, struct{}]

	watchList
}

// NewUser adds a user who has no set-up yet.
func (h *Host) NewUser(uid uint32, view *files.Files) *Trust {
	t := &Trust{host: h, uid: uid, files: view, sources: map[string]*source{}, watchList: newWatchList()}
	h.users = append(h.users, t)
	for _, taint := range h.config.Taints {
		if taint.UID != uid {
			view.NoteOthersFile(taint.Path)
		}
	}
	return t
}

// Tainted returns a taint that spoils a basis for an action that began at a time,
// or nil. One from a hidden change comes first, then one that is news, and then the
// earliest. Here Reported is also set while the action that made the change awaits its verdict.
func (t *Trust) Tainted(basis Basis, began time.Time) *Taint {
	var found []*Taint
	for _, c := range t.host.changes {
		if basis.spoiledBy(t, c, began) && !c.undoneAt(began) {
			found = append(found, c.at(began))
		}
	}
	if len(found) == 0 {
		return nil
	}
	slices.SortFunc(found, byUrgency)
	found[0].others = found[1:]
	return found[0]
}

func (t *Trust) taint(path string, at time.Time, by string) {
	t.host.change(Taint{Path: path, UID: t.uid, Time: at, By: by})
}
