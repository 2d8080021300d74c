package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"tracekit/fleet"
	"tracekit/internal/config"
)

func newShipCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ship --credentials FILE",
		Short: "Publish this host's ledger",
		Long: `Ship publishes a ledger's records and checkpoints as they are committed. It only
needs to read the ledger, and after any outage it goes on where it had got to.`,
		Example: `  tracekit fleet ship --credentials web1.creds --server n1:4222,n2:4222,n3:4222
  tracekit fleet ship --ledger ledger --credentials ci.creds --once`,
		Args: cobra.NoArgs,
	}
	options := fleet.ShipOptions{OnError: retrying}
	cmd.Flags().StringVar(&options.Ledger, "ledger", config.DefaultLedger(), "the ledger's folder, `DIR`")
	cmd.Flags().StringVar(&options.Credentials, "credentials", "", "this host's `FILE` from tracekit fleet enroll")
	cmd.Flags().StringVar(&options.Servers, "server", fleet.DefaultListen, "the NATS servers, `HOST:PORT,...`")
	cmd.Flags().DurationVar(&options.Interval, "interval", time.Second, "the time between looks for new records")
	cmd.Flags().DurationVar(&options.Heartbeat, "heartbeat", 30*time.Second, "the time between signs of life")
	cmd.Flags().BoolVar(&options.Once, "once", false, "ship what the ledger holds now, and exit")
	require(cmd, "credentials")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if options.Interval <= 0 || options.Heartbeat <= 0 {
			return errors.New("--interval and --heartbeat must be more than zero")
		}
		return fleet.Ship(cmd.Context(), options)
	}
	return cmd
}
