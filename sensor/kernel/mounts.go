package kernel

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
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
		if len(fields) < 6 {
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
	var best *mount
	for i := range candidates {
		c := &candidates[i]
		rest, ok := bytes.CutPrefix(m.inside, []byte(c.root))
		if !ok || len(rest) > 0 && rest[0] != '/' {
			continue
		}
		if c.point+string(rest) == string(n.path) {
			return append(to, n.path...)
		}
		if best == nil || len(c.root) > len(best.root) {
			best = c
		}
	}
	if best == nil {
		return append(to, n.path...)
	}
	return append(append(to, best.point...), m.inside[len(best.root):]...)
}

func (m *mounts) close() error {
	if m == nil {
		return nil
	}
	return m.file.Close()
}
