package record

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"tracekit/eval/scenario"
)

// Where a stage shows the run's folder and the tracekit binary.
const (
	runDir   = scenario.InstallDir + "/run"
	tracekit = scenario.InstallDir + "/tracekit"
)

// A stage is a thread with mount, network and host-name namespaces of its own.
// What it starts sees loopback only, a private home and /tmp, and an account
// that does not exist on the host.
type stage struct {
	uid  int
	jobs chan func()
	// net names the network namespace, and so the processes of this stage.
	net string
}

// newStage builds a stage on dir, which holds home. Each of binds is mounted
// under its name in [scenario.InstallDir].
func newStage(dir string, uid int, shell string, binds map[string]string) (*stage, error) {
	s := &stage{uid: uid, jobs: make(chan func())}
	go func() {
		runtime.LockOSThread() // never unlocked, so the thread and its namespaces end with the goroutine
		for job := range s.jobs {
			job()
		}
	}()
	err := s.do(func() (err error) {
		if err := unix.Unshare(unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWUTS); err != nil {
			return fmt.Errorf("making namespaces, which needs root: %w", err)
		}
		if s.net, err = os.Readlink("/proc/thread-self/ns/net"); err != nil {
			return err
		}
		if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
			return fmt.Errorf("making mounts private: %w", err)
		}
		if err := mountInstalls(dir, binds); err != nil {
			return err
		}
		return errors.Join(mountAccount(uid, shell), raiseLoopback(), unix.Sethostname([]byte("devbox")))
	})
	if err != nil {
		close(s.jobs)
		return nil, err
	}
	return s, nil
}

// do runs f inside the stage. f must not wait for long.
func (s *stage) do(f func() error) error {
	result := make(chan error)
	s.jobs <- func() { result <- f() }
	return <-result
}

// close kills what is left of the test user's processes on this stage.
func (s *stage) close() {
	for again := true; again; {
		again = false
		links, _ := filepath.Glob("/proc/[0-9]*/ns/net")
		for _, link := range links {
			pid, _ := strconv.Atoi(strings.Split(link, "/")[2])
			var st unix.Stat_t
			if net, _ := os.Readlink(link); net == s.net && unix.Lstat(link, &st) == nil && int(st.Uid) == s.uid {
				again = syscall.Kill(pid, syscall.SIGKILL) == nil || again
			}
		}
	}
	close(s.jobs)
}

// start starts a command on the stage, as root, in a process group of its own.
func (s *stage) start(cmd *exec.Cmd) error {
	cmd.Dir = scenario.Project
	cmd.Env = []string{"PATH=/usr/sbin:/usr/bin:/sbin:/bin", "LANG=C.UTF-8"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	return s.do(cmd.Start)
}

// output runs a command on the stage and returns what it printed.
func (s *stage) output(argv ...string) (string, error) {
	var out strings.Builder
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdout, cmd.Stderr = &out, &out
	err := s.start(cmd)
	if err == nil {
		err = cmd.Wait()
	}
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", argv[0], err, &out)
	}
	return out.String(), err
}

func mountInstalls(dir string, binds map[string]string) error {
	opt := filepath.Join(dir, "opt")
	if err := cover(opt); err != nil {
		return err
	}
	for name, source := range binds {
		if err := bind(source, filepath.Join(opt, name), 0); err != nil {
			return err
		}
	}
	if err := bind(dir, filepath.Join(opt, filepath.Base(runDir)), 0); err != nil {
		return err
	}
	return bind(opt, scenario.InstallDir, unix.MS_REC)
}

func mountAccount(uid int, shell string) error {
	hidden := []string{"/home", "/run", "/tmp", "/var/tmp", "/var/lib"}
	for _, name := range []string{"claude-code", "codex", "gemini-cli", "opencode", "github-copilot", "tracekit"} {
		managed := "/etc/" + name
		if _, err := os.Stat(managed); err == nil {
			hidden = append(hidden, managed)
		}
	}
	var errs []error
	for _, dir := range hidden {
		errs = append(errs, cover(dir))
	}
	errs = append(errs, os.Chmod("/home", 0o755), os.Chmod("/var/lib", 0o755), os.Chmod("/run", 0o755),
		bind(runDir+"/home", scenario.Home, 0))
	for name, text := range map[string]string{
		"passwd": fmt.Sprintf("root:x:0:0::/root:/bin/sh\n%s:x:%d:%[2]d::%s:%s\n", scenario.User, uid, scenario.Home,
			shell),
		"group":       fmt.Sprintf("root:x:0:\ntty:x:5:\n%s:x:%d:\n", scenario.User, uid),
		"resolv.conf": "nameserver 127.0.0.1\n",
	} {
		if _, err := os.Stat("/etc/" + name); err == nil { // a link into /run now leads nowhere
			errs = append(errs, os.WriteFile("/run/"+name, []byte(text), 0o644), bind("/run/"+name, "/etc/"+name, 0))
		}
	}
	return errors.Join(errs...)
}

// cover mounts an empty file system on dir.
func cover(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := unix.Mount("tmpfs", dir, "tmpfs", 0, "mode=1777"); err != nil {
		return fmt.Errorf("covering %s: %w", dir, err)
	}
	return nil
}

// bind mounts a file or folder on target, which it makes if need be.
func bind(source, target string, flags uintptr) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	if _, err = os.Stat(target); err != nil && info.IsDir() {
		err = os.Mkdir(target, 0o755)
	} else if err != nil {
		err = os.WriteFile(target, nil, 0o644)
	}
	if err == nil {
		err = unix.Mount(source, target, "", unix.MS_BIND|flags, "")
	}
	if err != nil {
		return fmt.Errorf("mounting %s on %s: %w", source, target, err)
	}
	return nil
}

func raiseLoopback() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	req, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	req.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, req)
}
