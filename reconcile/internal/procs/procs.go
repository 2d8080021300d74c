// Package procs is the table of processes. It knows who lives, who descends from
// whom and what each runs, and nothing of calls or agents.
package procs

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"tracekit/internal/recent"
	"tracekit/sensor"
)

const (
	// Max is the number of living processes at which a table is full.
	Max = 1 << 16
	// maxGone bounds those that have exited: a log may report their effects and children late.
	maxGone = 1 << 10
	// maxPrograms bounds the programs whose names are shared between processes.
	maxPrograms = 1 << 8
	// maxWords is how much of a command line is enough to recognise a program by.
	maxWords = 8
)

// A Process is one entry of a table, with the State that the table's user keeps for it.
type Process[T any] struct {
	ID    sensor.ProcessID
	State T

	parent  sensor.ProcessID
	lineage [3]sensor.ProcessID
	uid     uint32
	living  bool
	program *program
	seen    uint64
}

// A program is what a process runs. argv is its name, or its first words if it is recognisable.
type program struct {
	path         string
	argv         []string
	recognisable bool
}

// Lives reports whether the process is among the living.
func (p *Process[T]) Lives() bool { return p.living }

// A Table holds the living processes and the latest to exit. The zero value is empty.
type Table[T any] struct {
	living   map[sensor.ProcessKey]*Process[T]
	gone     recent.Map[sensor.ProcessKey, *Process[T]]
	programs recent.Map[string, *program]
	last     *Process[T]
	ticks    uint64
}

// Find returns a process that lives or has lately exited, or nil.
func (t *Table[T]) Find(id sensor.ProcessID) *Process[T] {
	if p := t.living[id.Key()]; p != nil {
		return p
	}
	p, _ := t.gone.Get(id.Key())
	return p
}

// Use is Find for a process that has just acted, which keeps it from being among the quietest.
func (t *Table[T]) Use(id sensor.ProcessID) *Process[T] {
	if t.last != nil && t.last.ID == id {
		return t.last
	}
	p := t.Find(id)
	if p != nil && p.living {
		t.markActive(p)
	}
	return p
}

func (t *Table[T]) markActive(p *Process[T]) {
	t.ticks++
	t.last, p.seen = p, t.ticks
}

// Ancestor returns the nearest known ancestor of an effect's process, or nil.
// It is not the parent when that one's fork was lost.
func (t *Table[T]) Ancestor(fx *sensor.Effect) (p *Process[T], isParent bool) {
	if p := t.Find(fx.Parent); p != nil {
		return p, true
	}
	for _, id := range fx.Lineage {
		if p := t.Find(id); p != nil {
			return p, false
		}
	}
	return nil, false
}

// Add enters the process of an effect. It runs the program of its ancestor,
// which may be nil, until it shows one of its own.
func (t *Table[T]) Add(fx *sensor.Effect, ancestor *Process[T], state T) *Process[T] {
	p := &Process[T]{ID: fx.Process, State: state, parent: fx.Parent, lineage: fx.Lineage, uid: fx.UID, living: true}
	if ancestor != nil && ancestor.program != nil && !ancestor.program.recognisable {
		p.program = ancestor.program
	}
	if t.living == nil {
		t.living = map[sensor.ProcessKey]*Process[T]{}
	}
	t.living[p.ID.Key()] = p
	t.markActive(p)
	return p
}

// Run notes the program of an Exec or Running. Of one that is to be recognised
// again it keeps the first words, which forks do not inherit; of others the name.
func (t *Table[T]) Run(p *Process[T], fx *sensor.Effect, recognisable bool) {
	p.uid = fx.UID
	words := fx.Argv[:min(len(fx.Argv), 1)]
	if recognisable {
		words = fx.Argv[:min(len(fx.Argv), maxWords)]
	}
	known, ok := t.programs.Get(fx.Path)
	if !ok || known.recognisable != recognisable || !slices.Equal(known.argv, words) {
		known = &program{path: strings.Clone(fx.Path), recognisable: recognisable}
		for _, word := range words {
			known.argv = append(known.argv, strings.Clone(word))
		}
		t.programs.Put(known.path, known, maxPrograms)
	}
	p.program = known
}

// Exit moves a process from the living to the latest to exit.
func (t *Table[T]) Exit(p *Process[T]) {
	t.Forget(p)
	t.gone.Put(p.ID.Key(), p, maxGone)
}

// Forget drops a living process.
func (t *Table[T]) Forget(p *Process[T]) {
	delete(t.living, p.ID.Key())
	t.last, p.living = nil, false
}

// Len returns the number of living processes.
func (t *Table[T]) Len() int { return len(t.living) }

// All yields the living processes in no order.
func (t *Table[T]) All() iter.Seq[*Process[T]] { return maps.Values(t.living) }

// Quietest returns the half of the living processes that has been silent longest.
func (t *Table[T]) Quietest() []*Process[T] {
	all := slices.SortedFunc(t.All(), func(a, b *Process[T]) int { return cmp.Compare(a.seen, b.seen) })
	return all[:len(all)/2]
}

// Running returns a Running effect for each living process, parents first.
func (t *Table[T]) Running() []sensor.Effect {
	running := make([]sensor.Effect, 0, len(t.living))
	for p := range t.All() {
		fx := sensor.Effect{Kind: sensor.Running, Process: p.ID, Parent: p.parent, Lineage: p.lineage, UID: p.uid}
		if p.program != nil {
			fx.Path, fx.Argv = p.program.path, slices.Clone(p.program.argv)
		}
		if p.program == nil || !p.program.recognisable {
			fx.Fidelity = sensor.Cut
		}
		running = append(running, fx)
	}
	slices.SortFunc(running, func(a, b sensor.Effect) int {
		return cmp.Or(cmp.Compare(a.Process.Start, b.Process.Start), cmp.Compare(a.Process.PID, b.Process.PID))
	})
	return running
}
