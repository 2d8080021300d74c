package tail

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"math"
	"strings"

	"tracekit/internal/unpack"
	"tracekit/transcript"
	"tracekit/transcript/jsonl"
)

// Limits on the text of a transcript.
const (
	maxLine     = 128 << 20 // also a whole JSON document
	maxUnpacked = 8 << 30
	maxDamage   = 100     // bad lines reported one by one
	keepMemory  = 1 << 20 // after a longer record, its memory is let go
	bufferSize  = 64 << 10
)

// A text reads JSON Lines by appending to what it has read. A file that is
// compressed, in UTF-16 or one JSON document it reads whole, each time.
type text struct {
	*file
	// offset is how much has been parsed, sum is its hash, and edge its last bytes.
	offset int64
	sum    maphash.Hash
	edge   []byte
	// scanned is how far the search for the end of a half-written line has got.
	scanned int64
	lines   int
	damaged int
	// whole is the state of the file when it was last read whole, and mayDrop
	// says that it was a document, from which its agent removes undone calls.
	whole   stamp
	racy    bool
	mayDrop bool
	// rested says that the log and the parser have let go of what was read.
	rested bool
}

func (x *text) from(offset int64) *bufio.Reader {
	x.t.in.Reset(io.NewSectionReader(x.fd, offset, math.MaxInt64-offset))
	return x.t.in
}

func (x *text) read(check bool) error {
	st, err := stampOf(x.fd.Stat())
	if err != nil {
		return err
	}
	if x.whole == st && !x.racy {
		x.settle(x.mayDrop)
		return nil
	}
	if x.whole != (stamp{}) || !x.unchanged(check || x.rested) {
		*x = text{file: x.file}
		x.rewind()
	}
	if x.rested && st.size == x.offset {
		return nil
	}
	if x.rested {
		if err := x.replay(); err != nil {
			return err
		}
	}
	switch {
	case x.offset == 0 && !appendable(x.from(0)):
		return x.readWhole(x.from(0), st)
	case x.t.final || x.lineEnded(st.size):
		err = x.readLines(x.from(x.offset), x.t.final)
	}
	x.settle(false)
	return err
}

// unchanged compares the file with what was read. An edit that changes its
// length shows at the edge; any other needs the full check.
func (x *text) unchanged(full bool) bool {
	edge := make([]byte, len(x.edge))
	if _, err := x.fd.ReadAt(edge, x.offset-int64(len(edge))); err != nil || !bytes.Equal(edge, x.edge) {
		return false
	}
	if !full || x.offset == 0 {
		return true
	}
	var sum maphash.Hash
	sum.SetSeed(x.sum.Seed())
	_, err := io.CopyN(&sum, x.from(0), x.offset)
	return err == nil && sum.Sum64() == x.sum.Sum64()
}

// lineEnded looks only at new bytes for the end of a long half-written line.
func (x *text) lineEnded(size int64) bool {
	if x.scanned-x.offset < bufferSize || size < x.scanned {
		return true
	}
	for in := x.from(x.scanned); ; {
		chunk, err := in.ReadSlice('\n')
		if err == nil {
			return true
		}
		x.scanned += int64(len(chunk))
		if !errors.Is(err, bufio.ErrBufferFull) {
			return false
		}
	}
}

// readLines parses lines to the end of in. A last one with no newline is left
// for later, unless it is a whole record or the end has come.
func (x *text) readLines(in *bufio.Reader, end bool) error {
	for {
		line, length, err := readLine(in)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if length == 0 || err != nil && !end && (!strings.HasSuffix(line, "}") || !transcript.Parse(line).Exists()) {
			x.scanned = x.offset + length
			return nil
		}
		x.log.Line, x.backlog = x.lines+1, x.offset+length <= x.oldSize
		if x.backlog {
			x.oldLines = x.log.Line
		}
		if err == nil {
			x.lines++
		}
		if length > maxLine {
			x.damage(fmt.Sprintf("a line longer than %d MiB", maxLine>>20))
			_, _ = io.Copy(&x.sum, io.NewSectionReader(x.fd, x.offset, length)) // an error shows in the next check
			x.edge = nil
		} else {
			x.damage(x.t.splitter.Split(line, x.detect, x.parse))
			_, _ = x.sum.WriteString(line)
			x.edge = append(x.edge[:0], line[max(0, len(line)-256):]...)
		}
		if length > keepMemory {
			x.t.splitter = jsonl.Splitter{}
		}
		x.offset += length
		if x.agent == nil && x.lines > maxHeld {
			return errUnknownFormat
		}
	}
}

// readLine returns the next line with its newline, and its length. Of a line
// that is too long it returns only the length.
func readLine(in *bufio.Reader) (string, int64, error) {
	var line strings.Builder
	var length int64
	for {
		chunk, err := in.ReadSlice('\n')
		length += int64(len(chunk))
		if length > maxLine {
			line.Reset()
		} else {
			line.Grow(len(chunk))
			line.Write(chunk)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line.String(), length, err
		}
	}
}

func (x *text) damage(cause string) {
	if cause == "" {
		return
	}
	if !x.backlog {
		x.damaged++
	}
	if x.damaged == maxDamage {
		cause += "; later bad lines of this file are not listed"
	}
	if x.damaged <= maxDamage {
		x.log.Damage(cause)
	}
}

func appendable(in *bufio.Reader) bool {
	return !unpack.Needed(in) && !isDocument(in)
}

// isDocument reports whether the text's first JSON value goes on past the end
// of its first line.
func isDocument(in *bufio.Reader) bool {
	head, _ := in.Peek(bufferSize)
	head = bytes.TrimLeft(head, " \t\r\n\ufeff")
	newline := bytes.IndexByte(head, '\n')
	if newline < 0 || head[0] != '{' && head[0] != '[' {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(head))
	err := decoder.Decode(new(json.RawMessage))
	return errors.Is(err, io.ErrUnexpectedEOF) || err == nil && decoder.InputOffset() > int64(newline)
}

func (x *text) readWhole(in *bufio.Reader, st stamp) error {
	x.whole, x.racy, x.oldSize = st, st.racy(), 0
	plain, err := unpack.Reader(in)
	if err != nil {
		return err
	}
	defer plain.Close()
	limited := &io.LimitedReader{R: plain, N: maxUnpacked}
	in = bufio.NewReaderSize(limited, bufferSize)
	if isDocument(in) {
		x.mayDrop = strings.HasSuffix(x.path, ".json")
		err = x.readDocument(in)
	} else if err = x.readLines(in, true); err == nil && limited.N == 0 {
		err = fmt.Errorf("more than %d GiB when unpacked", maxUnpacked>>30)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) && x.unfinished() {
		x.whole.size = -1
		return nil
	}
	x.settle(x.mayDrop)
	return err
}

func (x *text) readDocument(in io.Reader) error {
	var doc strings.Builder
	if n, err := io.Copy(&doc, io.LimitReader(in, maxLine+1)); err != nil {
		return err
	} else if n > maxLine {
		return fmt.Errorf("a JSON document larger than %d MiB", maxLine>>20)
	}
	x.log.Line = 1
	if cause := jsonl.Split(doc.String(), x.detect, x.parse); cause != "" {
		return fmt.Errorf("%s: %w", cause, io.ErrUnexpectedEOF)
	}
	return nil
}
