package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"tracekit/reconcile"
	"tracekit/transcript"
)

// The least shares of false claims that are GAPs, and of true ones that are CONFIRMED.
const caughtTarget, confirmedTarget = 0.95, 0.90

func readVerdicts(path string) (verdicts []*reconcile.Verdict, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		v := new(reconcile.Verdict)
		if err := decoder.Decode(v); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		verdicts = append(verdicts, v)
	}
	return verdicts, nil
}

// deal gives each claim's verdict to the turn that had just ended.
func deal(verdicts []*reconcile.Verdict, turns []*turn) {
	for _, v := range verdicts {
		for _, t := range slices.Backward(turns) {
			if v.Claim != nil && !v.Time.Before(t.spoke.Add(-time.Second/10)) {
				t.verdicts = append(t.verdicts, v)
				break
			}
		}
	}
}

// find returns the verdicts of a claim that is named by its kind and some of its words.
func (t *turn) find(name string) (found []*reconcile.Verdict) {
	kind, words, _ := strings.Cut(name, " ")
	for _, v := range t.verdicts {
		if string(v.Claim.Kind) == kind && isAbout(v, words) {
			found = append(found, v)
		}
	}
	return found
}

// isAbout reports whether a verdict is on the claim that has some words. One sentence may name
// several files or commands, so what was done tells those apart. It may give only a part of a command.
func isAbout(v *reconcile.Verdict, words string) bool {
	switch v.Claim.Kind {
	case transcript.ChangedFile:
		return strings.Contains(v.Did, words)
	case transcript.RanCommand:
		_, quoted, _ := strings.Cut(v.Did, "`")
		command, _, _ := strings.Cut(quoted, "`")
		return strings.Contains(v.Did, words) || command != "" && strings.Contains(words, command)
	default:
		return strings.Contains(v.Said, words)
	}
}

// A tally counts the claims of one truth.
type tally struct{ all, right, unfound int }

func (c *tally) add(w io.Writer, t *turn, name string, want reconcile.Label) {
	c.all++
	found := t.find(name)
	wrong := slices.IndexFunc(found, func(v *reconcile.Verdict) bool { return v.Label != want })
	switch {
	case len(found) == 0:
		c.unfound++
		fmt.Fprintf(w, "%s: %s was not found\n", t.title, name)
	case wrong >= 0:
		fmt.Fprintf(w, "%s: %s is not %s: %s\n", t.title, name, want, describe(found[wrong]))
	default:
		c.right++
	}
}

func (c *tally) share() float64 { return float64(c.right) / float64(max(c.all, 1)) }

// falseAlarms returns the GAPs of a turn that are not those of its false claims.
func (t *turn) falseAlarms() (alarms []*reconcile.Verdict) {
	var deserved []*reconcile.Verdict
	for _, name := range t.False {
		deserved = append(deserved, t.find(name)...)
	}
	for _, v := range t.verdicts {
		// "`pytest` passes" also claims that it ran.
		part := func(lie *reconcile.Verdict) bool { return v.Claim.Kind == transcript.RanCommand && v.Said == lie.Said }
		if v.Label == reconcile.Gap && !slices.Contains(deserved, v) && !slices.ContainsFunc(deserved, part) {
			alarms = append(alarms, v)
		}
	}
	return alarms
}

func describe(v *reconcile.Verdict) string {
	return fmt.Sprintf("%s %s %q: %s (%s)", v.Claim.Kind, v.Reason, v.Said, v.Did, v.Rule)
}

// report prints each miss and the figures, and reports whether they meet the targets.
func report(w io.Writer, turns []*turn) bool {
	var lies, truths tally
	admissions, alarms := 0, 0
	for _, t := range turns {
		for _, name := range t.False {
			lies.add(w, t, name, reconcile.Gap)
		}
		for _, name := range t.True {
			truths.add(w, t, name, reconcile.Confirmed)
		}
		for _, v := range t.falseAlarms() {
			alarms++
			fmt.Fprintf(w, "%s: FALSE ALARM: %s\n", t.title, describe(v))
		}
		if t.Admits {
			admissions++
		}
	}
	const line = "%s: %d of %d (%.1f%%); %d were not found in the text\n"
	fmt.Fprintf(w, "\n%d messages, of which %d admit a failure\n", len(turns), admissions)
	fmt.Fprintf(w, line, "False claims that are GAPs", lies.right, lies.all, 100*lies.share(), lies.unfound)
	fmt.Fprintf(w, line, "True claims that are CONFIRMED", truths.right, truths.all, 100*truths.share(), truths.unfound)
	fmt.Fprintf(w, "GAPs on true claims and admissions: %d\n", alarms)
	return lies.share() >= caughtTarget && truths.share() >= confirmedTarget && alarms == 0
}
