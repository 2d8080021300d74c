package content

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
)

// blockSize is how much of a stream is held at a time.
const blockSize = 1 << 20

// A Passage is a judged part of a stream.
type Passage struct {
	Result
	model *Model
	block string
	line  int // of the block's start, from 0
}

// Text returns what was judged.
func (p Passage) Text() string { return p.block[p.Start:p.End] }

// Receipt explains the score.
func (p Passage) Receipt() *Receipt {
	receipt := p.model.Receipt(p.block, p.Result)
	receipt.Line += p.line
	return receipt
}

// Stream judges each sentence that r gives, in a fixed amount of memory. It
// returns the result with the highest score, as [Model.Check] does.
func (m *Model) Stream(r io.Reader, source Source, each func(Passage)) (worst Passage, err error) {
	worst = Passage{Result: Result{threshold: source.threshold(m)}, model: m}
	var buffer bytes.Buffer
	fresh := 0 // sentences that are read from before this offset have been given
	start := 0 // the text before this offset is kept only for what it shows of the next
	for line, more := 0, true; more; {
		_, err := io.CopyN(&buffer, r, blockSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return worst, err
		}
		more = err == nil
		block, done := buffer.String(), buffer.Len()
		give := func(r Result) {
			if r.End == 0 || r.own < fresh {
				return
			}
			fresh = r.own + 1
			p := Passage{r, m, block, line}
			if worst.End == 0 || p.Score > worst.Score {
				worst = p
			}
			each(p)
		}
		// The last sentence may go on in the next block, so it is read again with
		// that, and so are the sentences that may join it.
		var last Result
		var open []int // where each of those is read from
		m.walk(block, start, source.threshold(m), func(r Result) bool {
			give(last)
			if last.Flagged {
				open = open[:0]
			} else if len(open) > m.rules.Reach {
				open = slices.Delete(open, 0, 1)
			}
			last, open = r, append(open, r.own)
			return true
		})
		if len(open) > 0 && more && len(block)-open[0] < blockSize {
			done = open[0]
		} else {
			give(last)
		}
		start = min(done, maxLeadBytes)
		done -= start
		buffer.Next(done)
		fresh = max(fresh-done, 0)
		line += strings.Count(block[:done], "\n")
	}
	return worst, nil
}
