package opencode

import (
	"encoding/binary"
	"errors"
	"io"
	"io/fs"

	"tracekit/transcript"
)

// The write-ahead log, as https://sqlite.org/fileformat2.html#walformat has it.
const (
	walMagic     = 0x377f0682 // plus one if the checksums are big-endian
	walHeader    = 32
	frameHeader  = 24
	maxWALFrames = 1 << 22
)

// A snapshot is a database with the committed pages of its write-ahead log laid
// over it. SQLite reads it as a plain file, so that it opens no path, takes no
// lock and leaves no -shm or -wal file in the user's home.
type snapshot struct {
	db  transcript.StoreFile
	wal io.ReaderAt

	header   [walHeader]byte
	pageSize int64
	// end and sum are those of the last commit, and count its number of pages.
	end   int64
	sum   [2]uint32
	count uint32
	// pages maps a page to its latest content in the log, and direct holds the
	// pages read from db since the last refresh.
	pages  map[uint32]int64
	direct map[uint32]bool
}

// refresh takes in new commits. It reports whether what was read since the last
// refresh still holds together: a checkpoint may have overwritten it if not.
func (s *snapshot) refresh() (consistent bool, err error) {
	var header [walHeader]byte
	if s.wal != nil {
		if _, err := s.wal.ReadAt(header[:], 0); err != nil {
			header = [walHeader]byte{}
		}
	}
	consistent = header == s.header
	if !consistent {
		*s = snapshot{db: s.db, wal: s.wal, header: header, end: walHeader, pages: map[uint32]int64{}}
		size := int64(binary.BigEndian.Uint32(header[8:]))
		s.sum = s.checksum(s.sum, header[:24])
		validSize := size >= 512 && size <= 65536 && size%512 == 0
		if binary.BigEndian.Uint32(header[:])&^1 == walMagic && validSize && s.sum == sumAt(header[24:]) {
			s.pageSize = size
		}
	}
	direct := s.direct
	s.direct = map[uint32]bool{}
	if s.pageSize == 0 {
		return consistent, nil
	}
	frame, pending, sum := make([]byte, frameHeader+s.pageSize), map[uint32]int64{}, s.sum
	for at := s.end; ; at += int64(len(frame)) {
		if _, err := s.wal.ReadAt(frame, at); err != nil || [8]byte(frame[8:]) != [8]byte(header[16:]) {
			return consistent, nil
		}
		sum = s.checksum(s.checksum(sum, frame[:8]), frame[frameHeader:])
		if sum != sumAt(frame[16:]) {
			return consistent, nil
		}
		if len(pending)+len(s.pages) > maxWALFrames {
			return false, errors.New("the write-ahead log has too many pages")
		}
		pending[binary.BigEndian.Uint32(frame)] = at + frameHeader
		if count := binary.BigEndian.Uint32(frame[4:]); count != 0 {
			for page, offset := range pending {
				s.pages[page] = offset
				consistent = consistent && !direct[page]
			}
			clear(pending)
			s.end, s.sum, s.count = at+int64(len(frame)), sum, count
		}
	}
}

func sumAt(b []byte) [2]uint32 {
	return [2]uint32{binary.BigEndian.Uint32(b), binary.BigEndian.Uint32(b[4:])}
}

func (s *snapshot) checksum(sum [2]uint32, b []byte) [2]uint32 {
	var order binary.ByteOrder = binary.LittleEndian
	if s.header[3]&1 == 1 {
		order = binary.BigEndian
	}
	for ; len(b) >= 8; b = b[8:] {
		sum[0] += order.Uint32(b) + sum[1]
		sum[1] += order.Uint32(b[4:]) + sum[0]
	}
	return sum
}

// ReadAt reads within one page, which is all that SQLite asks for.
func (s *snapshot) ReadAt(p []byte, offset int64) (int, error) {
	from, at := io.ReaderAt(s.db), offset
	if s.pageSize != 0 {
		page := uint32(offset/s.pageSize) + 1
		if start, ok := s.pages[page]; ok {
			from, at = s.wal, start+offset%s.pageSize
		} else {
			s.direct[page] = true
		}
	}
	n, err := from.ReadAt(p, at)
	if offset == 0 && n >= 20 {
		p[18], p[19] = 1, 1 // the header now says that there is no log
	}
	return n, err
}

// fileName is the only file of a snapshot as a file system.
const fileName = "snapshot"

func (s *snapshot) Open(name string) (fs.File, error) {
	if name != fileName {
		return nil, fs.ErrNotExist
	}
	info, err := s.db.Stat()
	if err != nil {
		return nil, err
	}
	size := info.Size()
	if s.count != 0 {
		size = int64(s.count) * s.pageSize
	}
	return snapshotFile{SectionReader: io.NewSectionReader(s, 0, size)}, nil
}

// A snapshotFile is its own fs.FileInfo, of which SQLite asks only the size.
type snapshotFile struct {
	*io.SectionReader
	sizeOnly
}

type sizeOnly struct{ fs.FileInfo }

func (f snapshotFile) Stat() (fs.FileInfo, error) { return f, nil }
func (snapshotFile) Close() error                 { return nil }
