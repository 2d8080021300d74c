package conformance

import (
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
