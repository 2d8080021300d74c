package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
)

// spareLedger refuses a command whose output flags name a file of a ledger. It suits PreRunE.
func spareLedger(cmd *cobra.Command, _ []string) error {
	for _, name := range []string{"output", "html", "sarif", "junit"} {
		path, _ := cmd.Flags().GetString(name) // a flag that the command lacks names no file
		file, err := filepath.EvalSymlinks(path)
		if path == "" || err != nil {
			continue
		}
		dir, base := filepath.Split(file)
		if filepath.Base(dir) == "records" {
			dir = filepath.Join(dir, "..")
		} else if base != "checkpoint" && base != "key.pub" && base != "key.private" {
			continue
		}
		if _, err := os.Stat(filepath.Join(dir, "key.pub")); err == nil {
			return fmt.Errorf("--%s would overwrite %s, which is part of a ledger", name, path)
		}
	}
	return nil
}
