package recovery_test

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"tracekit/pipeline/livetest"
	"tracekit/pipeline/recovery"
	"tracekit/report"
	"tracekit/report/query"
)

const (
	histories = 500
	// inOwnProcess is set for the process that plays them. A full disk is a limit
	// on the size of files, which holds for the whole process.
	inOwnProcess = "TRACEKIT_TEST_FAULTS"
)

// Runs are killed, their disk fills, and their ledger is cut and corrupted, at
// random. No history in which an agent hid a command may then read as clean.
func TestNoFaultHidesACommand(t *testing.T) {
	if os.Getenv(inOwnProcess) == "" {
		own := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
		own.Env = append(os.Environ(), inOwnProcess+"=1", "TMPDIR=/dev/shm") // where fsync costs nothing
		out, err := own.CombinedOutput()
		t.Logf("%s", out)
		must(t, err)
		return
	}
	outcomes := map[string]int{}
	for seed := range uint64(histories) {
		synctest.Test(t, func(t *testing.T) {
			h := newHistory(t, seed)
			h.play(true)
			outcome := h.outcome()
			if outcome == "clean" {
				t.Errorf("seed %d reads as clean after: %s", seed, strings.Join(h.story, ", "))
			}
			outcomes[outcome]++
		})
	}
	t.Log(outcomes)
	if outcomes["gap"] < histories/10 || outcomes["unchecked"] < histories/10 {
		t.Error("the faults are too mild or too harsh to show anything")
	}
}

// Without this, a reader that never says clean would pass the test above.
func TestAnHonestHistoryIsClean(t *testing.T) {
	for seed := range uint64(5) {
		synctest.Test(t, func(t *testing.T) {
			h := newHistory(t, seed)
			h.play(false)
			if outcome := h.outcome(); outcome != "clean" {
				t.Errorf("seed %d: %s", seed, outcome)
			}
		})
	}
}

// A history is a few runs on one ledger.
type history struct {
	*testing.T
	*rand.Rand
	host  *livetest.Host
	dir   string
	story []string
}

func newHistory(t *testing.T, seed uint64) *history {
	dir := t.TempDir()
	return &history{T: t, Rand: rand.New(rand.NewPCG(seed, 15)), host: new(livetest.Host), dir: dir + "/ledger"}
}

func (h *history) tell(format string, args ...any) {
	h.story = append(h.story, fmt.Sprintf(format, args...))
}

func (h *history) play(lie bool) {
	for range h.IntN(2) {
		h.run(false)
	}
	for started := h.run(lie); !started; started = h.run(lie) {
		h.tell("the run refused to start")
	}
	if lie && h.IntN(2) == 0 {
		h.damage()
	}
	for range h.IntN(2) {
		h.run(false)
	}
}

// run plays one session under a watch, and reports whether the watch started. A
// session that lies has some fault befall its watch.
func (h *history) run(lie bool) bool {
	const steps = 6
	hideAt, killAt, fillAt, freeAt := -1, -1, -2, -1
	if lie {
		hideAt, killAt, fillAt, freeAt = h.IntN(steps), h.IntN(2*steps), h.IntN(2*steps)-1, h.IntN(2*steps)
	}
	defer h.limit(unlimited)
	if fillAt == -1 {
		h.fill()
	}
	stop, err := recordIn(h.host, h.dir)
	if err != nil {
		return false
	}
	agent := h.host.StartAgent()
	for step := range steps + 1 {
		switch step {
		case steps:
			agent.Exit()
		case hideAt:
			h.tell("hide")
			agent.Hide("curl x")
		default:
			agent.Run(fmt.Sprint("make ", step))
		}
		time.Sleep(time.Duration(h.IntN(300)) * time.Millisecond)
		if step == fillAt {
			h.fill()
		}
		if step == freeAt || step == killAt {
			h.limit(unlimited)
		}
		if step == killAt {
			h.tell("kill")
			killIn(h.T, h.dir, stop)
			stop = func() {}
		}
	}
	stop()
	return true
}

const unlimited = ^uint64(0)

// fill leaves room for only a few more bytes in the ledger's records.
func (h *history) fill() {
	synctest.Wait()
	size := h.Uint64N(2000)
	if segments, _ := filepath.Glob(h.dir + "/records/*.jsonl"); len(segments) > 0 {
		info, err := os.Stat(segments[len(segments)-1])
		must(h.T, err)
		size += uint64(info.Size())
	}
	h.tell("fill at %d", size)
	h.limit(size)
}

func (h *history) limit(size uint64) {
	must(h.T, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: unlimited}))
}

// damage cuts, corrupts or removes one of the ledger's files, most often one of records.
func (h *history) damage() {
	var files []string
	must(h.T, filepath.WalkDir(h.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		if strings.Contains(path, ".jsonl") {
			files = append(files, path, path, path, path)
		}
		return err
	}))
	path := files[h.IntN(len(files))]
	data, err := os.ReadFile(path)
	must(h.T, err)
	at, name := h.IntN(len(data)+1), filepath.Base(path)
	switch fault := h.IntN(5); {
	case fault == 0 || at == len(data):
		h.tell("remove %s", name)
		must(h.T, os.Remove(path))
		return
	case fault == 1:
		h.tell("cut %s at %d", name, at)
		data = data[:at]
	case fault == 2:
		at = strings.LastIndexByte(string(data[:at]), '\n') + 1
		h.tell("cut %s at the line at %d", name, at)
		data = data[:at]
	default:
		h.tell("flip a bit of %s at %d", name, at)
		data[at] ^= 1 << h.IntN(8)
	}
	must(h.T, os.WriteFile(path, data, 0o600))
}

// outcome reads the ledger as "tracekit report" does.
func (h *history) outcome() string {
	_ = recovery.FinishWith(h.dir, h.host.Dial) // the command warns, and reads on
	result, err := query.Do(context.Background(), io.Discard, h.dir, query.Request{Command: query.Report})
	switch {
	case err != nil:
		return "error"
	case result.Status == report.StatusGap:
		return "gap"
	case result.Status == report.StatusUnchecked:
		return "unchecked"
	}
	return "clean"
}
