package catalog

import (
	"encoding/binary"
	"iter"
	"slices"
)

// blockKeys holds the keys of each block of a segment. They are split into parts by their
// top bits, so that a search of a long ledger reads little of each segment's. A part has a
// length and a [keySet] for each block. It is nil until it is read.
type blockKeys struct{ parts [partCount][]byte }

// partShift leaves the bits of a key that pick its part.
const partShift = 27

func (k Key) part() int { return int(k >> partShift) }

// inPart returns those of some sorted keys that belong to a part.
func inPart(keys []Key, part int) []Key {
	compare := func(k Key, part int) int { return k.part() - part }
	from, _ := slices.BinarySearchFunc(keys, part, compare)
	to, _ := slices.BinarySearchFunc(keys, part+1, compare)
	return keys[from:to]
}

// add adds the next block.
func (b *blockKeys) add(keys []Key) {
	keys = Sorted(keys)
	for part := range b.parts {
		set := newKeySet(inPart(keys, part))
		b.parts[part] = append(binary.AppendUvarint(b.parts[part], uint64(len(set))), set...)
	}
}

// sets yields each block's number and its keys in one part.
func (b *blockKeys) sets(part int) iter.Seq2[int, keySet] {
	return func(yield func(int, keySet) bool) {
		for block, rest := 0, b.parts[part]; len(rest) > 0; block++ {
			length, n := binary.Uvarint(rest)
			if !yield(block, rest[n:][:length]) {
				return
			}
			rest = rest[n:][length:]
		}
	}
}

// blocksWith returns the blocks of a segment that have any of some sorted keys.
func (c *Catalog) blocksWith(s *Segment, keys []Key) (map[int]bool, error) {
	if s.keys == nil {
		s.keys = new(blockKeys)
	}
	var parts, unread []int
	for rest := keys; len(rest) > 0; rest = rest[len(inPart(rest, rest[0].part())):] {
		parts = append(parts, rest[0].part())
		if s.keys.parts[rest[0].part()] == nil {
			unread = append(unread, rest[0].part())
		}
	}
	if len(unread) > 0 {
		if err := c.store.loadParts(s.Keys, unread, &s.keys.parts); err != nil {
			return nil, err
		}
	}
	blocks := map[int]bool{}
	for _, part := range parts {
		wanted := inPart(keys, part)
		for block, set := range s.keys.sets(part) {
			if set.hasAny(wanted) {
				blocks[block] = true
			}
		}
	}
	return blocks, nil
}

// allKeys returns the keys of each of a segment's blocks.
func (c *Catalog) allKeys(s *Segment, blocks int) ([][]Key, error) {
	var all blockKeys
	parts := make([]int, partCount)
	for i := range parts {
		parts[i] = i
	}
	if err := c.store.loadParts(s.Keys, parts, &all.parts); err != nil {
		return nil, err
	}
	keys := make([][]Key, blocks)
	for _, part := range parts {
		for block, set := range all.sets(part) {
			keys[block] = append(keys[block], set.list()...)
		}
	}
	return keys, nil
}
