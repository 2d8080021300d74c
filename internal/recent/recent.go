// Package recent provides a map of bounded size.
package recent

import "iter"

// A Map remembers at least the latest limit keys that were put or used, and at
// most twice as many. The zero value is empty.
type Map[K comparable, V any] struct{ young, old map[K]V }

// Get returns the value of a key that is remembered. It changes nothing.
func (m *Map[K, V]) Get(key K) (V, bool) {
	v, ok := m.young[key]
	if !ok {
		v, ok = m.old[key]
	}
	return v, ok
}

// Use is Get, and makes a key that it finds one of the latest.
func (m *Map[K, V]) Use(key K, limit int) (V, bool) {
	v, ok := m.young[key]
	if ok {
		return v, true
	}
	v, ok = m.old[key]
	if ok {
		m.Put(key, v, limit)
	}
	return v, ok
}

// Put sets a key. When the map is full it forgets its older half, which it
// returns for a caller that must account for what was lost.
func (m *Map[K, V]) Put(key K, v V, limit int) (forgotten map[K]V) {
	delete(m.old, key)
	if m.young == nil {
		m.young = map[K]V{}
	}
	if len(m.young) >= limit {
		if _, known := m.young[key]; !known {
			forgotten, m.old, m.young = m.old, m.young, make(map[K]V, limit)
		}
	}
	m.young[key] = v
	return forgotten
}

// Remove forgets a key.
func (m *Map[K, V]) Remove(key K) {
	delete(m.young, key)
	delete(m.old, key)
}

// Len returns the number of keys.
func (m *Map[K, V]) Len() int { return len(m.young) + len(m.old) }

// All yields each key and its value, in no order.
func (m *Map[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for _, half := range [...]map[K]V{m.young, m.old} {
			for key, v := range half {
				if !yield(key, v) {
					return
				}
			}
		}
	}
}

// Values yields the values in no order.
func (m *Map[K, V]) Values() iter.Seq[V] {
	return func(yield func(V) bool) {
		m.All()(func(_ K, v V) bool { return yield(v) })
	}
}
