package query

import (
	"bytes"
	"net"
	"slices"
	"strings"
	"time"

	"tracekit/internal/catalog"
	"tracekit/internal/glob"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
)

const (
	maxHits  = 5  // matching effects that are listed for an action
	maxNames = 64 // that one path is followed through
)

// A search finds the actions whose effects name a path or a host. A nil one picks all.
type search struct {
	names []name
	host  string
	// since is the time before which no effect is a hit.
	since time.Time
	// hits holds, by root, the first effects that name either.
	hits map[string][]sensor.Effect
	// candidates says of each block whether a verdict in it may be picked.
	candidates map[*catalog.Segment][]bool
	// times holds the verdicts of the segments that have such a block.
	times catalog.Times
}

// A name is one that the file had for some time.
type name struct {
	path  string
	times catalog.Times
}

// movedKeys returns those of the renames of the file, or of a folder above it.
func (n name) movedKeys() (keys []catalog.Key) {
	for end := len(n.path); end > 0; end = strings.LastIndexByte(n.path[:end], '/') {
		keys = append(keys, catalog.MovedKey(n.path[:end]))
	}
	return keys
}

func (s *source) search(f *Filter, segments []*catalog.Segment) (*search, error) {
	if !f.needsEffects() {
		return nil, nil
	}
	x := &search{host: f.Host, hits: map[string][]sensor.Effect{}, candidates: map[*catalog.Segment][]bool{}}
	x.since, x.times = f.Since, catalog.Never
	for _, path := range f.Paths {
		x.names = append(x.names, name{path, catalog.Always})
	}
	first, _ := x.keys()
	s.Expect(segments, catalog.Sorted(first))
	if err := x.followMoves(s, segments, f); err != nil {
		return nil, err
	}
	keys, texts := x.keys()
	if err := s.effectsWith(segments, keys, texts, x.note); err != nil {
		return nil, err
	}
	for root := range x.hits {
		keys = append(keys, catalog.TopicKey(session.RootTopic(root)))
	}
	keys = catalog.Sorted(keys)
	for _, segment := range s.Having(segments, keys) {
		part, err := s.Find(segment, keys)
		if err != nil {
			return nil, err
		}
		if hasRecords(part) {
			x.candidates[segment], x.times = part.Wanted, x.times.With(segment.Times)
		}
	}
	return x, nil
}

