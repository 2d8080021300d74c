package trust

import (
	"maps"
	"slices"
	"strings"
	"time"

	"tracekit/internal/recent"
	"tracekit/reconcile/internal/clock"
	"tracekit/transcript"
)

// maxHistory bounds the writes, the readings and the flagged versions that are kept of one file.
const maxHistory = 16

// liftWait is how long a file must have been left alone before its taint is
// lifted. What ran in between has been judged by then.
const liftWait = 2 * clock.LongRunning

// A Host holds the taints, which are the same for all users.
type Host struct {
	config  Config
	changes map[string]*change
	folders folderNames // above those
	// readings holds the latest of each set-up file, by its paths.
	readings recent.Map[string, []reading]
	// byAuthor holds the changes that each action without a verdict has made.
	byAuthor map[string][]*change
	// fresh are the changes that may be lifted once they have been left alone.
	fresh []*change
	// running holds the actions that have a process.
	running map[string]bool
	news    News
	users   []*Trust
}

// News is what may spoil trust that has been given already.
type News struct {
	// Taints are new, or more is known of them.
	Taints []Taint
	// Dropped are the times of changes that there was no room for.
	Dropped []time.Time
}

// TakeNews returns what has come since it was last called.
func (h *Host) TakeNews() (news News) {
	news, h.news = h.news, News{}
	return news
}

// NewHost returns a host with no users.
func NewHost(config Config) *Host {
	h := &Host{
		config: config, changes: map[string]*change{}, folders: folderNames{},
		byAuthor: map[string][]*change{}, running: map[string]bool{},
	}
	for _, t := range config.Taints {
		h.restore(t)
	}
	return h
}

func (h *Host) restore(t Taint) {
	if t.Latest.IsZero() {
		t.Latest = t.Time
	}
	if old := h.changes[t.Path]; old == nil || !old.hidden {
		h.changes[t.Path] = &change{Taint: t, hidden: !t.Reported, writes: []write{{t.Latest, t.By}}}
		h.folders.addAbove(t.Path)
	}
}

// Add takes over a taint that another host has found.
func (h *Host) Add(t Taint) {
	h.change(t)
	h.Judged(t.By, !t.Reported)
}

// change notes that an action changed a file.
func (h *Host) change(t Taint) {
	c := h.changes[t.Path]
	if c == nil && len(h.changes) >= maxFiles {
		h.news.Dropped = append(h.news.Dropped, t.Time)
		return
	}
	if c == nil {
		c = h.begin(t)
	}
	isNewAuthor := len(c.writes) == 0 || c.writes[len(c.writes)-1].by != t.By
	// A file tool's write is known only once its call is, so it may come late.
	c.writes = slices.Insert(c.writes, c.writesBefore(t.Time), write{t.Time, t.By})
	c.writes = c.writes[max(0, len(c.writes)-maxHistory):]
	c.Latest = c.writes[len(c.writes)-1].time
	if !slices.Contains(h.fresh, c) {
		h.fresh = append(h.fresh, c)
	}
	c.writers = slices.DeleteFunc(c.writers, func(root string) bool { return root == t.By || !h.running[root] })
	c.writers = append(c.writers, t.By)
	if c.hidden {
		return
	}
	if !slices.Contains(c.awaited, t.By) && len(h.byAuthor) < maxFiles {
		c.awaited, h.byAuthor[t.By] = append(c.awaited, t.By), append(h.byAuthor[t.By], c)
	}
	if isNewAuthor {
		c.By = t.By
		h.announce(c)
	}
}

// begin makes a file's change, which trusts what was last read before it.
func (h *Host) begin(t Taint) *change {
	c := &change{Taint: Taint{Path: strings.Clone(t.Path), UID: t.UID, Time: t.Time}}
	readings, _ := h.readings.Get(t.Path)
	for _, r := range readings {
		if r.read.Before(t.Time) && r.changed.Before(t.Time.Add(-stampSlack)) {
			c.Trusted = r.Content
		}
	}
	c.readings = slices.Clone(readings)
	h.changes[c.Path] = c
	h.folders.addAbove(c.Path)
	return c
}

