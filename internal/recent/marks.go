package recent

import "hash/maphash"

// Marks is a [Map] from any key to a byte, in half the memory. It keeps
// only a digest of each key.
type Marks[K comparable, V ~uint8] struct{ young, old markTable }

// A markTable is probed in order from a digest's place. A slot holds the digest
// and then the mark, or zero.
type markTable struct {
	slots []uint64
	count int
}

var seed = maphash.MakeSeed()

// DigestOf stands in for a long key. It is never zero, and its last byte is free for a mark.
func DigestOf[K comparable](key K) uint64 { return maphash.Comparable(seed, key)<<8 | 1<<63 }

// Get returns the mark of a key that is remembered.
func (m *Marks[K, V]) Get(key K) (V, bool) {
	digest := DigestOf(key)
	slot := m.young.get(digest)
	if slot == 0 {
		slot = m.old.get(digest)
	}
	return V(slot), slot != 0
}

// Put sets a key's mark. When the marks are full, it forgets their older half.
func (m *Marks[K, V]) Put(key K, mark V, limit int) {
	digest := DigestOf(key)
	if m.young.count >= limit && m.young.get(digest) == 0 {
		m.old, m.young = m.young, markTable{slots: m.old.slots}
		clear(m.young.slots)
	}
	// An eighth of the slots stay free, so that a search soon ends.
	if room := len(m.young.slots) * 7 / 8; m.young.count >= room && room < limit {
		m.young = m.young.resized(min(max(4*room, 56), limit)*8/7 + 2)
	}
	m.young.put(digest | uint64(mark))
}

func (t *markTable) get(digest uint64) uint64 {
	if t.count == 0 {
		return 0
	}
	return t.slots[t.place(digest)]
}

func (t *markTable) put(slot uint64) {
	i := t.place(slot)
	if t.slots[i] == 0 {
		t.count++
	}
	t.slots[i] = slot
}

// place returns the slot that holds a digest, or else the free one that would.
func (t *markTable) place(digest uint64) int {
	i := int(digest >> 8 % uint64(len(t.slots)))
	for t.slots[i] != 0 && t.slots[i]>>8 != digest>>8 {
		i = (i + 1) % len(t.slots)
	}
	return i
}

func (t *markTable) resized(size int) markTable {
	next := markTable{slots: make([]uint64, size)}
	for _, slot := range t.slots {
		if slot != 0 {
			next.put(slot)
		}
	}
	return next
}
