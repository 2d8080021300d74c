package main

import (
	"cmp"
	"errors"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tracekit/internal/config"
	"tracekit/pipeline"
	"tracekit/pipeline/capture"
	"tracekit/sensor/importer"
)

func newSensorImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import [FILE...]",
		Short: "Print a Tetragon, Falco or auditd log as effects",
		Long: `Print the effects in Tetragon, Falco or auditd logs as JSON Lines, in time order.

A FILE may be compressed with gzip or zstd, and its lines may carry the prefix of
syslog, the journal or a container runtime. It may also be a folder of logs, "-" or
nothing for standard input, or ` + importer.AuditSocket + ` for the kernel's live audit feed.
Lines that cannot be read are listed on standard error, and the rest are still read.

Run as root where tracekit is installed, it also records the effects in the system
ledger, unless --ledger names another or is empty.`,
		Example: `  tracekit sensor import --user dev /var/log/audit/audit.log*
  tracekit sensor import --follow /var/log/tetragon/tetragon.log
  journalctl -u falco -o cat --all | tracekit sensor import
  sudo tracekit sensor import --follow ` + importer.AuditSocket,
	}
	f := &importFlags{
		logs: addLogFlags(cmd), output: addOutputFlags(cmd), ledger: addOptionalLedgerFlag(cmd), style: addStyleFlags(cmd),
	}
	cmd.Flags().StringVar(&f.user, "user", "", "keep only the processes of `USER`, and their descendants")
	cmd.Flags().BoolVarP(&f.follow, "follow", "f", false, "keep reading as the logs grow, until interrupted")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if len(files) == 0 {
			if term.IsTerminal(int(os.Stdin.Fd())) {
				return errors.New("name a log to read, or pipe one in")
			}
			files = []string{"-"}
		}
		if _, err := os.Stat(config.SignerSocket); err == nil && os.Geteuid() == 0 && !cmd.Flags().Changed("ledger") {
			*f.ledger = config.DefaultLedger()
		}
		return f.run(files)
	}
	return cmd
}

type importFlags struct {
	logs   *logFlags
	output *outputFlags
	ledger *string
	style  *capture.Style
	user   string
	follow bool
}

func (f *importFlags) run(files []string) error {
	uid, err := optionalUID(f.user)
	if err != nil {
		return err
	}
	if err := spare(f.output.path, importer.Files(files)...); err != nil {
		return err
	}
	reader, err := importer.Open(files, f.logs.options(uid, f.follow))
	if err != nil {
		return err
	}
	defer reader.Close()
	records, err := pipeline.OpenLedger(*f.ledger, warn)
	if err != nil {
		return err
	}
	defer records.Close()
	out, err := f.output.open()
	if err != nil {
		return err
	}
	stopped, stop := untilStopped()
	defer stop()
	printer := capture.NewPrinter(out, *f.style)
	err = capture.Import{Files: files, Reader: reader, Printer: printer, Records: records, Follow: f.follow}.Run(stopped)
	f.logs.finish()
	if err = cmp.Or(err, out.Close()); err != nil {
		return err
	}
	stats := reader.Stats()
	notice("lines: %d, records: %d, bad lines: %d, effects: %d", stats.Lines, stats.Records, stats.BadLines, stats.Effects)
	if err := reader.CheckUserSeen(); err != nil {
		warn(err)
	}
	return nil
}
