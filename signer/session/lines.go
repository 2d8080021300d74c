package session

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"tracekit/signer/ledger"
)

var errTooLong = errors.New("too long for a certificate")

// lines reads a certificate. Line ends are not signed, so CRLF does no harm.
type lines struct {
	reader *bufio.Reader
	line   []byte
	number int
	err    error
}

const bufferSize = 64 << 10

func newLines(r io.Reader) (*lines, error) {
	buffered := bufio.NewReaderSize(r, bufferSize)
	if magic, _ := buffered.Peek(2); string(magic) != "\x1f\x8b" {
		return &lines{reader: buffered}, nil
	}
	unzipped, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, err
	}
	return &lines{reader: bufio.NewReaderSize(unzipped, bufferSize)}, nil
}

// Bytes returns the line, which is valid until the next is read.
func (l *lines) Bytes() []byte { return l.line }

// Err returns what ended the reading, unless that was the end of the file.
func (l *lines) Err() error {
	if errors.Is(l.err, io.EOF) {
		return nil
	}
	return l.err
}

// next moves to the next line that is not blank, and fails if that has more than limit bytes.
func (l *lines) next(limit int) bool {
	l.line = nil
	for len(l.line) == 0 && l.err == nil {
		l.number++
		line := l.read(limit)
		l.line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
	}
	return len(l.line) > 0
}

// read returns the next line. If that ends the reading, it sets err.
func (l *lines) read(limit int) []byte {
	var long longLine
	defer long.close()
	for long.size <= limit {
		piece, err := l.reader.ReadSlice('\n')
		ended := !errors.Is(err, bufio.ErrBufferFull)
		if ended && long.size == 0 {
			l.err = err
			return piece
		}
		l.err = long.add(piece)
		if l.err != nil {
			return nil
		}
		if ended {
			line, lost := long.whole()
			l.err = cmp.Or(lost, err)
			return line
		}
	}
	l.err = fmt.Errorf("line %d is %w: the limit is %d MiB", l.number, errTooLong, limit>>20)
	return nil
}

// fault returns a fault, unless the real cause is that the file cannot be read.
func (l *lines) fault(record int64, line int, cause string) error {
	if unreadable := new(fs.PathError); errors.As(l.Err(), &unreadable) {
		return l.Err()
	}
	if l.Err() != nil {
		cause = l.Err().Error()
	}
	return &ledger.Fault{Record: record, Line: line, Cause: cause}
}
