package attribute

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"tracekit/internal/recent"
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/files"
)

// maxFiles bounds a user's transcripts and old commands.
const maxFiles = 1 << 14

// A user is an account, with what only this stage knows of it.
type user struct {
	action.Account
	logs logs
	// oldCommands holds the hashes of the commands that were called before the watch.
	oldCommands recent.Map[uint64, struct{}]
	// scheduler is the root of the latest action of an agent that scheduled work, if any.
	scheduler string
	// running counts its living agents.
	running int
}

// several reports whether users are told apart. If not, every input is taken to
// be one user's, whoever owns the process or the file.
func (s *Stage) several() bool { return len(s.Homes) > 1 }

func (s *Stage) userKey(uid uint32) uint32 {
	if s.several() {
		return uid
	}
	return 0
}

// Account returns the account of a uid, which it adds if need be.
func (s *Stage) Account(uid uint32) *action.Account { return &s.user(uid).Account }

// Accounts yields those that have been seen.
func (s *Stage) Accounts() iter.Seq[*action.Account] {
	return func(yield func(*action.Account) bool) {
		for _, u := range s.users {
			if !yield(&u.Account) {
				return
			}
		}
	}
}

func (s *Stage) user(uid uint32) *user {
	key := s.userKey(uid)
	if s.users[key] == nil {
		s.users[key] = s.newUser(uid)
	}
	return s.users[key]
}

func (s *Stage) newUser(uid uint32) *user {
	u := &user{Account: action.Account{UID: uid, Shared: s.isShared(uid)}}
	var others []string
	for id, home := range s.Homes {
		switch {
		case !s.several():
			u.UID = id
		case id != uid:
			others = append(others, strings.TrimSuffix(home, "/"))
		}
	}
	u.Files = files.New(s.Profiles, s.Homes[u.UID], others)
	u.Trust = s.Trust.NewUser(u.UID, u.Files)
	return u
}

func (s *Stage) isShared(uid uint32) bool { return s.Shared[uid] || !s.several() && s.anyShared() }

func (s *Stage) anyShared() bool { return slices.Contains(slices.Collect(maps.Values(s.Shared)), true) }

// isBorrowed reports whether a uid is one that a person took on, as with sudo.
// Its processes show only because they descend from a shared user's own.
func (s *Stage) isBorrowed(uid uint32) bool {
	_, hasHome := s.Homes[uid]
	_, listed := s.Shared[uid]
	return s.several() && !hasHome && !listed && s.anyShared()
}
