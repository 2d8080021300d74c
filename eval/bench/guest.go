package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"time"

	"tracekit/eval/guest"
	"tracekit/sensor/kernel"
)

var (
	guestKernel = flag.String("guest", "", "count instructions in an emulated guest with this kernel `series`")
	auditd      = flag.Bool("auditd", false, "with -guest, also measure auditd")
	tetragon    = flag.String("tetragon", "", "with -guest, also measure the tetragon and bpf/ in this `folder`")
)

const guestMark = "/guest/run"

func init() {
	measurements = append(measurements, measurement{name: "instructions", take: (*bench).instructions, optional: true})
}

func measureInGuest() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	m := guest.Machine{Kernel: *guestKernel, Count: true, Log: os.Stdout, MemoryMiB: 3072}
	m.Files = map[string]string{"/usr/bin/bench": self, "/usr/bin/tracekit": *binary}
	script := fmt.Sprintf("bench -tracekit /usr/bin/tracekit -scale %g -only instructions", *scale)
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

// instructions runs in a guest whose clock counts them. A storm's own thread
// pays for the hooks, and the tracer's processes for all the rest.
func (b *bench) instructions() (rows []row, err error) {
	if _, err := os.Stat(guestMark); err != nil {
		return nil, errors.New("it needs -guest, as some tracers affect the whole system")
	}
	tracers := []tracer{
		tracekit(kernel.Fentry), emptyPrograms(kernel.Fentry), tracekit(kernel.Tracepoint), emptyPrograms(kernel.Tracepoint),
	}
	if *tetragon != "" {
		tracers = append(tracers, tetragonTracer())
	}
	if *auditd { // last, as auditing slows every later process a little, even with no rules
		tracers = append(tracers, auditdTracer())
	}
	storms := []workload{sized("file", 4000), sized("read", 10_000), sized("unwatched", 2000)}
	plain := make([]time.Duration, len(storms))
	for i := range storms {
		storms[i].ownCPU = true
		if plain[i], err = storms[i].run(b); err != nil {
			return nil, err
		}
	}
	for _, t := range tracers {
		_, err := b.under(t, func() error {
			for i, w := range storms {
				before := cpuTime(b.tracing)
				traced, err := w.run(b)
				if err != nil {
					return err
				}
				each := func(d time.Duration) int64 { return int64(d) / int64(w.count) }
				note := fmt.Sprintf("%d instructions, %d more in hooks, %d in the tracer",
					each(plain[i]), each(traced-plain[i]), each(settle(b.tracing)-before))
				rows = append(rows, row{w.name + ", " + t.name, "untraced", traced.Seconds() / plain[i].Seconds(), 0, note})
			}
			return nil
		})
		if err != nil {
			return rows, fmt.Errorf("under %s: %w", t.name, err)
		}
	}
	return rows, nil
}
