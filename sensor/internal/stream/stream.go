package stream

import (
	"slices"
	"time"

	"tracekit/sensor"
)

const second = int64(time.Second)

// A Stream collects the effects of one format. It opens them with a Start,
// names each process before its first effect, and keeps only the chosen user's.
type Stream struct {
	// Effects are waiting to be taken.
	Effects []sensor.Effect
	// Records counts the log's events, whether or not they gave an effect.
	Records int64
	// Found is set once a chosen user has been seen. Until then, Others holds
	// the first few users that have.
	Found  bool
	Others []uint32

	uid      *uint32
	assumed  sensor.Kinds
	coverage sensor.Coverage
	open     bool
	host     Host
	now      int64
	began    int64
	damaged  uint64
	table
}

// New returns a stream of the effects of uid and its descendants, or of all
// users if uid is nil. The log is taken to hold every effect of the assumed kinds.
func New(uid *uint32, assumed sensor.Kinds) *Stream {
	return &Stream{uid: uid, assumed: assumed}
}

// Describe sets what the source covers before its records show more.
func (s *Stream) Describe(source string, kinds sensor.Kinds, blind ...string) {
	s.coverage = sensor.Coverage{Source: source, Kinds: kinds | s.assumed, Lossy: true, Blind: blind}
}

// WatchesAll reports whether no user was chosen.
func (s *Stream) WatchesAll() bool { return s.uid == nil }

// Watches reports whether uid, which has been seen, is a chosen user.
func (s *Stream) Watches(uid uint32) bool {
	chosen := s.WatchesAll() || *s.uid == uid
	s.Found = s.Found || chosen
	if !s.Found && uid != NoUID && len(s.Others) < 8 && !slices.Contains(s.Others, uid) {
		s.Others = append(s.Others, uid)
	}
	return chosen
}

// Now returns the time of the current record, or zero before the first.
func (s *Stream) Now() int64 { return s.now }

// Began returns the time of the first record.
func (s *Stream) Began() int64 { return s.began }

// Advance moves to the next record. A zero time leaves the clock alone.
func (s *Stream) Advance(host Host, now int64) {
	before := s.now
	s.host = host
	if now == 0 {
		return
	}
	if s.began == 0 && s.open {
		s.Stop() // records with no time must not make the watched time begin in 1970
	}
	s.now = now
	if s.began == 0 {
		s.began = now
		s.start()
	}
	s.reportDamage(before)
}

// Cover notes that the source reports those kinds from now on, if p, whose
// record proves it, is watched. Rules for one user say nothing about another.
func (s *Stream) Cover(p *Process, kinds sensor.Kinds) {
	if s.coverage.Kinds&kinds != kinds && (p.watched || s.Watches(p.uid)) {
		s.coverage.Kinds |= kinds
		s.open = false
		s.start()
	}
}

func (s *Stream) start() {
	if s.open {
		return
	}
	s.open = true
	coverage := s.coverage
	s.add(&sensor.Effect{Kind: sensor.Start, Coverage: &coverage})
}

// IsOpen reports whether a Start is in force.
func (s *Stream) IsOpen() bool { return s.open }

// Stop ends the watched time. The next effect begins it again.
func (s *Stream) Stop() {
	s.reportDamage(s.now)
	if s.open {
		s.add(&sensor.Effect{Kind: sensor.Stop})
		s.open = false
	}
}

// Lose reports that count effects, or an unknown number if zero, went missing
// between since and now.
func (s *Stream) Lose(since int64, count uint64, cause string) {
	s.start()
	loss := &sensor.LossDetail{Kinds: sensor.AllKinds, Cause: cause}
	if since != 0 {
		loss.Since = time.Unix(0, min(since, s.now)).UTC()
	}
	s.add(&sensor.Effect{Kind: sensor.Loss, Count: count, Loss: loss})
}

// Damage notes a record that could not be read. It lies between the current
// record and the next.
func (s *Stream) Damage() { s.damaged++ }

func (s *Stream) reportDamage(since int64) {
	if s.damaged > 0 && s.now != 0 {
		s.Lose(since, s.damaged, "damaged log lines")
		s.damaged = 0
	}
}

// Emit adds an effect of p, filling in who did it and when.
func (s *Stream) Emit(p *Process, e *sensor.Effect) {
	s.announce(p, &sensor.Effect{Kind: sensor.Fork, Flags: sensor.Inferred})
	p.seen = s.now
	switch e.Kind {
	case sensor.Exec:
		p.Program, p.Execed = e.Path, true
		s.remember(p, e.Argv)
	case sensor.Exit:
		if p.Exited != 0 {
			return
		}
		p.Exited = s.now
	}
	if p.watched {
		s.addFrom(p, e)
	}
}

// announce adds the Fork or Running of p, once, as soon as p is watched.
func (s *Stream) announce(p *Process, e *sensor.Effect) {
	p.watched = p.watched || s.Watches(p.uid)
	if p.watched && !p.announced {
		p.announced = true
		s.addFrom(p, e)
	}
}

func (s *Stream) addFrom(p *Process, e *sensor.Effect) {
	s.start()
	e.UID, e.Process, e.Parent, e.Lineage = p.uid, p.ID, p.ancestors[0], [3]sensor.ProcessID(p.ancestors[1:])
	s.add(e)
}

func (s *Stream) add(e *sensor.Effect) {
	e.Time = time.Unix(0, s.now).UTC()
	s.Effects = append(s.Effects, *e)
}

// Pass adds an effect that is already complete.
func (s *Stream) Pass(e *sensor.Effect) {
	if e.Kind == sensor.Start && e.Coverage != nil {
		s.coverage, s.open, s.began = *e.Coverage, true, e.Time.UnixNano()
	}
	s.Advance(0, e.Time.UnixNano())
	s.start()
	s.open = e.Kind != sensor.Stop
	s.Effects = append(s.Effects, *e)
}
