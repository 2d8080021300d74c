package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tracekit/sensor/audit"
	"tracekit/sensor/internal/stream"
)

// AuditSocket is the file name of the kernel's live feed of audit records.
const AuditSocket = "netlink:audit"

const stdin = "standard input"

// readAhead is how many chunks of one source are decoded ahead of their use.
const readAhead = 6

// A source is one input.
type source struct {
	ctx    context.Context
	name   string
	wanted *stream.Format // nil for any
	input  func() (io.ReadCloser, error)
	blocks bool // reading waits for more, as on a pipe
	size   int64
	first  int64 // the time of its first record, or zero if not known
	mtime  time.Time
	chunks chan *chunk
}

// openSources returns the sources of the names, in the order to read them.
func openSources(ctx context.Context, names []string, opts *Options) ([]*source, error) {
	format, err := formatNamed(opts.Format)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, errors.New("no log to read")
	}
	var sources []*source
	var seen []os.FileInfo
	for _, name := range expand(names, opts.RotatedSince) {
		s := &source{ctx: ctx, name: name, wanted: format, blocks: true}
		switch name {
		case "-":
			if slices.ContainsFunc(sources, func(other *source) bool { return other.name == stdin }) {
				continue
			}
			s.name = stdin
			s.input = func() (io.ReadCloser, error) { return io.NopCloser(cmp.Or[io.Reader](opts.Stdin, os.Stdin)), nil }
		case AuditSocket:
			err = s.listen(opts.Follow)
		default:
			info, statErr := os.Stat(name)
			if statErr != nil {
				return nil, statErr
			}
			if slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
				continue
			}
			seen = append(seen, info)
			err = s.openFile(info, opts.Follow && !isRotated(name))
		}
		if err != nil {
			return nil, err
		}
		sources = append(sources, s)
	}
	slices.SortStableFunc(sources, func(a, b *source) int {
		return cmp.Or(cmp.Compare(a.first, b.first), a.mtime.Compare(b.mtime))
	})
	return sources, nil
}

// Files returns the files that [Open] would read for the names.
func Files(names []string) []string {
	files := expand(names, time.Time{})
	if i := slices.Index(files, "-"); i >= 0 {
		files[i] = os.Stdin.Name()
	}
	return files
}

// expand replaces each folder by its files, and adds rotated copies if since is set.
func expand(names []string, since time.Time) (files []string) {
	for _, name := range names {
		if !since.IsZero() {
			files = append(files, rotatedCopies(name, since)...)
		}
		before := len(files)
		if info, err := os.Stat(name); err == nil && info.IsDir() {
			entries, _ := os.ReadDir(name) // a folder that gives no file is refused when it is read
			for _, e := range entries {
				if e.Type().IsRegular() {
					files = append(files, filepath.Join(name, e.Name()))
				}
			}
		}
		if len(files) == before {
			files = append(files, name)
		}
	}
	return files
}

func (s *source) openFile(info os.FileInfo, follow bool) error {
	if info.IsDir() {
		return fmt.Errorf("%s: the folder holds no file that can be read", s.name)
	}
	s.input = func() (io.ReadCloser, error) { return os.Open(s.name) }
	if !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(s.name)
	if err != nil {
		return err
	}
	// The file stays open, so that a rotation before its turn loses nothing.
	context.AfterFunc(s.ctx, func() { file.Close() })
	s.blocks, s.size, s.mtime = false, info.Size(), info.ModTime()
	s.input = func() (io.ReadCloser, error) { return file, nil }
	packed, err := s.probe(io.NewSectionReader(file, 0, s.size), follow)
	if follow && !packed {
		s.input = func() (io.ReadCloser, error) { return &follower{name: s.name, file: file}, nil }
	}
	return err
}

// probe reads up to the first record, for its format and time.
func (s *source) probe(file io.Reader, growing bool) (packed bool, err error) {
	scanner := &scanner{name: s.name, wanted: s.wanted, raw: counter{Reader: file}}
	defer scanner.close()
	for s.first == 0 {
		c := scanner.next()
		c.decode()
		if i := slices.IndexFunc(c.entries, func(e entry) bool { return e.Time != 0 }); i >= 0 {
			s.first = c.entries[i].Time
		}
		if errors.Is(c.err, io.EOF) || growing && errors.Is(c.err, errUnknownFormat) && scanner.unfinished {
			break
		} else if c.err != nil {
			return false, c.err
		}
	}
	return scanner.packed, nil
}

// start reads and decodes the source in the background. The last chunk holds
// the error that ended it.
func (s *source) start() {
	s.chunks = make(chan *chunk, readAhead)
	go func() {
		input, err := s.input()
		if err != nil {
			s.send(&chunk{err: err})
			return
		}
		defer input.Close()
		scanner := &scanner{name: s.name, wanted: s.wanted, raw: counter{Reader: input}}
		defer scanner.close()
		for {
			c := scanner.next()
			idle, ended := errors.Is(c.err, errIdle), c.err != nil
			if !s.send(c) || ended && !idle {
				return
			}
			if idle {
				time.Sleep(pollInterval)
			}
		}
	}()
}

func (s *source) send(c *chunk) bool {
	c.decoded = make(chan struct{})
	go func() {
		c.decode()
		close(c.decoded)
	}()
	select {
	case s.chunks <- c:
		return true
	case <-s.ctx.Done():
		return false
	}
}

func (s *source) listen(follow bool) error {
	if !follow {
		return fmt.Errorf("%s has no end, so it can only be followed", s.name)
	}
	feed, err := audit.Listen()
	if err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	context.AfterFunc(s.ctx, func() { feed.Close() })
	s.input = func() (io.ReadCloser, error) { return feed, nil }
	return nil
}
