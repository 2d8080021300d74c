package launch

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Command returns a command that runs argv as u on this process's standard
// streams. The environment is passed on, but for the variables that name the user.
func (u User) Command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if int(u.UID) == os.Getuid() {
		return cmd
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: u.UID, Gid: u.GID, Groups: u.Groups}}
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SUDO_") })
	cmd.Env = append(cmd.Env, "USER="+u.Name, "LOGNAME="+u.Name)
	if u.Home == "" {
		return cmd
	}
	cmd.Env = append(cmd.Env, "HOME="+u.Home)
	// sudo resets PATH, and agents install themselves here.
	if errors.Is(cmd.Err, exec.ErrNotFound) {
		if path, err := exec.LookPath(filepath.Join(u.Home, ".local/bin", argv[0])); err == nil {
			cmd.Path, cmd.Err = path, nil
		}
	}
	return cmd
}

// Run starts cmd through start, passes signals on to it until it ends, and
// returns its status as a shell gives it: the exit code, or 128 plus the signal.
func Run(cmd *exec.Cmd, start func(*exec.Cmd) error) (status int, err error) {
	signals := make(chan os.Signal, 16)
	relayed := []os.Signal{unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGHUP, unix.SIGUSR1, unix.SIGUSR2, unix.SIGCHLD}
	for _, s := range relayed {
		if !signal.Ignored(s) { // cmd inherits what nohup ignores
			signal.Notify(signals, s)
		}
	}
	defer signal.Stop(signals)
	if err := start(cmd); err != nil {
		return 0, err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case s := <-signals:
			relay(cmd.Process, s)
		case err := <-done:
			if cmd.ProcessState == nil {
				return 0, err
			}
			if wait := cmd.ProcessState.Sys().(syscall.WaitStatus); wait.Signaled() {
				return 128 + int(wait.Signal()), nil
			}
			return cmd.ProcessState.ExitCode(), nil
		}
	}
}

func relay(child *os.Process, s os.Signal) {
	switch {
	case s == unix.SIGCHLD:
		// A program that reads Ctrl-Z itself cannot stop a parent that is
		// root, and the shell waits for the whole job to stop.
		var info unix.Siginfo
		err := unix.Waitid(unix.P_PID, child.Pid, &info, unix.WSTOPPED|unix.WNOHANG, nil)
		if err == nil && info.Signo != 0 && inForeground() {
			_ = unix.Kill(0, unix.SIGTSTP)
		}
	case (s == unix.SIGINT || s == unix.SIGQUIT) && inForeground():
		// The terminal sent it to the child too.
	default:
		_ = child.Signal(s) // it may have just ended
	}
}

func inForeground() bool {
	tty, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer tty.Close()
	group, err := unix.IoctlGetInt(int(tty.Fd()), unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp()
}
