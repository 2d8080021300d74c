package places

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"tracekit/internal/glob"
	"tracekit/internal/proc"
	"tracekit/sensor"
	"tracekit/sensor/kernel"
)

// maxMounts bounds the mounts of a view.
const maxMounts = 256

func inProc(id sensor.ProcessID) proc.Process {
	return proc.Process{PID: id.PID, Start: id.Start / uint64(proc.Tick)}
}

func procPath(id sensor.ProcessID, name string) string { return inProc(id).Path(name) }

// Lives reports whether a process still has its pid, and has not ended.
func Lives(id sensor.ProcessID) bool { return inProc(id).Lives() }

// Environ returns the environment that a process started with, or nil if it is gone.
func Environ(id sensor.ProcessID) []string { return inProc(id).Environ() }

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
