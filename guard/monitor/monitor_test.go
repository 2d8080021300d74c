package monitor

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"tracekit/sensor"
)

const connect = Kind(sensor.Connect)

var testEvents = []Event{{"a", []Kind{Call}}, {"b", []Kind{Call}}, {"x", []Kind{connect}}, {"y", []Kind{connect}}}

func newSet(t testing.TB, rules ...Rule) *Set {
	t.Helper()
	s, err := New(testEvents, rules)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// run returns the numbers of the steps that violations name, and the steps that
// a replay needs. Steps are a second apart.
func run(s *Set, steps []Step) (broken []int, kept []Step) {
	for _, step := range append(slices.Clip(steps), Step{Kind: End}) {
		if step.Kind != End && !s.Wants(step.Kind, step.Events) {
			continue
		}
		violations, changed := s.Step(&step)
		for _, v := range violations {
			n, _ := strconv.Atoi(v.What)
			broken = append(broken, n)
		}
		if step.Kind != End && (changed || len(violations) > 0) {
			kept = append(kept, step)
		}
	}
	slices.Sort(broken)
	return broken, kept
}

// byDefinition applies a rule's definition to a whole trace of calls.
func byDefinition(r Rule, trace []Events) (broken []int) {
	a, b := func(e Events) bool { return e&1 != 0 }, func(e Events) bool { return e&2 != 0 }
	span := int(r.Calls) + int(r.Duration/time.Second)
	var open []int
	for i, e := range trace {
		var bad bool
		switch r.Monitor {
		case Always:
			bad = !a(e)
		case Never:
			bad = b(e) && slices.ContainsFunc(trace[:i+1], a)
		case Precedence:
			bad = b(e) && !slices.ContainsFunc(trace[:i+1], a)
		case BoundedCount:
			window := slices.Clone(trace[max(i+1-span, 0) : i+1])
			bad = a(e) && len(slices.DeleteFunc(window, func(e Events) bool { return !a(e) })) > r.Max
		case Response:
			if a(e) {
				open = append(open, i)
			}
			if b(e) && len(open) > 0 {
				open = open[1:]
			}
			if len(open) > 0 && open[0]+span == i {
				broken, open = append(broken, open[0]), open[1:]
			}
		}
		if bad {
			broken = append(broken, i)
		}
	}
	return append(broken, open...)
}

func TestMonitorsFollowTheirDefinitionsAndReplay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 4000 {
		monitors := []string{Always, Never, BoundedCount, Response, Precedence}
		r := Rule{Monitor: monitors[round%5], First: "a", Second: "b", Max: random.IntN(4)}
		r.Calls = 1 + random.Int64N(6)
		if random.IntN(2) == 0 {
			r.Calls, r.Duration = 0, time.Duration(r.Calls)*time.Second
		}
		if r.Monitor == Never {
			r.First = "b and once a"
		}
		// Two sessions take turns, each with one step a second.
		var steps []Step
		var want []int
		var traces [2][]Events
		for i := range 2 * random.IntN(30) {
			e := Events(random.IntN(4) & random.IntN(4))
			traces[i%2] = append(traces[i%2], e)
			subject := Subject{Session: strconv.Itoa(i % 2), What: strconv.Itoa(i)}
			steps = append(steps, Step{Kind: Call, Time: time.Unix(int64(i/2), 0), Events: e, Subject: subject})
		}
		for session, trace := range traces {
			for _, i := range byDefinition(r, trace) {
				want = append(want, 2*i+session)
			}
		}
		slices.Sort(want)
		got, kept := run(newSet(t, r), steps)
		replayed, _ := run(newSet(t, r), kept)
		if !slices.Equal(got, want) || !slices.Equal(replayed, want) {
			t.Fatalf("%+v on %v: got %v, replayed %v, want %v", r, traces, got, replayed, want)
		}
	}
}

