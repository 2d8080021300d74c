package reader

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"

	"tracekit/internal/launch"
)

// A Dial starts a reader. Closing the connection ends it, and does not wait.
type Dial func() (io.ReadWriteCloser, error)

// StartProcess is the [Dial] that starts this program again.
func StartProcess() (io.ReadWriteCloser, error) { return start(command()) }

// StartInside returns a [Dial] like [StartProcess], for a reader that makes a
// container's root its own. Its [Spec] must say so.
func StartInside(root *os.File) Dial {
	return func() (io.ReadWriteCloser, error) {
		cmd := command()
		cmd.ExtraFiles = []*os.File{root}
		if uid, gid := os.Geteuid(), os.Getegid(); uid != 0 { // a user namespace lets anyone change their root
			attr := cmd.SysProcAttr
			attr.Cloneflags, attr.AmbientCaps = unix.CLONE_NEWUSER, []uintptr{unix.CAP_SYS_CHROOT}
			attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}}
			attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}}
		}
		return start(cmd)
	}
}

// enterRoot is the reader's side of [StartInside].
func enterRoot(user launch.User) error {
	const root = 3 // the first of ExtraFiles
	if err := unix.Fchdir(root); err != nil {
		return err
	}
	if err := unix.Chroot("."); err != nil {
		return fmt.Errorf("enter the container: %w", err)
	}
	return becomeReaderFor(user)
}

func command() *exec.Cmd {
	return &exec.Cmd{
		Path: "/proc/self/exe", Args: []string{"tracekit", Command}, Dir: "/",
		Env: []string{"GOMAXPROCS=1"}, Stderr: os.Stderr,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true}, // out of reach of the terminal's signals
	}
}

func start(cmd *exec.Cmd) (io.ReadWriteCloser, error) {
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return process{out, in, cmd}, cmd.Start()
}

type process struct {
	io.Reader
	io.Writer
	cmd *exec.Cmd
}

func (p process) Close() error {
	err := p.cmd.Process.Kill()
	go func() { _ = p.cmd.Wait() }() // which closes both pipes
	return err
}
