package tail

import (
	"hash/crc32"
	"maps"
	"slices"
)

// A fork's copies are recognised among the latest copyRuns times runLength records.
const (
	runLength = 1 << 14
	copyRuns  = 16
)

// copies remembers which file first held each record that states a call.
type copies struct {
	recent map[uint64]uint32
	// older holds sorted runs, the oldest first. They take a third of a map's memory.
	older []run
}

// A run pairs digests with files.
type run struct {
	digests []uint64
	files   []uint32
}

// checker returns the Copied function for a file's log.
func (c *copies) checker(path string) func(uint64) bool {
	self := crc32.ChecksumIEEE([]byte(path)) | 1
	return func(digest uint64) bool {
		if first := c.first(digest); first != 0 {
			return first != self
		}
		c.add(digest, self)
		return false
	}
}

// first returns the file that held a record, or zero.
func (c *copies) first(digest uint64) uint32 {
	for _, r := range c.older {
		if i, found := slices.BinarySearch(r.digests, digest); found {
			return r.files[i]
		}
	}
	return c.recent[digest]
}

func (c *copies) add(digest uint64, file uint32) {
	if c.recent == nil {
		c.recent = map[uint64]uint32{}
	}
	c.recent[digest] = file
	if len(c.recent) < runLength {
		return
	}
	r := run{slices.AppendSeq(make([]uint64, 0, runLength), maps.Keys(c.recent)), make([]uint32, runLength)}
	slices.Sort(r.digests)
	for i, digest := range r.digests {
		r.files[i] = c.recent[digest]
	}
	clear(c.recent)
	c.older = append(slices.Delete(c.older, 0, max(len(c.older)+1-copyRuns, 0)), r)
}
