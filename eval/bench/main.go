// Bench measures what tracekit costs the processes that it watches, beside
// other sensors. Each workload runs in pairs, with and without a tracer, and the
// figure is the median of the pairs' ratios. It needs root.
//
//	make bench
//	make bench ARGS='-bpftrace -only file,connect'
//	make bench ARGS='-guest 6.12 -auditd -tetragon DIR'
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"tracekit/eval/guest"
)

var (
	binary   = flag.String("tracekit", "bin/tracekit", "the `program` to measure")
	pairs    = flag.Int("pairs", 7, "pairs of runs for each figure")
	scale    = flag.Float64("scale", 1, "multiply the size of each storm")
	only     = flag.String("only", "file,connect,exec,read,unwatched,build,flood,idle", "the measurements to take")
	kernel   = flag.String("guest", "", "measure in an emulated guest with this kernel `series`, at a twentieth of the size")
	bpftrace = flag.Bool("bpftrace", false, "also measure bpftrace")
	auditd   = flag.Bool("auditd", false, "also measure auditd (with -guest)")
	tetragon = flag.String("tetragon", "", "also measure the Tetragon in this `folder`, which holds tetragon and bpf/ (with -guest)")
)

const guestMark = "/guest/run"

func main() {
	if len(os.Args) == 4 && os.Args[1] == "storm" {
		storm(os.Args[2], os.Args[3])
		return
	}
	flag.Parse()
	run := measure
	if *kernel != "" {
		run = measureInGuest
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func measureInGuest() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	m := guest.Machine{Kernel: *kernel, Log: os.Stdout, MemoryMiB: 3072, Files: map[string]string{"/usr/bin/bench": self, "/usr/bin/tracekit": *binary}}
	wanted := slices.DeleteFunc(strings.Split(*only, ","), func(name string) bool { return name == "build" || name == "flood" || name == "idle" })
	script := fmt.Sprintf("bench -tracekit /usr/bin/tracekit -pairs %d -scale %g -only %s", *pairs, *scale/20, strings.Join(wanted, ","))
	if *auditd {
		m.Systemd, m.Packages, script = true, []string{"auditd"}, script+" -auditd"
		m.Append = "systemd.mask=auditd.service systemd.mask=systemd-journald-audit.socket"
	}
	if *tetragon != "" {
		m.Systemd, m.Files["/opt/tetragon"], script = true, *tetragon, script+" -tetragon /opt/tetragon"
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
	defer cancel()
	result, err := m.Run(ctx, script)
	if err == nil && result.Status != 0 {
		err = errors.New("it failed in the guest")
	}
	return err
}

// A bench is a folder in memory for the storms, one on disk for the tracers'
// output, and two unused uids, of which the first is watched.
type bench struct {
	memory, disk string
	uid          uint32
}

func measure() error {
	if os.Geteuid() != 0 {
		return errors.New("it needs root")
	}
	if _, err := os.Stat(guestMark); err != nil && (*auditd || *tetragon != "") {
		return errors.New("auditd and Tetragon affect the whole system, so they need -guest")
	}
	memory, err1 := os.MkdirTemp("/dev/shm", "bench-")
	disk, err2 := os.MkdirTemp("", "bench-")
	defer os.RemoveAll(memory)
	defer os.RemoveAll(disk)
	b := &bench{memory, disk, 1<<24 + rand.Uint32N(1<<24)}
	if err := errors.Join(err1, err2, b.prepare()); err != nil {
		return err
	}

	wanted := strings.Split(*only, ",")
	for _, t := range tracers() {
		out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintf(out, "%s\tuntraced\tratio\trange\ttracer CPU\tpeak RSS\tstart-up\n", t.name)
		for _, w := range workloads() {
			if !slices.Contains(wanted, w.name) {
				continue
			}
			row, err := b.compare(t, w)
			if err != nil {
				return fmt.Errorf("%s under %s: %w", w.name, t.name, err)
			}
			fmt.Fprintf(out, "  %s\t%s\n", w.name, row)
		}
		out.Flush()
	}
	if slices.Contains(wanted, "flood") {
		if err := b.flood(); err != nil {
			return err
		}
	}
	if slices.Contains(wanted, "idle") {
		return b.idle()
	}
	return nil
}

func (b *bench) prepare() error {
	self, err := os.ReadFile("/proc/self/exe")
	home := filepath.Join(b.disk, "home")
	return errors.Join(err, os.Chmod(b.memory, 0o777), os.Chmod(b.disk, 0o755), os.WriteFile(filepath.Join(b.disk, "bench"), self, 0o755),
		os.Mkdir(home, 0o755), os.Chown(home, int(b.uid), int(b.uid)))
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}

// compare returns a row of the table. The order within a pair alternates, so that drift cancels.
func (b *bench) compare(t tracer, w workload) (string, error) {
	var plain, ratios, cpu, rss, startup []float64
	for pair := range *pairs {
		var with, without time.Duration
		var cost usage
		var err error
		for half := 0; half < 2 && err == nil; half++ {
			if half == pair%2 {
				without, err = w.run(b)
				continue
			}
			cost, err = b.under(t, func() (err error) {
				with, err = w.run(b)
				return err
			})
		}
		if err != nil {
			return "", err
		}
		plain, ratios = append(plain, without.Seconds()), append(ratios, with.Seconds()/without.Seconds())
		cpu, rss, startup = append(cpu, cost.cpu.Seconds()), append(rss, cost.rssMiB), append(startup, cost.startup.Seconds())
	}
	return fmt.Sprintf("%d in %.2f s\t%.3fx\t%.2f to %.2f\t%.3f s\t%.0f MiB\t%.2f s", w.count, median(plain), median(ratios),
		slices.Min(ratios), slices.Max(ratios), median(cpu), slices.Max(rss), median(startup)), nil
}
