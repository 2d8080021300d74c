package ledger

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"

	"golang.org/x/mod/sumdb/tlog"
)

const indexFormat = "tracekit-index/1"

// An index divides a sealed segment into blocks: runs of whole zstd frames that
// hold whole batches. It only saves time; a reader that finds none reads it all.
type index struct {
	// CRC is of the sealed file, where some bits do not affect the text.
	CRC    uint32  `json:"crc"`
	Blocks []block `json:"blocks"`

	open bool            // the last block takes more batches
	seen map[string]bool // the last block's topics
}

type block struct {
	// End is the offset in the file at which the block ends.
	End int64 `json:"end"`
	// First, Size and Tree are the span of the block's records.
	First int64       `json:"first"`
	Size  int64       `json:"size"`
	Tree  []tlog.Hash `json:"tree"`

	topics []byte // escaped, each followed by a space
}

func (f *block) span() Span { return Span{f.First, f.Size, f.Tree} }

// add puts a batch in the last block, or in a new one after cut.
func (x *index) add(b *Stored, span Span, end int64) {
	if !x.open {
		x.Blocks = append(x.Blocks, block{First: span.Begin, Size: span.Begin})
		x.open, x.seen = true, map[string]bool{}
	}
	f := &x.Blocks[len(x.Blocks)-1]
	joined := f.span()
	joined.join(span)
	f.End, f.Size, f.Tree = end, joined.End, joined.Hashes
	for _, topic := range b.manifest.Topics {
		if !x.seen[topic] {
			x.seen[topic] = true
			f.topics = append(append(f.topics, topic...), ' ')
		}
	}
}

func (x *index) cut() { x.open = false }

func (x *index) encode() []byte {
	body, _ := json.Marshal(x) // plain data
	body = append(body, '\n')
	for _, f := range x.Blocks {
		body = append(append(body, f.topics...), '\n')
	}
	return append(indexHeading(body), body...)
}

func indexHeading(body []byte) []byte {
	return fmt.Appendf(nil, "%s %08x\n", indexFormat, crc32.ChecksumIEEE(body))
}

func decodeIndex(data []byte) *index {
	_, body, _ := bytes.Cut(data, []byte("\n"))
	lines := bytes.Split(body, []byte("\n"))
	x := new(index)
	if !bytes.HasPrefix(data, indexHeading(body)) || json.Unmarshal(lines[0], x) != nil || len(x.Blocks) == 0 || len(lines) != len(x.Blocks)+2 {
		return nil
	}
	for i := range x.Blocks {
		x.Blocks[i].topics = lines[i+1]
	}
	return x
}
