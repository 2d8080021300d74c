// Package livetest scripts a host for tests of live watches: its kernel, and one
// user's transcripts. It needs no root. Inside [testing/synctest] it takes no time.
package livetest

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"tracekit/internal/launch"
	"tracekit/pipeline"
	"tracekit/pipeline/live"
	"tracekit/reconcile"
	"tracekit/reconcile/profile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// User is the host's one user.
var User = launch.User{Name: "dev", UID: 3999001, GID: 3999001, Home: "/home/dev"}

// A Host remembers all that has happened on it. Each effect and entry takes a millisecond.
type Host struct {
	mu      sync.Mutex
	effects []sensor.Effect
	entries []transcript.Entry
	// These count the effects and the entries that were forgotten.
	oldEffects, oldEntries int
	// wakes belong to the sources and the readers.
	wakes     []chan struct{}
	processes uint32
	verdicts  map[string]*reconcile.Verdict
	warnings  []string
	readers
}

var profiles = sync.OnceValue(profile.Builtin)

// Options returns those of a watch of the user from now on, which lack only the records.
func (h *Host) Options() live.Options {
	o := pipeline.Options{Profiles: profiles(), OnVerdict: h.noteVerdict, Warn: h.noteWarning}
	o.Start.Mode, o.Config.Users = "watch", pipeline.Watched(User, false)
	o.Start.Process = "scripted" // so that readers never take it to be alive
	return live.Options{Pipeline: o, Source: h.Source(time.Now()), Users: []launch.User{User}, Dial: h.Dial}
}

func (h *Host) noteVerdict(v *reconcile.Verdict) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.verdicts == nil {
		h.verdicts = map[string]*reconcile.Verdict{}
	}
	h.verdicts[v.ID] = v
	return nil
}

func (h *Host) noteWarning(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.warnings = append(h.warnings, err.Error())
}

// Verdicts returns the last verdict of each action that is not NONE, as "REASON SUMMARY", sorted.
func (h *Host) Verdicts() (all []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, v := range h.verdicts {
		if v.Label != reconcile.None {
			all = append(all, fmt.Sprint(v.Reason, " ", strings.TrimPrefix(v.Summary, "ran ")))
		}
	}
	slices.Sort(all)
	return all
}

// Warnings returns what the watches have complained of, a line each.
func (h *Host) Warnings() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return strings.Join(h.warnings, "\n")
}

// Forget frees what has happened so far, which every source and reader must have taken.
func (h *Host) Forget() {
	h.happen(func() {
		h.oldEffects, h.oldEntries = h.oldEffects+len(h.effects), h.oldEntries+len(h.entries)
		h.effects, h.entries = nil, nil
	})
}

// happen makes a change, and lets the watchers see it.
func (h *Host) happen(change func()) {
	time.Sleep(time.Millisecond)
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
	for _, wake := range h.wakes {
		signal(wake)
	}
}

func (h *Host) newWake() chan struct{} {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.wakes = append(h.wakes, make(chan struct{}, 1))
	return h.wakes[len(h.wakes)-1]
}

func signal(wake chan struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
