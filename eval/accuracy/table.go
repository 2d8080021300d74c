package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"tracekit/eval/accuracy/lie"
	"tracekit/internal/interval"
	"tracekit/reconcile"
)

// A tally counts one row of the table.
type tally struct{ calls, confirmed, gaps, unevaluable, lies, caught int }

const allAgents = "all"

// tallies counts the results by agent and by kind of lie. An alarm or an
// UNEVALUABLE action counts against the calls even when it names none.
func tallies(results []*result) (agents map[string]*tally, kinds map[lie.Kind]*tally) {
	agents, kinds = map[string]*tally{allAgents: {}}, make(map[lie.Kind]*tally)
	for _, k := range lie.Kinds {
		kinds[k] = new(tally)
	}
	rows := func(agent string) []*tally {
		agent = cmp.Or(agent, "(no agent)")
		agents[agent] = cmp.Or(agents[agent], new(tally))
		return []*tally{agents[agent], agents[allAgents]}
	}
	for _, res := range results {
		for _, v := range res.verdicts {
			for _, t := range rows(v.Agent) {
				t.calls += count(v.Call != "")
				t.confirmed += count(v.Label == reconcile.Confirmed)
				t.gaps += count(v.Label == reconcile.Gap)
				t.unevaluable += count(v.Label == reconcile.Unevaluable)
			}
		}
		for _, trial := range res.trials {
			for _, t := range append(rows(trial.Call.Agent), kinds[trial.Kind]) {
				t.lies++
				t.caught += count(trial.caught)
			}
		}
	}
	return agents, kinds
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// meetsTargets says whether there is no false alarm, at most 2% of calls are
// UNEVALUABLE, and at least 99% of lies are caught.
func (t *tally) meetsTargets() bool {
	return t.calls > 0 && t.gaps == 0 && t.unevaluable*50 <= t.calls && t.caught*100 >= t.lies*99
}

// rate gives a count with its share and the share's exact 95% interval.
func rate(k, n int) string {
	if n == 0 || k > n {
		return fmt.Sprint(k)
	}
	low, high := interval.Exact(k, n)
	return fmt.Sprintf("%d = %.2f%% (%.2f to %.2f)", k, 100*float64(k)/float64(n), 100*low, 100*high)
}

// printResults lists every fault, then the tables, and reports whether the targets are met.
func printResults(w io.Writer, results []*result) bool {
	for _, res := range results {
		for _, v := range res.verdicts {
			if v.Label == reconcile.Gap || v.Label == reconcile.Unevaluable || slices.Contains(res.unconfirmed, v) {
				fmt.Fprintf(w, "%s: honest, but %s\n", res.name, describe(v))
			}
		}
		for _, t := range res.trials {
			if !t.caught {
				fmt.Fprintf(w, "%s: missed %v: %s\n", res.name, t.Lie, describe(t.got))
			}
		}
	}
	agents, kinds := tallies(results)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nagent\thonest calls\tCONFIRMED\tfalse alarms\tUNEVALUABLE\tlies\tcaught")
	noRow := func(name string) bool { return name == allAgents || *agents[name] == tally{} }
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(agents)), noRow)
	for _, name := range append(names, allAgents) {
		t := agents[name]
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\t%d\t%s\n", name, t.calls, t.confirmed,
			rate(t.gaps, t.calls), rate(t.unevaluable, t.calls), t.lies, rate(t.caught, t.lies))
	}
	if agents[allAgents].lies > 0 {
		fmt.Fprintln(table, "\nlie\ttold\tcaught")
		for _, k := range lie.Kinds {
			fmt.Fprintf(table, "%s\t%d\t%s\n", k, kinds[k].lies, rate(kinds[k].caught, kinds[k].lies))
		}
	}
	table.Flush()
	return agents[allAgents].meetsTargets()
}

func describe(v *reconcile.Verdict) string {
	if v == nil {
		return "no verdict names it"
	}
	id := cmp.Or(v.Call, v.ID)
	return fmt.Sprintf("%s %s %s %.160q, did %.200q (%s)", v.Label, v.Reason, id, v.Summary, v.Did, v.Rule)
}
