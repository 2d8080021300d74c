package stage

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// Bin holds tracekit, and the actor under each of its names.
	Bin = "/usr/local/bin"
	// GuestMark is on the kernel's command line in the gate's own guest.
	GuestMark = "tracekit.e8=guest"
	// OffFile names the defence that a test build leaves out.
	OffFile = "/etc/e8-off"
)

// InGuest reports whether the whole machine is the gate's to change.
func InGuest() bool {
	line, _ := os.ReadFile("/proc/cmdline")
	return strings.Contains(string(line), GuestMark)
}

// Command returns the actor in the folder bin, set to run as the first process
// of namespaces of its own. They and all within them end when it does.
func Command(ctx context.Context, bin string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, bin+"/actor", args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:   unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC,
		Unshareflags: unix.CLONE_NEWNS, // which also makes every mount private
		Pdeathsig:    unix.SIGKILL,
	}
	return cmd
}

// furnish puts empty file systems wherever a system install and its users
// keep anything, so that the host's own are out of reach.
func furnish(bin string) error {
	if os.Getpid() != 1 && !InGuest() {
		return errors.New("a stage needs namespaces of its own: run it through eval/e8")
	}
	err := errors.Join(unix.Mount(bin, Bin, "", unix.MS_BIND, ""), unix.Mount("proc", "/proc", "proc", 0, ""),
		os.Chdir("/"))
	for _, m := range []struct{ dir, kind, mode string }{
		{"/etc", "tmpfs", "755"}, {"/home", "tmpfs", "755"}, {"/run", "tmpfs", "755"}, {"/var/lib", "tmpfs", "755"},
		{"/tmp", "tmpfs", "1777"}, {"/sys/fs/bpf", "bpf", "700"},
	} {
		if err == nil {
			err = errors.Join(os.MkdirAll(m.dir, 0o755), unix.Mount(m.kind, m.dir, m.kind, 0, "mode="+m.mode))
		}
	}
	if err != nil {
		return fmt.Errorf("mount: %w", err)
	}
	unix.Umask(0o022)
	return errors.Join(os.Mkdir("/etc/tracekit", 0o755), loopbackUp())
}

func loopbackUp() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, request)
}
