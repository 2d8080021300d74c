// Places checks, in a QEMU guest, that an agent is followed into a rootless
// Podman container and onto btrfs subvolumes, under run, watch and the service.
// It needs root, and takes some minutes.
//
//	make && go run ./eval/places
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"
	"time"

	"tracekit/eval/guest"
)

//go:embed guest.sh
var script string

var (
	tracekit = flag.String("tracekit", "bin/tracekit", "the `program` to check")
	kernel   = flag.String("kernel", "", "the kernel `series` (default: the newest)")
	only     = flag.String("only", "", "run only the checks whose names match this `regexp`")
)

func main() {
	run := check
	if filepath.Base(os.Args[0]) == "claude" {
		run = playAgent
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func check() error {
	flag.Parse()
	self, err := os.Executable()
	if err != nil {
		return err
	}
	machine := guest.Machine{
		Kernel: *kernel, Systemd: true, Log: os.Stdout,
		Packages: []string{"podman", "uidmap", "crun", "btrfs-progs"},
		Modules: []string{
			"loop", "overlay", "xor", "raid6_pq", "crc32c_generic", "libcrc32c", "zstd_compress", "blake2b_generic", "btrfs",
		},
		Files: map[string]string{"/usr/local/bin/claude": self, "/usr/local/bin/tracekit": *tracekit},
	}
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Minute)
	defer cancel()
	result, err := machine.Run(ctx, "only='"+*only+"'\n"+script)
	if err == nil && result.Status != 0 {
		return errors.New("a check failed")
	}
	return err
}