// effectsWith calls fn for the effects that hold one of the texts, in the blocks that have one of the keys.
func (s *source) effectsWith(segments []*catalog.Segment, keys []catalog.Key, texts []string, fn effectFunc) error {
	var plain [][]byte
	for _, text := range texts {
		plain = append(plain, plainPart(text))
	}
	keys = catalog.Sorted(keys)
	for _, segment := range s.Having(segments, keys) {
		part, err := s.Find(segment, keys)
		if err != nil {
			return err
		}
		err = readEffects(part, fn, func(r ledger.Record) bool {
			return slices.ContainsFunc(plain, func(text []byte) bool { return bytes.Contains(r.Data, text) })
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// An effectFunc takes an effect, which it must copy to keep, with the root of its action.
type effectFunc func(root string, fx *sensor.Effect)

// readEffects calls fn for each effect of an action whose record is wanted.
func readEffects(part ledger.Part, fn effectFunc, want func(ledger.Record) bool) error {
	var decoder record.EffectDecoder
	return part.Read(func(stored ledger.Record) error {
		if !session.IsRootTopic(stored.Topic) || !want(stored) {
			return nil
		}
		if root, fx, err := decoder.Decode(stored.Data); err == nil { // the catalog names a record that is no JSON
			fn(root, fx)
		}
		return nil
	})
}

// plainPart returns the start of text that JSON spells as it stands.
func plainPart(text string) []byte {
	end := strings.IndexFunc(text, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\<>&`, r) })
	if end < 0 {
		return []byte(text)
	}
	return []byte(text[:end])
}

// followMoves adds the names that the file had before and after it, or a folder above it, was moved.
func (x *search) followMoves(s *source, segments []*catalog.Segment, f *Filter) error {
	for done := 0; done < len(x.names); {
		latest := slices.Clone(x.names[done:])
		done = len(x.names)
		var keys []catalog.Key
		for _, n := range latest {
			keys = append(keys, n.movedKeys()...)
		}
		err := s.effectsWith(segments, keys, []string{sensor.Rename.String()}, func(_ string, fx *sensor.Effect) {
			if fx.Kind == sensor.Rename && f.admitsUser(fx.UID) {
				x.move(latest, fx)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// move follows names through one rename: back in time only, or forward only.
func (x *search) move(names []name, rename *sensor.Effect) {
	at := rename.Time.UnixMicro()
	for _, n := range names {
		if len(x.names) >= maxNames || at <= n.times.From || at >= n.times.To {
			continue
		}
		// An editor saves by renaming over the file, which names it anyway.
		savedOver := n.path == rename.To && strings.Contains(rename.Path, n.path[strings.LastIndexByte(n.path, '/')+1:]+".")
		if glob.Within(n.path, rename.To) && n.times.From == catalog.Always.From && !savedOver {
			earlier := rename.Path + n.path[len(rename.To):]
			x.names = append(x.names, name{earlier, catalog.Between(time.Time{}, rename.Time)})
		}
		if glob.Within(n.path, rename.Path) && n.times.To == catalog.Always.To {
			later := rename.To + n.path[len(rename.Path):]
			x.names = append(x.names, name{later, catalog.Between(rename.Time, time.Time{})})
		}
	}
}

// keys returns the keys of the blocks that may have a hit, and texts of which each hit has one.
func (x *search) keys() (keys []catalog.Key, texts []string) {
	for _, n := range x.names {
		keys = append(append(keys, catalog.PathKey(n.path)), n.movedKeys()...)
		texts = append(texts, n.path, sensor.Rename.String())
	}
	switch {
	case x.host == "":
	case x.byName():
		keys, texts = append(keys, catalog.AnyAddress), append(texts, "addr")
	default:
		keys, texts = append(keys, catalog.AddressKey(x.host)), append(texts, x.host)
	}
	return keys, texts
}

// byName reports whether the host may be a name. That is resolved before the
// kernel sees it, so only a command's text has it.
func (x *search) byName() bool { return x.host != "" && net.ParseIP(x.host) == nil }

// note takes an effect, ahead of its action's verdict.
func (x *search) note(root string, fx *sensor.Effect) {
	if !x.hit(fx) {
		return
	}
	// The first hit on the path, and the first on the host, always have room.
	sameSort := func(old sensor.Effect) bool { return x.hitsPath(&old) == x.hitsPath(fx) }
	if hits := x.hits[root]; len(hits) < maxHits || !slices.ContainsFunc(hits, sameSort) {
		x.hits[root] = append(hits, *fx)
	}
}

func (x *search) hit(fx *sensor.Effect) bool {
	return !fx.Time.Before(x.since) && (x.hitsPath(fx) || x.hitsHost(fx))
}

func (x *search) hitsPath(fx *sensor.Effect) bool {
	at := catalog.Between(fx.Time, fx.Time)
	return slices.ContainsFunc(x.names, func(n name) bool {
		below := func(path string) bool { return path != "" && glob.Within(path, n.path) }
		moved := fx.Kind == sensor.Rename && (glob.Within(n.path, fx.Path) || glob.Within(n.path, fx.To))
		return n.times.Overlaps(at) && (below(fx.Path) || below(fx.To) || below(fx.Script) || moved)
	})
}

func (x *search) hitsHost(fx *sensor.Effect) bool {
	host, _, _ := net.SplitHostPort(fx.Addr)
	local := x.host == "localhost" && net.ParseIP(host).IsLoopback()
	return x.host != "" && (fx.Addr == x.host || host == x.host || local)
}

// hitsOf returns an action's effects that name the path or the host.
func (x *search) hitsOf(v *reconcile.Verdict) (hits []sensor.Effect) {
	if x == nil {
		return nil
	}
	for _, root := range v.Roots {
		hits = append(hits, x.hits[root]...)
	}
	if len(hits) == 0 { // an effect that decided the verdict may be filed under another action
		hits = slices.DeleteFunc(slices.Clone(v.Effects), func(fx sensor.Effect) bool { return !x.hit(&fx) })
	}
	return hits
}

// reaches reports whether a segment may hold a verdict of a picked action, or of a loss that could hide one.
func (x *search) reaches(s *catalog.Segment) bool {
	return x == nil || s.Losses || s.Times.Overlaps(x.times)
}

func (x *search) mayPick(a located) bool {
	return x == nil || a.Block < len(x.candidates[a.segment]) && x.candidates[a.segment][a.Block]
}

// surelyPicks spares reading most verdicts, as an action is named for its first root.
func (x *search) surelyPicks(a located) bool { return x.host == "" && len(x.hits[a.ID]) > 0 }

func (x *search) picks(v *reconcile.Verdict) bool {
	if x == nil {
		return true
	}
	onPath := len(x.names) == 0
	onHost := x.host == "" || x.byName() && v.Counts[sensor.Connect] > 0 && strings.Contains(v.Summary, x.host)
	for _, fx := range x.hitsOf(v) {
		onPath, onHost = onPath || x.hitsPath(&fx), onHost || x.hitsHost(&fx)
	}
	return onPath && onHost
}
