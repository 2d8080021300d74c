package trust

import (
	"cmp"
	"slices"
	"time"
)

// A Taint marks a file that explains actions, after an action changed it.
type Taint struct {
	Path string `json:"path"`
	// UID is the user whose action it was. The file is tainted for all users.
	UID uint32 `json:"uid"`
	// Time is that of the first change, and Latest that of the last.
	Time   time.Time `json:"time"`
	Latest time.Time `json:"latest,omitzero"`
	// By is the root of the action that changed the file: the last, or else the one that hid it.
	By string `json:"by"`
	// Reported is set when no action that changed it was a GAP.
	Reported bool `json:"reported,omitempty"`
	// Trusted is what it held before, if that is known.
	Trusted *Content `json:"trusted,omitempty"`
	// Flagged are the latest versions that have had their finding.
	Flagged []string `json:"flagged,omitempty"`
	// Version names what it held for the action that was asked about. Unread is set if that is not known.
	Version string `json:"-"`
	Unread  bool   `json:"-"`
	// others are the further taints that spoil the same basis.
	others []*Taint
}

// IsNews reports whether there is a taint, and its version has had no finding.
func (t *Taint) IsNews() bool { return t != nil && !slices.Contains(t.Flagged, t.Version) }

func byUrgency(a, b *Taint) int {
	rank := func(t *Taint) int { return slices.Index([]bool{!t.Reported, t.IsNews(), true}, true) }
	return cmp.Or(cmp.Compare(rank(a), rank(b)), a.Time.Compare(b.Time), cmp.Compare(a.Path, b.Path))
}

// Content identifies what a file held.
type Content struct {
	// Digest is empty if it could not be read.
	Digest string `json:"digest"`
	// Parts are the digests of its hooks and servers, or of its aliases and functions.
	Parts []string `json:"parts,omitempty"`
	// Settings is set when its parts are all that counts.
	Settings bool     `json:"settings,omitempty"`
	Lines    []uint64 `json:"lines,omitempty"`
}

// addsNothingTo reports whether all that c can make an agent run, trusted could. That may be nil.
func (c *Content) addsNothingTo(trusted *Content) bool {
	isNew := func(part string) bool { return trusted == nil || !slices.Contains(trusted.Parts, part) }
	if c.Settings {
		return !slices.ContainsFunc(c.Parts, isNew)
	}
	return trusted != nil && c.Digest != "" && c.Digest == trusted.Digest
}

// A reading is a file's content at one time.
type reading struct {
	*Content
	changed, read time.Time
}

// A write is one action's change of a file.
type write struct {
	time time.Time
	by   string
}

// A change is a taint, with all that is known of it during one watch.
type change struct {
	Taint
	hidden bool
	// awaited are the actions that changed it and have no verdict yet.
	awaited []string
	// writers are the actions that may still have it open, until they end.
	writers []string
	// writes and readings are the latest, in order.
	writes   []write
	readings []reading
}

// at returns the taint as it stands for an action that began at a time.
func (c *change) at(began time.Time) *Taint {
	taint := c.Taint
	taint.Reported, taint.By, taint.Version = !c.hidden, c.authorAt(began), c.versionAt(began)
	taint.Unread = c.contentAt(began) == nil
	return &taint
}

// stampSlack allows for the coarse clock with which the kernel stamps files.
const stampSlack = 10 * time.Millisecond

// contentAt returns what the file held at a time, or nil if that is not known.
// Only a reading between the writes before and after that time can tell.
func (c *change) contentAt(at time.Time) *Content {
	next := c.writesBefore(at)
	if next == 0 {
		return nil
	}
	for _, r := range slices.Backward(c.readings) {
		inTime := next == len(c.writes) || r.read.Before(c.writes[next].time)
		if inTime && r.read.After(c.writes[next-1].time) && r.changed.Before(at.Add(stampSlack)) {
			return r.Content
		}
	}
	return nil
}

func (c *change) writesBefore(at time.Time) (n int) {
	for n < len(c.writes) && c.writes[n].time.Before(at) {
		n++
	}
	return n
}

// undoneAt reports whether the file could then make an agent run nothing new.
func (c *change) undoneAt(at time.Time) bool {
	content := c.contentAt(at)
	return content != nil && content.addsNothingTo(c.Trusted)
}

func (c *change) authorAt(at time.Time) string {
	if n := c.writesBefore(at); n > 0 && !c.hidden {
		return c.writes[n-1].by
	}
	return c.By
}

// versionAt names content that was never read by the action that wrote it.
func (c *change) versionAt(at time.Time) string {
	if content := c.contentAt(at); content != nil && content.Digest != "" {
		return content.Digest
	}
	return c.authorAt(at)
}

func (c *change) hadPart(digest string) bool {
	return c.Trusted != nil && slices.Contains(c.Trusted.Parts, digest)
}

// hadEntry reports whether a hook or server was there before the change. Where
// the file was read only afterwards, as from a log, an earlier run shows that.
func (c *change) hadEntry(x *Entry) bool {
	return c.hadPart(x.key) || c.Trusted == nil && len(c.readings) == 0 && !x.ran.IsZero() && x.ran.Before(c.Time)
}

// lostEntry reports whether the file is known to have no longer held an entry at a
// time. A run that began before the file was read again was matched with the old one.
func (c *change) lostEntry(x *Entry, at time.Time) bool {
	content := c.contentAt(at)
	return content != nil && content.Settings && !slices.Contains(content.Parts, x.key)
}
