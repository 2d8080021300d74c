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
	"tracekit/reconcile"
	"tracekit/report"
)

// Stats are the figures of one ledger.
type Stats struct {
	Host string `json:"host,omitempty"`
	// Answer is that of a report on the same actions.
	Answer report.Answer `json:"answer"`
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
	byCount := func(a, b string) int { return cmp.Or(cmp.Compare(t[b], t[a]), cmp.Compare(a, b)) }
	others := slices.SortedFunc(maps.Keys(t), byCount)
	others = slices.DeleteFunc(others, func(name string) bool { return slices.Contains(always, name) })
	rates := []Rate{}
	for _, name := range slices.Concat(always, others) {
		low, high := interval.Exact(t[name], n)
		rates = append(rates, Rate{name, t[name], n, low, high})
	}
	return rates
}

// A Counter gathers the figures.
type Counter struct {
	stats                                        Stats
	labels, reasons, callLabels, tools, findings tally
	answers, sources, gateTools                  tally
	actions, calls                               int
	latencies                                    []time.Duration
}

// NewCounter returns one that has counted nothing.
func NewCounter() *Counter {
	c := &Counter{
		labels: tally{}, reasons: tally{}, callLabels: tally{}, tools: tally{}, findings: tally{},
		answers: tally{}, sources: tally{}, gateTools: tally{},
	}
	for _, axis := range decision.Axes() {
		c.stats.Axes = append(c.stats.Axes, Axis{Name: axis})
	}
	c.stats.Closest = []decision.Decision{}
	return c
}

// Action counts one action, with the rule of each of its findings.
func (c *Counter) Action(reason reconcile.Reason, isCall bool, tool string, rules []string) {
	c.actions++
	c.labels[string(reason.Label())]++
	c.reasons[string(reason)]++
	if isCall {
		c.calls++
		c.callLabels[string(reason.Label())]++
		c.tools[tool]++
	}
	for i, rule := range rules {
		if !slices.Contains(rules[:i], rule) {
			c.findings[rule]++
		}
	}
}

// Decision counts one of the gate's.
func (c *Counter) Decision(d *decision.Decision) {
	c.answers[string(d.Answer)]++
	c.sources[string(d.Source)]++
	c.gateTools[d.Tool]++
	c.latencies = append(c.latencies, d.Latency)
	c.stats.score(*d)
}

// Stats returns the figures so far, under the answer for the same actions.
func (c *Counter) Stats(answer report.Answer) *Stats {
	var labels []string
	for _, label := range reconcile.Labels {
		labels = append(labels, string(label))
	}
	s, n := c.stats, len(c.latencies)
	s.Answer = answer
	s.Labels, s.Reasons = c.labels.rates(c.actions, labels...), c.reasons.rates(c.actions)
	s.CallLabels, s.Tools = c.callLabels.rates(c.calls, labels...), c.tools.rates(c.calls)
	s.Findings = c.findings.rates(c.actions)
	s.Answers = c.answers.rates(n, string(decision.Allow), string(decision.Ask), string(decision.Deny))
	s.Sources, s.GateTools = c.sources.rates(n), c.gateTools.rates(n)
	slices.Sort(c.latencies)
	if n > 0 {
		s.Latency = Latency{n, c.latencies[(n-1)/2], c.latencies[(n*99+99)/100-1], c.latencies[n-1]}
	}
	return &s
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
