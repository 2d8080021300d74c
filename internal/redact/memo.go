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
	in, out []string
	changed bool
}

var memoSeed = maphash.MakeSeed()

// do returns what mask returns for in. The caller must not change the result.
func (m *memo) do(in []string, mask func() (out []string, changed bool)) ([]string, bool) {
	const header = 16 // of a string
	size := 0
	for _, s := range in {
		size += len(s) + header
	}
	if size < memoMin || size > memoMax {
		return mask()
	}
	var hash uint64
	for _, s := range in {
		hash = hash*31 + maphash.String(memoSeed, s)
	}
	slot := &m[hash%memoSlots]
	if a := slot.Load(); a != nil && slices.Equal(a.in, in) {
		return a.out, a.changed
	}
	out, changed := mask()
	a := &answer{in: detach(in), changed: changed}
	if changed {
		a.out = detach(out)
	}
	slot.Store(a)
	return out, changed
}

// detach copies strings, which may be parts of much larger ones, into one buffer.
func detach(list []string) []string {
	copies, all := make([]string, len(list)), strings.Clone(strings.Join(list, ""))
	for i, s := range list {
		copies[i], all = all[:len(s)], all[len(s):]
	}
	return copies
}
