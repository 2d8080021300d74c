// Package recent provides a map of bounded size.
package recent

import "iter"

// A Map remembers at least the latest limit keys that were put, and at most
// twice as many. The zero value is empty.
type Map[K comparable, V any] struct{ young, old map[K]V }

// Get returns the value of a key that is remembered.
func (m *Map[K, V]) Get(key K) (V, bool) {
	v, ok := m.young[key]
	if !ok {
		v, ok = m.old[key]
	}
	return v, ok
}

// Put sets a key, and forgets the older half of the map when it is full.
func (m *Map[K, V]) Put(key K, v V, limit int) {
	if m.young == nil || len(m.young) >= limit {
		m.young, m.old = map[K]V{}, m.young
	}
	m.young[key] = v
}

// Remove forgets a key.
func (m *Map[K, V]) Remove(key K) {
	delete(m.young, key)
	delete(m.old, key)
}

// Len returns the number of entries. A key that was put again may have two.
func (m *Map[K, V]) Len() int { return len(m.young) + len(m.old) }

// Values yields the values in no order. A key that was put again may give two.
func (m *Map[K, V]) Values() iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, half := range []map[K]V{m.young, m.old} {
			for _, v := range half {
				if !yield(v) {
					return
				}
			}
		}
	}
}
