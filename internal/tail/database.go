package tail

import (
	"errors"
	"io"
	"io/fs"
	"strings"

	"tracekit/agent/opencode"
)

// newReader picks the reader for a file that was just opened. A new database is
// still empty, and known by its name.
func newReader(f *file) reader {
	head := make([]byte, len(opencode.Magic))
	if n, _ := f.fd.ReadAt(head, 0); string(head) != opencode.Magic && (n > 0 || !strings.HasSuffix(f.path, ".db")) {
		return &text{file: f}
	}
	f.oldSize = 0
	return &database{f, opencode.NewDatabase(f.log, f.oldTime)}
}

// A database reads opencode's SQLite files.
type database struct {
	*file
	rows *opencode.Database
}

func (d *database) read(check bool) error {
	var wal io.ReaderAt
	if f, err := d.rule.openTranscript(d.path + "-wal"); err == nil {
		defer f.Close()
		wal = f
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	known := d.format
	if known == nil {
		d.format = opencode.Format()
	}
	err := d.rows.Read(d.fd, wal, check)
	if errors.Is(err, opencode.ErrNotSessions) {
		if d.format, err = known, nil; known == nil {
			return errUnknownFormat
		}
	}
	if err != nil && d.unfinished() {
		return nil
	}
	d.settle(false)
	return err
}
