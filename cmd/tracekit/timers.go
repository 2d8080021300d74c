package main

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// relaxTimers lets the kernel end this process's sleeps a little late. After each
// piece of work Go's monitor thread naps 20 µs at a time, which is a quarter of
// what a light watch costs. Children inherit the setting.
func relaxTimers() {
	// It fails in a build with cgo, which then only costs more.
	_, _, _ = syscall.AllThreadsSyscall(unix.SYS_PRCTL, unix.PR_SET_TIMERSLACK, uintptr(2*time.Millisecond), 0)
}
