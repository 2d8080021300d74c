package conformance

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/asm"
	"github.com/cilium/ebpf/link"
	"golang.org/x/sys/unix"

	"tracekit/sensor"
	"tracekit/sensor/kernel"
)

const floodSize, repeats, swaps, rivals, turns = 2000, 200, 200, 4, 300

func init() {
	helpers["flood"] = func() {
		for i := range floodSize {
			create(strconv.Itoa(i % 2))
			if i%1000 == 999 {
				reap(spawn("exit 7", os.Stdin, nil))
			}
		}
	}
	helpers["rivals"] = func() {
		var threads sync.WaitGroup
		runtime.GOMAXPROCS(rivals)
		for rival := range rivals {
			threads.Go(func() {
				for turn := range turns {
					create(fmt.Sprint(rival, "-", turn))
				}
			})
		}
		threads.Wait()
	}
	// queued connects twice to a listener with room for one, and makes room when its input ends.
	helpers["queued"] = func() {
		// A signal, such as Go's for preemption, would end the wait, and the kernel would connect a third time.
		every := unix.Sigset_t{Val: [16]uint64{math.MaxUint64}}
		check(unix.PthreadSigmask(unix.SIG_BLOCK, &every, nil))
		address, listener := &unix.SockaddrUnix{Name: "socket"}, socket(unix.AF_UNIX, unix.SOCK_STREAM)
		check(unix.Bind(listener, address))
		check(unix.Listen(listener, 0))
		check(unix.Connect(socket(unix.AF_UNIX, unix.SOCK_STREAM), address))
		go func() {
			must(io.ReadAll(os.Stdin))
			_, _, err := unix.Accept(listener)
			check(err)
		}()
		check(unix.Connect(socket(unix.AF_UNIX, unix.SOCK_STREAM), address))
	}
	helpers["repeat"] = func() {
		for range repeats {
			create("a")
		}
		check(unix.Unlink("a"))
		create("a")
	}
	// serve makes each folder that a line of its input names, and then answers.
	helpers["serve"] = func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); fmt.Println() {
			check(unix.Mkdir(lines.Text(), 0o755))
		}
	}
	helpers["deep"] = func() {
		for range 22 {
			check(unix.Mkdir(strings.Repeat("d", 199), 0o755))
			check(unix.Chdir(strings.Repeat("d", 199)))
			create("f")
		}
	}
	// swap makes the folder "real" many times, while a thread keeps changing that name.
	helpers["swap"] = func() {
		name := must(unix.Mmap(-1, 0, 8, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_ANONYMOUS))
		word, dir := (*uint32)(unsafe.Pointer(&name[0])), here
		honest, fake := binary.NativeEndian.Uint32([]byte("real")), binary.NativeEndian.Uint32([]byte("fake"))
		*word = honest
		go func() {
			for {
				atomic.StoreUint32(word, fake)
				atomic.StoreUint32(word, honest)
			}
		}()
		for made := 0; made < swaps; {
			if _, _, errno := unix.Syscall(unix.SYS_MKDIRAT, uintptr(dir), uintptr(unsafe.Pointer(word)), 0o755); errno == 0 {
				check(unix.Rmdir("real"))
				made++
			}
		}
	}
}

func count(effects []sensor.Effect, kind sensor.Kind) (n uint64) {
	for _, e := range effects {
		if e.Kind == kind {
			n += max(e.Count, 1)
		}
	}
	return n
}

func paths(effects []sensor.Effect, kind sensor.Kind) (all []string) {
	for _, e := range effects {
		if e.Kind == kind {
			all = append(all, e.Path)
		}
	}
	return all
}

// serve starts the helper of that name. ask has it make a folder, and returns the path.
func serve(t *testing.T, s stage) (cmd *exec.Cmd, ask func(string) string) {
	cmd = s.command("serve")
	in, out := must(cmd.StdinPipe()), bufio.NewScanner(must(cmd.StdoutPipe()))
	check(cmd.Start())
	t.Cleanup(func() { in.Close(); check(cmd.Wait()) })
	return cmd, func(name string) string {
		fmt.Fprintln(in, name)
		out.Scan()
		return cmd.Dir + "/" + name
	}
}

