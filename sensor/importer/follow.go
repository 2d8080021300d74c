package importer

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// errNewFile says that what follows is the start of another file.
var errNewFile = errors.New("the log was rotated or truncated")

// rotation matches what rotation adds to the name of a log: a number or a date,
// perhaps before the extension, and perhaps compression.
var rotation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\.\d{1,3}|-\d{8,10}|-\d{4}-\d\d-\d\dT[-.\d]{12}(\.\w+)?)(\.gz|\.zst)?$`)
})

// original returns the name that a rotated file had while it was written.
func original(name string) string { return rotation().ReplaceAllString(name, "$2") }

// isRotated reports whether name is a rotated copy of a log that still exists.
func isRotated(name string) bool {
	live := original(name)
	_, err := os.Stat(live)
	return live != name && err == nil
}

// rotatedCopies returns the rotated copies of a log that were last written at or
// after since, oldest first.
func rotatedCopies(name string, since time.Time) []string {
	dir, base := filepath.Split(name)
	entries, _ := os.ReadDir(filepath.Clean(dir)) // an unreadable folder shows no copies
	var copies []os.FileInfo
	for _, e := range entries {
		if e.Name() != base && original(e.Name()) == base {
			if info, err := e.Info(); err == nil && !info.ModTime().Before(since) {
				copies = append(copies, info)
			}
		}
	}
	slices.SortFunc(copies, func(a, b os.FileInfo) int {
		if order := a.ModTime().Compare(b.ModTime()); order != 0 {
			return order
		}
		if strings.Contains(strings.TrimPrefix(a.Name(), base), "-") {
			return strings.Compare(a.Name(), b.Name()) // by date
		}
		return strings.Compare(b.Name(), a.Name()) // a higher number is older
	})
	names := make([]string, len(copies))
	for i, info := range copies {
		names[i] = dir + info.Name()
	}
	return names
}

// A follower reads a growing log by name. At the end of the file it returns
// errIdle, and errNewFile when it moves on.
type follower struct {
	name   string
	file   *os.File
	offset int64
	last   []byte // the bytes just before offset
	// replaced is set once the name has been seen to belong to another file.
	// The writer gets one more idle moment to finish with this one.
	replaced bool
}

func (f *follower) Close() error { return f.file.Close() }

func (f *follower) Read(b []byte) (int, error) {
	n, err := f.file.ReadAt(b, f.offset)
	if f.wasTruncated() {
		f.offset, f.last = 0, nil
		return 0, errNewFile
	}
	if n > 0 {
		f.offset += int64(n)
		f.last = append(f.last[:0], b[max(0, n-256):n]...)
		return n, nil
	}
	if !errors.Is(err, io.EOF) {
		return 0, err
	}
	return 0, f.rotate()
}

// wasTruncated also notices a file that has grown back past the offset.
func (f *follower) wasTruncated() bool {
	now := make([]byte, len(f.last))
	n, _ := f.file.ReadAt(now, f.offset-int64(len(now))) // Read reports a failing file
	return !bytes.Equal(now[:n], f.last)
}

// rotate moves to the file after the finished one, if there is any yet.
func (f *follower) rotate() error {
	finished, err := f.file.Stat()
	if err != nil {
		return err
	}
	// Until the new file has content, the writer may still have the old one open.
	if live, err := os.Stat(f.name); err != nil || os.SameFile(live, finished) || live.Size() == 0 {
		return errIdle
	}
	if !f.replaced {
		f.replaced = true
		return errIdle
	}
	next, err := os.Open(f.successor(finished))
	if errors.Is(err, os.ErrNotExist) {
		return errIdle
	} else if err != nil {
		return err
	}
	f.file.Close()
	*f = follower{name: f.name, file: next}
	return errNewFile
}

// successor names the file that was written after the finished one. The log may
// have been rotated several times meanwhile.
func (f *follower) successor(finished os.FileInfo) string {
	copies := slices.DeleteFunc(rotatedCopies(f.name, finished.ModTime()), func(name string) bool {
		return strings.HasSuffix(name, ".gz") || strings.HasSuffix(name, ".zst")
	})
	at := slices.IndexFunc(copies, func(name string) bool {
		info, err := os.Stat(name)
		return err == nil && os.SameFile(info, finished)
	})
	return append(copies, f.name)[at+1]
}
