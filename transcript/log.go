package transcript

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"time"
)

const (
	// keepWhole is how many final calls a Log can still update. Of older ones
	// it keeps only enough to recognise a repeat or a contradiction.
	keepWhole = 256
	// MaxOutput is how much of a tool's result Call.Output holds.
	MaxOutput = 1 << 20
)

// A Log gathers what the records of one file say about each call, and emits
// an [Entry] whenever that changes. It keeps history: no later record erases a
// call or rewrites its claim.
type Log struct {
	// Emit receives each entry, with the fields that the content determines.
	Emit func(*Entry)
	// Path is the name of the file, which some formats take the session from.
	Path string
	// Outputs asks for Call.Output.
	Outputs bool
	// TimeOnly lets a parser leave a record once it has set Time.
	TimeOnly bool
	// Rewritten says that a hook is configured which may rewrite commands.
	Rewritten bool
	// Copied, if set, is told a digest of each record that states a call, and
	// reports whether another file held it first. Such a call is not emitted.
	Copied func(digest uint64) bool

	// Origin is an id of the record being parsed that its copies keep, if any.
	Origin string
	// Line and Time belong to the record being parsed, and Session and Cwd are
	// the latest stated. The reader sets Line; the parser sets the others.
	Line         int
	Time         time.Time
	Session, Cwd string

	calls  map[string]*state
	before map[string]*state // the previous reading, while the file is read again
	whole  []*state          // the final calls that are still kept whole
	// notes counts entries that are not calls; quiet is how many of them an
	// earlier reading has emitted.
	notes, quiet int

	resting resting
	reuse   reuse
	early   []earlyResult
	draft   draft
	// spoken holds the digest of each message that was emitted, in any reading.
	spoken map[uint64]bool
}

// state is what a Log remembers of one call.
type state struct {
	id      string
	call    *Call // nil once retired
	claim   uint64
	revised uint64 // the claim as a hook changed it, or 0
	order   int
	outcome Outcome
	exit    int
	final   bool
	copied  bool
	altered bool
}

// A Result is what a record says became of a call.
type Result struct {
	Outcome Outcome
	Exit    int
	PID     uint32
	Stopped bool
	Output  string
}

// Claim notes a record that states a call. Session, Time and Cwd default to the
// Log's. A second record for the same ID that states something else marks the
// call with a Conflict. It returns the ID, which it makes up if there is none.
func (l *Log) Claim(c Call) string {
	if c.ID == "" {
		c.ID = fmt.Sprintf("line-%d.%d", l.Line, len(l.calls))
	}
	if c.Time.IsZero() {
		c.Time = l.Time
	}
	claim := c.digest()
	origin := maphash.Comparable(seed, c.Time.UnixNano())
	if l.Origin != "" {
		origin = maphash.String(seed, l.Origin)
	}
	copied := l.Copied != nil && !c.Time.IsZero() && l.Copied(claim^maphash.String(seed, c.ID)^origin)
	if s := l.calls[c.ID]; s != nil {
		if s.claim != claim && s.revised != claim {
			l.Contradict(c.ID, "another record of this call says: "+c.Summary())
		}
		return s.id
	}
	if !c.Typed {
		l.Discard()
	}
	if c.Session == "" {
		c.Session = l.Session
	}
	if c.Cwd == "" {
		c.Cwd = l.Cwd
	}
	if c.Outcome == "" {
		c.Outcome = Open
	}
	c.Line = l.Line
	if l.calls == nil {
		l.calls = map[string]*state{}
	}
	s := &state{id: c.ID, call: &c, claim: claim, order: len(l.calls), copied: copied}
	l.calls[c.ID] = s
	l.send(s, "")
	return s.id
}

// Revise replaces the claim of an open call, because a hook changed the call
// before it ran.
func (l *Log) Revise(c Call) {
	if s := l.calls[c.ID]; s != nil && !s.final && cmp.Or(s.revised, s.claim) != c.digest() {
		s.revised = c.digest()
		l.Amend(c.ID, func(old *Call) { old.Command, old.Argv, old.Changes = c.Command, c.Argv, c.Changes })
	}
}

// Call returns the call with that ID, for reading only. It returns nil for one
// that is unknown or ended long ago.
func (l *Log) Call(id string) *Call {
	if s := l.calls[id]; s != nil {
		return s.call
	}
	return nil
}

// Knows reports whether a call with that ID was claimed.
func (l *Log) Knows(id string) bool { return l.calls[id] != nil }

// Saved records that a command of the person's, such as /export, had the agent write a file.
func (l *Log) Saved(id, command, file string) {
	l.Claim(Call{
		ID: id, Tool: command, Kind: File, Changes: []Change{{Path: file}}, Typed: true, Outcome: Ran, Ended: l.Time,
	})
}

// Len returns the number of calls read.
func (l *Log) Len() int { return len(l.calls) + l.resting.count }

// Amend applies a change to a call and emits it again.
func (l *Log) Amend(id string, change func(*Call)) {
	if s := l.calls[id]; s != nil && s.call != nil {
		change(s.call)
		l.send(s, "")
	}
}

