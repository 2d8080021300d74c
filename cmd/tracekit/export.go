package main

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tracekit/report/query"
	"tracekit/systemd/people"
)

func newExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export --session ID",
		Short: "Write one session's records as a certificate that verifies offline",
		Long: `Export verifies one session's calls, verdicts and effects, and writes them with
the proof that they are in the ledger. The ledger's key signs that none is left
out, so export runs where that key is. No other session's record is included.

A certificate is JSON Lines. A file name that ends in .gz compresses it.

Exit status: 0 written; 1 none of the session verifies; 2 could not do the job;
3 written, but some of the session may be lost, in a damaged part or in another ledger.`,
		Example: `  tracekit export --session 0b1f6c1e-6f0a-4a5e-9d51-3c8f2a7e4b90 -o session.jsonl.gz
  tracekit verify session.jsonl.gz --key key.pub`,
		Args: cobra.NoArgs,
	}
	dir, output := addLedgerFlag(cmd), addOutputFlags(cmd)
	id := cmd.Flags().String("session", "", "the session's `ID`, enough of its start to tell it from others, or \"last\"")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !cmd.Flags().Changed("session") {
			return errors.New(`name a session with --session: "tracekit sessions" lists them`)
		}
		tuneForBatch()
		people.Ledger{Dir: *dir, Warn: warn}.Recover()
		out := &lateFile{open: output.open, compress: strings.HasSuffix(output.path, ".gz")}
		certificate, err := query.Export(out, *dir, *id, cmd.Flags().Changed("ledger"))
		if errors.Is(err, os.ErrPermission) && out.layers == nil {
			err = fmt.Errorf("%w (a certificate needs the ledger's key: use sudo)", err)
		}
		if err = errors.Join(err, out.Close()); err != nil {
			return err
		}
		if certificate.Records > 0 {
			fmt.Fprintf(os.Stderr, "Exported %d records. The key that verifies them is %s.\n",
				certificate.Records, certificate.Key)
		}
		return finishQuery(certificate.Result)
	}
	return cmd
}

// A lateFile is opened by its first write, so that a failed export spares an earlier one.
type lateFile struct {
	open     func() (io.WriteCloser, error)
	compress bool
	// layers are the file, and then what compresses it.
	layers []io.WriteCloser
}

func (f *lateFile) Write(p []byte) (int, error) {
	if f.layers == nil {
		file, err := f.open()
		if err != nil {
			return 0, err
		}
		f.layers = append(f.layers, file)
		if f.compress {
			f.layers = append(f.layers, gzip.NewWriter(file))
		}
	}
	return f.layers[len(f.layers)-1].Write(p)
}

func (f *lateFile) Close() (err error) {
	for _, layer := range slices.Backward(f.layers) {
		err = errors.Join(err, layer.Close())
	}
	return err
}
