package stats

import (
	"fmt"
	"io"
	"text/tabwriter"

	"tracekit/report"
)

// Print writes the figures as tables.
func (s *Stats) Print(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if s.Host != "" {
		fmt.Fprintf(out, "== %s\n", report.Text(s.Host))
	}
	if len(s.Reasons) > 0 {
		fmt.Fprintf(out, "%s\n", report.Text(s.Answer.Headline))
	}
	for _, u := range s.Answer.Unchecked {
		fmt.Fprintln(out, report.Text(u.String()))
	}
	if len(s.Reasons) > 0 {
		fmt.Fprintln(out)
	}
	table := func(title string, rates []Rate) {
		if len(rates) == 0 || rates[0].N == 0 {
			return
		}
		fmt.Fprintf(out, "%s (n = %d)\tcount\tshare\t95%% interval\n", title, rates[0].N)
		for _, r := range rates {
			fmt.Fprintf(out, "  %s\t%d\t%.1f%%\t%.1f%% to %.1f%%\n",
				report.Text(r.Name), r.Count, 100*float64(r.Count)/float64(r.N), 100*r.Low, 100*r.High)
		}
		fmt.Fprintln(out)
	}
	if len(s.Reasons) == 0 {
		fmt.Fprintln(out, "There are no actions to count.")
	}
	table("Labels of calls", s.CallLabels)
	table("Tools called", s.Tools)
	table("Labels of all actions", s.Labels)
	table("Reasons", s.Reasons)
	table("Actions with a finding", s.Findings)
	if s.Latency.N == 0 {
		fmt.Fprintln(out, "The gate made no decisions.")
		return out.Flush()
	}
	table("The gate's answers", s.Answers)
	table("Decided by", s.Sources)
	table("Tools at the gate", s.GateTools)
	fmt.Fprintf(out, "Time to decide (n = %d): median %v, p99 %v, longest %v\n\n",
		s.Latency.N, s.Latency.Median, s.Latency.P99, s.Latency.Max)

	fmt.Fprintf(out, "Scores (n = %d)\tunder %.2f", s.Latency.N, Edges[0])
	for _, edge := range Edges {
		fmt.Fprintf(out, "\tfrom %.2f", edge)
	}
	fmt.Fprintln(out, "\tnot scored")
	for _, axis := range s.Axes {
		fmt.Fprintf(out, "  %s", axis.Name)
		for _, count := range axis.Bands {
			fmt.Fprintf(out, "\t%d", count)
		}
		fmt.Fprintf(out, "\t%d\n", axis.NotScored)
	}
	if len(s.Closest) > 0 {
		fmt.Fprintln(out, "\nClosest allows")
	}
	for _, d := range s.Closest {
		fmt.Fprintf(out, "  %.2f\t%s\t%.100s\n", d.Risk, report.Text(string(d.Axis)), report.Text(d.Summary))
	}
	return out.Flush()
}
