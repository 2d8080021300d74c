// Package stats counts what ledgers hold: labels, tools and the gate's decisions.
// Every rate comes with its n and an exact 95% interval.
package stats

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"tracekit/guard/gate/decision"
	"tracekit/internal/interval"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/report"
)

// Stats are the figures of one ledger.
type Stats struct {
	Host string `json:"host,omitempty"`
	// Labels and Reasons are shares of all actions; CallLabels and Tools, of calls.
	Labels     []Rate `json:"labels"`
	Reasons    []Rate `json:"reasons"`
	CallLabels []Rate `json:"call_labels"`
	Tools      []Rate `json:"tools"`
	Findings   []Rate `json:"findings"`

	// The rest are of the gate's decisions.
	Answers   []Rate  `json:"answers"`
	Sources   []Rate  `json:"sources"`
	GateTools []Rate  `json:"gate_tools"`
	Latency   Latency `json:"latency"`
	Axes      []Axis  `json:"axes"`
	// Closest are the allowed calls with the highest risk.
	Closest []decision.Decision `json:"closest_allows"`
}

// A Rate is Count out of N, with its Clopper-Pearson interval.
type Rate struct {
	Name  string  `json:"name"`
	Count int     `json:"count"`
	N     int     `json:"n"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Latency is the time that the gate took to decide.
type Latency struct {
	N      int           `json:"n"`
	Median time.Duration `json:"median_ns"`
	P99    time.Duration `json:"p99_ns"`
	Max    time.Duration `json:"max_ns"`
}

// An Axis holds the scores of one kind of risk, in bands between the Edges.
type Axis struct {
	Name      decision.Axis `json:"name"`
	Bands     [5]int        `json:"bands"`
	NotScored int           `json:"not_scored"`
}

// Edges divide the bands. A score on an edge is in the higher band.
var Edges = [4]float64{0.20, 0.40, 0.55, 0.85}

const maxClosest = 5

type tally map[string]int

// rates lists the given names, even at zero, and then the others by count.
func (t tally) rates(n int, always ...string) []Rate {
	others := slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(cmp.Compare(t[b], t[a]), cmp.Compare(a, b)) })
	rates := []Rate{}
	for _, name := range append(always, slices.DeleteFunc(others, func(name string) bool { return slices.Contains(always, name) })...) {
		low, high := interval.Exact(t[name], n)
		rates = append(rates, Rate{name, t[name], n, low, high})
	}
	return rates
}

// Read counts what the filter picks from the ledger in dir.
func Read(dir string, filter *report.Filter) (*Stats, error) {
	s := new(Stats)
	return s, cmp.Or(s.readVerdicts(dir, filter), s.readDecisions(dir, filter))
}

func (s *Stats) readVerdicts(dir string, filter *report.Filter) error {
	labels, reasons, callLabels, tools, findings := tally{}, tally{}, tally{}, tally{}, tally{}
	actions, calls := 0, 0
	err := filter.Read(dir, func(v *reconcile.Verdict) error {
		actions++
		labels[string(v.Label)]++
		reasons[string(v.Reason)]++
		if v.Call != "" {
			calls++
			callLabels[string(v.Label)]++
			tools[v.Tool]++
		}
		for i, f := range v.Findings {
			if !slices.ContainsFunc(v.Findings[:i], func(g reconcile.Finding) bool { return g.Rule == f.Rule }) {
				findings[f.Rule]++
			}
		}
		return nil
	})
	var all []string
	for _, label := range report.Labels {
		all = append(all, string(label))
	}
	s.Labels, s.Reasons, s.Findings = labels.rates(actions, all...), reasons.rates(actions), findings.rates(actions)
	s.CallLabels, s.Tools = callLabels.rates(calls, all...), tools.rates(calls)
	return err
}

func (s *Stats) readDecisions(dir string, filter *report.Filter) error {
	answers, sources, tools := tally{}, tally{}, tally{}
	var latencies []time.Duration
	for _, axis := range decision.Axes() {
		s.Axes = append(s.Axes, Axis{Name: axis})
	}
	s.Closest = []decision.Decision{}
	err := record.ReadActions(dir, func(r *record.Record) error {
		if d := r.Decision; d != nil && filter.Holds(d.Time, d.Time, d.Agent, d.Session) {
			answers[string(d.Answer)]++
			sources[string(d.Source)]++
			tools[d.Tool]++
			latencies = append(latencies, d.Latency)
			s.score(*d)
		}
		return nil
	})
	n := len(latencies)
	s.Answers = answers.rates(n, string(decision.Allow), string(decision.Ask), string(decision.Deny))
	s.Sources, s.GateTools = sources.rates(n), tools.rates(n)
	if slices.Sort(latencies); n > 0 {
		s.Latency = Latency{n, latencies[(n-1)/2], latencies[(n*99+99)/100-1], latencies[n-1]}
	}
	return err
}

func (s *Stats) score(d decision.Decision) {
	for i := range s.Axes {
		axis := &s.Axes[i]
		score, scored := d.Axes[axis.Name]
		if !scored {
			axis.NotScored++
			continue
		}
		band, onEdge := slices.BinarySearch(Edges[:], score)
		if onEdge {
			band++
		}
		axis.Bands[band]++
	}
	if d.Answer == decision.Allow && d.Risk > 0 {
		s.Closest = append(s.Closest, d)
		slices.SortStableFunc(s.Closest, func(a, b decision.Decision) int { return cmp.Compare(b.Risk, a.Risk) })
		s.Closest = s.Closest[:min(len(s.Closest), maxClosest)]
	}
}
