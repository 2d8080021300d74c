package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"tracekit/signer/ledger"
)

// spare refuses an output file that is also one of the command's inputs.
func spare(output string, inputs ...string) error {
	written, _ := os.Stat(output) // a missing file is the same as no other
	for _, name := range inputs {
		if read, err := os.Stat(name); err == nil && read.Mode().IsRegular() && os.SameFile(read, written) {
			return fmt.Errorf("-o would overwrite %s, which this command reads", name)
		}
	}
	return nil
}

// spareLedger refuses a command whose output flags name a file of a ledger.
func spareLedger(cmd *cobra.Command, _ []string) error {
	for _, name := range []string{"output", "html", "sarif", "junit"} {
		path, _ := cmd.Flags().GetString(name) // a flag that the command lacks names no file
		if path != "" && ledger.Owns(path) {
			return fmt.Errorf("--%s would overwrite %s, which is part of a ledger", name, path)
		}
	}
	return nil
}
