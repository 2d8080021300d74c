package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Names in a ledger's directory.
const (
	PublicKeyFile  = "key.pub"
	CheckpointFile = "checkpoint"

	privateKeyFile = "key.private"
	nextKeyFile    = "key.next"
	lockFile       = "lock"
	prunedFile     = "pruned"
	recordsDir     = "records"
	indexDir       = "index"
	tornDir        = "torn"

	plainSuffix  = ".jsonl"
	sealedSuffix = ".jsonl.zst"
)

// Owns reports whether an existing file is part of some ledger.
func Owns(path string) bool {
	file, err := filepath.EvalSymlinks(path)
	if err != nil {
		return false
	}
	file, _ = filepath.Abs(file) // it has just been found
	dir, base := filepath.Split(file)
	if in := filepath.Base(dir); in == recordsDir || in == indexDir {
		dir = filepath.Join(dir, "..")
	} else if !slices.Contains([]string{CheckpointFile, prunedFile, lockFile, PublicKeyFile, privateKeyFile, nextKeyFile}, base) {
		return false
	}
	_, err = os.Stat(filepath.Join(dir, PublicKeyFile))
	return err == nil
}

// The group may read a ledger, so that it can be shipped without privileges.
const (
	dirMode  = 0o750
	fileMode = 0o640
)

// A segment is a file of whole batches, named for the index of its first record.
type segment struct {
	dir    string
	first  int64
	sealed bool
}

func (s segment) path() string {
	suffix := plainSuffix
	if s.sealed {
		suffix = sealedSuffix
	}
	return filepath.Join(s.dir, recordsDir, fmt.Sprintf("%016d%s", s.first, suffix))
}

func (s segment) indexPath() string {
	return filepath.Join(s.dir, indexDir, fmt.Sprintf("%016d", s.first))
}

// segmentNamed returns the segment that a file's name stands for, if any.
func segmentNamed(dir, name string) (segment, bool) {
	number, _, _ := strings.Cut(name, ".")
	first, _ := strconv.ParseUint(number, 10, 63)
	s := segment{dir, int64(first), strings.HasSuffix(name, sealedSuffix)}
	return s, filepath.Base(s.path()) == name
}

// listSegments returns a ledger's segments in order. One that is being sealed
// exists in both forms, and is listed as plain.
func listSegments(dir string) ([]segment, error) {
	entries, err := os.ReadDir(filepath.Join(dir, recordsDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", dir, ErrNotLedger)
	}
	var segments []segment
	for _, entry := range entries {
		s, ok := segmentNamed(dir, entry.Name())
		if n := len(segments); ok && (n == 0 || segments[n-1].first != s.first) {
			segments = append(segments, s)
		}
	}
	return segments, err
}

// WriteFile replaces a small file atomically and durably.
func WriteFile(path string, data []byte, mode fs.FileMode) error {
	return replaceFile(path, mode, func(f *os.File) error {
		_, err := f.Write(data)
		return err
	})
}

func replaceFile(path string, mode fs.FileMode, fill func(*os.File) error) error {
	temporary := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".tmp")
	_ = os.Remove(temporary) // left by a crash; the exclusive open reports any other case
	f, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if err = errors.Join(fill(f), f.Sync(), f.Close()); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
		return err
	}
	return syncDir(filepath.Dir(path))
}

func syncDir(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// ReadText reads a key or a note from a file that may have been through an
// editor, and returns it as it was written.
func ReadText(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(f, MaxBatch), unicode.BOMOverride(transform.Nop)))
	var clean []byte
	for line := range bytes.Lines(bytes.TrimSpace(text)) {
		clean = append(append(clean, bytes.TrimSpace(line)...), '\n')
	}
	return clean, err
}

// Exists reports whether dir has, or had, the files of a ledger.
func Exists(dir string) bool {
	_, records := os.Stat(filepath.Join(dir, recordsDir))
	_, checkpoint := os.Stat(filepath.Join(dir, CheckpointFile))
	return records == nil || checkpoint == nil
}
