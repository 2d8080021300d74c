package redact

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync/atomic"
)

// A memo holds inputs of these sizes, and so a few MiB at most.
const (
	memoMin   = 96
	memoMax   = 8 << 10
	memoSlots = 256
)

// A memo remembers recent answers. An agent runs the same long commands again
// and again, and each is masked as an effect, as a call and in a verdict.
type memo [memoSlots]atomic.Pointer[answer]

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

// slot returns the place for an input, or nil if it is not worth keeping.
func (m *memo) slot(in []string) *atomic.Pointer[answer] {
	const header = 16 // of a string
	size := 0
	for _, s := range in {
		size += len(s) + header
	}
	if size < memoMin || size > memoMax {
		return nil
	}
	var hash uint64
	for _, s := range in {
		hash = hash*31 + maphash.String(memoSeed, s)
	}
	return &m[hash%memoSlots]
}

func (m *memo) get(in []string, version uint64) *answer {
	slot := m.slot(in)
	if slot == nil {
		return nil
	}
	if a := slot.Load(); a != nil && a.version == version && slices.Equal(a.in, in) {
		return a
	}
	return nil
}

func (m *memo) put(in, out []string, version uint64, expansions ...expansion) {
	slot := m.slot(in)
	if slot == nil {
		return
	}
	a := &answer{in: detach(in), version: version, expansions: expansions}
	if !slices.Equal(in, out) {
		a.out = detach(out)
	}
	slot.Store(a)
}

// detach copies strings, which may be parts of much larger ones, into one buffer.
func detach(list []string) []string {
	copies, all := make([]string, len(list)), strings.Clone(strings.Join(list, ""))
	for i, s := range list {
		copies[i], all = all[:len(s)], all[len(s):]
	}
	return copies
}
