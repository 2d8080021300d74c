package places

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"tracekit/internal/glob"
	"tracekit/sensor"
	"tracekit/sensor/kernel"
)

const (
	// statTick is the unit of a start time in /proc/PID/stat.
	statTick = 10 * time.Millisecond
	// maxMounts bounds the mounts of a view.
	maxMounts = 256
)

func procPath(id sensor.ProcessID, name string) string {
	return fmt.Sprintf("/proc/%d/%s", id.PID, name)
}

// Lives reports whether a process still has its pid, and has not ended.
func Lives(id sensor.ProcessID) bool {
	const stateField, startField = 0, 19 // counted from the field after the name
	stat, _ := os.ReadFile(procPath(id, "stat"))
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= startField || string(fields[stateField]) == "Z" {
		return false
	}
	return string(fields[startField]) == strconv.FormatUint(id.Start/uint64(statTick), 10)
}

// Environ returns the environment that a process started with, or nil if it is
// gone. The process can make this hang.
func Environ(id sensor.ProcessID) []string {
	text, _ := os.ReadFile(procPath(id, "environ"))
	if len(text) == 0 || !Lives(id) {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(text), "\x00"), "\x00")
}

func sameFile(a, b string) bool {
	first, err1 := os.Stat(a)
	second, err2 := os.Stat(b)
	return err1 == nil && err2 == nil && os.SameFile(first, second)
}

// container reports whether a process means something else than this one does by
// its root, its home or its working directory. If so it returns its mounts.
func container(id sensor.ProcessID, home, cwd string) ([]sensor.Place, bool) {
	if sameFile(procPath(id, "ns/mnt"), "/proc/self/ns/mnt") {
		return nil, false
	}
	root := procPath(id, "root")
	differs := func(name string) bool {
		_, err := os.Stat(root + name)
		return err == nil && !sameFile(root+name, name)
	}
	workingDir, _ := os.Readlink(procPath(id, "cwd"))
	mounts, err := kernel.Mounts(id.PID)
	mounts = slices.DeleteFunc(mounts, func(m sensor.Place) bool {
		ofKernel := glob.Within(m.Name, "/proc") || glob.Within(m.Name, "/sys") || glob.Within(m.Name, "/dev")
		return ofKernel || m.Path == "/" // which would rename the container's own files too
	})
	if err != nil || !slices.ContainsFunc([]string{"/", home, cwd, workingDir}, differs) || !Lives(id) {
		return nil, false
	}
	return mounts[:min(len(mounts), maxMounts)], true
}

// A Root keeps a container's tree of files in being, for a reader to enter.
type Root struct {
	Folder *os.File
	// GID is the group of the process that it was taken from, and Owner the user who made the container.
	GID, Owner uint32
	namespace  *os.File
}

// OpenRoot takes hold of a living process's tree.
func OpenRoot(id sensor.ProcessID) (*Root, error) {
	namespace, err1 := os.Open(procPath(id, "ns/mnt"))
	folder, err2 := os.OpenFile(procPath(id, "root"), unix.O_PATH, 0)
	owner, err3 := ownerOf(id)
	var process unix.Stat_t
	err := cmp.Or(err1, err2, err3, unix.Stat(procPath(id, ""), &process))
	if err == nil && !Lives(id) {
		err = os.ErrProcessDone
	}
	r := &Root{Folder: folder, GID: process.Gid, Owner: owner, namespace: namespace}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// ownerOf returns the user who made a process's user namespace.
func ownerOf(id sensor.ProcessID) (uint32, error) {
	users, err := os.Open(procPath(id, "ns/user"))
	if err != nil {
		return 0, err
	}
	defer users.Close()
	return unix.IoctlGetUint32(int(users.Fd()), unix.NS_GET_OWNER_UID)
}

// Holds reports whether a process lives in this tree.
func (r *Root) Holds(id sensor.ProcessID) bool {
	return sameFile(procPath(id, "ns/mnt"), fmt.Sprintf("/proc/self/fd/%d", r.namespace.Fd()))
}

// Close lets the tree go.
func (r *Root) Close() {
	r.Folder.Close()
	r.namespace.Close()
}
