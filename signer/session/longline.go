package session

import (
	"bytes"
	"os"

	"tracekit/internal/scratch"
)

// maxHeld is how much of a line waits in memory for its end. It admits the claim of millions of records.
const maxHeld = 64 << 20

// A longLine gathers a line in pieces. What passes maxHeld waits on disk, as the line may yet be refused.
type longLine struct {
	pieces     [][]byte
	rest       *os.File
	size, held int
}

func (l *longLine) add(piece []byte) (err error) {
	l.size += len(piece)
	if l.size <= maxHeld {
		l.pieces, l.held = append(l.pieces, bytes.Clone(piece)), l.size
		return nil
	}
	if l.rest == nil {
		if l.rest, err = scratch.File(); err != nil {
			return err
		}
	}
	_, err = l.rest.Write(piece)
	return err
}

func (l *longLine) whole() (line []byte, err error) {
	line = make([]byte, 0, l.size)
	for _, piece := range l.pieces {
		line = append(line, piece...)
	}
	if l.rest != nil {
		_, err = l.rest.ReadAt(line[l.held:l.size], 0)
	}
	return line[:l.size], err
}

func (l *longLine) close() {
	if l.rest != nil {
		l.rest.Close()
	}
}
