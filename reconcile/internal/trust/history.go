package trust

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"time"

	"tracekit/internal/recent"
	"tracekit/sensor"
	"tracekit/transcript"
)

// history softens taints by what the set-up was before them.
type history struct {
	// baseline holds what start-up files did while none was tainted, and since
	// when. What they did before a new line was added is not the work of that line.
	baseline recent.Map[uint64, time.Time]
	// pending are the files that an agent rewrote while a call was running it.
	// Agents do that all the time, so it taints one only if it gains a hook or a server.
	pending map[string]Taint
}

var seed = maphash.MakeSeed()

func (b Startup) hash() uint64 {
	fx := b.Effect
	var h maphash.Hash
	h.SetSeed(seed)
	maphash.WriteComparable(&h, fx.Kind)
	maphash.WriteComparable(&h, b.Below)
	for _, list := range [][]string{{fx.Path, fx.To, fx.Script, fx.Addr}, fx.Argv} {
		for _, s := range list {
			maphash.WriteComparable(&h, s)
		}
	}
	return h.Sum64()
}

// Learn adds an effect of start-up files to their baseline, unless one is tainted.
func (t *Trust) Learn(b Startup) {
	if t.Tainted(Startup{}, b.Effect.Time) != nil {
		return
	}
	key := b.hash()
	if _, known := t.baseline.Use(key, maxFiles); !known {
		t.baseline.Put(key, b.Effect.Time, maxFiles)
	}
}

// didBefore reports whether an effect was in the baseline before a taint, which may have been found late.
func (t *Trust) didBefore(b Startup, taint Taint) bool {
	if b.Effect == nil {
		return false
	}
	since, known := t.baseline.Get(b.hash())
	return known && since.Before(taint.Time) && t.Tainted(Program{b.Effect}, taint.Time) == nil
}

// InBaseline reports whether an effect is what start-up files did before one of them was tainted.
func (t *Trust) InBaseline(fx *sensor.Effect, began time.Time) bool {
	return t.baseline.Len() > 0 && t.Tainted(Startup{}, began) != nil && t.Tainted(Startup{Effect: fx}, began) == nil
}

// vouch keeps trusting the definitions that a file had when the watch began.
func (t *Trust) vouch(src, old *source, read *transcript.Entry) {
	if read.Backlog && old == nil && len(t.host.taints) == 0 {
		t.startup.Vouch(src.name)
	}
}

func (t *Trust) noteGrowth(src, old *source, read *transcript.Entry) {
	isNew := func(x *Entry) bool {
		same := func(y *Entry) bool { return x.Name == y.Name && slices.Equal(x.argv, y.argv) }
		return old == nil || !slices.ContainsFunc(old.entries, same)
	}
	changed := t.host.config.Rereads && !read.Backlog
	src.grown = old != nil && old.grown || changed && slices.ContainsFunc(src.entries, isNew)
}

// Rewrote notes the housekeeping of an agent that the action by started. A
// shell file that is another agent's is tainted at once.
func (t *Trust) Rewrote(fx *sensor.Effect, by string, isAnothers func(path string) bool) {
	for _, path := range t.SetupChangedBy(fx) {
		switch {
		case t.IsShellFile(path) && isAnothers(path):
			t.taint(path, fx.Time, by)
		case t.pending == nil:
			t.pending = map[string]Taint{}
			fallthrough
		case len(t.pending) < maxFiles:
			t.pending[strings.Clone(path)] = Taint{Time: fx.Time, By: by}
		}
	}
	t.confirmPending()
}

func (t *Trust) confirmPending() {
	for _, path := range slices.Sorted(maps.Keys(t.pending)) {
		if t.anySource(func(src *source) bool { return src.grown && t.names(src.name, path) }) {
			change := t.pending[path]
			delete(t.pending, path)
			t.taint(path, change.Time, change.By)
		}
	}
}
