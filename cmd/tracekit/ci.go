package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"tracekit/internal/private"
	"tracekit/report"
)

// ciFlags are --sarif and --junit.
type ciFlags struct{ sarif, junit string }

func addCIFlags(cmd *cobra.Command) *ciFlags {
	ci := new(ciFlags)
	cmd.Flags().StringVar(&ci.sarif, "sarif", "", "also write a SARIF report to `FILE`")
	cmd.Flags().StringVar(&ci.junit, "junit", "", "also write a JUnit report to `FILE`")
	return ci
}

// write writes the reports that were asked for.
func (ci *ciFlags) write(s *report.Summary) error {
	return errors.Join(
		writeFile(ci.sarif, func(w io.Writer) error { return report.SARIF(w, s) }),
		writeFile(ci.junit, func(w io.Writer) error { return report.JUnit(w, s) }))
}

// writeFile has write fill the file at path, if a flag gave one.
func writeFile(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	f, err := private.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}
