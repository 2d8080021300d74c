package report

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"unique"

	"tracekit/internal/recent"
	"tracekit/reconcile"
)

const (
	// maxRecent is the number of actions whose verdicts a summary can still take
	// back. An older one that turns into a GAP is counted under both labels.
	maxRecent = 1 << 14
	// maxKept is the text that a summary keeps for each urgency, in bytes, so
	// that a flood of small matters cannot push out a GAP. The rest is only counted.
	maxKept = 4 << 20
	// maxSessions is the number of sessions that a summary names.
	maxSessions = 10
)

var seed = maphash.MakeSeed()

// A Summary gathers verdicts and coverage in bounded memory. The zero value is ready to use.
type Summary struct {
	Coverage
	// Acknowledged counts the alarms that were left out, as someone has seen them.
	Acknowledged int
	// Part is set if the actions were picked by their label, cause or effects, so that they vouch for no other.
	Part bool

	reasons                      map[reconcile.Reason]int
	calls, partial               int
	alarms, risky, high, failing int
	sawAgent                     bool
	sessions                     []string

	// recent is by a digest of each key. Most tallies are alike, and so are shared.
	recent recent.Map[uint64, unique.Handle[Tally]]
	kept   map[string]*reconcile.Verdict
	room   [urgencies]int // bytes used
	causes map[string]*cause
}

// A cause gathers the GAPs and the UNEVALUABLE actions that one thing brought about.
type cause struct {
	count, gaps int
	// shown is the key of the one that stands for them all.
	shown string
}

// A Tally is what a summary counts of a verdict.
type Tally struct {
	Reason reconcile.Reason
	// Call and Agent say that the action has them.
	Call, Agent bool
	// Partial says that some of a confirmed command's work could not be compared.
	Partial bool

	cause                string
	risky, high, failing bool
}

func tallyOf(v *reconcile.Verdict) Tally {
	t := Tally{Reason: v.Reason, Call: v.Call != "", Agent: v.Agent != "", Partial: v.Unchecked}
	t.risky = len(v.Findings) > 0
	for _, f := range v.Findings {
		t.high, t.failing = t.high || isHigh(f), t.failing || f.Fails
	}
	if isDoubtful(v.Label) && v.Cause != "" {
		t.cause = v.Host + v.Cause
	}
	return t
}

func isHigh(f reconcile.Finding) bool { return f.Severity == "high" }

// isAlarm reports whether a person should read the verdict.
func (t Tally) isAlarm() bool {
	return isDoubtful(t.Reason.Label()) || t.risky
}

func isDoubtful(label reconcile.Label) bool {
	return label == reconcile.Gap || label == reconcile.Unevaluable
}

// An urgency orders alarms.
type urgency int

const (
	falseClaim urgency = iota
	otherGap
	highRisk
	missingEvidence
	otherRisk
	urgencies
)

func (t Tally) urgency() urgency {
	switch label := t.Reason.Label(); {
	case t.Reason == reconcile.FalseClaim:
		return falseClaim
	case label == reconcile.Gap:
		return otherGap
	case t.high || t.failing:
		return highRisk
	case label == reconcile.Unevaluable:
		return missingEvidence
	}
	return otherRisk
}

// Add records v in place of any earlier verdict with its ID.
func (s *Summary) Add(v *reconcile.Verdict) {
	key, t := v.Host+v.ID, tallyOf(v)
	digest := maphash.String(seed, key)
	if old := s.kept[key]; old != nil {
		s.count(tallyOf(old), -1)
		s.drop(key)
	} else if old, known := s.recent.Get(digest); known {
		s.count(old.Value(), -1)
	}
	s.count(t, 1)
	if v.Session != "" && len(s.sessions) < maxSessions && !slices.Contains(s.sessions, v.Session) {
		s.sessions = append(s.sessions, v.Session)
	}
	s.recent.Put(digest, unique.Make(t), maxRecent)
	if t.isAlarm() {
		s.keep(key, v, t)
	}
}

// AddQuiet counts an action that is no alarm, and that no verdict will replace.
func (s *Summary) AddQuiet(t Tally) { s.count(t, 1) }

// AddAcknowledged counts an alarm that is left out, as someone has seen it.
func (s *Summary) AddAcknowledged(isCall bool) {
	s.Acknowledged++
	if isCall {
		s.calls++
	}
}

