package attribute

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tracekit/internal/recent"
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/clock"
	"tracekit/reconcile/internal/files"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// logs is a user's table of transcripts. One is known by its path below the home,
// which survives the copying of a home. Two paths are also one transcript when
// their base name holds the same session id, since agents move such files; or
// when one of them is a loose copy, whose place is not known, and no other fits better.
type logs struct {
	byPath recent.Map[string, *log]
	byBase recent.Map[string, []*log]
	// inodes knows each transcript under any name, and folders holds those above them.
	inodes  recent.Map[sensor.FileID, string]
	folders recent.Map[string, struct{}]
}

type log struct {
	*action.Log
	// names are what it was read as and written as.
	names [2]logName
	inode sensor.FileID
}

type logName struct {
	path  string
	loose bool
}

// A side is one of the two ways in which a transcript is met.
type side int

const (
	read side = iota
	written
)

// maxTurns is how many ends of turns are kept of a log.
const maxTurns = 8

var holdsID = regexp.MustCompile(`[0-9a-f]{8}`).MatchString

// find returns the log of a name, or nil.
func (ls *logs) find(name logName, from side) *log {
	if l, ok := ls.byPath.Get(name.path); ok {
		return l
	}
	base := files.Base(name.path)
	namesakes, _ := ls.byBase.Get(base)
	if len(namesakes) > 0 && holdsID(base) {
		return namesakes[0]
	}
	var best *log
	longest := 0
	for _, l := range namesakes {
		other := l.names[1-from]
		free := l.names[from].path == "" && (name.loose || other.loose)
		if n := commonEnd(name.path, other.path); free && n > longest {
			best, longest = l, n
		}
	}
	return best
}

func commonEnd(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

// open returns the log of a name, which it adds if need be.
func (ls *logs) open(name logName, from side) *log {
	if l, ok := ls.byPath.Use(name.path, maxFiles); ok {
		if l.names[from].path == "" {
			l.names[from] = logName{strings.Clone(name.path), name.loose}
		}
		return l
	}
	name.path = strings.Clone(name.path)
	l := ls.find(name, from)
	if l == nil {
		l = &log{Log: &action.Log{Name: name.path}}
		base := files.Base(name.path)
		namesakes, _ := ls.byBase.Get(base)
		ls.byBase.Put(base, recent.Append(namesakes, l, action.MaxWaiting), maxFiles)
	}
	l.names[from] = name
	ls.byPath.Put(name.path, l, maxFiles)
	return l
}

// identify remembers the inode of a log at a path, or forgets it if that is zero.
func (ls *logs) identify(l *log, path string, inode sensor.FileID) {
	if l.inode == inode {
		return
	}
	ls.inodes.Remove(l.inode)
	l.inode = inode
	if inode.Ino == 0 {
		return
	}
	path = strings.Clone(path)
	ls.inodes.Put(inode, path, maxFiles)
	for end := strings.LastIndexByte(path, '/'); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		ls.folders.Put(path[:end], struct{}{}, maxFiles)
	}
}

// withInode returns the path of the transcript that a file is, or "".
func (ls *logs) withInode(inode sensor.FileID) string {
	if inode.Ino == 0 {
		return ""
	}
	path, _ := ls.inodes.Get(inode)
	return path
}

// lieBelow reports whether a folder holds a transcript.
func (ls *logs) lieBelow(folder string) bool {
	if _, ok := ls.folders.Get(folder); !ok {
		return false
	}
	for path := range ls.inodes.Values() {
		if files.Beneath(folder, path) {
			return true
		}
	}
	return false
}

// writtenLog returns the log at the path of an effect.
func (s *Stage) writtenLog(u *user, path string) *log {
	inHome := u.Files.InHome(path)
	return u.logs.open(logName{cmp.Or(inHome, path), inHome == "" && !s.Clock.AsWritten}, written)
}

// fileName returns the name of an entry's file.
func (s *Stage) fileName(u *user, entry *transcript.Entry) logName {
	if entry.Rel != "" && !strings.HasPrefix(entry.Rel, "..") {
		return logName{path: "/" + entry.Rel}
	}
	return logName{cmp.Or(u.Files.InHome(entry.File), entry.File), !s.Clock.AsWritten}
}

// logName returns the name of an entry's log. In a store that agents share, each session is a log of its own.
func (s *Stage) logName(u *user, entry *transcript.Entry) logName {
	name := s.fileName(u, entry)
	shares := func(p *profile.Profile) bool { return p.SharedStore && p.Name == entry.Agent }
	if slices.ContainsFunc(s.Profiles, shares) {
		name.path += "#" + entry.Session
	}
	return name
}

// Log returns the log of an entry, which it adds if need be.
func (s *Stage) Log(entry *transcript.Entry) *action.Log {
	u := s.user(entry.UID)
	l := u.logs.open(s.logName(u, entry), read)
	l.Read = true
	return l.Log
}

// KnownLog is Log without adding anything. It returns nil for an unknown user.
func (s *Stage) KnownLog(entry *transcript.Entry) (*action.Account, *action.Log) {
	u := s.users[s.userKey(entry.UID)]
	if u == nil {
		return nil, nil
	}
	if l := u.logs.find(s.logName(u, entry), read); l != nil {
		return &u.Account, l.Log
	}
	return &u.Account, &action.Log{}
}

// Opened takes the news of a transcript.
func (s *Stage) Opened(entry *transcript.Entry) {
	s.Log(entry).NameSession(entry.Session)
	u := s.user(entry.UID)
	file := u.logs.open(s.fileName(u, entry), read)
	file.Read = true
	if s.Clock.AsWritten {
		u.logs.identify(file, entry.File, sensor.FileID{Dev: entry.Dev, Ino: entry.Ino})
	}
}

// TurnEnded notes that a log's writers have said all that they will of their calls so far.
func (s *Stage) TurnEnded(entry *transcript.Entry) {
	l := s.Log(entry)
	l.NameSession(entry.Session)
	if !entry.Backlog {
		l.Pauses = recent.Append(l.Pauses, clock.Span{From: cmp.Or(entry.Time, s.Clock.Now())}, maxTurns)
	}
	for _, a := range l.Writers {
		s.wakeUnclaimed(a)
	}
}

// Flawed takes damage to a transcript, or a change to its past.
func (s *Stage) Flawed(entry *transcript.Entry) {
	if entry.Backlog && entry.Type == transcript.Damaged {
		return
	}
	f := &action.Flaw{Entry: *entry, Account: s.Account(entry.UID), Log: s.Log(entry)}
	at := cmp.Or(entry.Time, s.Clock.Now())
	s.Schedule.Begin(f, f.Account.UID, nil, at, "flaw", f.Log.Name, strconv.Itoa(entry.Line), entry.Cause)
}
