package batch

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/gob"
	"os"
	"slices"

	"tracekit/transcript"
)

// A spool keeps transcript entries on disk until their turn comes, in any order.
type spool struct {
	file    *os.File
	writing *bufio.Writer
	size    int64
	// The encoder and the decoder meet in message, so they have agreed on the types.
	message bytes.Buffer
	encoder *gob.Encoder
	decoder *gob.Decoder
}

// A slot is where an entry lies in a spool.
type slot struct{ offset, size int64 }

func newSpool() (*spool, error) {
	file, err := namelessFile()
	if err != nil {
		return nil, err
	}
	s := &spool{file: file, writing: bufio.NewWriterSize(file, 64<<10)}
	s.encoder, s.decoder = gob.NewEncoder(&s.message), gob.NewDecoder(&s.message)
	return s, cmp.Or(s.encoder.Encode(new(transcript.Entry)), s.decoder.Decode(new(transcript.Entry)))
}

func (s *spool) put(e *transcript.Entry) (slot, error) {
	if err := s.encoder.Encode(e); err != nil {
		return slot{}, err
	}
	size, err := s.message.WriteTo(s.writing)
	s.size += size
	return slot{s.size - size, size}, err
}

func (s *spool) get(at slot) (*transcript.Entry, error) {
	if err := s.writing.Flush(); err != nil {
		return nil, err
	}
	data := slices.Grow(s.message.AvailableBuffer(), int(at.size))[:at.size]
	if _, err := s.file.ReadAt(data, at.offset); err != nil {
		return nil, err
	}
	s.message.Write(data)
	e := new(transcript.Entry)
	return e, s.decoder.Decode(e)
}

// namelessFile returns a temporary file that no other process can open by
// name, and that goes away when this one ends.
func namelessFile() (*os.File, error) {
	file, err := os.CreateTemp("", "tracekit-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}
