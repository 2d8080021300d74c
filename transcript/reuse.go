package transcript

import (
	"fmt"
	"hash/maphash"
	"strings"
)

// Some model servers give every call the same id, or number their calls anew in
// each reply. The second call with an id is then known as ID@2.
type reuse struct {
	// count holds how many calls have had each id, and use which of them each
	// record was about. Both are keyed by hashes.
	count, use map[uint64]int32
}

// Renew returns the ID of the call that a record announces under id. That is a
// new call if the last one with this id has its result. Each stamp tells the
// record from others with this id, and a repeat of it has at least one of them.
func (l *Log) Renew(id string, stamps ...string) string {
	c := l.Call(l.Latest(id))
	return l.numbered(id, stamps, c == nil || c.Outcome != Open)
}

// Repeat is like [Log.Renew], for a record that is known to be about the last
// call with its id.
func (l *Log) Repeat(id string, stamps ...string) string { return l.numbered(id, stamps, false) }

func (l *Log) numbered(id string, stamps []string, mayBeNew bool) string {
	if id == "" {
		return ""
	}
	if l.reuse.count == nil {
		l.reuse = reuse{count: map[uint64]int32{}, use: map[uint64]int32{}}
	}
	key := maphash.String(seed, id)
	for _, stamp := range stamps {
		if n, repeated := l.reuse.use[key^maphash.String(seed, stamp)]; repeated {
			return nth(id, n)
		}
	}
	n := l.reuse.count[key]
	if n == 0 || mayBeNew {
		n++
	}
	l.reuse.count[key] = n
	for _, stamp := range stamps {
		l.reuse.use[key^maphash.String(seed, stamp)] = n
	}
	return nth(id, n)
}

// Latest returns the ID of the last call that [Log.Renew] was given this id for.
func (l *Log) Latest(id string) string { return nth(id, l.reuse.count[maphash.String(seed, id)]) }

// Given returns the id that the model gave the call with that ID.
func Given(id string) string {
	given, _, _ := strings.Cut(id, "@")
	return given
}

func nth(id string, n int32) string {
	if n < 2 {
		return id
	}
	return fmt.Sprintf("%s@%d", id, n)
}
