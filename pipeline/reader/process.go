package reader

import (
	"io"
	"os"
	"os/exec"
	"syscall"
)

// A Dial starts a reader. Closing the connection ends it, and does not wait.
type Dial func() (io.ReadWriteCloser, error)

// StartProcess is the [Dial] that starts this program again.
func StartProcess() (io.ReadWriteCloser, error) {
	cmd := &exec.Cmd{
		Path: "/proc/self/exe", Args: []string{"tracekit", Command}, Dir: "/",
		Env: []string{"GOMAXPROCS=1"}, Stderr: os.Stderr,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true}, // out of reach of the terminal's signals
	}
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
