package attribute

import (
	"regexp"
	"strings"

	"tracekit/internal/recent"
	"tracekit/reconcile/internal/action"
	"tracekit/reconcile/internal/files"
	"tracekit/sensor"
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
