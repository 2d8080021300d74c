// Package proc reads what /proc says of a process, and who is behind a socket.
package proc

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// Tick is the unit of a start time.
	Tick = 10 * time.Millisecond
	// memoryTime bounds a read of a process's memory, which the process can make hang.
	memoryTime = 200 * time.Millisecond
)

// A Process is a living process, by its pid in the caller's namespace.
type Process struct {
	PID, Parent uint32
	// Start is in ticks since boot.
	Start uint64
}

// Find returns the process with a pid, unless it has ended.
func Find(pid uint32) (p Process, lives bool) {
	// These are fields 3, 4 and 22 of proc_pid_stat(5), counted from after the program's name.
	const state, parent, start = 0, 1, 19
	p.PID = pid
	stat, _ := os.ReadFile(p.Path("stat"))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= start || fields[state] == "Z" {
		return p, false
	}
	_, err := fmt.Sscan(fields[parent]+" "+fields[start], &p.Parent, &p.Start)
	return p, err == nil
}

// OfUser returns the processes whose real uid is uid.
func OfUser(uid uint32) (found []Process) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.ParseUint(entry.Name(), 10, 32)
		if err != nil || !(Process{PID: uint32(pid)}).RunsAs(uid) {
			continue
		}
		if p, lives := Find(uint32(pid)); lives {
			found = append(found, p)
		}
	}
	return found
}

// Path returns the path of one of the process's files in /proc.
func (p Process) Path(name string) string { return fmt.Sprintf("/proc/%d/%s", p.PID, name) }

// RunsAs reports whether the process's real uid is uid.
func (p Process) RunsAs(uid uint32) bool {
	status, _ := os.ReadFile(p.Path("status"))
	return bytes.Contains(status, fmt.Appendf(nil, "\nUid:\t%d\t", uid))
}

// Lives reports whether the pid is still this process's.
func (p Process) Lives() bool {
	now, lives := Find(p.PID)
	return lives && now.Start == p.Start
}

// Argv returns the command line, or nil if it cannot be read.
func (p Process) Argv() []string { return p.list("cmdline") }

// Environ returns the environment that the program started with, or nil if it cannot be read.
func (p Process) Environ() []string { return p.list("environ") }

func (p Process) list(name string) []string {
	read := make(chan []byte, 1)
	go func() {
		text, _ := os.ReadFile(p.Path(name))
		read <- text
	}()
	select {
	case text := <-read:
		if len(text) > 0 && p.Lives() {
			return strings.Split(strings.TrimSuffix(string(text), "\x00"), "\x00")
		}
	case <-time.After(memoryTime):
	}
	return nil
}

// A Peer is who made the other end of a Unix socket, as the kernel says.
type Peer struct{ PID, UID uint32 }

// PeerOf returns the peer of a Unix connection.
func PeerOf(conn net.Conn) (Peer, error) {
	raw, err := conn.(*net.UnixConn).SyscallConn()
	if err != nil {
		return Peer{}, err
	}
	var cred *unix.Ucred
	failed := raw.Control(func(fd uintptr) {
		cred, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
	})
	if err := errors.Join(failed, err); err != nil {
		return Peer{}, err
	}
	return Peer{uint32(cred.Pid), cred.Uid}, nil
}
