package audit

import (
	"slices"

	"golang.org/x/sys/unix"

	"tracekit/sensor"
	"tracekit/sensor/internal/stream"
)

// unlogged stands for a directory descriptor that the record does not show.
const unlogged = -1

// directory returns the descriptor in a register of the call.
func (c *call) directory(register int) int32 {
	if c.uring {
		return unlogged
	}
	return int32(c.registers[register])
}

// fileEffect returns what a file syscall does if it succeeds, or no effect. It
// learns names from failed calls too.
func (n *names) fileEffect(p sensor.ProcessID, e *event) sensor.Effect {
	c, at := e.call, site{names: n, process: p, event: e}
	switch c.name {
	case "open":
		return at.open(unix.AT_FDCWD, c.registers[1])
	case "openat":
		return at.open(c.directory(0), c.registers[2])
	case "openat2":
		if !e.hasOpenHow && e.last(created) != nil {
			return at.open(c.directory(0), unix.O_CREAT)
		}
		return at.open(c.directory(0), e.openHow)
	case "creat":
		return at.open(unix.AT_FDCWD, unix.O_CREAT|unix.O_TRUNC)
	case "truncate":
		return at.open(unix.AT_FDCWD, unix.O_TRUNC)
	case "mknod":
		return at.node(unix.AT_FDCWD)
	case "mknodat":
		return at.node(c.directory(0))
	case "unlink", "rmdir":
		return at.unlink(unix.AT_FDCWD)
	case "unlinkat":
		return at.unlink(c.directory(0))
	case "mkdir":
		return at.effect(sensor.Mkdir, unix.AT_FDCWD, e.target())
	case "mkdirat":
		return at.effect(sensor.Mkdir, c.directory(0), e.target())
	case "chmod":
		return at.effect(sensor.Chmod, unix.AT_FDCWD, e.target())
	case "fchmod", "fchmodat":
		return at.effect(sensor.Chmod, c.directory(0), e.target())
	case "rename":
		return at.rename(unix.AT_FDCWD, unix.AT_FDCWD)
	case "renameat", "renameat2":
		return at.rename(c.directory(0), c.directory(2))
	case "link":
		return at.pair(sensor.Link, unix.AT_FDCWD, unix.AT_FDCWD, e.first(normal))
	case "linkat":
		return at.pair(sensor.Link, c.directory(0), c.directory(2), e.first(normal))
	case "symlink":
		return at.symlink(unix.AT_FDCWD)
	case "symlinkat":
		return at.symlink(c.directory(1))
	}
	return sensor.Effect{}
}

func (e *event) first(r role) *item {
	if i := slices.IndexFunc(e.items, func(it item) bool { return it.role == r }); i >= 0 {
		return &e.items[i]
	}
	return nil
}

func (e *event) last(r role) *item {
	for i := range slices.Backward(e.items) {
		if e.items[i].role == r {
			return &e.items[i]
		}
	}
	return nil
}

// target returns the item of a call that takes one path, or nil.
func (e *event) target() *item {
	var nameless *item
	for i := range slices.Backward(e.items) {
		if it := &e.items[i]; it.role != parent && it.name != "" {
			return it
		} else if it.role != parent {
			nameless = it
		}
	}
	return nameless
}

func (s site) effect(kind sensor.Kind, dir int32, it *item) sensor.Effect {
	if it == nil {
		return sensor.Effect{Kind: kind, Flags: sensor.ByName | sensor.Unresolved}
	}
	name, flags := s.resolve(dir, it)
	return sensor.Effect{Kind: kind, Flags: flags | sensor.ByName, Path: name, File: it.file}
}

func (s site) open(dir int32, openFlags uint64) sensor.Effect {
	it := s.event.target()
	flags, writes := stream.OpenFlags(openFlags)
	if it != nil && it.isSink() || !writes && !it.isDirectory() {
		return sensor.Effect{}
	}
	e := s.effect(sensor.Write, dir, it)
	e.Flags |= flags
	if writes && !stream.IsSink(e.Path) {
		return e
	}
	if c := s.event.call; !writes && !c.failed {
		s.opened(int32(c.result), e.Path, e.Flags&sensor.Unresolved == 0)
	}
	return sensor.Effect{}
}

func (s site) node(dir int32) sensor.Effect {
	e := s.effect(sensor.Write, dir, s.event.target())
	e.Flags |= sensor.Created
	return e
}

func (it *item) isDirectory() bool { return it != nil && it.format == unix.S_IFDIR }

// isSink reports whether the item is /dev/null, a terminal, a pipe or a socket, by any name.
func (it *item) isSink() bool {
	if major := unix.Major(it.device); it.format == unix.S_IFCHR {
		return it.device == unix.Mkdev(1, 3) || major == 4 || major == 5 || 136 <= major && major <= 143
	}
	return it.format == unix.S_IFIFO || it.format == unix.S_IFSOCK
}

func (s site) unlink(dir int32) sensor.Effect {
	it := s.event.target()
	e := s.effect(sensor.Unlink, dir, it)
	if it != nil && !s.event.call.failed {
		s.forget(it)
		if it.isDirectory() {
			e.Flags |= sensor.Dir
		}
	}
	return e
}

// pair returns an effect from an old item to the one that the call created.
func (s site) pair(kind sensor.Kind, oldDir, newDir int32, old *item) sensor.Effect {
	e := s.effect(kind, oldDir, old)
	to := s.effect(kind, newDir, s.event.first(created))
	e.To, e.Flags = to.Path, e.Flags|to.Flags
	return e
}

func (s site) rename(oldDir, newDir int32) sensor.Effect {
	old := s.event.first(deleted)
	e := s.pair(sensor.Rename, oldDir, newDir, old)
	if s.event.first(created) != s.event.last(created) {
		e.Flags |= sensor.Exchanged
	}
	if old.isDirectory() && !s.event.call.failed {
		s.moved(e.Path, e.To, e.Flags&(sensor.Unresolved|sensor.Exchanged) == 0)
	}
	return e
}

func (s site) symlink(dir int32) sensor.Effect {
	e := s.effect(sensor.Link, dir, s.event.first(created))
	e.Path, e.To, e.File, e.Flags = "", e.Path, sensor.FileID{}, e.Flags|sensor.Symbolic
	if text := s.event.first(normal); text != nil {
		e.Path = text.name
	}
	return e
}
