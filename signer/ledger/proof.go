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

// Prove calls fn for each record up to head whose topic is wanted, and returns
// their proof. It fails if they are not the records that head signed.
func Prove(dir string, head Checkpoint, want func(topic string) bool, fn func(Record) error) (Proof, error) {
	segments, err := someSegments(dir)
	if err != nil {
		return Proof{}, err
	}
	start, err := segments[0].start()
	if err != nil {
		return Proof{}, err
	}
	p := prover{Proof: Proof{Pruned: start.tree.End}, gap: start.tree}
	reached := errors.New("reached the head")
	err = walk(segments, walker{want: want, until: head.Size, skip: p.gap.Join, batch: func(b *Stored) error {
		err := b.Records(func(r Record) error {
			if r.Index != p.gap.End {
				return &Fault{Record: p.gap.End, Cause: "missing; run tracekit verify"}
			}
			if !want(r.Topic) {
				p.gap.Add(tlog.RecordHash(r.Data))
				return nil
			}
			p.include(r)
			return fn(r)
		})
		if err == nil && b.Checkpoint.Batch >= head.Batch {
			return reached
		}
		return err
	}})
	if err != nil && !errors.Is(err, reached) {
		return Proof{}, err
	}
	if p.closeGap(); p.tree.Root() != head.Root {
		return Proof{}, fmt.Errorf("%s does not hold the records that were signed; run tracekit verify", dir)
	}
	return p.Proof, nil
}

type prover struct {
	Proof
	tree, gap Span // gap follows tree
}

func (p *prover) include(r Record) {
	if n := len(p.Ranges); n > 0 && p.Ranges[n-1][1] == r.Index {
		p.Ranges[n-1][1]++
	} else {
		p.closeGap()
		p.Ranges = append(p.Ranges, [2]int64{r.Index, r.Index + 1})
	}
	p.tree.Add(tlog.RecordHash(r.Data))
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
	if c.tree.Add(leaf); c.tree.End >= place[1] {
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
	if c.fill(head.Size); c.bad || len(c.rest.Ranges)+len(c.rest.Hashes) > 0 || c.tree.End != head.Size || c.tree.Root() != head.Root {
		return errors.New("the records are not in the checkpoint's tree")
	}
	return nil
}
