package recovery

import (
	"cmp"
	"math"
	"slices"
	"time"

	"tracekit/internal/record"
	"tracekit/pipeline"
	"tracekit/pipeline/reader"
	"tracekit/pipeline/seen"
	"tracekit/sensor"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
	"tracekit/transcript"
)

const (
	// unverifiedTime is how long a process is believed to live on an earlier watch's word alone.
	unverifiedTime = time.Minute
	// replayTime is longer than an agent may take to write down what it did.
	replayTime = 75 * time.Second
)

// A Handover gives a pipeline its inputs, so that it goes on from its predecessor.
type Handover struct {
	pipeline *pipeline.Pipeline
	before   *Predecessor
	// resumed says that the sensor has recorded since the predecessor ended.
	resumed bool
	opened  time.Time

	// inherited are the predecessor's processes that the engine has yet to hear of.
	inherited []sensor.Effect
	// unverified are those that it has heard of, and the sensor has not seen since.
	unverified map[sensor.ProcessID]bool
	overlap    overlap
	// replay is nil unless the predecessor's actions are still being judged.
	replay *replay
}

// TakeOver returns the handover to a pipeline whose source begins at some time.
// With no predecessor it passes the inputs on as they are.
func TakeOver(p *pipeline.Pipeline, before *Predecessor, began time.Time, resumed bool) *Handover {
	p.Began = began
	h := &Handover{pipeline: p, before: before, resumed: resumed, opened: time.Now()}
	h.unverified = map[sensor.ProcessID]bool{}
	if before == nil {
		return h
	}
	for _, key := range before.Calls {
		p.Stored.Add(key)
	}
	if resumed {
		h.inherited = slices.SortedFunc(slices.Values(slices.Concat(before.Processes, before.Inherited)), olderFirst)
	}
	if before.Records != nil {
		h.replay = newReplay(p, before.Time) // now, since the readers' first entries are for it too
		h.noteStoredCalls()
	} else if resumed {
		addMountStubs(p, before.MountStubs)
	}
	return h
}

// noteStoredCalls prepares for the readers, which will send those calls again.
func (h *Handover) noteStoredCalls() {
	_ = h.before.Records(func(stored ledger.Record) error { // Salvage meets any error too
		if !session.IsTopic(stored.Topic) {
			return nil
		}
		r, err := record.Decode(stored)
		if err == nil && r.Call != nil {
			h.pipeline.Stored.Add(seen.Call(r.Call))
		}
		return err
	})
}

// ReadSince returns the time from which transcripts must be read again, if there is one.
func (h *Handover) ReadSince() time.Time {
	began := h.pipeline.Began
	switch {
	case h.replay != nil && (!h.resumed || h.before.Time.Before(began)):
		return h.before.Time.Add(-reader.CallLag)
	case h.resumed:
		return began.Add(-reader.CallLag)
	}
	return time.Time{}
}

// Salvage replays what a killed predecessor stored, and reports whether the source
// goes on seamlessly from there. If not, it calls catchUp for the last of the
// transcripts, and settles those actions at once.
func (h *Handover) Salvage(coverage sensor.Coverage, catchUp func()) (seamless bool, err error) {
	r, p := h.replay, h.pipeline
	if r == nil {
		return false, nil
	}
	freed := h.before.freedAt(p.Began)
	seamless = h.resumed && p.Began.Sub(freed).Abs() < clockError // else the clock has stepped
	r.begin(h.before.Milestone, coverage)
	var again overlap
	err = h.before.Records(record.Decoding(func(stored *record.Record) error {
		if seamless && stored.Effect != nil && stored.Effect.Time.After(freed) {
			again.add(stored.Effect)
		}
		r.take(stored)
		return nil
	}))
	if err != nil {
		h.replay = nil
		return false, err
	}
	r.endOfRecords(h.before.Freed)
	if h.resumed {
		h.inherited = masked(p.Records.Mask, r.living())
		addMountStubs(p, r.Engine.Placeholders())
	}
	if seamless {
		h.overlap, p.Began = again, r.to
		return true, nil
	}
	read := time.Now()
	catchUp() // for the settings that the agents were started with
	r.stopWatching(read)
	h.Close()
	return false, nil
}

