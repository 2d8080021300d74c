package importer

import (
	"bytes"
	"fmt"
	"hash/maphash"
	"sync"

	"tracekit/sensor/internal/stream"
)

const chunkSize = 256 << 10

var seed = maphash.MakeSeed()

var buffers = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// A line is the text of one record. It may have taken several lines of the file.
type line struct {
	text   []byte
	number int64
	err    error // set if there is no text to decode
}

// A chunk is a run of lines and, once decoded, what they held. It has either
// lines or an error.
type chunk struct {
	name   string
	format *stream.Format
	buffer *[chunkSize]byte // holds the lines' text, and is reused after decoding
	text   []line
	lines  int64
	offset int64 // how much of the file has been read
	err    error

	decoded chan struct{}
	entries []entry
	bad     []*LineError
}

func (c *chunk) decode() {
	if len(c.text) > 0 {
		decoder := c.format.NewDecoder()
		c.entries = make([]entry, 0, len(c.text))
		for _, l := range c.text {
			c.decodeLine(decoder, l)
		}
	}
	if c.buffer != nil {
		buffers.Put(c.buffer)
	}
	c.text, c.buffer = nil, nil
}

func (c *chunk) decodeLine(decoder stream.Decoder, l line) {
	var record stream.Record
	var sum uint64
	err, damaged := l.err, true
	if err == nil {
		if text := c.format.Find(l.text); text != nil {
			record, err = decoder.Decode(text)
			if !c.format.Joins {
				sum = maphash.Bytes(seed, text)
			}
		} else {
			// Plain messages between records are no sign of loss, but the end of a record is.
			err = fmt.Errorf("not a record of %s", c.format.Name)
			damaged = bytes.Contains(l.text, []byte(`":`)) || bytes.Contains(l.text, []byte(`="`))
		}
	}
	switch {
	case err != nil:
		c.bad = append(c.bad, &LineError{c.name, l.number, err})
		if damaged {
			c.entries = append(c.entries, entry{Record: stream.Record{Event: damage{}}, format: c.format})
		}
	case record.Event != nil:
		c.entries = append(c.entries, entry{Record: record, format: c.format, size: len(l.text), sum: sum})
	case len(c.entries) > 0:
		c.entries[len(c.entries)-1].size += len(l.text)
	}
}
