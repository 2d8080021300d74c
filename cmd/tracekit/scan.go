package main

import (
	"bufio"
	"cmp"

	"github.com/spf13/cobra"

	"tracekit/guard/content"
	"tracekit/internal/redact"
	"tracekit/report"
	"tracekit/report/scan"
)

func newScanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan [FILE...]",
		Short: "Look for prompt injections, or an agent's claims, in text",
		Long: `Look for instructions that were planted for an agent to read. Each sentence is
judged alone, and a flagged one is shown with the clauses that voted against it.
A folder is read whole, and with no FILE, or with -, standard input is read.

The exit status is 1 when anything is flagged.

With --claims, each file is read as an agent's closing message, and what it
claims is listed, unchecked. The exit status is then 0 whatever is found.`,
		Example: `  tracekit scan README.md docs/
  curl -s https://example.org/ | tracekit scan
  tracekit scan --json page.html | jq .receipt
  echo 'All tests pass.' | tracekit scan --claims`,
	}
	output := addOutputFlags(cmd)
	modelPath := cmd.Flags().String("model", "", "use the model in `FILE`, from tracekit train")
	claims := cmd.Flags().Bool("claims", false, "list the claims in each text, such as that the tests pass")
	cmd.MarkFlagsMutuallyExclusive("claims", "model")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := spare(output.path, append(paths, *modelPath)...); err != nil {
			return err
		}
		s := &scan.Scanner{JSON: output.json, Mask: redact.New(nil)}
		s.Warn = func(err error) { cmd.PrintErrln("tracekit:", report.Text(err.Error())) }
		if !*claims {
			model, err := content.Open(*modelPath)
			if err != nil {
				return err
			}
			s.Model = model
		}
		out, err := output.open()
		if err != nil {
			return err
		}
		buffered := bufio.NewWriter(out)
		s.Out = buffered
		if len(paths) == 0 {
			paths = []string{"-"}
		}
		for _, path := range paths {
			s.Path(path)
		}
		if err := cmp.Or(buffered.Flush(), out.Close()); err != nil {
			return err
		}
		if !*claims {
			cmd.PrintErrf("%d of %d files flagged\n", s.Flagged, s.Files)
		}
		switch {
		case s.Flagged > 0:
			return exitGap
		case s.Failed || s.Files == 0:
			return exitFailed
		}
		return nil
	}
	return cmd
}
