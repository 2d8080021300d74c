package catalog

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"syscall"

	"tracekit/signer/ledger"
)

// A file in parts starts with a table, which has the end and the digest of each. The file is
// named by the digest of that table. So one part can be read and checked without the others.
const (
	partCount = 32
	rowSize   = 4 + sha256.Size
	tableSize = partCount * rowSize
)

var errWrong = fmt.Errorf("the catalog %w", ledger.ErrChanged)

// putParts is [store.put] for a file in parts.
func (s *store) putParts(parts *[partCount][]byte, final bool) string {
	data := make([]byte, tableSize)
	for i, part := range parts {
		data = append(data, part...)
		digest := sha256.Sum256(part)
		binary.LittleEndian.PutUint32(data[i*rowSize:], uint32(len(data)))
		copy(data[i*rowSize+4:], digest[:])
	}
	return s.putNamed(partsPrefix+name(data[:tableSize]), data, final)
}

// partsPrefix starts the name of a file in parts.
const partsPrefix = "parts-"

// loadParts reads the parts with some numbers.
func (s *store) loadParts(wanted string, numbers []int, parts *[partCount][]byte) error {
	file, err := s.reader(wanted)
	if err != nil {
		return errWrong
	}
	defer file.Close()
	table := make([]byte, tableSize)
	if _, err := file.ReadAt(table, 0); err != nil || partsPrefix+name(table) != wanted {
		return errWrong
	}
	for _, i := range numbers {
		start, end := uint32(tableSize), binary.LittleEndian.Uint32(table[i*rowSize:])
		if i > 0 {
			start = binary.LittleEndian.Uint32(table[(i-1)*rowSize:])
		}
		part := make([]byte, end-start)
		n, _ := file.ReadAt(part, int64(start)) // the digest shows any failure
		digest := sha256.Sum256(part[:n])
		if !bytes.Equal(digest[:], table[i*rowSize+4:][:sha256.Size]) {
			return errWrong
		}
		parts[i] = part
	}
	return nil
}

// reader opens a file, in memory or in the folder.
func (s *store) reader(name string) (readerAtCloser, error) {
	if data := s.kept(name); data != nil {
		return heldFile{bytes.NewReader(data)}, nil
	}
	if s.root == nil {
		return nil, errWrong
	}
	return s.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a FIFO must not hold it up
}

type readerAtCloser interface {
	io.ReaderAt
	io.Closer
}

type heldFile struct{ *bytes.Reader }

func (heldFile) Close() error { return nil }
