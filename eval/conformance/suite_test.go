package conformance

import (
	"flag"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cilium/ebpf/btf"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"

	"tracekit/internal/kerneltest"
	"tracekit/sensor"
	"tracekit/sensor/kernel"
)

var hooks = flag.String("hooks", "", "the hook set to test")

// A scene is a program and what it must give. In want, $D is the program's
// folder, $X its executable, and $1 the first word that it printed.
type scene struct {
	name    string
	files   []string // made beforehand: "file", "folder/" or "link -> text"
	do      func()
	want    []string
	lossy   []string  // what the tracepoint hooks give instead, if they differ
	private bool      // run in new user, mount and pid namespaces
	witness bool      // the tracepoint hooks need Linux 6.13's change-time tracepoints
	caps    []uintptr // capabilities that it needs
	process bool      // want lists forks, execs and exits too
}

func scenes() []scene {
	return slices.Concat(fileScenes(), socketScenes(), processScenes(), routeScenes())
}

// helpers are programs that tests start, by name.
var helpers = map[string]func(){}

const sceneVariable = "CONFORMANCE_SCENE"

func TestMain(m *testing.M) {
	name := os.Getenv(sceneVariable)
	if name == "" {
		os.Exit(m.Run())
	}
	runtime.LockOSThread()
	for _, s := range scenes() {
		helpers[s.name] = s.do
	}
	helpers[name]()
	syscall.Exit(0)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

// A stage is a uid of its own, and a folder with a copy of this program that the uid can run.
type stage struct {
	uid      uint32
	dir, exe string
}

func newStage(t *testing.T) stage {
	kerneltest.Require(t)
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	check(os.Chmod(filepath.Dir(dir), 0o755))
	s := stage{uid: 1<<24 + rand.Uint32N(1<<24), dir: dir, exe: dir + "/program"}
	if self := must(os.Executable()); os.Link(self, s.exe) != nil {
		check(os.WriteFile(s.exe, must(os.ReadFile(self)), 0o755))
	}
	return s
}

// command returns a helper or a scene, to be run as the stage's uid in a new folder.
func (s stage) command(name string, files ...string) *exec.Cmd {
	cmd := exec.Command(s.exe)
	cmd.Dir, cmd.Env, cmd.Stderr = must(os.MkdirTemp(s.dir, "")), []string{sceneVariable + "=" + name}, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Credential: &syscall.Credential{Uid: s.uid, Gid: s.uid}, Pdeathsig: syscall.SIGKILL,
	}
	check(os.Chown(cmd.Dir, int(s.uid), int(s.uid)))
	for _, file := range files {
		file, text, link := strings.Cut(file, " -> ")
		path := filepath.Join(cmd.Dir, file)
		switch {
		case link:
			check(os.Symlink(text, path))
		case strings.HasSuffix(file, "/"):
			check(os.Mkdir(path, 0o755))
		default:
			check(os.WriteFile(path, []byte("x"), 0o644))
		}
		check(os.Lchown(path, int(s.uid), int(s.uid)))
	}
	return cmd
}

