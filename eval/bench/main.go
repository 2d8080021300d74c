// Bench measures tracekit against its speed targets. Each figure is a ratio of
// two things that are measured side by side. It needs root.
//
//	make bench
//	make bench ARGS='-only file,read -pairs 11'
//	make bench ARGS='-guest 6.12 -auditd -tetragon DIR'
//
// With -guest the storms run under QEMU, whose clock then counts instructions.
package main

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
)

var (
	binary = flag.String("tracekit", "bin/tracekit", "the `program` to measure")
	pairs  = flag.Int("pairs", 7, "pairs of runs for each figure")
	scale  = flag.Float64("scale", 1, "multiply the size of each workload")
	only   = flag.String("only", "", "take only the measurements of these `names` (default: those with a target)")
)

// A measurement gives some rows of the table. Each file adds its own to measurements.
type measurement struct {
	name string
	take func(*bench) ([]row, error)
	// optional ones are taken only when named.
	optional bool
}

var measurements []measurement

// A row is one figure: work costs ratio times as much as against.
type row struct {
	work, against string
	// target is the most that ratio may be, or zero if there is none.
	ratio, target float64
	note          string
}

// helpers are what this program does when it is started again with their name.
var helpers = map[string]func(args []string){"storm": storm, "floor": floor}

func main() {
	if len(os.Args) > 1 && helpers[os.Args[1]] != nil {
		helpers[os.Args[1]](os.Args[2:])
		return
	}
	flag.Parse()
	run := measure
	if *guestKernel != "" {
		run = measureInGuest
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// A bench is a folder in memory for the storms, one on disk for all else, and
// two unused uids, of which the first is watched.
type bench struct {
	memory, disk string
	uid          uint32
	// program is the absolute path of the tracekit to measure.
	program string
	// tracing is the pid of the tracer that is running, if any.
	tracing int
}

func measure() error {
	wanted, err := chosen()
	if err != nil {
		return err
	}
	if os.Geteuid() != 0 {
		return errors.New("it needs root")
	}
	memory, err1 := os.MkdirTemp("/dev/shm", "bench-")
	disk, err2 := os.MkdirTemp("", "bench-")
	defer os.RemoveAll(memory)
	defer os.RemoveAll(disk)
	b := &bench{memory: memory, disk: disk, uid: 1<<24 + rand.Uint32N(1<<24)}
	if err := errors.Join(err1, err2, b.prepare()); err != nil {
		return err
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer out.Flush()
	fmt.Fprintln(out, "work\tratio\tagainst\ttarget\t")
	var failures []error
	for _, m := range wanted {
		fmt.Fprintln(os.Stderr, "measuring", m.name)
		rows, err := m.take(b)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", m.name, err))
		}
		for _, r := range rows {
			fmt.Fprintf(out, "%s\t%.3f\t%s\t%s\t%s\n", r.work, r.ratio, r.against, r.verdict(), r.note)
		}
	}
	return errors.Join(failures...)
}

func (r row) verdict() string {
	switch {
	case r.target == 0:
		return ""
	case r.ratio <= r.target:
		return fmt.Sprintf("%.3g met", r.target)
	}
	return fmt.Sprintf("%.3g MISSED", r.target)
}

func chosen() (wanted []measurement, err error) {
	if *only == "" {
		return slices.DeleteFunc(measurements, func(m measurement) bool { return m.optional }), nil
	}
	var names []string
	for _, m := range measurements {
		names = append(names, m.name)
	}
	for name := range strings.SplitSeq(*only, ",") {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("no measurement is named %q: there are %s", name, strings.Join(names, ", "))
		}
		wanted = append(wanted, measurements[i])
	}
	return wanted, nil
}

func (b *bench) prepare() error {
	self, err1 := os.ReadFile("/proc/self/exe")
	program, err2 := filepath.Abs(*binary)
	b.program = program
	home := filepath.Join(b.disk, "home")
	return errors.Join(
		err1, err2, os.Chmod(b.memory, 0o777), os.Chmod(b.disk, 0o755), os.WriteFile(b.self(), self, 0o755),
		os.Mkdir(home, 0o755), os.Chown(home, int(b.uid), int(b.uid)))
}

// self is a copy of this program that any user can run.
func (b *bench) self() string { return filepath.Join(b.disk, "bench") }

func median(values []float64) float64 {
	values = slices.Sorted(slices.Values(values))
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}