func (s *Summary) count(t Tally, n int) {
	if s.reasons == nil {
		s.reasons, s.kept, s.causes = map[reconcile.Reason]int{}, map[string]*reconcile.Verdict{}, map[string]*cause{}
	}
	add := func(counter *int, applies bool) {
		if applies {
			*counter += n
		}
	}
	s.reasons[t.Reason] += n
	s.sawAgent = s.sawAgent || t.Agent
	add(&s.calls, t.Call)
	add(&s.partial, t.Partial)
	add(&s.alarms, t.isAlarm())
	add(&s.risky, t.risky)
	add(&s.high, t.high)
	add(&s.failing, t.failing)
	if c := s.causes[t.cause]; c != nil {
		c.count += n
		add(&c.gaps, t.Reason.Label() == reconcile.Gap)
	}
}

// keep holds on to an alarm's words, unless another stands for it.
func (s *Summary) keep(key string, v *reconcile.Verdict, t Tally) {
	c := s.causes[t.cause]
	var shown *reconcile.Verdict
	if c != nil {
		shown = s.kept[c.shown]
	}
	leads := shown == nil || standsFor(v, shown)
	if !leads && !t.risky || s.room[t.urgency()] >= maxKept {
		return
	}
	if leads && shown != nil && len(shown.Findings) == 0 {
		s.drop(c.shown)
	}
	brief := *v
	brief.Effects, brief.Roots, brief.Counts, brief.Suggest = nil, nil, nil, ""
	brief.Notes = slices.Clone(v.Notes[:min(len(v.Notes), maxNotes)])
	s.kept[key] = &brief
	s.room[t.urgency()] += sizeOf(&brief)
	if c == nil && t.cause != "" {
		c = &cause{count: 1}
		if v.Label == reconcile.Gap {
			c.gaps = 1
		}
		s.causes[t.cause] = c
	}
	if c != nil && leads {
		c.shown = key
	}
}

// standsFor reports whether v tells of a cause better than another verdict: a GAP before all, then the cause itself.
func standsFor(v, other *reconcile.Verdict) bool {
	if v.Label != other.Label {
		return v.Label == reconcile.Gap
	}
	return v.ID == v.Cause
}

func (s *Summary) drop(key string) {
	v := s.kept[key]
	s.room[tallyOf(v).urgency()] -= sizeOf(v)
	delete(s.kept, key)
}

// sizeOf estimates the memory that a kept verdict takes.
func sizeOf(v *reconcile.Verdict) int {
	const fixed = 512
	size := fixed + len(v.Summary) + len(v.Said) + len(v.Did) + len(v.Rule) + len(v.Session) + len(v.Call)
	for _, note := range v.Notes {
		size += len(note)
	}
	for _, f := range v.Findings {
		size += fixed + len(f.Message)
	}
	return size
}

// Sessions returns the first few sessions of the verdicts that were added.
func (s *Summary) Sessions() []string { return s.sessions }

// Len returns the number of actions.
func (s *Summary) Len() (n int) {
	for _, count := range s.reasons {
		n += count
	}
	return n
}

// Count returns the number of actions with the label.
func (s *Summary) Count(label reconcile.Label) (n int) {
	for reason, count := range s.reasons {
		if reason.Label() == label {
			n += count
		}
	}
	return n
}

// An Alarm is a verdict that a person should read: a GAP, an UNEVALUABLE action
// or one with a finding. It lacks the verdict's effects.
type Alarm struct {
	*reconcile.Verdict
	// More counts the other actions with its Cause, for which it stands.
	More int `json:"more,omitempty"`
}

func (a Alarm) also() string {
	if a.More == 0 {
		return ""
	}
	return fmt.Sprintf("%s with this cause: tracekit report --cause %s", plural(a.More, "more action"), a.Cause)
}

// Alarms returns the alarms, the most urgent and then the oldest first, and the
// number of those that there was no room to keep.
func (s *Summary) Alarms() (alarms []Alarm, omitted int) {
	keptOf := map[string]int{}
	for _, v := range s.kept {
		keptOf[tallyOf(v).cause]++
	}
	omitted = s.alarms
	for key, v := range s.kept {
		alarm, name := Alarm{Verdict: v}, tallyOf(v).cause
		if c := s.causes[name]; c != nil && c.shown == key {
			alarm.More = c.count - keptOf[name]
		}
		alarms = append(alarms, alarm)
		omitted -= 1 + alarm.More
	}
	slices.SortFunc(alarms, func(a, b Alarm) int {
		byUrgency := cmp.Compare(tallyOf(a.Verdict).urgency(), tallyOf(b.Verdict).urgency())
		return cmp.Or(byUrgency, a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Host, b.Host))
	})
	return alarms, omitted
}