func TestEffectsAmongCalls(t *testing.T) {
	for _, c := range []struct {
		rule  Rule
		trace string // a and b are calls, x and y connections; . and _ match nothing
		want  []int
	}{
		{Rule{Monitor: Always, First: "x"}, ". x _ a", []int{2}},
		{Rule{Monitor: Never, First: "not x and once a"}, "_ a . x _", []int{4}},
		{Rule{Monitor: Precedence, First: "a", Second: "x or y"}, "y a x", []int{0}},
		{Rule{Monitor: BoundedCount, First: "x", Max: 1, Calls: 2}, "x _ _ _ . x . . x", []int{5}},
		{Rule{Monitor: Response, First: "a", Second: "x", Calls: 1}, "a . x a . . x", []int{3}},
	} {
		var steps []Step
		for i, name := range strings.Fields(c.trace) {
			step := Step{Kind: Call, Subject: Subject{What: strconv.Itoa(i)}}
			if strings.Contains("xy_", name) {
				step.Kind = connect
			}
			if at := strings.Index("abxy", name); at >= 0 {
				step.Events = 1 << at
			}
			steps = append(steps, step)
		}
		if got, _ := run(newSet(t, c.rule), steps); !slices.Equal(got, c.want) {
			t.Errorf("%+v on %s: got %v", c.rule, c.trace, got)
		}
	}
}

func TestATickFindsAMissedDeadline(t *testing.T) {
	s := newSet(t, Rule{Monitor: Response, First: "x", Second: "y", Duration: time.Minute})
	s.Step(&Step{Kind: connect, Time: time.Unix(100, 0), Events: 4})
	if due, waiting := s.Due(); !waiting || due.Unix() != 160 {
		t.Errorf("due at %v, %t", due, waiting)
	}
	if v, _ := s.Step(&Step{Kind: Tick, Time: time.Unix(161, 0)}); len(v) != 1 || v[0].Open {
		t.Errorf("got %+v", v)
	}
	if _, waiting := s.Due(); waiting {
		t.Error("still waiting")
	}
}

func TestMemoryIsBoundedAndNoObligationIsDropped(t *testing.T) {
	s, broken := newSet(t, Rule{Monitor: Response, First: "a", Second: "b", Calls: 1 << 30}), 0
	const steps = 3 * maxTraces
	for i := range steps + 1 {
		step := Step{Kind: Call, Events: 1, Subject: Subject{Session: strconv.Itoa(max(i, maxTraces))}}
		if i == steps {
			step.Kind = End
		}
		v, _ := s.Step(&step)
		broken += len(v)
		if r := s.rules[0]; len(r.traces) > maxTraces || r.traces[r.order[0]].waiting.len() > MaxWaiting {
			t.Fatalf("step %d is over a limit", i)
		}
	}
	if broken != steps {
		t.Errorf("%d of %d obligations were reported", broken, steps)
	}
}

// allFive returns a set with one monitor of each kind, and steps for it.
func allFive(t testing.TB) (*Set, []Step) {
	random := rand.New(rand.NewPCG(3, 4))
	steps := make([]Step, 1024)
	for i := range steps {
		subject := Subject{Session: "5d1e0c9a-7b1f-4c53-9a0e-2f6d8b3c4e71", Call: fmt.Sprint(i)}
		steps[i] = Step{Kind: Call, Events: Events(random.IntN(4)), Subject: subject}
	}
	return newSet(t,
		Rule{Monitor: Always, First: "a or not b"}, Rule{Monitor: Never, First: "a and b"},
		Rule{Monitor: BoundedCount, First: "a", Max: 30, Calls: 50},
		Rule{Monitor: Response, First: "a", Second: "b", Calls: 3}, Rule{Monitor: Precedence, First: "a", Second: "b"},
	), steps
}

func TestAStepDoesNotAllocate(t *testing.T) {
	s, steps := allFive(t)
	if n := testing.AllocsPerRun(20, func() {
		for i := range steps {
			s.Step(&steps[i])
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkStep(b *testing.B) {
	s, steps := allFive(b)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		s.Step(&steps[i%len(steps)])
	}
}
