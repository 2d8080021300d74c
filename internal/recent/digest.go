package recent

import (
	"encoding/binary"
	"hash/maphash"
)

// A Digest stands in for a long key. It is bytes and no integer, so that a map
// does not pad it: beside a one-byte value, that nearly halves the memory.
type Digest [8]byte

var seed = maphash.MakeSeed()

// DigestOf returns a key's digest, which holds only within this process.
func DigestOf[K comparable](key K) (d Digest) {
	binary.LittleEndian.PutUint64(d[:], maphash.Comparable(seed, key))
	return d
}
