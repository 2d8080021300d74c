package ledger

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"

	"golang.org/x/mod/sumdb/tlog"
)

// A Span is the tree over the records from Begin up to End, reduced to the
// hashes of its largest complete subtrees, from left to right. Neighbouring
// spans join, and a span that begins at zero gives the root. That is all it
// takes to extend a tree, or to prove that some records are in it.
type Span struct {
	Begin, End int64
	Hashes     []tlog.Hash
}

// subtree is the size of the largest complete subtree that starts at begin and
// does not pass end.
func subtree(begin, end int64) int64 {
	return 1 << min(bits.TrailingZeros64(uint64(begin)), bits.Len64(uint64(end-begin))-1)
}

// SpanHashes returns the number of hashes in the span from begin up to end.
func SpanHashes(begin, end int64) (n int) {
	for ; begin < end; begin += subtree(begin, end) {
		n++
	}
	return n
}

// Add extends the span by the leaf hash of one record.
func (s *Span) Add(leaf tlog.Hash) { s.push(1, leaf) }

func (s *Span) push(size int64, hash tlog.Hash) {
	at := s.End
	s.End += size
	for ; at&size != 0 && at-size >= s.Begin; size *= 2 {
		last := len(s.Hashes) - 1
		hash, s.Hashes = tlog.NodeHash(s.Hashes[last], hash), s.Hashes[:last]
		at -= size
	}
	s.Hashes = append(s.Hashes, hash)
}

// Join extends the span by one that begins where it ends.
func (s *Span) Join(next Span) error {
	if next.Begin != s.End || next.End < next.Begin || len(next.Hashes) != SpanHashes(next.Begin, next.End) {
		return errors.New("tree hashes do not fit together")
	}
	s.join(next)
	return nil
}

func (s *Span) join(next Span) {
	for _, hash := range next.Hashes {
		s.push(subtree(s.End, next.End), hash)
	}
}

// Root returns the tree hash of a span that begins at zero.
func (s Span) Root() tlog.Hash {
	if len(s.Hashes) == 0 {
		return sha256.Sum256(nil)
	}
	root := s.Hashes[len(s.Hashes)-1]
	for _, left := range slices.Backward(s.Hashes[:len(s.Hashes)-1]) {
		root = tlog.NodeHash(left, root)
	}
	return root
}

// MarshalBinary returns the span's bounds and hashes.
func (s Span) MarshalBinary() ([]byte, error) {
	data := binary.BigEndian.AppendUint64(nil, uint64(s.Begin))
	data = binary.BigEndian.AppendUint64(data, uint64(s.End))
	for _, hash := range s.Hashes {
		data = append(data, hash[:]...)
	}
	return data, nil
}

// UnmarshalBinary reads what MarshalBinary returns.
func (s *Span) UnmarshalBinary(data []byte) error {
	const bounds = 16
	if len(data) < bounds || (len(data)-bounds)%tlog.HashSize != 0 {
		return errors.New("malformed span")
	}
	s.Begin, s.End = int64(binary.BigEndian.Uint64(data)), int64(binary.BigEndian.Uint64(data[8:]))
	s.Hashes = make([]tlog.Hash, 0, len(data)/tlog.HashSize)
	for hash := range slices.Chunk(data[bounds:], tlog.HashSize) {
		s.Hashes = append(s.Hashes, tlog.Hash(hash))
	}
	return nil
}

func (s Span) clone() Span {
	s.Hashes = slices.Clone(s.Hashes)
	return s
}

// emptySpan returns the span of no records at index.
func emptySpan(index int64) Span { return Span{Begin: index, End: index} }
