// Tracekit-fleet ships ledgers off their hosts, mirrors them and witnesses them.
// "tracekit fleet" runs it.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"tracekit/report"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	root := &cobra.Command{
		Use:   "tracekit-fleet",
		Short: "Ship ledgers off their hosts, mirror them and witness them",
		Example: `  tracekit fleet collect --dir fleet &
  tracekit fleet enroll web1 --dir fleet --key ledger/key.pub -o web1.creds
  tracekit fleet ship --ledger ledger --credentials web1.creds --once
  tracekit verify --ledger fleet --key fleet/hosts --witness fleet/witness.pub`,
		Annotations:       map[string]string{cobra.CommandDisplayNameAnnotation: "tracekit fleet"},
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		SilenceErrors:     true,
		SilenceUsage:      true,
	}
	root.AddCommand(newCollectCommand(), newEnrollCommand(), newDropCommand())
	root.AddCommand(newShipCommand(), newNodeCommand(), newPruneCommand())
	err := root.ExecuteContext(ctx)
	stop()
	if err != nil {
		say("%v", err)
		os.Exit(2)
	}
}

// say prints a diagnostic, which may quote a host.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "tracekit fleet:", report.Text(fmt.Sprintf(format, args...)))
}

func retrying(err error) { say("%v; trying again", err) }

func addDirFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("dir", "fleet", "the fleet's keys and mirrors are in `DIR`")
}

func require(cmd *cobra.Command, flags ...string) {
	for _, flag := range flags {
		cobra.CheckErr(cmd.MarkFlagRequired(flag))
	}
}