// Contradict marks a call whose records disagree.
func (l *Log) Contradict(id, how string) {
	switch c := l.Call(id); {
	case c == nil:
		l.Alter(id, "is contradicted: "+how)
	case c.Conflict == "":
		l.Amend(id, func(c *Call) { c.Conflict = how })
	}
}

// Alter notes, once for each call, that it has changed or gone.
func (l *Log) Alter(id, how string) {
	if s := l.calls[id]; s != nil && !s.altered {
		s.altered = true
		l.note(&Entry{Type: Altered, Call: l.last(s), Cause: "call " + id + " " + how})
	}
}

// Finish notes a call's result. The first final result stands, and another that
// contradicts it is a Conflict.
func (l *Log) Finish(id string, r Result) {
	s := l.calls[id]
	switch {
	case s == nil:
		l.Damage(fmt.Sprintf("a result for call %s, which the file does not hold", id))
	case s.final:
		if stated(s.outcome) && stated(r.Outcome) && s.exit != r.Exit {
			l.Contradict(id, fmt.Sprintf("one record says exit status %d, another %d", s.exit, r.Exit))
		} else if stated(s.outcome) && refused(r.Outcome) || refused(s.outcome) && stated(r.Outcome) {
			l.Contradict(id, "one record says that it ran, another that it did not")
		}
	case s.outcome != r.Outcome:
		s.call.Outcome, s.call.Exit, s.call.Stopped = r.Outcome, r.Exit, r.Stopped
		s.call.Ended = l.Time
		if r.PID != 0 {
			s.call.PID = r.PID
		}
		l.send(s, r.Output)
	}
}

// Confirm notes the record which proves that a call was made: it stops being
// Tentative, gains a join key and has that result.
func (l *Log) Confirm(id, key string, r Result) {
	if c := l.Call(id); c != nil && !c.Final() {
		c.Tentative, c.Key = false, cmp.Or(key, c.Key)
		l.calls[id].outcome = ""
	}
	l.Finish(id, r)
}

func stated(o Outcome) bool  { return o == Exited || o == Succeeded }
func refused(o Outcome) bool { return o == Denied || o == Rejected }

// BeginTurn notes that the model is at work again.
func (l *Log) BeginTurn() { l.note(&Entry{Type: TurnBegan}) }

// EndTurn notes that the agent has written all it will about the calls so far.
// Any draft is its closing message.
func (l *Log) EndTurn() {
	l.Flush()
	l.note(&Entry{Type: TurnEnded})
}

// Damage notes a part of the file that cannot be read.
func (l *Log) Damage(cause string) { l.note(&Entry{Type: Damaged, Cause: cause}) }

func (l *Log) note(e *Entry) {
	l.notes++
	if l.notes > l.quiet {
		l.emit(e)
	}
}

func (l *Log) emit(e *Entry) {
	e.Line, e.Time = l.Line, l.Time
	if e.Session == "" {
		e.Session = l.Session
	}
	l.Emit(e)
}

func (l *Log) send(s *state, output string) {
	c := s.call
	if c.Final() && !s.final {
		l.whole = append(l.whole, s)
		if len(l.whole) > keepWhole {
			l.whole[0].call, l.whole = nil, l.whole[1:]
		}
	}
	s.outcome, s.exit, s.final = c.Outcome, c.Exit, c.Final()
	old := l.before[c.ID]
	emittedBefore := old != nil && c.Conflict == "" && (old.final || c.Outcome == Open)
	if s.copied || emittedBefore {
		return
	}
	both := &struct { // one allocation
		entry Entry
		call  Call
	}{call: *c}
	c = &both.call
	if l.Outputs {
		c.Output = output
		if len(output) > MaxOutput {
			c.Output = strings.Clone(output[:MaxOutput])
		}
	}
	c.Changes = slices.Clone(c.Changes)
	both.entry = Entry{Type: Called, Session: c.Session, Call: c}
	l.emit(&both.entry)
}

// seed makes digests unpredictable to the author of a transcript.
var seed = maphash.MakeSeed()

// digest is a hash of what the call claims to do, valid within one process.
func (c *Call) digest() uint64 {
	var h maphash.Hash
	h.SetSeed(seed)
	add := func(parts ...string) {
		for _, p := range parts {
			maphash.WriteComparable(&h, p)
		}
	}
	add(string(c.Kind), c.Server, c.Command)
	add(c.Argv...)
	for _, ch := range c.Changes {
		maphash.WriteComparable(&h, ch)
	}
	return h.Sum64()
}

// Summary is the call's claim in one short phrase. It is the transcript's text,
// neither masked nor escaped.
func (c *Call) Summary() string {
	words := []string{c.Tool}
	if c.Command != "" {
		words = append(words, c.Command)
	}
	words = append(words, c.Argv...)
	for _, ch := range c.Changes {
		words = append(words, ch.Path)
	}
	return strings.Join(words, " ")
}
