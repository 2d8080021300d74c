// Package scratch makes files for data that is too large to wait in memory.
package scratch

import "os"

// File returns a temporary file that no other process can open by name, and
// that goes away when it is closed.
func File() (*os.File, error) {
	file, err := os.CreateTemp("", "tracekit-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}
