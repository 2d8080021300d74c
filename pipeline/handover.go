package pipeline

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"time"

	"tracekit/internal/recent"
	"tracekit/sensor"
	"tracekit/signer/ledger"
	"tracekit/transcript"
)

const (
	// callLag is how much older than its deed the stamp of a call may be.
	callLag = time.Minute
	// hearsayTime is how long a process is believed to live on an earlier watch's word alone.
	hearsayTime = time.Minute
	// maxTold is how many of the latest calls a watch knows that it has stored.
	maxTold = 1 << 10
)

// A Milestone is what a watch knew at one moment, for the next to go on from.
type Milestone struct {
	Time time.Time `json:"time"`
	// Processes holds a Running effect for each living process, parents first.
	Processes []sensor.Effect `json:"processes,omitempty"`
	// Inherited holds more of them, of which the engine had not yet been told.
	Inherited []sensor.Effect `json:"inherited,omitempty"`
	// Placeholders are the files that sandboxes have made and agents will remove, by uid.
	Placeholders map[uint32][]string `json:"placeholders,omitempty"`
	// Calls holds digests of the latest calls that were stored.
	Calls []uint64 `json:"calls,omitempty"`
}

// A Predecessor is the watch that came before, on the same ledger.
type Predecessor struct {
	// Milestone is where it stopped, or if it was killed an earlier one, before
	// which every action had some verdict.
	Milestone
	// Records is set if it was killed. It gives what it stored since the milestone.
	Records func(func(ledger.Record) error) error
	// Freed is the time up to which it had freed the kernel's rings, if that is
	// known. If the kill came just then, it was still FreedBefore.
	Freed, FreedBefore time.Time
}

// A handover carries a watch on from where its predecessor ended.
type handover struct {
	// census is nil when only one tree is watched.
	census *census
	// inherited are the predecessor's processes that the engine has yet to hear of.
	inherited []sensor.Effect
	// opened is when the backlog of the rings ends.
	opened  time.Time
	overlap overlap
	// salvage is nil unless the predecessor's actions are still being judged.
	salvage *salvage
}

// takeOver prepares the handover, and returns the time from which transcripts
// must be read again, if there is one.
func (l *Live) takeOver() (since time.Time) {
	if l.opened = time.Now(); !l.Tree {
		l.census = newCensus(l.Profiles)
	}
	if l.Sensor.Resumed() {
		since = l.began.Add(-callLag)
	}
	before := l.Predecessor
	if before == nil {
		return since
	}
	for _, digest := range before.Calls {
		l.told.Put(digest, digest, maxTold)
	}
	if l.Sensor.Resumed() {
		l.inherited = slices.SortedFunc(slices.Values(slices.Concat(before.Processes, before.Inherited)), olderFirst)
	}
	if before.Records == nil {
		if l.Sensor.Resumed() {
			l.addPlaceholders(before.Placeholders)
		}
		return since
	}
	if l.prepareSalvage(); since.IsZero() || before.Time.Before(l.began) {
		since = before.Time.Add(-callLag)
	}
	return since
}

// FirstMilestone returns the one at which this watch's evidence starts. The
// watch's first effects list its processes.
func (l *Live) FirstMilestone() Milestone {
	placeholders := l.engine.Placeholders()
	for uid, paths := range placeholders { // a milestone is stored
		placeholders[uid] = slices.DeleteFunc(paths, func(path string) bool { return l.Records.Mask.String(path) != path })
	}
	return Milestone{Time: l.began, Inherited: l.inherited, Placeholders: placeholders, Calls: slices.Collect(l.told.Values())}
}

// Milestone returns the present one. Call it on the pipeline's goroutine.
func (l *Live) Milestone() Milestone {
	m := l.FirstMilestone()
	m.Time = l.Sensor.Watermark()
	m.Processes = l.census.list(l.Records.Mask, m.Time.Sub(l.opened) < hearsayTime)
	return m
}

func (p *Pipeline) addPlaceholders(byUID map[uint32][]string) {
	for uid, paths := range byUID {
		for _, path := range paths {
			p.engine.AddPlaceholder(uid, path)
		}
	}
}

// admit reports whether an effect is news, after the inherited processes that must come before it.
func (l *Live) admit(e *sensor.Effect) bool {
	switch e.Kind {
	case sensor.Start:
		e.Time = l.began
	case sensor.Running:
		e.Time = l.began
		l.inherit(e.Process.Start)
		// The sensor finds the program that it runs now, and the backlog has yet to start that.
		if i := slices.IndexFunc(l.inherited[:min(len(l.inherited), 4)], func(old sensor.Effect) bool { return old.Process == e.Process }); i >= 0 {
			if old := &l.inherited[i]; old.Path != l.Records.Mask.String(e.Path) {
				e.Path, e.Argv, e.Fidelity, e.File, e.Script = old.Path, old.Argv, old.Fidelity, sensor.FileID{}, ""
			}
		}
	default:
		l.inherit(math.MaxUint64)
	}
	return !l.overlap.takes(e)
}

// inherit tells the engine of the predecessor's processes that started before
// some time, unless the sensor has found them.
func (l *Live) inherit(before uint64) {
	for ; len(l.inherited) > 0 && l.inherited[0].Process.Start < before; l.inherited = l.inherited[1:] {
		old := l.inherited[0]
		if _, found := l.census.living[old.Process]; !found {
			old.Time = l.began
			l.census.note(&old, l.Effect(&old))
			l.census.doubt(old.Process)
		}
	}
}

// told remembers the latest calls that were stored, since a reader that starts
// again sends some of them again.
type told struct{ recent.Map[uint64, uint64] }

// news reports whether the call, as far as it is known now, has not been stored.
func (t *told) news(c *transcript.Call) bool {
	h := fnv.New64a()
	fmt.Fprint(h, c.Agent, "\x00", c.Session, "\x00", c.ID, "\x00", c.Outcome, c.Exit, c.Tentative, c.Conflict != "", c.PID, len(c.Changes), c.Time.UnixNano(), c.Ended.UnixNano())
	digest := h.Sum64()
	_, old := t.Get(digest)
	if !old {
		t.Put(digest, digest, maxTold)
	}
	return !old
}
