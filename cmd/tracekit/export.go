package main

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tracekit/report"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
)

func init() { commands = append(commands, newExportCommand) }

func newExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export --session ID",
		Short: "Write one session's records as a certificate that verifies offline",
		Long: `Export verifies the ledger, and writes one session's calls, verdicts and effects
with the proof that they are in it. The ledger's key signs that none is left
out, so export runs where that key is. No other session's record is included.

A certificate is JSON Lines. A file name that ends in .gz compresses it.`,
		Example: `  tracekit export --session 0b1f6c1e-6f0a-4a5e-9d51-3c8f2a7e4b90 -o session.jsonl.gz
  tracekit verify session.jsonl.gz --key key.pub`,
		Args: cobra.NoArgs,
	}
	dir, output := addLedgerFlag(cmd), addOutputFlags(cmd)
	id := cmd.Flags().String("session", "", "the session's `ID`, or enough of its start to tell it from the others")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ids, err := session.List(*dir)
		if err != nil {
			return err
		}
		if starting := slices.DeleteFunc(slices.Clone(ids), func(whole string) bool { return !strings.HasPrefix(whole, *id) }); *id != "" && len(starting) == 1 {
			*id = starting[0]
		}
		if !cmd.Flags().Changed("session") || !slices.Contains(ids, *id) {
			ids = slices.DeleteFunc(ids, func(id string) bool { return id == "" })
			return fmt.Errorf("--session must name one of the ledger's %d sessions; the latest are %q", len(ids), ids[max(0, len(ids)-5):])
		}
		if _, err := soundLedger(*dir); err != nil {
			return err
		}
		out, err := output.open()
		if err != nil {
			return err
		}
		records, err := exportTo(out, strings.HasSuffix(output.path, ".gz"), *dir, *id)
		if err = errors.Join(err, out.Close()); err == nil {
			fmt.Fprintf(os.Stderr, "Exported %d records. The key that verifies them is %s.\n", records, filepath.Join(*dir, ledger.PublicKeyFile))
		}
		return err
	}
	return cmd
}

func exportTo(out io.Writer, compress bool, dir, id string) (int, error) {
	if !compress {
		return session.Export(out, dir, id)
	}
	zipped := gzip.NewWriter(out)
	records, err := session.Export(zipped, dir, id)
	return records, errors.Join(err, zipped.Close())
}

// soundLedger verifies a ledger with its own private key and returns that key,
// which must never vouch for damage.
func soundLedger(dir string) (*ledger.PrivateKey, error) {
	key, err := ledger.ReadPrivateKey(dir)
	if err != nil {
		return nil, fmt.Errorf("this needs the ledger's private key: %w", err)
	}
	result, err := ledger.Verify(dir, key.Public, ledger.VerifyOptions{})
	if err == nil && result.Fault != nil {
		fmt.Fprintln(os.Stderr, "tracekit: the ledger does not verify:", report.Text(result.Fault.Error()))
		return nil, exitGap
	}
	return key, err
}
