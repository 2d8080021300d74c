package taints

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"tracekit/reconcile"
	"tracekit/transcript"
)

// A Diff says how a tainted file differs from what it was. Only digests are kept
// of the old lines, so those that have gone can be counted but not shown.
type Diff struct {
	// Added are the lines that it did not have. With no Known past, they are all its lines.
	Added   []Line
	Removed int
	Known   bool
}

// A Line is a line of a file, without its end.
type Line struct {
	Number int
	Text   string
}

// Compare reads a tainted file, and sets it against what it held before.
func Compare(t reconcile.Taint) (Diff, error) {
	text, err := readAs(t.UID, t.Path)
	if err != nil {
		return Diff{}, err
	}
	diff, before := Diff{Known: t.Trusted != nil}, map[uint64]int{}
	if diff.Known {
		for _, digest := range t.Trusted.Lines {
			before[digest]++
		}
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if digest := transcript.LineDigest(line); before[digest] > 0 {
			before[digest]--
		} else if strings.TrimSpace(line) != "" {
			diff.Added = append(diff.Added, Line{number, strings.TrimSuffix(line, "\n")})
		}
	}
	delete(before, transcript.LineDigest(""))
	for _, n := range before {
		diff.Removed += n
	}
	return diff, nil
}

// readAs reads a small, regular file that a user could read. The user chooses
// what the path leads to, and the caller is root.
func readAs(uid uint32, path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", errors.New("it is no regular file")
	}
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return "", err
	}
	defer f.Close()
	opened, err := f.Stat()
	switch {
	case err != nil:
		return "", err
	case !os.SameFile(info, opened):
		return "", errors.New("it was replaced just now")
	case opened.Sys().(*syscall.Stat_t).Uid != uid && opened.Mode()&0o004 == 0:
		return "", errors.New("it is another user's private file")
	case opened.Size() > transcript.MaxCompared:
		return "", fmt.Errorf("it is larger than %d KiB", transcript.MaxCompared>>10)
	}
	data, err := io.ReadAll(io.LimitReader(f, opened.Size()))
	return string(data), err
}
