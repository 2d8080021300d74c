package batch

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/gob"
	"os"
	"slices"
	"strings"

	"tracekit/internal/scratch"
	"tracekit/transcript"
)

// maxInMemory is how many bytes of entries wait in memory. The rest wait on disk.
const maxInMemory = 32 << 20

// A spool keeps transcript entries until their turn comes, in any order. It holds
// them encoded, as the garbage collector would otherwise go through them all again
// and again. The zero spool is empty.
type spool struct {
	// The encoder and the decoder meet in message, so they have agreed on the types.
	message bytes.Buffer
	encoder *gob.Encoder
	decoder *gob.Decoder
	latest  *origin

	// inMemory counts bytes, and onDisk entries. With none of those there is no file.
	inMemory, onDisk int
	file             *os.File
	writing          *bufio.Writer
	size             int64
}

// A slot holds an entry, or else says where in the file it lies.
type slot struct {
	data         []byte
	offset, size int64
	origin       *origin
}

// An origin holds the texts that most entries share with the one before, and that are most of their size.
type origin [9]string

// clone returns a copy that holds on to no larger text.
func (o *origin) clone() *origin {
	var c origin
	for i := range o {
		c[i] = strings.Clone(o[i])
	}
	return &c
}

// swap exchanges those texts with an entry's.
func (o *origin) swap(e *transcript.Entry) {
	c := cmp.Or(e.Call, new(transcript.Call))
	texts := [...]*string{&e.Agent, &e.Home, &e.File, &e.Rel, &e.Session, &c.Agent, &c.Session, &c.File, &c.Cwd}
	for i, text := range texts {
		o[i], *text = *text, o[i]
	}
}

func (s *spool) agree() error {
	s.encoder, s.decoder = gob.NewEncoder(&s.message), gob.NewDecoder(&s.message)
	return cmp.Or(s.encoder.Encode(new(transcript.Entry)), s.decoder.Decode(new(transcript.Entry)))
}

func (s *spool) put(e *transcript.Entry) (slot, error) {
	if s.encoder == nil {
		if err := s.agree(); err != nil {
			return slot{}, err
		}
	}
	defer s.message.Reset()
	var own origin
	own.swap(e)
	defer own.swap(e)
	if s.latest == nil || *s.latest != own {
		s.latest = own.clone()
	}
	if err := s.encoder.Encode(e); err != nil {
		return slot{}, err
	}
	if s.inMemory >= maxInMemory {
		return s.write(s.message.Bytes())
	}
	s.inMemory += s.message.Len()
	return slot{data: bytes.Clone(s.message.Bytes()), origin: s.latest}, nil
}

func (s *spool) write(data []byte) (slot, error) {
	if s.file == nil {
		file, err := scratch.File()
		if err != nil {
			return slot{}, err
		}
		s.file, s.writing, s.size = file, bufio.NewWriterSize(file, 64<<10), 0
	}
	at := slot{offset: s.size, size: int64(len(data)), origin: s.latest}
	s.size += at.size
	s.onDisk++
	_, err := s.writing.Write(data)
	return at, err
}

// take returns an entry, and frees its place.
func (s *spool) take(at slot) (_ *transcript.Entry, err error) {
	s.inMemory -= len(at.data)
	if at.data == nil {
		at.data, err = s.read(at)
	}
	if err != nil {
		return nil, err
	}
	s.message.Write(at.data)
	e := new(transcript.Entry)
	err = s.decoder.Decode(e)
	shared := *at.origin
	shared.swap(e)
	return e, err
}

func (s *spool) read(at slot) ([]byte, error) {
	if err := s.writing.Flush(); err != nil {
		return nil, err
	}
	data := slices.Grow(s.message.AvailableBuffer(), int(at.size))[:at.size]
	_, err := s.file.ReadAt(data, at.offset)
	s.onDisk--
	if s.onDisk == 0 {
		s.close()
	}
	return data, err
}

func (s *spool) close() {
	if s.file != nil {
		s.file.Close()
		s.file = nil
	}
}
