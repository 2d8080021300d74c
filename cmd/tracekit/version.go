package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"tracekit/internal/version"
	"tracekit/signer/ledger"
)

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, and the ledger format that it writes",
		Args:  cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			fmt.Printf("tracekit %s (%s, %s/%s, %s)\n",
				version.String(), runtime.Version(), runtime.GOOS, runtime.GOARCH, ledger.Format)
		},
	}
}
