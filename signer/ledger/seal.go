package ledger

import (
	"bufio"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// frameSize is the text in one zstd frame. Records repeat only those near them,
// so small frames are no larger, and spare both sides a window to maintain.
const frameSize = 64 << 10

var encoders = sync.Pool{New: func() any {
	e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(frameSize)) // valid options
	return e
}}

// seal compresses and indexes the open segment, if it is long enough.
func (s *store) seal(length int64) error {
	if s.file == nil || s.length < length || s.tree.End == s.segment.first {
		return nil
	}
	sealed := segment{s.dir, s.segment.first, true}
	x := index{Blocks: slices.Clone(s.index.Blocks)}
	err := replaceFile(sealed.path(), fileMode, func(f *os.File) error { return compress(f, s.file, &x) })
	if err == nil {
		err = os.MkdirAll(filepath.Dir(sealed.indexPath()), dirMode)
	}
	if err == nil {
		err = WriteFile(sealed.indexPath(), x.encode(), fileMode)
	}
	if err == nil {
		err = os.Remove(s.segment.path())
	}
	if err != nil {
		_ = os.Remove(sealed.path()) // the plain file stays in use
		return err
	}
	err, s.file = s.file.Close(), nil
	return err
}

// compress writes each block of plain to sealed, and moves x's offsets there.
func compress(sealed, plain *os.File, x *index) error {
	encoder := encoders.Get().(*zstd.Encoder)
	defer encoders.Put(encoder)
	out := bufio.NewWriterSize(sealed, 2*frameSize)
	buffer, frame := make([]byte, frameSize), []byte(nil)
	var read, written int64
	for i := range x.Blocks {
		for end := x.Blocks[i].End; read < end; {
			text := buffer[:min(frameSize, end-read)]
			if _, err := plain.ReadAt(text, read); err != nil {
				return err
			}
			frame = encoder.EncodeAll(text, frame[:0])
			_, _ = out.Write(frame) // Flush reports an error
			x.CRC = crc32.Update(x.CRC, crc32.IEEETable, frame)
			read, written = read+int64(len(text)), written+int64(len(frame))
		}
		x.Blocks[i].End = written
	}
	return out.Flush()
}
