package ledger

import (
	"errors"
	"fmt"

	"golang.org/x/mod/sumdb/tlog"
)

// A Proof shows that some records are in a checkpoint's tree.
type Proof struct {
	// Ranges hold the records' places: the first index and the one past the last.
	Ranges [][2]int64 `json:"ranges"`
	// Hashes are those of the span of each gap before, between and after them.
	Hashes []tlog.Hash `json:"hashes"`
	// Pruned is the number of records that could no longer be searched.
	Pruned int64 `json:"pruned"`
}

// A Part is an inspected segment, with the blocks to read of it.
type Part struct {
	File    File
	Segment *Segment
	// Blocks is nil if none is to be read. Wanted says of each whether it is.
	Blocks []Block
	Wanted []bool
}

// Read calls fn for each record of the wanted blocks.
func (p Part) Read(fn func(Record) error) error {
	for i, b := range p.Blocks {
		if !p.Wanted[i] {
			continue
		}
		if err := p.File.ReadBlock(p.Segment, b, fn); err != nil {
			return err
		}
	}
	return nil
}

// Prove gives fn each record of the wanted blocks whose topic is wanted, with its
// leaf hash, and returns their proof under the last part's checkpoint. The parts must
// be sound, and follow one another. The records before them count as pruned.
func Prove(parts []Part, want func(topic string) bool, fn func(Record, tlog.Hash)) (Proof, error) {
	start, err := parts[0].File.segment.start()
	if err != nil {
		return Proof{}, err
	}
	p := prover{Proof: Proof{Pruned: start.tree.End}, gap: start.tree}
	take := func(r Record) error {
		leaf := tlog.RecordHash(r.Data)
		if want(r.Topic) {
			p.include(r.Index, leaf)
			fn(r, leaf)
		} else {
			p.gap.Add(leaf)
		}
		return nil
	}
	for _, part := range parts {
		if err := p.pass(part, take); err != nil {
			return Proof{}, err
		}
	}
	p.closeGap()
	tip, err := parts[len(parts)-1].Segment.Tip()
	if err == nil && p.tree.Root() != tip.Checkpoint.Root {
		err = fmt.Errorf("the ledger %w", ErrChanged)
	}
	return p.Proof, err
}

// pass takes the wanted blocks' records, and only the hashes of the rest.
func (p *prover) pass(part Part, take func(Record) error) (err error) {
	if part.Blocks == nil {
		return p.gap.Join(part.Segment.Span)
	}
	for i, b := range part.Blocks {
		if part.Wanted[i] {
			err = part.File.ReadBlock(part.Segment, b, take)
		} else {
			err = p.gap.Join(b.Span)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type prover struct {
	Proof
	tree, gap Span // gap follows tree
}

func (p *prover) include(index int64, leaf tlog.Hash) {
	if n := len(p.Ranges); n > 0 && p.Ranges[n-1][1] == index {
		p.Ranges[n-1][1]++
	} else {
		p.closeGap()
		p.Ranges = append(p.Ranges, [2]int64{index, index + 1})
	}
	p.tree.Add(leaf)
	p.gap = Span{p.tree.End, p.tree.End, p.gap.Hashes[:0]}
}

func (p *prover) closeGap() {
	p.Hashes = append(p.Hashes, p.gap.Hashes...)
	p.tree.join(p.gap)
}

// A ProofChecker takes the records of a proof one at a time.
type ProofChecker struct {
	rest Proof
	tree Span
	bad  bool
}

// Checker returns a checker for the proof.
func (p Proof) Checker() *ProofChecker { return &ProofChecker{rest: p} }

// Add takes the leaf hash of the next record, and returns that record's index.
func (c *ProofChecker) Add(leaf tlog.Hash) int64 {
	if len(c.rest.Ranges) == 0 {
		c.bad = true
		return c.tree.End
	}
	place := c.rest.Ranges[0]
	c.fill(place[0])
	c.tree.Add(leaf)
	if c.tree.End >= place[1] {
		c.rest.Ranges = c.rest.Ranges[1:]
	}
	return c.tree.End - 1
}

// fill extends the tree to end with hashes from the proof.
func (c *ProofChecker) fill(end int64) {
	if n := SpanHashes(c.tree.End, end); n > len(c.rest.Hashes) {
		c.bad = true
	} else if n > 0 {
		c.tree.join(Span{c.tree.End, end, c.rest.Hashes[:n]})
		c.rest.Hashes = c.rest.Hashes[n:]
	}
}

// Check reports whether the records and the proof give exactly head's tree.
func (c *ProofChecker) Check(head Checkpoint) error {
	c.fill(head.Size)
	usedUp := len(c.rest.Ranges)+len(c.rest.Hashes) == 0
	if c.bad || !usedUp || c.tree.End != head.Size || c.tree.Root() != head.Root {
		return errors.New("the records are not in the checkpoint's tree")
	}
	return nil
}
