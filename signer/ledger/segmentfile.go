package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/klauspost/compress/zstd"
)

// maxSegment bounds what is held of a segment on trust. A writer seals one at an eighth of
// this, plus one batch. If it cannot, the segment grows on, so whole batches have no limit.
const maxSegment = 2 * MaxBatch

// A File is a segment's file as it was at one moment.
type File struct {
	Stamp Stamp

	segment segment
	latest  *latestBlocks
	// plain keeps an unsealed file readable while its writer seals it.
	plain *os.File
}

// A Stamp changes whenever a file does. Nobody can set the time in it.
type Stamp struct {
	First   int64
	Sealed  bool
	Inode   uint64
	Size    int64
	Changed int64 // the inode's change time, in nanoseconds
}

// Files returns a ledger's segment files in order. The caller closes them.
func Files(dir string) ([]File, error) {
	segments, err := listSegments(dir)
	if err != nil {
		return nil, err
	}
	files, latest := make([]File, 0, len(segments)), new(latestBlocks)
	for _, seg := range segments {
		file, err := seg.file()
		if errors.Is(err, os.ErrNotExist) {
			continue // it has just been pruned
		}
		if err != nil {
			CloseFiles(files)
			return nil, err
		}
		file.latest = latest
		files = append(files, file)
	}
	return files, nil
}

// CloseFiles releases what [Files] returned.
func CloseFiles(files []File) {
	for _, file := range files {
		if file.plain != nil {
			file.plain.Close()
		}
	}
}

func (s segment) file() (file File, err error) {
	var stat syscall.Stat_t
	if s.sealed {
		err = syscall.Stat(s.path(), &stat)
	} else if file.plain, err = s.open(); err == nil {
		err = syscall.Fstat(int(file.plain.Fd()), &stat)
	}
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", s.path(), err)
	}
	file.segment, file.Stamp = s, Stamp{s.first, s.sealed, stat.Ino, stat.Size, stat.Ctim.Nano()}
	return file, nil
}

// read returns the file's bytes from an offset, or fewer if it has been cut.
func (f File) read(offset, length int64) ([]byte, error) {
	source := f.plain
	if source == nil {
		opened, err := os.Open(f.segment.path())
		if err != nil {
			return nil, err
		}
		defer opened.Close()
		source = opened
	}
	data := make([]byte, length)
	n, err := source.ReadAt(data, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return data[:n], err
}

// checkSize refuses a large file, without holding it, unless it is made of batches.
func (f File) checkSize() error {
	if f.Stamp.Size <= maxSegment {
		return nil
	}
	file, err := f.segment.open()
	if err != nil {
		return err
	}
	defer file.Close()
	var s scanner
	_, err = s.scan(s.text(f.segment, file), true, func(piece []byte, isHeader bool) (err error) {
		if !isHeader {
			_, err = ParseStored(piece)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("the file has %d bytes, and the limit is %d for a damaged one: %w", f.Stamp.Size, maxSegment, err)
	}
	return nil
}

var decoder = sync.OnceValue(func() *zstd.Decoder {
	d, _ := zstd.NewReader(nil, // these options are valid
		zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderMaxMemory(maxSegment))
	return d
})

const frameMagic = "\x28\xb5\x2f\xfd"

// frameLength returns the length of the zstd frame at the start of data, by the
// lengths in its headers (RFC 8878, section 3.1). It is zero if they make no sense.
func frameLength(data []byte) int {
	const blockHeader, checksum, repeatedByte = 3, 4, 1
	var h zstd.Header
	if h.Decode(data) != nil {
		return 0
	}
	at := h.HeaderSize + int(h.SkippableSize)
	for last := h.Skippable; !last; {
		if at+blockHeader > len(data) {
			return 0
		}
		bits := int(data[at]) | int(data[at+1])<<8 | int(data[at+2])<<16
		size := bits >> 3
		if bits>>1&3 == repeatedByte {
			size = 1
		}
		at, last = at+blockHeader+size, bits&1 != 0
	}
	if h.HasCheckSum {
		at += checksum
	}
	if at > len(data) {
		return 0
	}
	return at
}

// textLength returns the length of a frame's text, or one more than a segment may
// have, without holding that text. The decoder holds a frame to the length that it states.
func textLength(frame []byte) int {
	var h zstd.Header
	if h.Decode(frame) != nil {
		return 0
	}
	if h.HasFCS {
		return int(min(h.FrameContentSize, maxSegment+1))
	}
	text := new(scanner).text(segment{sealed: true}, bytes.NewReader(frame))
	n, _ := io.CopyN(io.Discard, text, maxSegment+1) // decoding it meets the same error
	return int(n)
}

// Writing reports whether some process holds the ledger's lock. It asks the
// kernel's list, as to try the lock could turn a writer away.
func Writing(dir string) bool {
	var stat syscall.Stat_t
	if syscall.Stat(filepath.Join(dir, lockFile), &stat) != nil {
		return false
	}
	locks, _ := os.ReadFile("/proc/locks")
	return strings.Contains(string(locks), fmt.Sprintf(":%d 0 EOF", stat.Ino))
}
