package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"
)

// fleetProgram is separate, so that NATS is no part of the root service.
const fleetProgram = "tracekit-fleet"

func newFleetCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "fleet",
		Short:              "Ship ledgers off their hosts, mirror them and witness them",
		Long:               "Fleet runs " + fleetProgram + ". Run \"tracekit fleet --help\" for its commands.",
		DisableFlagParsing: true,
		RunE: func(_ *cobra.Command, args []string) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			path, err := exec.LookPath(filepath.Join(filepath.Dir(self), fleetProgram))
			if err != nil {
				path, err = exec.LookPath(fleetProgram)
			}
			if err != nil {
				return fmt.Errorf("%s is neither beside tracekit nor on the PATH; "+
					"in the source, run: go install ./cmd/%[1]s", fleetProgram)
			}
			return syscall.Exec(path, append([]string{fleetProgram}, args...), os.Environ())
		},
	}
}
