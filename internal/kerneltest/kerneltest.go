// Package kerneltest holds what tests against the real kernel share.
package kerneltest

import (
	"os"
	"testing"
)

// Require skips the test unless it can load BPF programs. In CI it fails instead.
func Require(tb testing.TB) {
	tb.Helper()
	if os.Geteuid() != 0 {
		Skip(tb, "kernel tests need root")
	}
	if _, err := os.Stat("/sys/kernel/btf/vmlinux"); err != nil {
		Skip(tb, "kernel tests need BTF: "+err.Error())
	}
}

// Skip skips a test that lacks something which CI provides, and fails it in CI.
func Skip(tb testing.TB, why string) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatal(why)
	}
	tb.Skip(why)
}
