package importer_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"tracekit/sensor"
	"tracekit/sensor/importer"
)

// A watcher expects the execs of consecutive pids.
type watcher struct {
	*testing.T
	reader *importer.Reader
	next   uint32
}

func watch(t *testing.T, opts importer.Options, names ...string) *watcher {
	opts.Follow, opts.BadLine = true, func(err *importer.LineError) { t.Error(err) }
	reader, err := importer.Open(names, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { reader.Close() })
	return &watcher{t, reader, 2}
}

// until reads until every pid below end has come and the reader is idle.
func (w *watcher) until(end uint32) {
	w.Helper()
	ctx, cancel := context.WithTimeout(w.Context(), time.Minute)
	defer cancel()
	for idle := false; !idle || w.next < end; {
		batch, err := w.reader.Next(ctx)
		if err != nil {
			w.Fatalf("waiting for pid %d: %v", w.next, err)
		}
		for _, e := range batch {
			if e.Kind == sensor.Exec && (e.Process.PID != w.next || w.next == end || e.Fidelity == sensor.Cut) {
				w.Fatalf("got %s, want pid %d", e.AppendJSON(nil), w.next)
			} else if e.Kind == sensor.Exec {
				w.next++
			}
		}
		idle = len(batch) == 0
	}
}

func TestFollowGrowthAndRotation(t *testing.T) {
	t.Parallel()
	name, first := filepath.Join(t.TempDir(), "log"), execs(2, 4)
	file, _ := os.Create(name)
	defer file.Close()
	fmt.Fprint(file, first[:20])
	w := watch(t, importer.Options{}, name)
	w.until(2)
	fmt.Fprint(file, first[20:])
	w.until(4)

	// The log is rotated twice, and the writer is slow to let go of the first file.
	if err := os.Rename(name, name+".2"); err != nil {
		t.Fatal(err)
	}
	fmt.Fprint(file, execs(4, 6))
	write(t, name+".1", execs(6, 8))
	write(t, name, execs(8, 10))
	w.until(10)
}

func TestFollowTruncation(t *testing.T) {
	t.Parallel()
	name := write(t, "log", execs(4, 6))
	w := watch(t, importer.Options{}, name, write(t, name+".1", execs(2, 4)))
	w.until(6)
	write(t, name, execs(6, 7))
	w.until(7)
	write(t, name, execs(7, 20)) // and longer than before
	w.until(20)
}

func TestFollowPipe(t *testing.T) {
	t.Parallel()
	in, out := io.Pipe()
	defer out.Close()
	w := watch(t, importer.Options{Stdin: in}, "-")
	go fmt.Fprint(out, execs(2, 5))
	w.until(5)
}

func TestFollowWaitsForTheRestOfAnAuditEvent(t *testing.T) {
	t.Parallel()
	const head = "type=SYSCALL msg=audit(1772625600.001:%d): arch=c000003e syscall=59 ppid=1 pid=%[1]d uid=5\n"
	const rest = "type=EXECVE msg=audit(1772625600.001:%d): argc=1 a0=\"a\"\n" +
		"type=PROCTITLE msg=audit(1772625600.001:%[1]d): proctitle=\"a\"\n"
	in, out := io.Pipe()
	defer out.Close()
	w := watch(t, importer.Options{Stdin: in}, "-")
	go fmt.Fprint(out, fmt.Sprintf(head, 2), fmt.Sprintf(head, 3))
	for w.reader.Stats().Lines < 2 {
		w.until(2)
	}
	go fmt.Fprint(out, fmt.Sprintf(rest, 3), fmt.Sprintf(rest, 2))
	w.until(4)
}
