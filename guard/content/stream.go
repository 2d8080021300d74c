package content

import (
	"bytes"
	"errors"
	"io"
	"strings"
)

// blockSize is how much of a stream is held at a time.
const blockSize = 1 << 20

// A Passage is a judged sentence of a stream.
type Passage struct {
	Result
	model *Model
	block string
	line  int // of the block's start, from 0
}

// Text returns the sentence.
func (p Passage) Text() string { return p.block[p.Start:p.End] }

// Receipt explains the sentence's score.
func (p Passage) Receipt() *Receipt {
	receipt := p.model.Receipt(p.block, p.Result)
	receipt.Line += p.line
	return receipt
}

// Stream judges each sentence that r gives, in a fixed amount of memory. It
// returns the one with the highest score, as [Model.Check] does.
func (m *Model) Stream(r io.Reader, each func(Passage)) (worst Passage, err error) {
	worst = Passage{Result: m.Check(""), model: m}
	var buffer bytes.Buffer
	for line, more := 0, true; more; {
		_, err := io.CopyN(&buffer, r, blockSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return worst, err
		}
		more = err == nil
		block, done := buffer.String(), buffer.Len()
		judged := func(r Result) {
			p := Passage{r, m, block, line}
			if worst.End == 0 || p.Score > worst.Score {
				worst = p
			}
			each(p)
		}
		var last Result
		for r := range m.Sentences(block) {
			if last.End > 0 {
				judged(last)
			}
			last = r
		}
		// The last sentence may go on in the next block, so it is read again with that.
		if last.End > 0 && more && len(block)-last.from < blockSize {
			done = last.from
		} else if last.End > 0 {
			judged(last)
		}
		buffer.Next(done)
		line += strings.Count(block[:done], "\n")
	}
	return worst, nil
}
