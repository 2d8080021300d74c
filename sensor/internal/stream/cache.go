package stream

// generation is how many entries a Cache keeps for sure. It holds at most twice that.
const generation = 1 << 14

// A Cache is a map that forgets the entries that have gone unused the longest.
// The zero Cache is empty.
type Cache[K comparable, V any] struct{ young, old map[K]V }

// Get returns the value of key.
func (c *Cache[K, V]) Get(key K) (V, bool) {
	value, ok := c.young[key]
	if !ok {
		if value, ok = c.old[key]; ok {
			c.Put(key, value)
		}
	}
	return value, ok
}

// Put sets the value of key.
func (c *Cache[K, V]) Put(key K, value V) {
	if len(c.young) == generation {
		clear(c.old)
		c.young, c.old = c.old, c.young
	}
	if c.young == nil {
		c.young = map[K]V{}
	}
	delete(c.old, key)
	c.young[key] = value
}

// Delete removes key.
func (c *Cache[K, V]) Delete(key K) {
	delete(c.young, key)
	delete(c.old, key)
}
