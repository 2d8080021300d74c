package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestFailureLeavesOnlyTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "state")
	if err := Write(path, []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	err := Fill(path, 0o600, func(f *os.File) error {
		_, err := f.WriteString("half")
		return errors.Join(err, io.ErrShortWrite)
	})
	if !errors.Is(err, io.ErrShortWrite) {
		t.Fatalf("got %v", err)
	}
	data, _ := os.ReadFile(path)
	names, _ := os.ReadDir(dir)
	info, _ := os.Stat(path)
	if string(data) != "old" || len(names) != 1 || info.Mode() != 0o666 {
		t.Errorf("content %q, mode %v, files %v", data, info.Mode(), names)
	}
}
