package conformance

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"tracekit/sensor"
	"tracekit/sensor/kernel"
)

func TestRunningTreeAndLauncher(t *testing.T) {
	stage := newStage(t)
	adopted, askAdopted := serve(t, stage)
	_, askOther := serve(t, stage)
	askAdopted("before")
	s := open(t, kernel.Options{PIDs: []uint32{uint32(adopted.Process.Pid)}})

	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	check(s.Launch(uint32(unix.Gettid())))
	_, askLaunched := serve(t, stage)
	check(s.Launch(0))
	_, askLate := serve(t, stage)

	want := []string{askAdopted("a"), askLaunched("b")}
	askOther("c")
	askLate("d")
	effects := drain(t, s)
	got := paths(effects, sensor.Mkdir)
	if !slices.Equal(got, want) || count(effects, sensor.Running) != 1 || !s.Coverage().Tree {
		t.Errorf("want %q and one running process, got %v", want, effects)
	}
}

func init() {
	helpers["new"] = func() {
		create("old")
		create("a")
		create("b")
		check(unix.Mkfifo("fifo", 0o600))
		check(unix.Rename("a", "old"))
		check(unix.Rename("b", "c"))
	}
}

func TestNewNames(t *testing.T) {
	cmd := newStage(t).command("new", "old")
	s := open(t, kernel.Options{})
	check(s.Start(cmd))
	check(cmd.Wait())
	var got []string
	for _, e := range drain(t, s) {
		if e.Flags&sensor.New != 0 {
			got = append(got, filepath.Base(cmp.Or(e.To, e.Path)))
		}
	}
	want := []string{"a", "b", "fifo", "c"}
	if s.Coverage().Hooks == kernel.Tracepoint && !hasWitness() {
		want = want[:3]
	}
	if !slices.Equal(got, want) {
		t.Errorf("new are %q, want %q", got, want)
	}
}
