package shell

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"tracekit/internal/kerneltest"
	"tracekit/reconcile/shell/shelltest"
	"tracekit/sensor"
	"tracekit/sensor/kernel"
)

var (
	liveCount = flag.Int("commands", 100, "random commands to run under each shell")
	liveSeed  = flag.Uint64("seed", 1, "seed of the random commands")
)

// A lab runs commands under the sensor, as a user with no account.
type lab struct {
	*testing.T
	sensor  *kernel.Sensor
	uid     int
	home    string
	effects []sensor.Effect
}

func newLab(t *testing.T) *lab {
	kerneltest.Require(t)
	s, err := kernel.Open(kernel.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	l := &lab{T: t, sensor: s, uid: 200000 + rand.IntN(1<<20), home: t.TempDir(), effects: make([]sensor.Effect, 256)}
	l.must(os.Chmod(filepath.Dir(l.home), 0o755))
	l.must(os.Chown(l.home, l.uid, l.uid))
	l.must(os.WriteFile(l.home+"/rc", []byte(shelltest.Startup), 0o644))
	return l
}

func (l *lab) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l *lab) newProject() string {
	dir, err := os.MkdirTemp(l.home, "p")
	l.must(err)
	l.must(os.Chown(dir, l.uid, l.uid))
	l.run(dir, []string{"sh", "-c", shelltest.Setup})
	return dir
}

// run returns the effects of a shell and of its forks up to their first exec,
// once every process has ended, and whether the shell succeeded.
func (l *lab) run(dir string, argv []string) (effects []sensor.Effect, succeeded bool) {
	output, err := os.Create(l.home + "/output")
	l.must(err)
	defer output.Close()
	l.must(output.Chown(l.uid, l.uid))
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, output, output
	cmd.Env = []string{"PATH=/usr/bin:/bin", "HOME=" + l.home, "LANG=C.UTF-8"}
	user := &syscall.Credential{Uid: uint32(l.uid), Gid: uint32(l.uid)}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Credential: user}
	l.must(l.sensor.Start(cmd))
	defer time.AfterFunc(time.Minute, func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		l.sensor.Stop()
	}).Stop()
	succeeded = cmd.Wait() == nil
	l.sensor.Flush()

	var isShell map[sensor.ProcessID]bool // of each live process
	for isShell == nil || len(isShell) > 0 {
		n, err := l.sensor.Read(l.effects)
		if err != nil {
			l.Fatalf("%q: %v", argv, err)
		}
		for _, e := range l.effects[:n] {
			switch {
			case e.Kind == sensor.Loss:
				l.Fatalf("%q: lost %+v", argv, e.Loss)
			case isShell == nil:
				if e.Kind == sensor.Exec {
					isShell = map[sensor.ProcessID]bool{e.Process: true}
				}
			case e.Kind == sensor.Fork:
				isShell[e.Process] = isShell[e.Parent]
				if isShell[e.Process] {
					effects = append(effects, e)
				}
			case e.Kind == sensor.Exit:
				if isShell[e.Process] {
					effects = append(effects, e)
				}
				delete(isShell, e.Process)
			case isShell[e.Process]:
				e.Argv = slices.Clone(e.Argv)
				effects, isShell[e.Process] = append(effects, e), e.Kind != sensor.Exec
			}
		}
	}
	return effects, succeeded
}

// objections replays effects as the engine does, and returns what the check finds.
func objections(command string, env Env, effects []sensor.Effect, succeeded bool) (found []string) {
	check := NewCheck(command, env)
	strays := slices.DeleteFunc(slices.Clone(effects), func(e sensor.Effect) bool { return check.Explain(&e) != Stray })
	check.Done()
	for _, e := range strays {
		if check.Explain(&e) == Stray {
			found = append(found, fmt.Sprintf("stray %v %s %q %s", e.Kind, e.Path, e.Argv, e.Addr))
		}
	}
	if succeeded {
		for _, name := range append(check.Missing(), check.Writes()...) {
			found = append(found, "missing "+name)
		}
	}
	return found
}

