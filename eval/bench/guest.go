package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"time"

	"tracekit/eval/guest"
)

var (
	guestKernel = flag.String("guest", "", "count instructions in an emulated guest with this kernel `series`")
	auditd      = flag.Bool("auditd", false, "with -guest, also measure auditd")
	tetragon    = flag.String("tetragon", "", "with -guest, also measure the tetragon and bpf/ in this `folder`")
)

const guestMark = "/guest/run"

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
