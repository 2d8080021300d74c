// Kernels runs the conformance suite in QEMU guests: on each of Debian's
// kernels, with both hook sets, and again under full preemption. Its arguments
// go to the suite, as in
//
//	go run ./eval/kernels -test.v -test.run Scenes/io_uring
//
// With ARCH=arm64 in the environment the guests are Arm machines.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"tracekit/eval/guest"
)

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "kernels:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "tracekit-kernels-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	suite, arch := filepath.Join(dir, "suite"), cmp.Or(os.Getenv("ARCH"), "amd64")
	build := exec.Command("go", "test", "-c", "-ldflags=-s", "-o", suite, "tracekit/eval/conformance")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOARCH="+arch), os.Stderr
	if err := build.Run(); err != nil {
		return fmt.Errorf("build the suite: %w", err)
	}

	var quoted []string
	for _, arg := range os.Args[1:] {
		quoted = append(quoted, "'"+strings.ReplaceAll(arg, "'", `'\''`)+"'")
	}
	script := fmt.Sprintf(`sets="fentry tracepoint"
	case $(uname -r) in 6.1.*arm64) sets=tracepoint ;; esac # it cannot attach fentry programs
	grep -q preempt=full /proc/cmdline && sets=${sets%%%% *} # these kernels preempt no tracepoint
	for hooks in $sets; do
		printf '%%s %%s: ' "$(uname -r)" $hooks
		CI=1 suite -hooks $hooks %s || failed=1
	done
	exit $failed`, strings.Join(quoted, " "))
	var guests errgroup.Group
	guests.SetLimit(runtime.GOMAXPROCS(0))
	for _, mode := range []string{"preempt=full", "preempt=voluntary"} {
		for _, series := range guest.Kernels() {
			guests.Go(func() error {
				start := time.Now()
				files := map[string]string{"/bin/suite": suite}
				result, err := guest.Machine{Kernel: series, Arch: arch, Append: mode, Files: files}.Run(ctx, script)
				fmt.Printf("%sLinux %s with %s took %.0f s\n", result.Output, series, mode, time.Since(start).Seconds())
				if err == nil && result.Status != 0 {
					return fmt.Errorf("the suite failed on Linux %s with %s", series, mode)
				}
				return err
			})
		}
	}
	return guests.Wait()
}
