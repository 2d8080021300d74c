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
	// oldIndexDir holds files that the first release wrote, and that nothing reads.
	oldIndexDir = "index"
	tornDir     = "torn"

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
	atTop := []string{CheckpointFile, prunedFile, lockFile, PublicKeyFile, privateKeyFile, nextKeyFile}
	if filepath.Base(dir) == recordsDir {
		dir = filepath.Join(dir, "..")
	} else if !slices.Contains(atTop, base) {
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

func (s segment) path() string { return filepath.Join(s.dir, recordsDir, s.name()) }

func (s segment) name() string {
	suffix := plainSuffix
	if s.sealed {
		suffix = sealedSuffix
	}
	return fmt.Sprintf("%016d%s", s.first, suffix)
}

// segmentNamed returns the segment that a file's name stands for, if any.
func segmentNamed(dir, name string) (segment, bool) {
	number, _, _ := strings.Cut(name, ".")
	first, _ := strconv.ParseUint(number, 10, 63)
	s := segment{dir, int64(first), strings.HasSuffix(name, sealedSuffix)}
	return s, s.name() == name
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

// maxText admits the checkpoint line of the largest batch that a signer makes.
const maxText = 2 << 20

// ReadText reads a key or a note from a file that may have been through an
// editor, and returns it as it was written.
func ReadText(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(f, maxText+1), unicode.BOMOverride(transform.Nop)))
	if read, _ := f.Seek(0, io.SeekCurrent); read > maxText || len(text) > maxText {
		return nil, fmt.Errorf("%s: too large for a key or a checkpoint: the limit is %d bytes", path, maxText)
	}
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
