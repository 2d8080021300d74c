package catalog

import (
	"encoding/binary"
	"iter"
	"slices"
	"sync"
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

// Expect reads what it takes to look for some sorted keys. That spares opening a file for each of several searches.
func (c *Catalog) Expect(segments []*Segment, keys []Key) {
	parts := partsOf(keys)
	onAllCores(segments, func(_ int, s *Segment) { _ = c.readKeys(s, parts) }) // a search meets any failure again
}

// Having returns the segments in which [Catalog.Find] may find any of some sorted keys.
func (c *Catalog) Having(segments []*Segment, keys []Key) []*Segment {
	having := make([]*Segment, len(segments))
	onAllCores(segments, func(i int, s *Segment) {
		if blocks, err := c.blocksWith(s, keys); keys == nil || len(blocks) > 0 || err != nil {
			having[i] = s
		}
	})
	return slices.DeleteFunc(having, func(s *Segment) bool { return s == nil })
}

func onAllCores(segments []*Segment, fn func(int, *Segment)) {
	var work sync.WaitGroup
	n := min(workers(), len(segments))
	for first := range n {
		work.Go(func() {
			for i := first; i < len(segments); i += n {
				fn(i, segments[i])
			}
		})
	}
	work.Wait()
}

// partsOf returns the parts that some sorted keys belong to.
func partsOf(keys []Key) (parts []int) {
	for rest := keys; len(rest) > 0; rest = rest[len(inPart(rest, rest[0].part())):] {
		parts = append(parts, rest[0].part())
	}
	return parts
}

// readKeys reads some parts of a segment's keys, unless it has them.
func (c *Catalog) readKeys(s *Segment, parts []int) error {
	if s.keys == nil {
		s.keys = new(blockKeys)
	}
	unread := slices.DeleteFunc(slices.Clone(parts), func(part int) bool { return s.keys.parts[part] != nil })
	if len(unread) == 0 {
		return nil
	}
	return c.store.loadParts(s.Keys, unread, &s.keys.parts)
}

// blocksWith returns the blocks of a segment that have any of some sorted keys.
func (c *Catalog) blocksWith(s *Segment, keys []Key) (map[int]bool, error) {
	parts := partsOf(keys)
	if err := c.readKeys(s, parts); err != nil {
		return nil, err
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
