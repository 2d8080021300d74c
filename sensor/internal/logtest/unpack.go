package logtest

import (
	"compress/gzip"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
)

// Unpacked returns the lines of a gzipped log.
func Unpacked(t *testing.T, name string) []string {
	t.Helper()
	file, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	plain, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(plain)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(strings.Lines(string(text)))
}
