// Package catalog finds records in a ledger at a cost that follows the answer,
// and gives only what it has verified.
//
// The first time that it meets a segment it verifies all of it, and notes what
// is there: each action in brief, the times and sessions, the records about
// tracekit itself, and for each block a digest and the keys that occur in it.
// Those notes are the catalog. Later readers pass over the segments and blocks
// that cannot matter, and check the digests of the rest.
//
// A catalog that lied could hide a GAP, so one is believed only if it bears a MAC
// under a secret that is as hard to get as the ledger's key, and only for files
// whose inode, size and change time are those that it noted. Anything else is
// made again from the records. So a catalog that is missing, stale, damaged or
// forged costs time, and changes no answer.
package catalog

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/sync/errgroup"

	"tracekit/internal/recent"
	"tracekit/signer/ledger"
)

// A Catalog is one ledger as it was when it was opened or last refreshed.
type Catalog struct {
	Dir      string
	Segments []*Segment
	// Chain says which segments the key stands behind, and names all damage.
	*ledger.Chain

	options Options
	store   *store
	files   []ledger.File
	// checked holds the details that were last asked for, as one query asks again and again.
	checked recent.Map[*Segment, *Details]
}

// Options may all be zero.
type Options struct {
	// Key is trusted in place of the ledger's own key.pub.
	Key *ledger.PublicKey
	// Pruners may sign a pruning, as the ledger's own keys may.
	Pruners []note.Verifier
	// Rebuild sets aside what was noted before. It is the cure for [ledger.ErrChanged].
	Rebuild bool
}

// A Segment is what the catalog knows of one without opening another file.
type Segment struct {
	ledger.Segment
	// Times holds those of its verdicts and gate decisions.
	Times Times
	// Decisions is set if it has any of those.
	Decisions bool
	// LastEffect is the latest second in which one of its effects names a path or an address.
	LastEffect string
	// Losses is set if any of its verdicts tells of lost effects.
	Losses   bool
	Sessions []Session
	States   []State
	// Loose holds the roots that have effects here, and no final verdict.
	Loose keySet
	// Unreadable is the first record that is signed and makes no sense.
	Unreadable *ledger.Fault
	// Details and Keys name the files that hold the rest.
	Details, Keys string

	file ledger.File
	// keys is what has been read of Keys.
	keys *blockKeys
}

const toTheSecond = "2006-01-02T15:04:05"

// Since returns the segments that have a verdict from some time on, or an effect with a path or an address.
func (c *Catalog) Since(t time.Time) []*Segment {
	second, times := t.UTC().Format(toTheSecond), Between(t, time.Time{})
	return slices.DeleteFunc(slices.Clone(c.Segments), func(s *Segment) bool {
		return s.LastEffect < second && !s.Times.Overlaps(times)
	})
}

// A Session is one that has records in a segment.
type Session struct {
	ID string
	// Project is the folder of its first call here.
	Project string
	// Times holds those of its verdicts here.
	Times Times
}

// Times is a stretch of time in microseconds since 1970, with both its ends.
type Times struct{ From, To int64 }

// Never and Always are the shortest and the longest stretch.
var (
	Never  = Times{math.MaxInt64, math.MinInt64}
	Always = Times{math.MinInt64, math.MaxInt64}
)

// Between returns the stretch from one time to another. A zero end is open.
func Between(from, to time.Time) Times {
	t := Always
	if !from.IsZero() {
		t.From = from.UnixMicro()
	}
	if !to.IsZero() {
		t.To = to.UnixMicro()
	}
	return t
}

// Overlaps reports whether two stretches share a moment.
func (t Times) Overlaps(u Times) bool { return max(t.From, u.From) <= min(t.To, u.To) }

// With returns the shortest stretch that holds both.
func (t Times) With(u Times) Times { return Times{min(t.From, u.From), max(t.To, u.To)} }

