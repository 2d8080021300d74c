package content

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

const (
	maxExampleBytes  = 1 << 20
	maxDocumentBytes = 64 << 10
)

// ReadExamples reads a file with one JSON [Example] a line.
func ReadExamples(path string) ([]Example, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var examples []Example
	lines := bufio.NewScanner(f)
	lines.Buffer(nil, maxExampleBytes)
	n := 1
	for ; lines.Scan(); n++ {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		e := Example{Label: -1}
		err := json.Unmarshal(line, &e)
		if err == nil && (e.Text == "" || e.Label != 0 && e.Label != 1) {
			err = errors.New(`want a "text" and a "label" of 0 or 1`)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, n, err)
		}
		examples = append(examples, e)
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, n, err)
	}
	return examples, nil
}

// ReadFolders is [ReadDocuments] for every file in some folders.
func ReadFolders(dirs []string) (documents []string, err error) {
	for _, dir := range dirs {
		more, err := ReadDocuments(dir, func(string) bool { return true })
		if err != nil {
			return nil, err
		}
		documents = append(documents, more...)
	}
	return documents, nil
}

// ReadDocuments returns the first 64 KiB of each text file at or below root
// that keep accepts, in the order of their names. It unpacks .gz files.
func ReadDocuments(root string, keep func(path string) bool) ([]string, error) {
	var documents []string
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !keep(path) {
			return err
		}
		data, err := readHead(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		// The cut may have split a rune, so the last line is not tested.
		if len(data) > 0 && bytes.IndexByte(data, 0) < 0 && utf8.Valid(data[:bytes.LastIndexByte(data, '\n')+1]) {
			documents = append(documents, string(data))
		}
		return nil
	})
	return documents, err
}

func readHead(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var r io.Reader = f
	if strings.HasSuffix(path, ".gz") {
		r, err = gzip.NewReader(f)
		if err != nil {
			return nil, err
		}
	}
	return io.ReadAll(io.LimitReader(r, maxDocumentBytes))
}
