package importer

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"tracekit/internal/unpack"
	"tracekit/sensor/internal/stream"
)

// maxLine is well above the largest event of any source: the kernel takes 6 MiB of arguments.
const maxLine = 16 << 20

var errLongLine = fmt.Errorf("the line is longer than %d MiB", maxLine>>20)

// A counter counts the bytes read through it.
type counter struct {
	io.Reader
	n int64
}

func (c *counter) Read(b []byte) (int, error) {
	n, err := c.Reader.Read(b)
	c.n += int64(n)
	return n, err
}

// A scanner cuts an input into chunks of whole lines, and detects its format.
type scanner struct {
	name   string
	wanted *stream.Format // if the user named one
	format *stream.Format // nil until a line shows it
	raw    counter
	text   io.ReadCloser // raw, unpacked and as UTF-8
	packed bool
	err    error // to return next

	tail       []byte // of a line that is not yet complete
	skipping   bool   // that line is too long
	unfinished bool   // the input ended within its first line
	number     int64
	unwrapper  unwrapper
	undetected []line
	held       int // bytes in undetected
}

func (s *scanner) close() {
	if s.text != nil {
		s.text.Close()
	}
}

// unpack chooses how to read by the first bytes.
func (s *scanner) unpack() error {
	head := bufio.NewReaderSize(&s.raw, 64<<10)
	if magic, err := head.Peek(2); len(magic) == 0 {
		return err
	}
	s.packed = unpack.Needed(head)
	text, err := unpack.Reader(head)
	if err == nil {
		s.text = text
	}
	return err
}

// next returns the next chunk. After errIdle it can be called again.
func (s *scanner) next() *chunk {
	c := &chunk{name: s.name}
	for s.err == nil && c.lines == 0 && len(c.text) == 0 {
		s.read(c)
	}
	if s.format == nil {
		s.detect(c)
	}
	c.format, c.offset = s.format, s.raw.n
	if c.lines == 0 && len(c.text) == 0 {
		c.err, s.err = s.err, nil
		if !errors.Is(c.err, io.EOF) && !errors.Is(c.err, errIdle) {
			c.err = fmt.Errorf("%s: %w", s.name, c.err)
		}
	}
	return c
}

// read adds to c the lines that one read completes.
func (s *scanner) read(c *chunk) {
	if s.text == nil {
		s.err = s.unpack()
		if errors.Is(s.err, errNewFile) {
			s.err = nil
		}
		return
	}
	if c.buffer == nil {
		c.buffer = buffers.Get().(*[chunkSize]byte)
	}
	n, err := s.text.Read(c.buffer[:])
	for data := c.buffer[:n]; len(data) > 0; {
		text, rest, complete := bytes.Cut(data, []byte("\n"))
		data = rest
		if !complete || len(s.tail) > 0 || s.skipping {
			s.extend(text)
			text = s.tail
		}
		if complete {
			s.finishLine(c, text)
		}
	}
	s.err = err
	if err == nil || errors.Is(err, errIdle) {
		return
	}
	if len(s.tail) > 0 || s.skipping {
		s.unfinished = s.number == 0
		s.finishLine(c, s.tail)
	}
	c.text = s.unwrapper.flush(c.text)
	switch {
	case errors.Is(err, errNewFile):
		s.number, s.err = 0, nil
	case errors.Is(err, io.ErrUnexpectedEOF) && s.number > 0:
		c.text = append(c.text, line{number: s.number, err: errors.New("the compressed file ends early")})
		s.err = io.EOF
	}
}

func (s *scanner) extend(text []byte) {
	if len(s.tail) == 0 {
		text = bytes.TrimLeft(text, "\x00") // the hole that truncation leaves under a writer
	}
	s.skipping = s.skipping || len(s.tail)+len(text) > maxLine
	if s.skipping {
		s.tail = nil
	} else {
		s.tail = append(s.tail, text...)
	}
}

func (s *scanner) finishLine(c *chunk, text []byte) {
	s.number++
	c.lines++
	if s.skipping {
		c.text = append(c.text, line{number: s.number, err: errLongLine})
	} else {
		c.text = s.unwrapper.add(c.text, line{text: text, number: s.number})
	}
	s.tail, s.skipping = nil, false
}

// detect holds back the lines of c until one of them shows the format.
func (s *scanner) detect(c *chunk) {
	const patience = 1 << 20 // bytes
	s.format = sniff(c.text)
	if s.format != nil && s.wanted != nil && s.format != s.wanted {
		s.err = fmt.Errorf("it is a log of %s, not of %s", s.format.Name, s.wanted.Name)
		s.format, c.text, c.lines = nil, nil, 0
		return
	}
	for _, l := range c.text {
		l.text = slices.Clone(l.text)
		s.undetected, s.held = append(s.undetected, l), s.held+len(l.text)+1
	}
	c.text = nil
	switch {
	case s.format != nil:
		c.text, s.undetected = s.undetected, nil
	case s.held > patience && s.wanted != nil && nearMiss(s.undetected) == nil:
		s.format, c.text, s.undetected = s.wanted, s.undetected, nil
	case s.held > patience || s.held > 0 && errors.Is(s.err, io.EOF):
		s.err = refuse(s.undetected)
	}
}