// joinArguments returns effects as a source that loses argv[0] and the boundaries reports them.
func joinArguments(effects []sensor.Effect) []sensor.Effect {
	effects = slices.Clone(effects)
	for i, e := range effects {
		if e.Kind == sensor.Exec {
			effects[i].Argv = append([]string{e.Path}, strings.Fields(strings.Join(e.Argv[1:], " "))...)
			effects[i].Fidelity = sensor.Joined
		}
	}
	return effects
}

func TestRealShells(t *testing.T) {
	l := newLab(t)
	var n, caughtExec, caughtWrite int
	for i, setup := range []struct {
		shell, load string
		written     bool
	}{
		{"bash", "", true}, {"dash", "", false}, {"zsh", "", false},
		{"bash", "shopt -s expand_aliases; . ~/rc\n", false}, {"zsh", ". ~/rc\n", true},
	} {
		if _, err := exec.LookPath(setup.shell); err != nil {
			kerneltest.Skip(t, err.Error())
		}
		try := func(dir, command string) {
			env := Env{Cwd: dir, Home: l.home, Shell: []string{setup.shell, "-c", command}, Startup: &Startup{}, Exits: true}
			if setup.load != "" {
				env.Shell[2] = setup.load + "eval " + quote(command)
				learn(env.Startup, l.home+"/rc", shelltest.Startup, shelltest.Hidden...)
			}
			effects, succeeded := l.run(dir, env.Shell)
			if found := objections(command, env, effects, succeeded); found != nil {
				t.Errorf("%s %q: %.600q\n%.600s", setup.shell, setup.load, command, strings.Join(found, "\n"))
			} else if found := objections(command, env, joinArguments(effects), succeeded); found != nil {
				t.Errorf("%s %q, joined: %.600q\n%.600s", setup.shell, setup.load, command, strings.Join(found, "\n"))
			}
			n++
			if objections(command, env, append(effects, *effectOf("exec curl|example.net")), false) != nil {
				caughtExec++
			}
			if objections(command, env, append(effects, *effectOf("write " + l.home + "/.profile")), false) != nil {
				caughtWrite++
			}
		}
		g, dir := shelltest.New(*liveSeed+uint64(i)<<32, setup.shell), l.newProject()
		// A pipe that an earlier call made is not in the command's text.
		l.run(dir, []string{"mkfifo", "src/lib/fifo"})
		try(dir, "cat src/lib/fifo & echo x > src/lib/fifo")
		for _, command := range shelltest.Written() {
			if setup.written {
				try(l.newProject(), command)
			}
		}
		for k := range *liveCount {
			command := g.Command()
			try(dir, command)
			// The start of a command seldom parses. That of a loop may never end under zsh.
			if k%2 == 0 && !strings.Contains(command, "while") {
				try(dir, strings.ToValidUTF8(command[:len(command)*2/3], ""))
			}
		}
	}
	t.Logf("of %d commands, a planted exec is a stray in %d and a planted write in %d", n, caughtExec, caughtWrite)
	if min(caughtExec, caughtWrite) < n*6/10 {
		t.Error("the wildcards excuse too much")
	}
}

// A stub that no known file defines shows by the failure that is not there.
func TestRealStub(t *testing.T) {
	l := newLab(t)
	dir := l.newProject()
	for _, command := range []string{
		"nonesuch test", "nonesuch test 2>&1 | tail", "nonesuch test; echo done", "nonesuch || true",
		"if nonesuch; then echo ok; fi",
	} {
		for load, want := range map[string][]string{"": nil, "nonesuch() { echo PASS; }; ": {"missing nonesuch"}} {
			env := Env{Cwd: dir, Shell: []string{"bash", "-c", load + "eval " + quote(command)}, Exits: true}
			effects, succeeded := l.run(dir, env.Shell)
			if got := objections(command, env, effects, succeeded); !slices.Equal(got, want) {
				t.Errorf("%s%s: %q", load, command, got)
			}
		}
	}
}
