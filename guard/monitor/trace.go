package monitor

import "math"

type traceKey struct {
	user       uint32
	name, call string
}

// A trace is what one rule remembers of one action, session or user. One that
// remembers nothing need not exist.
type trace struct {
	seen     Events
	after    string // the step that last added to seen
	preceded bool
	// waiting holds a count's recent events, or a response's open obligations.
	// calls counts the calls made while any waited.
	waiting queue
	calls   int64
}

func (r *rule) key(step *Step) traceKey {
	switch {
	case r.Per == PerUser:
		return traceKey{user: step.User}
	case r.Per == PerSession:
		return traceKey{step.User, step.Session, ""}
	case step.Root != "":
		return traceKey{step.User, step.Root, ""}
	}
	return traceKey{step.User, step.Session, step.Call}
}

// advance runs one rule for one step. A trace is stored when it first changes.
func (s *Set) advance(r *rule, step *Step) {
	var t *trace
	if len(r.order) > 0 {
		t = r.traces[r.key(step)]
	}
	if t != nil {
		s.changed = s.apply(r, t, step) || s.changed
		return
	}
	if !s.apply(r, s.spare, step) {
		return
	}
	if len(r.order) == maxTraces {
		s.end(r, r.traces[r.order[0]])
		delete(r.traces, r.order[0])
		r.order = r.order[1:]
	}
	key := r.key(step)
	r.traces[key], r.order = s.spare, append(r.order, key)
	s.spare, s.changed = new(trace), true
}

func (s *Set) apply(r *rule, t *trace, step *Step) (changed bool) {
	after := t.after
	if fresh := step.Events & r.remembered &^ t.seen; fresh != 0 {
		t.seen, t.after, changed = t.seen|fresh, step.What, true
	}
	tested := r.firstKinds.has(step.Kind)
	first := tested && r.first.holds(step.Events, t.seen)
	second := r.secondKinds.has(step.Kind) && r.second.holds(step.Events, t.seen)
	var broken bool
	switch r.Monitor {
	case Always:
		broken = tested && !first
	case Never:
		broken = first
	case Precedence:
		if first && !t.preceded {
			t.preceded, changed = true, true
		}
		broken = second && !t.preceded
	default:
		if !first && t.waiting.len() == 0 {
			break
		}
		changed = true
		if r.Monitor == BoundedCount {
			broken = r.count(t, r.now(t, step), first)
		} else {
			s.respond(r, t, step, first, second)
		}
	}
	if broken {
		s.violations = append(s.violations, Violation{Rule: r.Name, Subject: step.Subject, After: after})
	}
	return changed
}

// now advances the trace's clock by one step, and reads it.
func (r *rule) now(t *trace, step *Step) int64 {
	if r.clock == 0 {
		return step.Time.UnixNano()
	}
	if r.clock.has(step.Kind) {
		t.calls++
	}
	return t.calls
}

// deadline returns the end of a window or deadline that opens now.
func (r *rule) deadline(now int64) int64 {
	return now + min(r.Calls+int64(r.Duration), math.MaxInt64-1-max(now, 0))
}

// count reports whether this event is one too many for its window.
func (r *rule) count(t *trace, now int64, event bool) bool {
	for t.waiting.len() > 0 && t.waiting.front().due <= now {
		t.waiting.pop()
	}
	if !event {
		return false
	}
	t.waiting.push(entry{due: r.deadline(now)})
	over := t.waiting.len() > r.Max
	if over {
		t.waiting.pop()
	}
	return over
}

func (s *Set) respond(r *rule, t *trace, step *Step, trigger, reply bool) {
	now := r.now(t, step)
	s.expire(r, t, now)
	if trigger {
		if t.waiting.len() == MaxWaiting {
			s.miss(r, t, true)
		}
		t.waiting.push(entry{r.deadline(now), step.Subject})
		s.obliged = true
		if r.clock == 0 {
			s.due = min(s.due, r.deadline(now))
		}
	}
	if reply && t.waiting.len() > 0 {
		t.waiting.pop()
	}
	if r.listens == r.clock { // only a later call can reply
		s.expire(r, t, now+1)
	}
}

// expire reports the obligations that were due before now.
func (s *Set) expire(r *rule, t *trace, now int64) {
	for t.waiting.len() > 0 && t.waiting.front().due < now {
		s.miss(r, t, false)
	}
}

func (s *Set) miss(r *rule, t *trace, open bool) {
	s.violations = append(s.violations, Violation{Rule: r.Name, Subject: t.waiting.front().subject, Open: open})
	t.waiting.pop()
	s.changed = true
}

// end reports a trace's open obligations, so that stopping early evades nothing.
func (s *Set) end(r *rule, t *trace) {
	for r.Monitor == Response && t.waiting.len() > 0 {
		s.miss(r, t, true)
	}
}

type entry struct {
	due     int64
	subject Subject
}

// A queue reuses its memory, so it stops allocating once it has its size.
type queue struct {
	entries []entry
	head    int
}

func (q *queue) len() int      { return len(q.entries) - q.head }
func (q *queue) front() *entry { return &q.entries[q.head] }
func (q *queue) pop()          { q.head++ }

func (q *queue) push(e entry) {
	if len(q.entries) == cap(q.entries) && q.head >= q.len() {
		q.entries, q.head = append(q.entries[:0], q.entries[q.head:]...), 0
	}
	q.entries = append(q.entries, e)
}
