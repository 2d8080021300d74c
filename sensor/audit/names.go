package audit

import (
	"path"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"tracekit/internal/recent"
	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

// names remembers what earlier records called each inode. The log gives a path
// as the caller wrote it, perhaps relative to a descriptor, but it also gives
// the inode of the file and of its directory.
type names struct {
	directories, files recent.Map[inode, dated]
	// descriptors holds open directories, for calls that log no parent.
	descriptors recent.Map[descriptor, dated]
	// moves holds the last rename of each directory, which is applied to the
	// names below it only when they are used. epoch counts those renames.
	moves recent.Map[hostPath, move]
	epoch uint64
}

// A dated name was true in its epoch.
type dated struct {
	name  string
	epoch uint64
}

type hostPath struct {
	host stream.Host
	path string
}

// A move began an epoch. Another directory left the same path at previous.
type move struct {
	to              string // empty if not known
	epoch, previous uint64
}

type inode struct {
	host stream.Host
	sensor.FileID
}

// A site is one call, whose paths are to be resolved.
type site struct {
	*names
	process sensor.ProcessID
	event   *event
}

func (s site) cacheOf(it *item) *recent.Map[inode, dated] {
	if it.format == unix.S_IFDIR {
		return &s.directories
	}
	return &s.files
}

func (s site) lookup(it *item) (string, bool) {
	if it == nil || it.file.Ino == 0 {
		return "", false
	}
	return s.current(s.cacheOf(it).Use(inode{s.event.host, it.file}, stream.Remembered))
}

func (s site) learn(it *item, name string) {
	if it != nil && it.file.Ino != 0 {
		s.cacheOf(it).Put(inode{s.event.host, it.file}, dated{name, s.epoch}, stream.Remembered)
	}
}

func (s site) forget(it *item) { s.cacheOf(it).Remove(inode{s.event.host, it.file}) }

func (s site) opened(fd int32, name string, resolved bool) {
	if key := (descriptor{s.process, fd}); resolved {
		s.descriptors.Put(key, dated{name, s.epoch}, stream.Remembered)
	} else {
		s.descriptors.Remove(key)
	}
}

// moved notes that a directory left from, for a place that may not be known.
func (s site) moved(from, to string, known bool) {
	key := hostPath{s.event.host, from}
	before, _ := s.moves.Use(key, stream.Remembered)
	s.epoch++
	if !known {
		to = ""
	}
	s.moves.Put(key, move{to, s.epoch, before.epoch}, stream.Remembered)
}

// current applies to a remembered name the later renames of its directories.
func (s site) current(d dated, remembered bool) (string, bool) {
	const maxMoves = 16
	for range maxMoves {
		var first move
		var below string
		for end := len(d.name); end > 0 && d.epoch < s.epoch; end = strings.LastIndexByte(d.name[:end], '/') {
			m, _ := s.moves.Use(hostPath{s.event.host, d.name[:end]}, stream.Remembered)
			if m.epoch > d.epoch && (first.epoch == 0 || m.epoch < first.epoch) {
				first, below = m, d.name[end:]
			}
		}
		if first.epoch == 0 {
			return d.name, remembered
		}
		if first.to == "" || first.previous > d.epoch {
			break
		}
		d = dated{first.to + below, first.epoch}
	}
	return "", false
}

// resolve returns the absolute path of an item that is relative to the
// descriptor dir, or a partial one and Unresolved.
func (s site) resolve(dir int32, it *item) (string, sensor.Flags) {
	base := s.event.cwd
	if dir != unix.AT_FDCWD {
		base = descriptorPath(dir)
	}
	name, flags := stream.Absolute(s.process.PID, base, it.name)
	if it.name == "" {
		name = descriptorPath(dir)
	}
	directory := s.parentOf(it)
	if flags != 0 {
		known, ok := s.recall(name, it, directory)
		if !ok {
			if it.role == created {
				s.forget(it) // the inode's number has been reused
			}
			return name, flags
		}
		name = known
	}
	s.learn(directory, path.Dir(name))
	s.learn(it, name)
	return name, 0
}

func descriptorPath(fd int32) string {
	if fd < 0 {
		return ""
	}
	return "/proc/self/fd/" + strconv.Itoa(int(fd))
}

// recall finds the whole of a partial name in what the log has said before.
func (s site) recall(partial string, it, directory *item) (string, bool) {
	if dir, ok := s.lookup(directory); ok {
		return path.Join(dir, path.Base(it.name)), true
	}
	rest, viaDescriptor := strings.CutPrefix(partial, "/proc/self/fd/")
	digits, rest, _ := strings.Cut(rest, "/")
	if name, ok := s.lookup(it); ok && it.role != created && (rest == "" || path.Base(name) == path.Base(partial)) {
		return name, true
	}
	if fd, err := strconv.ParseInt(digits, 10, 32); viaDescriptor && err == nil && rest != "" {
		dir, ok := s.current(s.descriptors.Use(descriptor{s.process, int32(fd)}, stream.Remembered))
		if ok {
			return path.Join(dir, rest), true
		}
	}
	return "", false
}

// parentOf returns the item of the directory that holds it, or nil if there is
// none or the two of a rename cannot be told apart. A parent is named by the
// directory part of the path, or after the cwd, even wrongly, if there is none.
func (s site) parentOf(it *item) (found *item) {
	dir, base := path.Split(strings.TrimRight(it.name, "/"))
	linked := it.role == normal && s.event.last(created) != nil // only the new name has a parent
	if linked || base == "" || base == "." || base == ".." {
		return nil
	}
	for i := range s.event.items {
		p := &s.event.items[i]
		if p.role != parent || p.name != dir && (dir != "" || p.name != s.event.cwd && p.name != "./") {
			continue
		}
		if found != nil && found.file != p.file {
			return nil
		}
		found = p
	}
	return found
}
