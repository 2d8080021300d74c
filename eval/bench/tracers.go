package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A tracer is a shell script that execs a sensor for uid $U, with its output in
// the working directory. $TRACEKIT gives the peers rules for the same effects.
type tracer struct {
	name, script string
	ready        string // what it prints once it is watching
	cleanup      string
}

// tracekit watches with a hook set, or with the better one that works.
func tracekit(hooks string) tracer {
	script := `exec "$TRACEKIT" watch --user $U --home ../home --ledger ledger -o verdicts`
	if hooks != "" {
		script += " --hooks " + hooks
	}
	return tracer{name: cmp.Or(hooks, "tracekit"), ready: "watching", script: script}
}

func emptyPrograms(hooks string) tracer {
	return tracer{name: strings.TrimSpace("empty " + hooks), ready: "ready", script: "exec ../bench floor '" + hooks + "'"}
}

func bpftrace() tracer {
	return tracer{name: "bpftrace", ready: "ready", script: `exec unshare -m sh -ec '
		mountpoint -q /sys/kernel/tracing || mount -t tracefs trace /sys/kernel/tracing
		exec bpftrace --unsafe -o log -e "$0" $U' '` + bpftraceProgram + `'`}
}

const tetragonName = "Tetragon"

// tetragonTracer has queues that hold a whole storm. With its defaults it drops events.
func tetragonTracer() tracer {
	return tracer{name: tetragonName, ready: "Listening for events", script: `mkdir policy
		"$TRACEKIT" sensor rules tetragon --user $U >policy/rules.yaml
		exec ` + *tetragon + `/tetragon --bpf-lib ` + *tetragon + `/bpf --tracing-policy-dir "$PWD/policy" \
			--rb-size 64M --event-queue-size 100000 --export-file-max-size-mb 1000 \
			--export-filename "$PWD/log" --health-server-address '' --server-address ''`}
}

func auditdTracer() tracer {
	return tracer{name: "auditd", ready: "ready", cleanup: "auditctl -D; auditctl -e 0", script: `
		"$TRACEKIT" sensor rules auditd --user $U >rules
		(until auditctl -s | grep -q "^pid $$"; do sleep 0.2; done; auditctl -R rules; echo ready) &
		exec auditd -n`}
}

// bpftraceProgram prints only the callers' strings: no results, directories or lineage.
const bpftraceProgram = `
interval:ms:20 /!@up/ { @up = 1; system("echo ready >&2"); }
t:syscalls:sys_enter_execve /uid == $1/ { printf("%llu %d exec ", nsecs, pid); join(args->argv); }
t:syscalls:sys_enter_connect /uid == $1/ {
	printf("%llu %d connect %r\n", nsecs, pid, buf(uptr((uint8 *)args->uservaddr), 8)); }
t:syscalls:sys_enter_openat /uid == $1 && args->flags & 3/ {
	printf("%llu %d write %s\n", nsecs, pid, str(args->filename)); }
t:syscalls:sys_enter_renameat /uid == $1/ {
	printf("%llu %d rename %s %s\n", nsecs, pid, str(args->oldname), str(args->newname)); }
t:syscalls:sys_enter_unlinkat /uid == $1/ { printf("%llu %d unlink %s\n", nsecs, pid, str(args->pathname)); }`

// usage is what a tracer and its child processes took.
type usage struct {
	startup time.Duration
	cpu     time.Duration // from when it was ready until it had caught up
	rssMiB  float64       // its peak, plus what its children do not share with it
	fileMiB float64       // the part of it that is mapped from files, such as the program
}

func (b *bench) output(name string) string { return filepath.Join(b.disk, "output", name) }

// under runs work while a tracer is watching.
func (b *bench) under(t tracer, work func() error) (u usage, err error) {
	if err = errors.Join(os.RemoveAll(b.output("")), os.Mkdir(b.output(""), 0o755)); err != nil {
		return u, err
	}
	log, err := os.Create(b.output("messages"))
	if err != nil {
		return u, err
	}
	defer log.Close()
	cmd := exec.Command("sh", "-ec", t.script)
	cmd.Dir, cmd.Stdout, cmd.Stderr = b.output(""), log, log
	cmd.Env = append(os.Environ(), "TRACEKIT="+b.program, fmt.Sprint("U=", b.uid))
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return u, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	messages := func() []byte {
		text, _ := os.ReadFile(log.Name())
		return text
	}
	for ready := false; !ready; {
		select {
		case err := <-ended:
			return u, fmt.Errorf("it ended at once: %w\n%s", err, messages())
		case <-time.After(5*time.Millisecond + time.Since(start)/50):
			ready = bytes.Contains(messages(), []byte(t.ready))
		}
	}
	u.startup, b.tracing = time.Since(start), cmd.Process.Pid
	before := settle(cmd.Process.Pid)
	err = work()
	u.cpu, u.rssMiB = settle(cmd.Process.Pid)-before, peakRSS(cmd.Process.Pid)
	u.fileMiB = statusMiB(cmd.Process.Pid, "RssFile:")
	err = errors.Join(err, exec.Command("sh", "-c", t.cleanup).Run(), cmd.Process.Signal(syscall.SIGTERM))
	<-ended // tracekit's status is its verdict
	return u, err
}

// family returns a process and its children.
func family(pid int) []int {
	pids := []int{pid}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for word := range strings.FieldsSeq(string(text)) {
			child, _ := strconv.Atoi(word)
			pids = append(pids, child)
		}
	}
	return pids
}

func cpuTime(pid int) (total time.Duration) {
	const processClock = 2 // as clock_getcpuclockid(3) builds it
	for _, pid := range family(pid) {
		var used unix.Timespec
		if unix.ClockGettime(int32(^pid<<3|processClock), &used) == nil {
			total += time.Duration(used.Nano())
		}
	}
	return total
}

// settle waits, for up to a minute, until a process is nearly idle, and returns its CPU time.
func settle(pid int) time.Duration {
	const step = 100 * time.Millisecond
	for deadline := time.Now().Add(time.Minute); ; {
		before := cpuTime(pid)
		time.Sleep(step)
		if after := cpuTime(pid); after-before < step/10 || time.Now().After(deadline) {
			return after
		}
	}
}

func peakRSS(pid int) float64 {
	mib := statusMiB(pid, "VmHWM:")
	for _, child := range family(pid)[1:] {
		mib += statusMiB(child, "RssAnon:")
	}
	return mib
}

// statusMiB returns a size from a process's status, or zero once it has ended.
func statusMiB(pid int, field string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), field)
	var kib float64
	_, _ = fmt.Sscan(rest, &kib)
	return kib / 1024
}
