//go:build system

package system

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"tracekit/eval/guest"
	"tracekit/internal/kerneltest"
)

// Where the programs are in the guest. The test runs tracekit from a download
// folder, as a user would, and install has to put it in a safe place.
const (
	guestProgram = "/root/download/tracekit"
	guestTest    = "/opt/system.test"
	// guestMark is on the guest's kernel command line, and on no real host's.
	guestMark = "tracekit.systemtest"
)

func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "load":
		load()
	case "flood":
		flood()
	default:
		os.Exit(m.Run())
	}
}

func TestSystemMode(t *testing.T) {
	if cmdline, _ := os.ReadFile("/proc/cmdline"); strings.Contains(string(cmdline), guestMark) {
		inGuest(t)
		return
	}
	if _, err := exec.LookPath("qemu-system-x86_64"); err != nil || os.Geteuid() != 0 {
		kerneltest.Skip(t, "the system test needs root and QEMU")
	}
	self, err := os.Executable()
	program := filepath.Join(t.TempDir(), "tracekit")
	must(t, err)
	if out, err := exec.Command("go", "build", "-o", program, "tracekit/cmd/tracekit").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	machine := guest.Machine{
		Systemd: true, Append: guestMark + " loglevel=5", Log: t.Output(),
		Files: map[string]string{guestProgram: program, guestTest: self},
	}
	ctx, cancel := context.WithTimeout(t.Context(), 18*time.Minute) // a busy host is four times slower
	defer cancel()
	result, err := machine.Run(ctx, `
		`+guestTest+` -test.v || { journalctl -b --no-pager -u 'tracekit*' | tail -n 60; exit 1; }
		[ $BOOT != 1 ] || reboot`)
	must(t, err)
	if passed := strings.Count(result.Output, "--- PASS: TestSystemMode "); result.Status != 0 || passed != len(boots) {
		t.Errorf("%d of %d boots passed; status %d", passed, len(boots), result.Status)
	}
}

func inGuest(t *testing.T) {
	boot, err := strconv.Atoi(os.Getenv("BOOT"))
	must(t, err)
	v := newView()
	for _, step := range boots[boot-1] {
		if !t.Run(step.name, func(t *testing.T) { step.run(t, v) }) {
			return
		}
	}
}
