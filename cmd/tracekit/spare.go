package main

import (
	"fmt"
	"os"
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