// Salvaging reports whether the predecessor's actions are still being judged.
func (h *Handover) Salvaging() bool { return h.replay != nil }

// Effect takes an effect of the source.
func (h *Handover) Effect(e *sensor.Effect) {
	switch e.Kind {
	case sensor.Start:
		e.Time = h.pipeline.Began
	case sensor.Running:
		e.Time = h.pipeline.Began
		h.inherit(e.Process.Start)
		h.restoreProgram(e)
	default:
		h.inherit(math.MaxUint64)
	}
	stored := h.overlap.consume(e)
	if stored {
		return
	}
	if len(h.unverified) > 0 {
		delete(h.unverified, e.Process)
	}
	h.pipeline.Effect(e)
	if h.replay != nil && e.Kind != sensor.Start && e.Kind != sensor.Running {
		h.replay.Effect(e)
	}
}

// restoreProgram gives a process that the sensor found the program that it had at
// the handover. The backlog has yet to start the one that it runs now.
func (h *Handover) restoreProgram(e *sensor.Effect) {
	for _, old := range h.inherited[:min(len(h.inherited), 4)] {
		if old.Process == e.Process && old.Path != h.pipeline.Records.Mask.String(e.Path) {
			e.Path, e.Argv, e.Fidelity, e.File, e.Script = old.Path, old.Argv, old.Fidelity, sensor.FileID{}, ""
		}
	}
}

// inherit tells the engine of the predecessor's processes that started before
// some time, unless the sensor has found them.
func (h *Handover) inherit(before uint64) {
	for len(h.inherited) > 0 && h.inherited[0].Process.Start < before {
		old := h.inherited[0]
		h.inherited = h.inherited[1:]
		if h.pipeline.Engine.Lives(old.Process) {
			continue
		}
		old.Time = h.pipeline.Began
		place := h.pipeline.Effect(&old)
		if place.Agent != old.Process {
			h.unverified[old.Process] = true
		}
	}
}

// Entry takes an entry of a reader.
func (h *Handover) Entry(e *transcript.Entry) {
	h.pipeline.Entry(e)
	if h.replay != nil {
		h.replay.entry(e)
	}
}

// Tick promises that every input up to now has been given.
func (h *Handover) Tick(now time.Time) {
	h.inherit(math.MaxUint64)
	h.pipeline.Tick(now)
	if h.replay == nil {
		return
	}
	h.replay.Tick(now)
	if now.Sub(h.replay.to) > replayTime {
		h.Close()
	}
}

// Close settles the predecessor's actions. The pipeline stays open.
func (h *Handover) Close() {
	if h.replay != nil {
		h.replay.close()
		h.replay = nil
	}
}

// First returns the milestone at which this watch's evidence starts. The watch's
// first effects list its processes.
func (h *Handover) First() Milestone {
	p := h.pipeline
	stubs := p.Engine.Placeholders()
	for uid, paths := range stubs { // a milestone is stored
		stubs[uid] = slices.DeleteFunc(paths, func(path string) bool { return p.Records.Mask.String(path) != path })
	}
	return Milestone{Time: p.Began, Inherited: h.inherited, MountStubs: stubs, Calls: p.Stored.Latest()}
}

// Milestone returns the present one, given the time up to which the pipeline has every effect.
func (h *Handover) Milestone(now time.Time) Milestone {
	m, living := h.First(), h.pipeline.Engine.Living()
	if now.Sub(h.opened) > unverifiedTime { // their exits may have been lost
		living = slices.DeleteFunc(living, func(e sensor.Effect) bool { return h.unverified[e.Process] })
	}
	m.Time, m.Processes = now, masked(h.pipeline.Records.Mask, living)
	return m
}

// masked returns processes as a milestone holds them.
func masked(mask record.Mask, processes []sensor.Effect) []sensor.Effect {
	for i, e := range processes {
		processes[i] = mask.Effect(&e)
	}
	return processes
}

func addMountStubs(p *pipeline.Pipeline, byUID map[uint32][]string) {
	for uid, paths := range byUID {
		for _, path := range paths {
			p.Engine.AddPlaceholder(uid, path)
		}
	}
}

func olderFirst(a, b sensor.Effect) int { return cmp.Compare(a.Process.Start, b.Process.Start) }
