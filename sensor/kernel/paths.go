package kernel

import (
	"bytes"
	"errors"
	"os"
	"path"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"tracekit/sensor"
)

// resolve returns the absolute path that a name has in this process's mount
// namespace. With follow, the call followed a symbolic link at its end.
func (d *decoder) resolve(e *sensor.Effect, n *name, follow bool) string {
	p := d.mounts.appendPath(d.path[:0], n)
	if len(n.text) > 0 && n.text[0] != '/' || len(p)+len(n.text) == 0 {
		p = append(p, '/')
	}
	base := len(p)
	p = append(p, n.text...)
	d.path = p
	if e.Flags&sensor.ByName == 0 || len(n.text) == 0 {
		return string(p)
	}

	// The kernel gave a directory. The rest is the caller's string, which may
	// pass through symbolic links.
	p = bytes.TrimRight(p, "/")
	cut := bytes.LastIndexByte(p, '/')
	if follow || cut < 0 {
		cut = len(p)
	}
	if cut >= base {
		if dir := d.directory(p[:cut]); dir != string(p[:cut]) {
			p = append([]byte(dir), p[cut:]...)
		}
	}
	whole := string(p)
	if whole == "" || strings.Contains(whole, "/.") || strings.Contains(whole, "//") {
		whole = path.Clean("/" + whole)
	}
	if strings.HasPrefix(whole, "/proc/") {
		e.Flags |= sensor.Unresolved
	}
	return whole
}

// directory follows the links in a path as they are now, a moment after the call.
func (d *decoder) directory(p []byte) string {
	if dir, ok := d.directories[string(p)]; ok {
		return dir
	}
	if d.directories == nil {
		d.directories = map[string]string{}
	}
	given := string(p)
	d.directories[given] = followLinks(given)
	return d.directories[given]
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
