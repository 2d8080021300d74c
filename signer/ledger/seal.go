package ledger

import (
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// window is how far back zstd looks. Agents repeat long commands some hundred
// KiB apart, and a shorter window doubles the size of their sessions.
const window = 1 << 20

var encoders = sync.Pool{New: func() any {
	e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(window)) // valid options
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

// compress writes each block of plain to sealed as one zstd frame, and moves
// x's offsets there.
func compress(sealed, plain *os.File, x *index) error {
	encoder := encoders.Get().(*zstd.Encoder)
	defer encoders.Put(encoder)
	var text, frame []byte
	var read, written int64
	for i := range x.Blocks {
		length := int(x.Blocks[i].End - read)
		text = slices.Grow(text[:0], length)[:length]
		if _, err := plain.ReadAt(text, read); err != nil {
			return err
		}
		frame = encoder.EncodeAll(text, frame[:0])
		if _, err := sealed.Write(frame); err != nil {
			return err
		}
		x.CRC = crc32.Update(x.CRC, crc32.IEEETable, frame)
		read, written = x.Blocks[i].End, written+int64(len(frame))
		x.Blocks[i].End = written
	}
	return nil
}
