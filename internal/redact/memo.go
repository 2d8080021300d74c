package redact

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync/atomic"
)

// A memo holds inputs up to this size, and so a few MiB at most.
const (
	memoMax   = 8 << 10
	memoSlots = 256
)

// A memo remembers recent answers. An agent runs the same commands again
// and again, and each is masked as an effect, as a call and in a verdict.
type memo struct {
	answers [memoSlots]atomic.Pointer[answer]
	// clean holds the keys of inputs that needed nothing, as most do.
	clean [4 * memoSlots]atomic.Uint64
}

var unchanged = &answer{}

type answer struct {
	in         []string
	out        []string // nil if nothing changed
	expansions []expansion
	// version is that of the known values, which an answer depends on.
	version uint64
}

// or returns a copy of the answer, or in if that needs no change.
func (a *answer) or(in []string) []string {
	if a.out == nil {
		return in
	}
	return slices.Clone(a.out)
}

var memoSeed = maphash.MakeSeed()

// memoKey returns the hash of an input and a version, or 0 if the input is too large to keep.
func memoKey(in []string, version uint64) uint64 {
	const header = 16 // of a string
	size, key := 0, maphash.Comparable(memoSeed, version)
	for _, s := range in {
		size += len(s) + header
		if size > memoMax {
			return 0
		}
		key = maphash.Comparable(memoSeed, [2]uint64{key, maphash.String(memoSeed, s)})
	}
	return key
}

func (m *memo) get(in []string, version uint64) *answer {
	key := memoKey(in, version)
	if key == 0 {
		return nil
	}
	if m.clean[key%uint64(len(m.clean))].Load() == key {
		return unchanged
	}
	if a := m.answers[key%memoSlots].Load(); a != nil && a.version == version && slices.Equal(a.in, in) {
		return a
	}
	return nil
}

func (m *memo) put(in, out []string, version uint64, expansions ...expansion) {
	key := memoKey(in, version)
	if key == 0 {
		return
	}
	same := slices.Equal(in, out)
	if same && len(expansions) == 0 {
		m.clean[key%uint64(len(m.clean))].Store(key)
		return
	}
	a := &answer{in: detach(in), version: version, expansions: expansions}
	if !same {
		a.out = detach(out)
	}
	m.answers[key%memoSlots].Store(a)
}

// detach copies strings, which may be parts of much larger ones, into one buffer.
func detach(list []string) []string {
	copies, all := make([]string, len(list)), strings.Clone(strings.Join(list, ""))
	for i, s := range list {
		copies[i], all = all[:len(s)], all[len(s):]
	}
	return copies
}
