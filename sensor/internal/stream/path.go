package stream

import (
	"net/netip"
	"path"
	"strconv"
	"strings"

	"tracekit/sensor"
)

// Absolute joins the name that process pid used to dir, which may be empty if
// it is not known. The flag is Unresolved if the result is only partial.
func Absolute(pid uint32, dir, name string) (string, sensor.Flags) {
	if name == "" || !path.IsAbs(name) && dir == "" {
		return name, sensor.Unresolved
	}
	if !path.IsAbs(name) {
		name = dir + "/" + name
	}
	if ThroughProc(name) {
		return name, sensor.Unresolved
	}
	name = path.Clean(name)
	if rest, ok := strings.CutPrefix(name, "/proc/self/"); ok {
		name = "/proc/" + strconv.Itoa(int(pid)) + "/" + rest
	}
	return name, 0
}

// ThroughProc reports whether name passes through one of a process's links to
// its descriptors, directories or executable.
func ThroughProc(name string) bool {
	rest, ok := strings.CutPrefix(name, "/proc/")
	if !ok {
		return strings.HasPrefix(name, "/dev/fd/")
	}
	_, rest, _ = strings.Cut(rest, "/")
	link, _, _ := strings.Cut(rest, "/")
	return link == "fd" || link == "cwd" || link == "root" || link == "exe"
}

// IsSink reports whether name is /dev/null, a terminal or a standard stream,
// whose writes are no effect.
func IsSink(name string) bool {
	device, ok := strings.CutPrefix(name, "/dev/")
	switch {
	case !ok:
		return false
	case strings.HasPrefix(device, "tty"), strings.HasPrefix(device, "pts/"):
		return true
	}
	return device == "null" || device == "ptmx" || device == "console" || device == "stdout" || device == "stderr"
}

// HostPort returns an address as host:port, or nothing if host is no IP address.
func HostPort(host string, port uint16) string {
	ip, err := netip.ParseAddr(host)
	if err != nil {
		return ""
	}
	return netip.AddrPortFrom(ip.Unmap(), port).String()
}

// The open flags, which are the same on every architecture that the sources support.
const (
	openWrite    = 0o3
	openCreate   = 0o100
	openTruncate = 0o1000
	openTempFile = 0o20000000
)

// OpenFlags returns the flags of the Write that an open amounts to, if any.
func OpenFlags(open uint64) (flags sensor.Flags, writes bool) {
	if open&openCreate != 0 {
		flags |= sensor.Created
	}
	if open&openTruncate != 0 {
		flags |= sensor.Truncated
	}
	if open&openTempFile != 0 {
		flags |= sensor.Deleted
	}
	return flags, flags != 0 || open&openWrite != 0
}
