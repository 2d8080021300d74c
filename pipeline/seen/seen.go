// Package seen answers one question: has this been stored or printed already?
//
// Inputs repeat. A reader that starts again sends calls again, and a watch that
// resumes judges its inputs again from the start. A [Key] stands for one state of
// a call or a verdict, and a [Set] remembers keys in bounded memory.
package seen

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"

	"tracekit/internal/recent"
	"tracekit/reconcile"
	"tracekit/transcript"
)

// A Key is a digest. The service stores those of calls, so they must not change.
type Key uint64

// Text returns the key of a text.
func Text(text string) Key {
	h := fnv.New64a()
	_, _ = h.Write([]byte(text)) // a hash cannot fail
	return Key(h.Sum64())
}

// Call returns the key of a call, as far as it is known now.
func Call(c *transcript.Call) Key {
	return Text(fmt.Sprint(c.Agent, "\x00", c.Session, "\x00", c.ID, "\x00", c.Outcome, c.Exit, c.Tentative,
		c.Conflict != "", c.PID, len(c.Changes), c.Time.UnixNano(), c.Ended.UnixNano()))
}

// News is what makes a verdict worth printing again. A note alone does not.
func News(v *reconcile.Verdict) string { return fmt.Sprint(v.ID, " ", v.Reason, " ", len(v.Findings)) }

// Verdict returns the key of all that makes a verdict worth storing again.
func Verdict(v *reconcile.Verdict) Key { return Text(fmt.Sprint(News(v), " ", len(v.Notes), v.Counts)) }

// A Set holds the latest keys that were added, and those of an earlier run
// until they come again.
type Set struct {
	limit   int
	latest  recent.Map[Key, Key]
	earlier map[Key]struct{}
}

// NewSet returns a set that remembers at least the latest limit keys.
func NewSet(limit int) *Set { return &Set{limit: limit, earlier: map[Key]struct{}{}} }

// Has reports whether the set holds key.
func (s *Set) Has(key Key) bool {
	_, earlier := s.earlier[key]
	_, lately := s.latest.Get(key)
	return earlier || lately
}

// Add makes key the latest.
func (s *Set) Add(key Key) {
	delete(s.earlier, key)
	s.latest.Put(key, key, s.limit)
}

// Inherit adds a key of an earlier run.
func (s *Set) Inherit(key Key) { s.earlier[key] = struct{}{} }

// Inherited returns the keys of earlier runs that have not come again.
func (s *Set) Inherited() []Key { return slices.Collect(maps.Keys(s.earlier)) }

// Latest returns the keys that were added lately, in no order.
func (s *Set) Latest() []Key { return slices.Collect(s.latest.Values()) }

// OnlyNews returns a function that passes a verdict on to show, unless it has
// lately passed one with the same [News].
func OnlyNews(show func(*reconcile.Verdict) error) func(*reconcile.Verdict) error {
	shown := NewSet(4096)
	return func(v *reconcile.Verdict) error {
		key := Text(News(v))
		if shown.Has(key) {
			return nil
		}
		shown.Add(key)
		return show(v)
	}
}
