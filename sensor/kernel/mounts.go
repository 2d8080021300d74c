package kernel

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"tracekit/sensor"
)

// A mount shows the directory root of a file system at point. "/" is written "".
type mount struct{ root, point string }

// mounts is this process's mount table, by device. With it, a file that was
// reached through a sandbox's or a user's own mount gets the name it has here.
type mounts struct {
	file   *os.File
	byDev  map[uint32][]mount
	inside []byte
}

func openMounts() (*mounts, error) {
	// os.Open would give it to Go's poller, which would consume its change events.
	fd, err := unix.Open("/proc/self/mountinfo", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("the sensor needs /proc, mounted for its own pid namespace: /proc/self/mountinfo: %w", err)
	}
	m := &mounts{file: os.NewFile(uintptr(fd), "/proc/self/mountinfo")}
	return m, m.read()
}

func (m *mounts) read() error {
	text, err := io.ReadAll(io.NewSectionReader(m.file, 0, 1<<40))
	if err == nil {
		m.byDev = parseMounts(string(text))
	}
	return err
}

// refresh reads the table again if it has changed.
func (m *mounts) refresh() {
	if n, _ := unix.Poll([]unix.PollFd{{Fd: int32(m.file.Fd()), Events: unix.POLLPRI}}, 0); n > 0 {
		_ = m.read() // the old table is the best there is
	}
}

func parseMounts(text string) map[uint32][]mount {
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	clean := func(p string) string { return strings.TrimSuffix(unescape.Replace(p), "/") }
	byDev := map[uint32][]mount{}
	for line := range strings.Lines(text) {
		fields := strings.SplitN(line, " ", 6)
		// These file systems do not show a mount's true root, so their paths are left as they come.
		if len(fields) < 6 || strings.Contains(fields[5], " - nfs") || strings.Contains(fields[5], " - cgroup") {
			continue
		}
		before, after, _ := strings.Cut(fields[2], ":")
		major, _ := strconv.Atoi(before)
		minor, _ := strconv.Atoi(after)
		dev := uint32(major<<20 | minor)
		byDev[dev] = append(byDev[dev], mount{clean(fields[3]), clean(fields[4])})
	}
	return byDev
}

// appendPath appends a kernel object's path. That is the path that the process
// used if it means the same here, or if no mount here shows the file.
func (m *mounts) appendPath(to []byte, n *name) []byte {
	point, below := n.path[:len(n.path)-n.below], n.path[len(n.path)-n.below:]
	candidates := m.byDev[n.dev]
	for i := range candidates {
		if c := &candidates[i]; c.point == string(point) && c.root == string(n.root) {
			return append(to, n.path...)
		}
	}
	m.inside = append(append(m.inside[:0], n.root...), below...)
	if here, ok := m.locate(n.dev, m.inside); ok && !m.shows(n.dev, m.inside, string(n.path)) {
		return append(to, here...)
	}
	return append(to, n.path...)
}

// below returns the part of a path in the file system that lies under the mount's root.
func (m *mount) below(inside []byte) (rest []byte, ok bool) {
	if len(inside) < len(m.root) || string(inside[:len(m.root)]) != m.root {
		return nil, false
	}
	rest = inside[len(m.root):]
	return rest, len(rest) == 0 || rest[0] == '/'
}

// shows reports whether a path within a file system appears at path here.
func (m *mounts) shows(dev uint32, inside []byte, path string) bool {
	for _, c := range m.byDev[dev] {
		if rest, ok := c.below(inside); ok && strings.HasPrefix(path, c.point) && path[len(c.point):] == string(rest) {
			return true
		}
	}
	return false
}

// locate returns where a path within a file system appears here, through the narrowest mount.
func (m *mounts) locate(dev uint32, inside []byte) (path string, found bool) {
	narrowest := -1
	for _, c := range m.byDev[dev] {
		if rest, ok := c.below(inside); ok && len(c.root) > narrowest {
			path, narrowest = c.point+string(rest), len(c.root)
		}
	}
	return path, narrowest >= 0
}

func (m *mounts) close() error {
	if m == nil {
		return nil
	}
	return m.file.Close()
}

// Mounts returns the mount points of a process, as it names them, each with the
// name that effects give it. It leaves out those that are not mounted here.
func Mounts(pid uint32) ([]sensor.Place, error) {
	own, err1 := os.ReadFile("/proc/self/mountinfo")
	other, err2 := os.ReadFile(fmt.Sprintf("/proc/%d/mountinfo", pid))
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	here := mounts{byDev: parseMounts(string(own))}
	var places []sensor.Place
	for dev, list := range parseMounts(string(other)) {
		for _, m := range list {
			path, found := here.locate(dev, []byte(m.root))
			if here.shows(dev, []byte(m.root), m.point) {
				path = m.point
			}
			if found {
				places = append(places, sensor.Place{Name: cmp.Or(m.point, "/"), Path: cmp.Or(path, "/")})
			}
		}
	}
	slices.SortFunc(places, func(a, b sensor.Place) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Path, b.Path))
	})
	return places, nil
}
