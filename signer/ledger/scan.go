package ledger

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/klauspost/compress/zstd"
)

// maxWindow admits a segment that the zstd command compressed again.
const maxWindow = 32 << 20

// A scanner splits segments into pieces, and keeps its memory between them.
type scanner struct {
	buffer  []byte
	decoder *zstd.Decoder
}

// open opens a segment, even if it was sealed after it was listed.
func (s *segment) open() (*os.File, error) {
	f, err := os.Open(s.path())
	if errors.Is(err, fs.ErrNotExist) && !s.sealed {
		s.sealed = true
		return s.open()
	}
	return f, err
}

// text returns a reader of what r holds, which is all or part of seg.
func (s *scanner) text(seg segment, r io.Reader) io.Reader {
	if !seg.sealed {
		return r
	}
	if s.decoder == nil {
		s.decoder, _ = zstd.NewReader(nil, // these options are valid
			zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	}
	_ = s.decoder.Reset(bufio.NewReaderSize(r, 64<<10)) // fails only after Close
	return s.decoder
}

// A pieceFunc takes a header line or a batch, which is valid until it returns.
type pieceFunc func(piece []byte, isHeader bool) error

// scan calls fn with each piece of text. If atStart, the first piece is the
// header line. The others are batches: the lines up to and including a
// checkpoint line. It returns what follows the last piece.
func (s *scanner) scan(text io.Reader, atStart bool, fn pieceFunc) (tail []byte, err error) {
	if s.buffer == nil {
		s.buffer = make([]byte, 64<<10)
	}
	start, line, end := 0, 0, 0 // of the piece, of its first unread line, of the text
	for {
		if end == len(s.buffer) {
			if start == 0 && end >= MaxBatch {
				return nil, errors.New("no checkpoint within the size limit of a batch")
			}
			old := s.buffer
			if start < len(old)/2 && len(old) < MaxBatch {
				s.buffer = make([]byte, 2*len(old))
			}
			start, line, end = 0, line-start, copy(s.buffer, old[start:])
		}
		n, readErr := text.Read(s.buffer[end:])
		for at := end; ; {
			length := bytes.IndexByte(s.buffer[at:end+n], '\n') + 1
			if length == 0 {
				break
			}
			at += length
			if atStart || bytes.HasPrefix(s.buffer[line:at], []byte(checkpointPrefix)) {
				if err := fn(s.buffer[start:at:at], atStart); err != nil {
					return nil, err
				}
				start, atStart = at, false
			}
			line = at
		}
		end += n
		if readErr == io.EOF {
			return s.buffer[start:end], nil
		}
		if readErr != nil {
			return nil, readErr
		}
	}
}
