package ledger

import (
	"cmp"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"tracekit/internal/atomicfile"
)

// window is how far back zstd looks. Agents repeat long commands some hundred
// KiB apart, and a shorter window doubles the size of their sessions.
const window = 1 << 20

var encoders = sync.Pool{New: func() any {
	e, _ := zstd.NewWriter(nil, // these options are valid
		zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(window),
		zstd.WithLowerEncoderMem(true))
	return e
}}

// seal compresses the open segment, if it is long enough.
func (s *store) seal(length int64) error {
	if s.file == nil || s.length < length || s.tree.End == s.segment.first {
		return nil
	}
	sealed := segment{s.dir, s.segment.first, true}
	ends := slices.Compact(append(slices.Clip(s.cuts), s.length))
	err := atomicfile.Fill(sealed.path(), fileMode, func(f *os.File) error { return compress(f, s.file, ends) })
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

// compress writes each block of plain as one zstd frame, so that it can be read alone.
func compress(sealed, plain *os.File, ends []int64) error {
	encoder := encoders.Get().(*zstd.Encoder)
	defer encoders.Put(encoder)
	var start int64
	for _, end := range ends {
		encoder.ResetContentSize(sealed, end-start)
		_, err := encoder.ReadFrom(io.NewSectionReader(plain, start, end-start))
		if err := cmp.Or(err, encoder.Close()); err != nil {
			return err
		}
		start = end
	}
	return nil
}
