package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tracekit/sensor"
	"tracekit/sensor/importer"
)

func init() { sensorCommands = append(sensorCommands, newSensorImportCommand) }

func newSensorImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import [FILE...]",
		Short: "Print a Tetragon, Falco or auditd log as effects",
		Long: `Print the effects in Tetragon, Falco or auditd logs as JSON Lines, in time order.

A FILE may be compressed with gzip or zstd, and its lines may carry the prefix of
syslog, the journal or a container runtime. It may also be a folder of logs, "-" or
nothing for standard input, or ` + importer.AuditSocket + ` for the kernel's live audit feed.
Lines that cannot be read are listed on standard error, and the rest are still read.`,
		Example: `  tracekit sensor import --user dev /var/log/audit/audit.log*
  tracekit sensor import --follow /var/log/tetragon/tetragon.log
  journalctl -u falco -o cat --all | tracekit sensor import
  sudo tracekit sensor import --follow ` + importer.AuditSocket,
	}
	logs, output := addLogFlags(cmd), addOutputFlags(cmd)
	user := cmd.Flags().String("user", "", "keep only the processes of `USER`, and their descendants")
	follow := cmd.Flags().BoolP("follow", "f", false, "keep reading as the logs grow, until interrupted")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		uid, err := optionalUID(*user)
		if err != nil {
			return err
		}
		if len(files) == 0 {
			if term.IsTerminal(int(os.Stdin.Fd())) {
				return errors.New("name a log to read, or pipe one in")
			}
			files = []string{"-"}
		}
		reader, err := importer.Open(files, logs.options(uid, *follow))
		if err != nil {
			return err
		}
		defer reader.Close()
		out, err := output.open()
		if err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		err = printEffects(ctx, reader, out)
		logs.finish()
		stats := reader.Stats()
		if err == nil {
			fmt.Fprintf(os.Stderr, "lines: %d, records: %d, bad lines: %d, effects: %d\n", stats.Lines, stats.Records, stats.BadLines, stats.Effects)
		}
		return errors.Join(err, out.Close())
	}
	return cmd
}

func printEffects(ctx context.Context, reader *importer.Reader, out io.Writer) error {
	w := sensor.NewWriter(out)
	for {
		batch, err := reader.Next(ctx)
		if errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
			return nil
		}
		if err := errors.Join(err, w.Write(batch...), w.Flush()); err != nil {
			return err
		}
	}
}
