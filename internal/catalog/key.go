package catalog

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
	"unicode/utf8"
)

// A Key stands for a name that occurs in a record. Two names may share one, so
// a reader looks at the records themselves.
type Key uint32

// The kinds of name.
const (
	topicKind   = 't'
	idKind      = 'i'
	pathKind    = 'p' // a file, or any folder above one
	movedKind   = 'm' // either name of a rename
	addressKind = 'a'
)

// Keys that stand for a kind of record.
var (
	// AnyDecision is the key of each decision of the gate.
	AnyDecision = keyOf('k', "decision")
	// AnyStatement is the key of each statement.
	AnyStatement = keyOf('k', "statement")
	// AnyAddress is the key of each effect that has an address, and each verdict that counts one.
	AnyAddress = keyOf(addressKind, "")
)

// idLengths are those of the starts of an action's id that have keys, longest first.
var idLengths = [...]int{8, 4}

// TopicKey returns the key of a topic's records. A root's is also that of the verdicts that list it.
func TopicKey(topic string) Key { return keyOf(topicKind, topic) }

// IDKeys returns the keys of the verdicts whose call has this id, or whose own
// starts with it. It returns nil for a start that is too short.
func IDKeys(id string) []Key {
	for _, length := range idLengths {
		if len(id) >= length {
			return Sorted([]Key{keyOf(idKind, id), keyOf(idKind, id[:length])})
		}
	}
	return nil
}

// PathKey returns the key of the effects that name a file, or anything below a
// folder, and of the verdicts that show one.
func PathKey(path string) Key {
	if path == "/" {
		path = ""
	}
	return keyOf(pathKind, path)
}

// MovedKey returns the key of the renames from or to a path. All lie in the first
// part, since a search asks for those of every folder above its file.
func MovedKey(path string) Key { return keyOf(movedKind, path) % (1 << partShift) }

// AddressKey returns the key of the effects with an address or its host, and of the verdicts that show one.
func AddressKey(address string) Key { return keyOf(addressKind, address) }

// with is a step of FNV-1a. It passes over bytes that a record may spell in another way.
func (k Key) with(b byte) Key {
	const prime = 16777619
	if b >= utf8.RuneSelf {
		return k
	}
	return (k ^ Key(b)) * prime
}

func keyOf[T string | []byte](kind byte, name T) Key {
	const basis = 2166136261
	k := Key(basis).with(kind)
	for i := range len(name) {
		k = k.with(name[i])
	}
	return k
}

// appendPathKeys appends the keys of a path and of the folders above it, but
// for the folders that it shares with the path before.
func appendPathKeys(keys []Key, path, before []byte) []Key {
	k, shared := keyOf(pathKind, ""), true
	for i, b := range path {
		shared = shared && i < len(before) && before[i] == b
		if b == '/' && !shared {
			keys = append(keys, k)
		}
		k = k.with(b)
	}
	return append(keys, k)
}

// Sorted puts keys in order, in place, and drops repeats.
func Sorted(keys []Key) []Key {
	slices.Sort(keys)
	return slices.Compact(keys)
}

// A keySet holds keys in order, in four bytes each.
type keySet []byte

const keySize = 4

func newKeySet(keys []Key) keySet {
	set := make(keySet, 0, keySize*len(keys))
	for _, k := range Sorted(keys) {
		set = binary.LittleEndian.AppendUint32(set, uint32(k))
	}
	return set
}

func (s keySet) at(i int) Key { return Key(binary.LittleEndian.Uint32(s[keySize*i:])) }

// hasAny reports whether the set has any of some sorted keys. It searches the longer of the two.
func (s keySet) hasAny(keys []Key) bool {
	n := len(s) / keySize
	if len(keys) <= n {
		return slices.ContainsFunc(keys, func(k Key) bool {
			_, found := sort.Find(n, func(i int) int { return cmp.Compare(k, s.at(i)) })
			return found
		})
	}
	for i := range n {
		if _, found := slices.BinarySearch(keys, s.at(i)); found {
			return true
		}
	}
	return false
}

func (s keySet) list() (keys []Key) {
	for i := range len(s) / keySize {
		keys = append(keys, s.at(i))
	}
	return keys
}