func TestStream(t *testing.T) {
	stage := newStage(t)
	s := open(t, kernel.Options{RingSize: 1 << 18})
	// run reads nothing until the helper has ended.
	run := func(t *testing.T, helper string, files ...string) (dir string, effects []sensor.Effect) {
		cmd := stage.command(helper, files...)
		check(s.Start(cmd))
		check(cmd.Wait())
		return cmd.Dir, readUntil(t, s, exitOfRoot())
	}

	t.Run("kept and lost add up, and a flood hides no exec", func(t *testing.T) {
		_, effects := run(t, "flood")
		kept, lost := count(effects, sensor.Write), count(effects, sensor.Loss)
		if lost == 0 || kept+lost != floodSize || count(effects, sensor.Exec) != 3 || count(effects, sensor.Exit) != 3 {
			t.Errorf("%d writes, %d lost, %d execs", kept, lost, count(effects, sensor.Exec))
		}
		first := slices.IndexFunc(effects, func(e sensor.Effect) bool { return e.Kind == sensor.Loss })
		if first < 0 || count(effects[:first], sensor.Fork) != kept/1000 || effects[first].Loss.Kinds.Has(sensor.Exec) {
			t.Errorf("the first loss, effect %d, must come before the forks that followed it, and be of file effects", first)
		}
	})

	t.Run("repeats are counted, and none hides a change", func(t *testing.T) {
		dir, effects := run(t, "repeat")
		end := effects[len(effects)-3:]
		endsRight := end[0].Kind == sensor.Unlink && end[1].Kind == sensor.Write
		if count(effects, sensor.Write) != repeats+1 || len(effects) > repeats/2 || !endsRight {
			t.Errorf("%d effects count %d writes, and end %v", len(effects), count(effects, sensor.Write), end)
		}
		var stat unix.Stat_t
		check(unix.Stat(dir+"/a", &stat))
		if want := (sensor.FileID{Dev: stat.Dev, Ino: stat.Ino}); end[1].File != want {
			t.Errorf("the file is %v, want %v", end[1].File, want)
		}
	})

	t.Run("paths are whole up to PATH_MAX, and marked beyond", func(t *testing.T) {
		dir, effects := run(t, "deep")
		for _, e := range effects {
			if e.Kind != sensor.Write {
				continue
			}
			dir += "/" + strings.Repeat("d", 199)
			want, partial := dir+"/f", e.Flags&sensor.Unresolved != 0
			if len(want) < unix.PathMax && e.Path != want || len(want) > unix.PathMax != partial {
				t.Errorf("a path of %d bytes gave %d, with flags %q", len(want), len(e.Path), e.Flags)
			}
		}
		if n := count(effects, sensor.Write); n != 22 {
			t.Errorf("%d writes", n)
		}
	})

	t.Run("a name swapped during the call is never believed", func(t *testing.T) {
		dir, effects := run(t, "swap", "fake/")
		if made := paths(effects, sensor.Mkdir); slices.Contains(made, dir+"/fake") || count(effects, sensor.Unlink) == 0 {
			t.Errorf("%d folders were made, and some as the swapped name", len(made))
		}
	})

	t.Run("a connect that waits while another tracer attaches is not lost in silence", func(t *testing.T) {
		cmd := stage.command("queued")
		in := must(cmd.StdinPipe())
		check(s.Start(cmd))
		for waiting := false; !waiting; time.Sleep(time.Millisecond) {
			calls := must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/wchan", cmd.Process.Pid)))
			waiting = slices.ContainsFunc(calls, func(file string) bool {
				at, _ := os.ReadFile(file)
				return string(at) == "unix_wait_for_peer"
			})
		}
		if s.Coverage().Hooks == kernel.Fentry {
			other := must(ebpf.NewProgram(&ebpf.ProgramSpec{
				Type: ebpf.Tracing, AttachType: ebpf.AttachTraceFExit, AttachTo: "unix_stream_connect", License: "Dual MIT/GPL",
				Instructions: asm.Instructions{asm.Mov.Imm(asm.R0, 0), asm.Return()},
			}))
			defer other.Close()
			defer must(link.AttachTracing(link.TracingOptions{Program: other})).Close()
		}
		check(errors.Join(in.Close(), cmd.Wait()))
		effects := readUntil(t, s, exitOfRoot())
		if seen, lost := count(effects, sensor.Connect), count(effects, sensor.Loss); seen+lost != 2 {
			t.Errorf("%d of 2 connects, and %d lost", seen, lost)
		}
	})

	t.Run("an effect wakes an idle reader", func(t *testing.T) {
		cmd := stage.command("exit 7")
		started := make(chan error, 1)
		time.AfterFunc(200*time.Millisecond, func() { started <- s.Start(cmd) })
		effects := readUntil(t, s, exitOfRoot())
		check(<-started)
		_ = cmd.Wait()
		if len(effects) != 2 {
			t.Errorf("got %v", effects)
		}
	})

	t.Run("Flush moves the watermark", func(t *testing.T) {
		now := time.Now()
		s.Flush()
		for buf := make([]sensor.Effect, 64); must(s.Read(buf)) > 0; {
			s.Flush()
		}
		if s.Watermark().Before(now) {
			t.Errorf("the watermark %v is before %v", s.Watermark(), now)
		}
	})
}