func (h *Host) announce(c *change) {
	c.Reported = !c.hidden && len(c.awaited) == 0
	h.news.Taints = append(h.news.Taints, c.Taint)
	h.config.OnTaint(c.Taint)
}

// Began says that an action has a process, perhaps again, which may hold open the files that it changes.
func (h *Host) Began(root string) { h.running[root] = true }

// Ended says that it has none left.
func (h *Host) Ended(root string) { delete(h.running, root) }

// Judged says whether an action is a GAP, which hides the changes that it made.
func (h *Host) Judged(root string, gap bool) {
	if gap {
		h.hideChangesBy(root)
	}
	changes := h.byAuthor[root]
	delete(h.byAuthor, root)
	for _, c := range changes {
		c.awaited = slices.DeleteFunc(c.awaited, func(by string) bool { return by == root })
		if !c.hidden && len(c.awaited) == 0 && h.changes[c.Path] == c {
			h.announce(c)
		}
	}
}

func (h *Host) hideChangesBy(root string) {
	var hidden []string
	for path, c := range h.changes {
		wrote := slices.Contains(c.awaited, root) || slices.ContainsFunc(c.writes, func(w write) bool { return w.by == root })
		if wrote && !c.hidden {
			hidden = append(hidden, path)
		}
	}
	slices.Sort(hidden)
	for _, path := range hidden {
		c := h.changes[path]
		c.hidden, c.By = true, root
		h.announce(c)
	}
}

// Flag notes that the version of a taint has had its finding, which stands for
// all that spoil the same basis. It reports whether that is news.
func (h *Host) Flag(t *Taint) bool {
	for _, other := range t.others {
		h.Flag(other)
	}
	c := h.changes[t.Path]
	if c == nil || slices.Contains(c.Flagged, t.Version) {
		return false
	}
	c.Flagged = recent.Append(slices.Clone(c.Flagged), t.Version, maxHistory)
	h.announce(c)
	return true
}

// observe takes what a file now holds.
func (h *Host) observe(v *transcript.Version, content *Content) {
	r := reading{content, v.Changed, v.Read}
	for _, path := range v.Paths {
		// If a change was undone, this one is the person's own.
		h.liftIfUndone(path, v.Read)
		readings, _ := h.readings.Get(path)
		h.readings.Put(path, recent.Append(readings, r, maxHistory/4), maxFiles)
		if c := h.changes[path]; c != nil {
			h.reread(c, r)
		}
		h.liftIfUndone(path, v.Read)
	}
}

// reread takes a reading of a changed file. New settings are announced, since
// what has run in the meantime was held against the old ones.
func (h *Host) reread(c *change, r reading) {
	known := len(c.readings) > 0 && c.readings[len(c.readings)-1].Digest == r.Digest
	c.readings = recent.Append(c.readings, r, maxHistory)
	if r.Settings && !known && r.read.Sub(c.Latest) < liftWait && !r.addsNothingTo(c.Trusted) {
		h.announce(c)
	}
}

// Tick lifts the taints of the files that have been left as they were.
func (h *Host) Tick(now time.Time) {
	h.fresh = slices.DeleteFunc(h.fresh, func(c *change) bool {
		h.liftIfUndone(c.Path, now)
		return now.Sub(c.Latest) >= liftWait
	})
}

// Close does so at the end of a watch, when nothing is left to be judged.
func (h *Host) Close() {
	for _, path := range slices.Sorted(maps.Keys(h.changes)) {
		if c := h.changes[path]; len(c.readings) > 0 {
			h.liftIfUndone(path, c.readings[len(c.readings)-1].read.Add(liftWait))
		}
	}
}

func (h *Host) liftIfUndone(path string, now time.Time) {
	c := h.changes[path]
	if c == nil || now.Sub(c.Latest) < liftWait || !c.undoneAt(now) {
		return
	}
	if !slices.ContainsFunc(c.writers, func(root string) bool { return h.running[root] }) {
		delete(h.changes, path)
		h.config.OnLift(path)
	}
}

// Accept lifts a file's taint.
func (h *Host) Accept(path string) { delete(h.changes, path) }

// AnyTaint reports whether any file is tainted.
func (t *Trust) AnyTaint() bool { return len(t.host.changes) > 0 }