func open(t *testing.T, o kernel.Options) *kernel.Sensor {
	t.Helper()
	o.Hooks = *hooks
	s, err := kernel.Open(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

// readUntil returns the effects up to the end of the batch that holds one for which done is true.
func readUntil(t *testing.T, s *kernel.Sensor, done func(*sensor.Effect) bool) (all []sensor.Effect) {
	t.Helper()
	defer time.AfterFunc(time.Minute, s.Stop).Stop()
	buf := make([]sensor.Effect, 512)
	for finished := false; !finished; {
		n, err := s.Read(buf)
		if err != nil {
			t.Fatalf("after %d effects: %v", len(all), err)
		}
		for i := range n {
			finished = done(&buf[i]) || finished
		}
		all = append(all, buf[:n]...)
	}
	if !slices.IsSortedFunc(all, func(a, b sensor.Effect) int { return a.Time.Compare(b.Time) }) {
		t.Error("the effects are not in time order")
	}
	return all
}

// exitOfRoot is true of the exit of the first process to exec.
func exitOfRoot() func(*sensor.Effect) bool {
	var root sensor.ProcessID
	return func(e *sensor.Effect) bool {
		if e.Kind == sensor.Exec && root.PID == 0 {
			root = e.Process
		}
		return e.Kind == sensor.Exit && e.Process == root
	}
}

// drain stops the sensor and returns the rest of its stream.
func drain(t *testing.T, s *kernel.Sensor) []sensor.Effect {
	t.Helper()
	s.Stop()
	return readUntil(t, s, func(e *sensor.Effect) bool { return e.Kind == sensor.Stop })
}

func hasWitness() bool {
	var t *btf.Typedef
	return must(btf.LoadKernelSpec()).TypeByName("btf_trace_ctime_ns_xchg", &t) == nil
}

func TestScenes(t *testing.T) {
	stage := newStage(t)
	s := open(t, kernel.Options{
		EnvKeys:   []string{"CALL_ID"},
		Sensitive: []string{"**/.env*", "/**/*.pem", stage.dir + "/*/.ssh/**", "**/{credentials,token}"},
	})
	tracepoint := s.Coverage().Hooks == kernel.Tracepoint
	// Start-up goes with the verifier's work, which a small change can multiply on one kernel alone.
	for name, program := range s.Programs {
		steps, _ := must(program.Info()).VerifiedInstructions()
		t.Logf("%s: %d steps to verify", name, steps)
		if steps > 50_000 {
			t.Errorf("%s took too many", name)
		}
	}
	byWitness := !tracepoint || hasWitness()
	for _, scene := range scenes() {
		t.Run(scene.name, func(t *testing.T) {
			if scene.witness && !byWitness {
				t.Skip("a stated blind spot of these hooks on this kernel")
			}
			cmd := stage.command(scene.name, scene.files...)
			cmd.SysProcAttr.AmbientCaps = scene.caps
			if scene.private {
				ids := []syscall.SysProcIDMap{{HostID: int(stage.uid), Size: 1}}
				cmd.SysProcAttr = &syscall.SysProcAttr{
					Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID,
					UidMappings: ids, GidMappings: ids, Credential: &syscall.Credential{NoSetGroups: true},
				}
			}
			var printed strings.Builder
			cmd.Stdout = &printed
			check(s.Start(cmd))
			err := cmd.Wait()
			effects := readUntil(t, s, exitOfRoot())
			if lacks, ok := strings.CutPrefix(printed.String(), "skip: "); ok {
				t.Skip(lacks)
			}
			if err != nil && !scene.process {
				t.Fatal(err)
			}
			want := scene.want
			if tracepoint && scene.lossy != nil {
				want = scene.lossy
			}
			words := append(strings.Fields(printed.String()), "", "")
			expand := strings.NewReplacer("$D", cmd.Dir, "$X", stage.exe, "$1", words[0], "$2", words[1])
			want = strings.Split(expand.Replace(strings.Join(want, "\x00")), "\x00")
			if diff := cmp.Diff(want, describeAll(t, effects, stage.uid, scene.process)); diff != "" {
				t.Errorf("effects (-want +got):\n%s", diff)
			}
		})
	}
}

// skip ends a scene that this kernel cannot stage.
func skip(why any) {
	fmt.Print("skip: ", why)
	syscall.Exit(0)
}

// describeAll writes each effect after the root's exec as a line. Processes
// other than the root are numbered as they appear.
func describeAll(t *testing.T, effects []sensor.Effect, uid uint32, process bool) (lines []string) {
	effects = slices.DeleteFunc(effects, func(e sensor.Effect) bool { return e.Kind == sensor.Start })
	numbers := map[sensor.ProcessID]int{effects[0].Process: 0}
	for _, e := range effects[1:] {
		if e.Kind == sensor.Fork {
			numbers[e.Process] = len(numbers)
		}
		n, known := numbers[e.Process]
		if !known || e.UID != uid {
			t.Errorf("%s has an unknown process or the wrong uid", e.AppendJSON(nil))
		}
		if process || !sensor.ProcessKinds.Has(e.Kind) {
			lines = append(lines, strings.TrimPrefix(fmt.Sprintf("#%d %s", n, describe(&e, numbers)), "#0 "))
		}
	}
	return lines
}

func describe(e *sensor.Effect, numbers map[sensor.ProcessID]int) string {
	words := []string{e.Kind.String(), e.Proto, e.Addr, e.Path, e.To}
	switch e.Kind {
	case sensor.Fork:
		words = append(words, fmt.Sprint("from #", numbers[e.Parent]))
	case sensor.Exec:
		words = append(words, e.Script, "in", e.Cwd, describeArgv(e), strings.Join(e.Env, " "))
	case sensor.Exit:
		words = append(words, fmt.Sprint(e.Status))
	case sensor.Control:
		words = append(words, fmt.Sprint("#", numbers[e.Target]))
	case sensor.Loss:
		words = append(words, e.Loss.Cause)
	}
	words = append(words, (e.Flags &^ (sensor.ByName | sensor.New)).String())
	line := strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " ")
	return regexp.MustCompile(`/#\d+`).ReplaceAllString(line, "/#inode")
}

func describeArgv(e *sensor.Effect) string {
	if joined := strings.Join(e.Argv, "\x00"); len(joined) > 1000 {
		return fmt.Sprintf("%d bytes %08x %s", len(joined), crc32.ChecksumIEEE([]byte(joined)), e.Fidelity)
	}
	return fmt.Sprintf("%q", e.Argv)
}