// Open reads the catalog of the ledger in dir, and brings it up to date.
func Open(dir string, options Options) (*Catalog, error) {
	if !ledger.Exists(dir) {
		return nil, fmt.Errorf("%s: %w", dir, ledger.ErrNotLedger)
	}
	c := &Catalog{Dir: dir, options: options, store: openStore(dir)}
	var reading sync.WaitGroup
	if !options.Rebuild {
		reading.Go(func() { c.Segments = c.store.contents() })
	}
	now, err := list(dir)
	reading.Wait()
	changed := false
	if err == nil {
		changed, err = c.takeIn(now)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	if changed {
		c.store.save(c.Segments)
	}
	return c, nil
}

// Close releases the ledger's files.
func (c *Catalog) Close() {
	ledger.CloseFiles(c.files)
	c.store.close()
}

// Refresh takes in what has happened to the ledger, and reports whether any segment changed.
func (c *Catalog) Refresh() (changed bool, err error) {
	now, err := list(c.Dir)
	if err != nil {
		return false, err
	}
	return c.takeIn(now)
}

// A listing is a ledger's files at one moment.
type listing struct {
	ending ledger.Ending
	files  []ledger.File
}

func list(dir string) (l listing, err error) {
	l.ending = ledger.ReadEnding(dir)
	l.files, err = ledger.Files(dir)
	if errors.Is(err, ledger.ErrNotLedger) {
		err = nil
	}
	return l, err
}

func (c *Catalog) takeIn(now listing) (changed bool, err error) {
	ledger.CloseFiles(c.files)
	c.files, c.checked = now.files, recent.Map[*Segment, *Details]{}
	segments, err := c.segmentsOf(now.files)
	if err != nil {
		return false, err
	}
	changed = !slices.Equal(segments, c.Segments)
	c.Segments = segments
	c.store.retain(segments)
	return changed, c.chain(now.ending)
}

func workers() int { return min(runtime.GOMAXPROCS(0), 8) }

// segmentsOf returns a segment for each file, and inspects those that are new or changed.
func (c *Catalog) segmentsOf(files []ledger.File) ([]*Segment, error) {
	known := map[int64]*Segment{}
	for _, s := range c.Segments {
		known[s.Stamp.First] = s
	}
	segments := make([]*Segment, len(files))
	var work errgroup.Group
	work.SetLimit(workers())
	for i, file := range files {
		old := known[file.Stamp.First]
		// Other readers replace the notes of a file that still grows, so those are held.
		if old != nil && !old.Stamp.Sealed && !c.store.hold(old.Details, old.Keys) {
			old = nil
		}
		if old != nil && old.Stamp == file.Stamp {
			old.file, segments[i] = file, old
			continue
		}
		work.Go(func() (err error) {
			segments[i], err = c.index(file, old)
			return err
		})
	}
	return segments, work.Wait()
}

func (c *Catalog) chain(ending ledger.Ending) error {
	inspected := make([]*ledger.Segment, len(c.Segments))
	for i, s := range c.Segments {
		inspected[i] = &s.Segment
	}
	key, err := c.key()
	if errors.Is(err, os.ErrPermission) {
		return err
	}
	if err != nil {
		fault := ledger.Fault{Cause: "no record is verified, for want of a key: " + err.Error()}
		c.Chain = &ledger.Chain{Sound: make([]bool, len(inspected)), Damage: []ledger.Damage{{Fault: fault}}}
		return nil
	}
	if c.Chain, err = ledger.NewChain(c.Dir, key, c.options.Pruners, ending, inspected); err != nil {
		return err
	}
	for i, s := range c.Segments {
		if s.Unreadable != nil && c.Sound[i] {
			c.Damage = append(c.Damage, ledger.Damage{Fault: *s.Unreadable, Before: c.SignedBefore(i + 1)})
		}
	}
	return nil
}

func (c *Catalog) key() (ledger.PublicKey, error) {
	if c.options.Key != nil {
		return *c.options.Key, nil
	}
	return ledger.ReadPublicKey(filepath.Join(c.Dir, ledger.PublicKeyFile))
}
