package claude

import (
	"hash/crc32"
	"maps"
	"slices"
)

// A chain notices a call that was cut out of the conversation while its
// call-started record was left. A reply that failed midway leaves such a record
// too, but then no later record names a parent that is missing.
type chain struct {
	// started holds the calls that have no tool_use block yet, and whether the
	// chain has broken since.
	started map[string]bool
	// recent holds hashes of the latest records' ids.
	recent [256]uint32
	next   uint8
	// broken says that a block of the latest reply is missing, whose call may
	// be started only after the others are written.
	broken bool
}

func (c *chain) link(uuid, parent string, reply bool) {
	matters := parent != "" && (reply || len(c.started) > 0)
	missing := matters && !slices.Contains(c.recent[:], crc32.ChecksumIEEE([]byte(parent)))
	if missing {
		c.snap()
	}
	if uuid != "" {
		c.broken = reply && (c.broken || missing)
		c.recent[c.next] = crc32.ChecksumIEEE([]byte(uuid))
		c.next++
	}
}

// snap notes that something is missing from the conversation here.
func (c *chain) snap() {
	if len(c.started) > len(c.recent) { // no turn starts so many, and the work would be quadratic
		return
	}
	for id := range c.started {
		c.started[id] = true
	}
}

// cut returns the calls that were cut out of the turn that has ended.
func (c *chain) cut() []string {
	maps.DeleteFunc(c.started, func(_ string, broken bool) bool { return !broken })
	ids := slices.Sorted(maps.Keys(c.started))
	clear(c.started)
	return ids
}
