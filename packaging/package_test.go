//go:build system

// Package packaging holds the test of the packages that ./build makes.
package packaging

import (
	"context"
	_ "embed"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"tracekit/eval/guest"
	"tracekit/internal/kerneltest"
)

//go:embed testdata/guest.sh
var script string

func TestDebInASystemdGuest(t *testing.T) {
	if _, err := exec.LookPath("qemu-system-x86_64"); err != nil || os.Geteuid() != 0 {
		kerneltest.Skip(t, "the package test needs root and QEMU")
	}
	dist := t.TempDir()
	for _, version := range []string{"1.0.0", "1.0.1"} {
		build := exec.CommandContext(t.Context(), "./build")
		build.Env = append(os.Environ(), "VERSION="+version, "ARCHS="+runtime.GOARCH, "FORMATS=deb", "DIST="+dist)
		if out, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	files := map[string]string{
		"/root/dist": dist, "/root/demo.yaml": "../internal/demo/profile.yaml", "/root/README.md": "../README.md",
	}
	ctx, cancel := context.WithTimeout(t.Context(), 18*time.Minute) // a busy host is four times slower
	defer cancel()
	result, err := guest.Machine{Systemd: true, Files: files, Log: t.Output()}.Run(ctx, script)
	if err != nil || result.Status != 0 || !strings.Contains(result.Output, "the ledger outlived the package") {
		t.Fatalf("status %d: %v", result.Status, err)
	}
}
