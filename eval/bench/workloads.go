package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A workload is count operations of one kind, or a program.
type workload struct {
	name  string
	count int
	// ownCPU has a storm give its own thread's CPU time, not the time that passed.
	ownCPU bool
}

func sized(name string, count float64) workload {
	return workload{name: name, count: int(count * *scale)}
}

// programs are the workloads that are no storm. Those that search also meet folders that are closed to them.
var programs = map[string][]string{
	"build": {"go", "build", "net/http"},
	"rg":    {"sh", "-c", "rg -c --no-ignore --no-messages --max-filesize 64K tracekit_bench /usr; [ $? -le 2 ]"},
	"find":  {"sh", "-c", "find /usr /usr /usr -name '*.tracekit' 2>/dev/null; [ $? -le 1 ]"},
}

// run returns how long the workload took.
func (w workload) run(b *bench) (time.Duration, error) {
	uid, kind := b.uid, w.name
	if kind == "unwatched" {
		uid, kind = uid+1, "file"
	}
	cmd := exec.Command(b.self(), "storm", kind, strconv.Itoa(w.count), strconv.FormatBool(w.ownCPU))
	if argv := programs[kind]; argv != nil {
		cmd = exec.Command(argv[0], argv[1:]...)
		cache := filepath.Join(b.memory, "cache")
		cmd.Env = []string{"GOCACHE=" + cache, "TMPDIR=" + b.memory, "HOME=" + b.memory, "CGO_ENABLED=0", "GOTOOLCHAIN=local"}
		defer os.RemoveAll(cache)
	}
	cmd.Dir, cmd.Stderr = b.memory, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
	start := time.Now()
	out, err := cmd.Output()
	if err != nil || programs[kind] != nil {
		return time.Since(start), err
	}
	return time.ParseDuration(string(bytes.TrimSpace(out)))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

// raw makes a system call with none of Go's bookkeeping, which would flatter the ratios.
//
//go:uintptrescapes
func raw(call, a, b, c, d uintptr) uintptr {
	result, _, errno := unix.RawSyscall6(call, a, b, c, d, 0, 0)
	if errno != 0 {
		log.Fatalf("system call %d: %v", call, errno)
	}
	return result
}

// storm repeats an operation in the working directory, and prints the time taken.
func storm(args []string) {
	runtime.LockOSThread()
	storms := map[string]func() func(int){"file": fileStorm, "connect": connectStorm, "exec": execStorm, "read": readStorm}
	operation, count, clock := storms[args[0]](), must(strconv.Atoi(args[1])), int32(unix.CLOCK_MONOTONIC)
	if must(strconv.ParseBool(args[2])) {
		clock = unix.CLOCK_THREAD_CPUTIME_ID
	}
	var start, end unix.Timespec
	check(unix.ClockGettime(clock, &start))
	for i := range count {
		operation(i)
	}
	check(unix.ClockGettime(clock, &end))
	fmt.Println(time.Duration(end.Nano() - start.Nano()))
}

const stormFilePrefix, effectsPerFile = "storm-", 3

// fileStorm creates, writes, closes, renames and removes a file.
func fileStorm() func(int) {
	prefix := fmt.Appendf(nil, "%s/%s%d-", must(os.Getwd()), stormFilePrefix, os.Getpid())
	from, to, data := bytes.Clone(prefix), bytes.Clone(prefix), make([]byte, 64)
	return func(i int) {
		from = append(strconv.AppendInt(from[:len(prefix)], int64(i), 10), ".tmp\x00"...)
		to = append(strconv.AppendInt(to[:len(prefix)], int64(i), 10), ".dat\x00"...)
		fd := raw(unix.SYS_OPENAT, 0, uintptr(unsafe.Pointer(&from[0])), unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL, 0o644)
		raw(unix.SYS_WRITE, fd, uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)), 0)
		raw(unix.SYS_CLOSE, fd, 0, 0, 0)
		raw(unix.SYS_RENAMEAT, 0, uintptr(unsafe.Pointer(&from[0])), 0, uintptr(unsafe.Pointer(&to[0])))
		raw(unix.SYS_UNLINKAT, 0, uintptr(unsafe.Pointer(&to[0])), 0, 0)
	}
}

// connectStorm connects to its own listener on the loopback interface.
func connectStorm() func(int) {
	listener := must(unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0))
	check(unix.Bind(listener, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	check(unix.Listen(listener, 128))
	address := must(unix.Getsockname(listener))
	return func(int) {
		client := raw(unix.SYS_SOCKET, unix.AF_INET, unix.SOCK_STREAM, 0, 0)
		check(unix.Connect(int(client), address))
		server := raw(unix.SYS_ACCEPT4, uintptr(listener), 0, 0, 0)
		// This leaves no port in TIME_WAIT.
		check(unix.SetsockoptLinger(int(client), unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{Onoff: 1}))
		raw(unix.SYS_CLOSE, client, 0, 0, 0)
		raw(unix.SYS_CLOSE, server, 0, 0, 0)
	}
}

func execStorm() func(int) {
	return func(i int) {
		pid := must(syscall.ForkExec("/bin/true", []string{"true", strconv.Itoa(i)}, nil))
		must(unix.Wait4(pid, nil, 0, nil))
	}
}

func readStorm() func(int) {
	name := must(os.Getwd()) + "/read"
	check(os.WriteFile(name, nil, 0o644))
	path := must(unix.BytePtrFromString(name))
	return func(int) {
		raw(unix.SYS_CLOSE, raw(unix.SYS_OPENAT, 0, uintptr(unsafe.Pointer(path)), unix.O_RDONLY, 0), 0, 0, 0)
	}
}
