package conformance

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"tracekit/sensor"
)

func init() {
	helpers["exit 7"] = func() { syscall.Exit(7) }
	helpers["idle"] = idle
	helpers["orphan"] = func() {
		must(unix.Setsid())
		spawnIdle("create when orphaned")
	}
	helpers["create when orphaned"] = func() {
		idle()
		create("late")
	}
}

// idle tells its parent that it has started, and waits for the parent to end.
func idle() {
	must(os.Stdin.WriteString("."))
	_, _ = os.Stdin.Read(make([]byte, 1))
}

func self() string { return must(os.Executable()) }

// spawn starts a helper with one fork, which os/exec does not promise.
func spawn(helper string, stdin *os.File, attributes *syscall.SysProcAttr) (pid int) {
	return must(syscall.ForkExec(self(), []string{helper}, &syscall.ProcAttr{
		Env: []string{sceneVariable + "=" + helper}, Files: []uintptr{stdin.Fd(), 1, 2}, Sys: attributes,
	}))
}

func reap(pid int) { must(unix.Wait4(pid, nil, 0, nil)) }

func become(path string, argv []string, env ...string) {
	panic(syscall.Exec(path, argv, append(env, sceneVariable+"=exit 7")))
}

// longArgv returns n arguments that differ, of 100,000 bytes each.
func longArgv(n int) (argv []string) {
	for i := range n {
		argv = append(argv, strings.Repeat(fmt.Sprintf("%09d ", i), 10_000))
	}
	return argv
}

// spawnIdle returns a child that has finished starting, and waits.
func spawnIdle(helper string) (pid int) {
	pair := must(unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0))
	pid = spawn(helper, os.NewFile(uintptr(pair[0]), ""), nil)
	must(unix.Read(pair[1], make([]byte, 1)))
	return pid
}

func control() {
	child := spawnIdle("idle")
	defer reap(child)
	unix.Close(must(unix.PidfdGetfd(must(unix.PidfdOpen(child, 0)), 0, 0)))
	memory := []byte{0}
	local := []unix.Iovec{{Base: &memory[0], Len: 1}}
	must(unix.ProcessVMWritev(child, local, []unix.RemoteIovec{{Base: uintptr(unsafe.Pointer(&spare)), Len: 1}}, 0))
	must(unix.ProcessVMReadv(os.Getpid(), local, []unix.RemoteIovec{{Base: uintptr(unsafe.Pointer(&spare)), Len: 1}}, 0))
	check(unix.PtraceSeize(child))
	check(unix.Kill(child, unix.SIGKILL))
}

// spare is at the same address in every copy of this program.
var spare byte

func processScenes() []scene {
	cut := strings.Split(strings.Join(longArgv(6), "\x00")[:512<<10], "\x00")
	controls := []string{"control #1", "control #1", "control #1"}
	return []scene{{
		name: "exec", files: []string{"sub/"}, process: true,
		do: func() {
			check(unix.Symlink(self(), "link"))
			check(unix.Chdir("sub"))
			padding := "PAD=" + strings.Repeat("x", 4091) + "CALL_ID=forged"
			become("../link", []string{"forged", "", "a b", "\xff\n"}, "SECRET=s", padding, "CALL_IDS=no", "CALL_ID=7")
		},
		want: []string{"link $X $D/link symbolic", `exec $X in $D/sub ["forged" "" "a b" "\xff\n"] CALL_ID=7`, "exit 7"},
	}, {
		name: "exec from a thread", process: true,
		do: func() {
			go become(self(), []string{"a"})
			select {}
		},
		want: []string{`exec $X in $D ["a"]`, "exit 7"},
	}, {
		name: "long argv", process: true,
		do:   func() { become(self(), longArgv(4)) },
		want: []string{"exec $X in $D " + describeArgv(&sensor.Effect{Argv: longArgv(4)}), "exit 7"},
	}, {
		name: "cut argv", process: true,
		do:   func() { become(self(), longArgv(6)) },
		want: []string{"exec $X in $D " + describeArgv(&sensor.Effect{Argv: cut, Fidelity: sensor.Cut}), "exit 7"},
	}, {
		name: "script", process: true,
		do: func() {
			check(os.WriteFile("s", []byte("#!"+self()+" -x\n"), 0o755))
			become("./s", []string{"s", "a"})
		},
		want: []string{"write $D/s created,truncated", `exec $X ./s in $D ["$X" "-x" "./s" "a"]`, "exit 7"},
	}, {
		name: "memfd", process: true,
		do: func() {
			fd := must(unix.MemfdCreate("hidden", 0))
			must(unix.Write(fd, must(os.ReadFile(self()))))
			become(fmt.Sprint("/proc/self/fd/", fd), []string{"ls"})
		},
		want: []string{`exec /memfd:hidden in $D ["ls"] deleted`, "exit 7"},
	}, {
		name: "deleted executable", process: true,
		do: func() {
			check(os.WriteFile("copy", must(os.ReadFile(self())), 0o755))
			fd := touch("copy", unix.O_RDONLY)
			check(unix.Unlink("copy"))
			become(fmt.Sprint("/proc/self/fd/", fd), []string{"ls"})
		},
		want: []string{"write $D/copy created,truncated", "unlink $D/copy", `exec $D/copy in $D ["ls"] deleted`, "exit 7"},
	}, {
		name: "signal", process: true,
		do:   func() { check(unix.Kill(os.Getpid(), unix.SIGKILL)) },
		want: []string{"exit 137 signaled"},
	}, {
		name: "double fork", process: true,
		do: func() {
			check(unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
			reap(spawn("orphan", os.Stdin, nil))
			reap(-1)
		},
		want: []string{
			"#1 fork from #0", `#1 exec $X in $D ["orphan"]`, "#2 fork from #1", `#2 exec $X in $D ["create when orphaned"]`,
			"#1 exit 0", "#2 write $D/late created", "#2 exit 0", "exit 0",
		},
	}, {
		name: "control", do: control, want: controls,
	}, {
		name: "control in a pid namespace", private: true,
		do: func() {
			check(unix.Mount("proc", "/proc", "proc", 0, ""))
			control()
		},
		want: controls,
	}, {
		name: "memory file",
		do: func() {
			child := spawnIdle("idle")
			fmt.Println(child)
			touch("/proc/self/mem", unix.O_RDONLY)
			touch(fmt.Sprintf("/proc/%d/mem", child), unix.O_RDWR)
			check(unix.Kill(child, unix.SIGKILL))
			reap(child)
		},
		want: []string{"write /proc/$1/mem", "control #1"},
	}, {
		name: "traceme",
		do: func() {
			child := spawn("exit 7", os.Stdin, &syscall.SysProcAttr{Ptrace: true})
			reap(child)
			check(unix.PtraceDetach(child))
			reap(child)
		},
		want: []string{"control #1"},
	}}
}