// TestRivals has threads preempt each other, which on some kernels happens inside the hooks.
func TestRivals(t *testing.T) {
	cmd := newStage(t).command("rivals")
	s := open(t, kernel.Options{})
	check(s.Start(cmd))
	check(cmd.Wait())
	effects := drain(t, s)
	distinct := uint64(len(slices.Compact(slices.Sorted(slices.Values(paths(effects, sensor.Write))))))
	if kept := count(effects, sensor.Write); kept != distinct || kept != rivals*turns && count(effects, sensor.Loss) == 0 {
		t.Errorf("%d writes of %d files, want each of %d once, or a loss", kept, distinct, rivals*turns)
	}
}

// TestUID follows a uid through a restart of a pinned sensor.
func TestUID(t *testing.T) {
	watched, other := newStage(t), newStage(t)
	pins := t.TempDir()
	check(unix.Mount("bpf", pins, "bpf", 0, ""))
	defer func() { check(unix.Unmount(pins, unix.MNT_DETACH)) }()
	options := kernel.Options{UIDs: []uint32{watched.uid}, PinDir: pins + "/sensor"}

	early, ask := serve(t, watched)
	_, askOther := serve(t, other)
	ask("before")
	s := open(t, options)
	if _, err := kernel.Open(options); err == nil {
		t.Error("two sensors share the pins")
	}
	askOther("unwatched")
	stored := ask("stored")
	effects := readUntil(t, s, func(e *sensor.Effect) bool { return e.Kind == sensor.Mkdir })
	if len(effects) != 3 || effects[0].Kind != sensor.Start || s.Resumed() || effects[2].Path != stored {
		t.Fatalf("want a start, a running process and a mkdir, got %v", effects)
	}
	running := effects[1]
	if running.Kind != sensor.Running || running.Path != watched.exe || running.Cwd != early.Dir ||
		!slices.Equal(running.Argv, early.Args) || running.Process != effects[2].Process {
		t.Errorf("the running process is %s", running.AppendJSON(nil))
	}
	s.Ack(s.Position())
	want := []string{ask("read")}
	readUntil(t, s, func(e *sensor.Effect) bool { return e.Kind == sensor.Mkdir })
	check(s.Close())

	_, askLate := serve(t, watched)
	want = append(want, askLate("while down"))
	s = open(t, options)
	want = append(want, ask("after"))
	effects = drain(t, s)
	seamless := s.Resumed() && count(effects, sensor.Loss) == 0
	if !seamless || !slices.Equal(paths(effects, sensor.Mkdir), want) || count(effects, sensor.Exec) != 1 {
		t.Errorf("after a restart, want %q and one exec, got %v", want, effects)
	}
	check(s.Close())
	check(kernel.Unpin(options.PinDir))
	if _, err := os.Stat(options.PinDir); err == nil {
		t.Error("Unpin left the folder")
	}
}

func init() {
	helpers["record"] = func() {
		check(unix.Mount("proc", "/proc", "proc", 0, ""))
		s := must(kernel.Open(kernel.Options{Hooks: os.Args[1]}))
		cmd := exec.Command(self())
		cmd.Env = []string{sceneVariable + "=exit 7"}
		check(s.Start(cmd))
		ids := must(s.Processes())
		_ = cmd.Wait()
		s.Stop()
		buf := make([]sensor.Effect, 16)
		for n, err := 0, error(nil); err == nil; n, err = s.Read(buf) {
			for _, e := range buf[:n] {
				fmt.Print(e.Kind, " ")
				if e.Kind == sensor.Exec && e.Process != ids[uint32(cmd.Process.Pid)] {
					fmt.Print("of ", e.Process, " which is not the child among ", ids, " ")
				}
			}
		}
	}
}

func TestFromInsideNamespaces(t *testing.T) {
	cmd := newStage(t).command("record")
	cmd.Args = append(cmd.Args, *hooks)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: unix.CLONE_NEWPID | unix.CLONE_NEWNET, Unshareflags: unix.CLONE_NEWNS,
	}
	if got, err := cmd.Output(); string(got) != "start exec exit stop " {
		t.Errorf("got %q, %v", got, err)
	}
}
