package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"tracekit/fleet"
	"tracekit/fleet/mirror"
	"tracekit/report"
)

func newCollectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "collect",
		Short: "Verify, mirror and cosign the ledgers of enrolled hosts",
		Long: `Collect verifies what each host ships against its enrolled key, keeps it in
DIR/mirrors/HOST, and cosigns it. It prints an alarm on a fork, a rollback, a bad
signature or a silent host, and keeps the alarm for tracekit verify.

With no --server it runs a NATS server itself. A new DIR starts a new fleet.`,
		Example: `  tracekit fleet collect
  tracekit fleet collect --server n1:4222,n2:4222,n3:4222 --share 1/2 --json`,
		Args: cobra.NoArgs,
	}
	options := fleet.CollectOptions{Share: fleet.Share{N: 1, Of: 1}, OnError: retrying}
	dir := addDirFlag(cmd)
	cmd.Flags().StringVar(&options.Servers, "server", "", "use the NATS servers at `HOST:PORT,...`")
	listen := cmd.Flags().String("listen", fleet.DefaultListen, "the embedded server listens on `HOST:PORT`")
	cmd.Flags().Var(&options.Share, "share", "take this share of the hosts")
	cmd.Flags().DurationVar(&options.Silence, "silence", 5*time.Minute,
		"raise an alarm when a host is unheard for this long")
	cmd.Flags().DurationVar(&options.Takeover, "takeover", time.Minute,
		"stand in for another share's collector when it has been gone this long")
	buffer := cmd.Flags().Uint32("buffer", 1024, "if the stream is new, let it hold this many `MiB`")
	asJSON := cmd.Flags().Bool("json", false, "print alarms as JSON Lines")
	cmd.MarkFlagsMutuallyExclusive("server", "listen")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if options.Silence <= 0 {
			return errors.New("--silence must be more than zero")
		}
		if options.Takeover < 2*time.Second {
			return errors.New("--takeover must be at least 2s")
		}
		options.Dir, options.Buffer = *dir, int64(*buffer)<<20
		if options.Servers == "" {
			server, err := fleet.Embed(*dir, *listen)
			if err != nil {
				return err
			}
			defer server.Close()
			options.Servers = server.Address()
		}
		options.OnReady = func() { say("collecting from %s into %s", options.Servers, *dir) }
		options.OnTakeover = func(share fleet.Share, begun bool) {
			if begun {
				say("standing in for the collector of share %s, which is gone", &share)
			} else {
				say("no longer standing in for share %s", &share)
			}
		}
		options.OnAlarm = func(a mirror.Alarm) {
			if *asJSON {
				_ = json.NewEncoder(os.Stdout).Encode(a) // it is stored too
			} else {
				fmt.Printf("%s %s: %s: %s\n", a.Time.Format(time.RFC3339), a.Host, a.Kind, report.Text(a.Message))
			}
		}
		return fleet.Collect(cmd.Context(), options)
	}
	return cmd
}
