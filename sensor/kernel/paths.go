package kernel

import (
	"cmp"
	"encoding/binary"
	"errors"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"tracekit/sensor"
)

// join returns the absolute path that a name has in this process's mount namespace.
func (d *decoder) join(n *name) string {
	d.path = d.mounts.appendPath(d.path[:0], n)
	if len(n.text) > 0 && n.text[0] != '/' || len(d.path)+len(n.text) == 0 {
		d.path = append(d.path, '/')
	}
	d.path = append(d.path, n.text...)
	return string(d.path)
}

// A changed is a directory that the kernel saw a call change, or the file of a
// chmod or truncate. Its path is within its file system.
type changed struct {
	dev     uint32
	path    []byte
	claimed bool
}

// file sets the paths of a file effect. With follow, the call followed a
// symbolic link at the end of the first.
func (d *decoder) file(e *sensor.Effect, names *[2]name, rest []byte, follow bool) {
	symbolic := e.Flags&sensor.Symbolic != 0
	if symbolic {
		e.Path = string(names[0].text)
	} else {
		e.Path = d.join(&names[0])
	}
	two := e.Kind == sensor.Rename || e.Kind == sensor.Link
	if two {
		e.To = d.join(&names[1])
	}
	if e.Flags&sensor.ByName == 0 {
		return
	}

	d.changed = d.changed[:0]
	for len(rest) > 0 {
		dev, size := binary.NativeEndian.Uint32(rest), binary.NativeEndian.Uint32(rest[4:])
		d.changed, rest = append(d.changed, changed{dev: dev, path: rest[8:][:size]}), rest[8+size:]
	}
	// A link changes only the directory of its new name.
	fromKnown := symbolic || d.settle(&e.Path, follow) || e.Kind == sensor.Link
	toKnown := !two || d.settle(&e.To, false)
	if !fromKnown || !toKnown {
		d.correct(e, fromKnown, toKnown, follow)
	}
	if !symbolic && strings.HasPrefix(e.Path, "/proc/") || strings.HasPrefix(e.To, "/proc/") {
		e.Flags |= sensor.Unresolved
	}
}

// parts splits a path into what the kernel looked up and the name in it.
func parts(p string, follow bool) (dir, leaf string) {
	p = strings.TrimRight(p, "/")
	if cut := strings.LastIndexByte(p, '/'); !follow && cut >= 0 {
		return p[:cut], p[cut:]
	}
	return p, ""
}

// settle follows the links in a caller's path, and reports whether the kernel
// saw a change where it then points.
func (d *decoder) settle(p *string, follow bool) bool {
	dir, leaf := parts(*p, follow)
	if d.claim(dir) {
		*p = cmp.Or((*p)[:len(dir)+len(leaf)], "/")
		return true
	}
	*p = clean(d.followed(dir) + leaf)
	dir, _ = parts(*p, follow)
	return d.claim(dir)
}

func (d *decoder) claim(dir string) bool {
	for i := range d.changed {
		if c := &d.changed[i]; d.mounts.shows(c.dev, c.path, dir) {
			c.claimed = true
			return true
		}
	}
	return false
}

// correct moves the paths that the kernel did not confirm to the directory that
// it saw change. They went through a link or a mount that cannot be seen from here.
func (d *decoder) correct(e *sensor.Effect, fromKnown, toKnown, follow bool) {
	_, toLeaf := parts(e.To, false)
	var all, unclaimed []string
	for _, c := range d.changed {
		dir, ok := d.mounts.locate(c.dev, c.path)
		if !ok {
			return // a sandbox's own file system
		}
		// The rename of a directory changes that directory too.
		if parent, leaf := parts(string(c.path), false); e.Kind == sensor.Rename && leaf == toLeaf &&
			slices.ContainsFunc(d.changed, func(o changed) bool { return string(o.path) == parent }) {
			continue
		}
		all = append(all, dir)
		if !c.claimed {
			unclaimed = append(unclaimed, dir)
		}
	}
	if len(unclaimed) == 0 {
		unclaimed = all
	}
	if len(unclaimed) > 1 {
		e.Flags |= sensor.Unresolved
	}
	if len(unclaimed) != 1 {
		return
	}
	if _, leaf := parts(e.Path, follow); !fromKnown {
		e.Path = clean(unclaimed[0] + leaf)
	}
	if !toKnown {
		e.To = clean(unclaimed[0] + toLeaf)
	}
}

func clean(p string) string {
	if p == "" || strings.Contains(p, "/.") || strings.Contains(p, "//") {
		return path.Clean("/" + p)
	}
	return p
}

// followed follows the links in a path as they are now, a moment after the call.
func (d *decoder) followed(p string) string {
	resolved, ok := d.directories[p]
	if !ok {
		if d.directories == nil {
			d.directories = map[string]string{}
		}
		resolved = followLinks(p)
		d.directories[p] = resolved
	}
	return resolved
}

// followLinks resolves as much of a path as still exists.
func followLinks(p string) string {
	// Only cached lookups are allowed, so that a hung file system cannot stall the sensor.
	how := unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: resolveCached | unix.RESOLVE_NO_SYMLINKS}
	fd, err := unix.Openat2(unix.AT_FDCWD, p, &how)
	if err == nil {
		unix.Close(fd)
	}
	if !errors.Is(err, unix.ELOOP) || strings.HasPrefix(p, "/proc/") {
		return p
	}
	how.Resolve = resolveCached | unix.RESOLVE_NO_MAGICLINKS
	for dir := p; len(dir) > 1; dir = dir[:strings.LastIndexByte(dir, '/')] {
		if fd, err = unix.Openat2(unix.AT_FDCWD, dir, &how); err != nil {
			continue
		}
		target, err := os.Readlink("/proc/self/fd/" + strconv.Itoa(fd))
		unix.Close(fd)
		if err == nil {
			return target + p[len(dir):]
		}
	}
	return p
}

const resolveCached = 0x20
