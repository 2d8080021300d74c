package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
)

// maxCensus bounds the processes that one watch hands to the next. Agents have as many again.
const maxCensus = 1 << 15

// A census lists the living processes that are in scope. The next watch's sensor
// finds only those that still run when it is opened, so without this the deeds
// of one that ended during a restart would be no one's.
type census struct {
	profiles []*profile.Profile
	living   map[sensor.ProcessID]resident
	// agents counts the living agents of each uid.
	agents map[uint32]int
}

type resident struct {
	parent  sensor.ProcessID
	lineage [3]sensor.ProcessID
	uid     uint32
	path    string
	// argv is the program's name, and for an agent what it is recognised by.
	argv  []string
	agent bool
	// hearsay is set while only an earlier watch says that it lives.
	hearsay bool
}

func newCensus(profiles []*profile.Profile) *census {
	return &census{profiles, map[sensor.ProcessID]resident{}, map[uint32]int{}}
}

// note takes an effect that the engine has placed. A nil census ignores it.
func (c *census) note(e *sensor.Effect, at reconcile.Place) {
	if c == nil || at.Root == "" || e.Kind != sensor.Fork && e.Kind != sensor.Exec && e.Kind != sensor.Running && e.Kind != sensor.Exit {
		return
	}
	before := c.forget(e.Process)
	if e.Kind == sensor.Exit {
		return
	}
	r := resident{parent: e.Parent, lineage: cmp.Or(e.Lineage, before.lineage), uid: e.UID} // a ledger does not repeat it
	if e.Kind == sensor.Fork {
		if parent := c.living[e.Parent]; !parent.agent {
			r.path, r.argv = parent.path, parent.argv
		}
	} else {
		r.agent = profile.Recognise(c.profiles, e) != nil
		words := 1
		if r.agent {
			words = 8
		}
		r.path, r.argv = strings.Clone(e.Path), slices.Clone(e.Argv[:min(len(e.Argv), words)])
		for i, word := range r.argv {
			r.argv[i] = strings.Clone(word)
		}
	}
	switch {
	case r.agent && len(c.living) < 2*maxCensus:
		c.agents[r.uid]++
		c.living[e.Process] = r
	case len(c.living) < maxCensus:
		c.living[e.Process] = r
	}
}

func (c *census) forget(id sensor.ProcessID) resident {
	r := c.living[id]
	if r.agent {
		if c.agents[r.uid]--; c.agents[r.uid] == 0 {
			delete(c.agents, r.uid)
		}
	}
	delete(c.living, id)
	return r
}

// doubt notes that a process is known only from an earlier watch.
func (c *census) doubt(id sensor.ProcessID) {
	if r, ok := c.living[id]; ok && !r.agent {
		r.hearsay = true
		c.living[id] = r
	}
}

// list returns a masked Running effect for each process, parents first. Without
// hearsay it leaves out those whose exit may have been lost.
func (c *census) list(mask record.Mask, hearsay bool) []sensor.Effect {
	running := make([]sensor.Effect, 0, len(c.living))
	for id, r := range c.living {
		e := sensor.Effect{Kind: sensor.Running, Process: id, Parent: r.parent, Lineage: r.lineage, UID: r.uid, Path: r.path, Argv: r.argv}
		if !r.agent {
			e.Fidelity = sensor.Cut
		}
		if hearsay || !r.hearsay {
			running = append(running, mask.Effect(&e))
		}
	}
	slices.SortFunc(running, olderFirst)
	return running
}

func olderFirst(a, b sensor.Effect) int { return cmp.Compare(a.Process.Start, b.Process.Start) }
