package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"tracekit/fleet/mirror"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/report"
	"tracekit/report/page"
	"tracekit/signer/ledger"
)

func init() { commands = append(commands, newReportCommand) }

func newReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Print what a ledger says",
		Long: `Print the last verdict of each action in a ledger, or in each of a fleet's mirrors.
It does not check the ledger's signatures: "tracekit verify" does.

Exit status: 0 clean; 1 a GAP, or a finding that the policy fails; 2 could not do
the job; 3 no GAP, but something UNEVALUABLE, or no action matches.`,
		Example: `  sudo tracekit report --since 2h
  sudo tracekit report --path ~/.ssh/config
  sudo tracekit report --explain 3f9a
  sudo tracekit report --since 1d --html report.html
  tracekit report --ledger ledger --json | jq 'select(.label == "GAP")'`,
		Args: cobra.NoArgs,
	}
	output, dir, ci, filters := addOutputFlags(cmd), addLedgerFlag(cmd), addCIFlags(cmd), addFilterFlags(cmd)
	explain := cmd.Flags().String("explain", "", "show the evidence and the rule behind the action or call `ID`")
	follow := cmd.Flags().BoolP("follow", "f", false, "print new verdicts as they come, until stopped")
	html := cmd.Flags().String("html", "", "also write the sessions of these actions as one web page, `FILE`")
	cmd.MarkFlagsMutuallyExclusive("explain", "follow", "html")
	cmd.MarkFlagsMutuallyExclusive("explain", "follow", "sarif")
	cmd.MarkFlagsMutuallyExclusive("explain", "follow", "junit")
	cmd.RunE = filters.reading(dir, output, func(w io.Writer, hosts []mirror.Host, filter report.Filter) error {
		r := reporter{w: w, flags: output, filter: filter}
		switch {
		case *explain != "":
			return r.explain(hosts, *explain)
		case *follow:
			return r.follow(hosts)
		}
		var web page.Page
		for _, host := range hosts {
			sessions, err := r.print(host)
			if err == nil && *html != "" {
				err = web.Add(host.Dir, host.Name, sessions)
			}
			if err != nil {
				return err
			}
		}
		if err := cmp.Or(ci.write(&r.all), writeFile(*html, web.Write)); err != nil {
			return err
		}
		return r.status(len(hosts) == 1 && !output.json && output.path == "")
	})
	return cmd
}

// A reporter prints ledgers, and remembers enough of them all for an exit status.
type reporter struct {
	w      io.Writer
	flags  *outputFlags
	filter report.Filter

	all                  report.Summary
	incomplete, tampered bool
}

// print reports on one ledger, and returns the sessions that the filter picked from.
func (r *reporter) print(host mirror.Host) (sessions []string, err error) {
	out, filter := report.NewOutput(r.w, r.flags.json), r.filter
	listed := filter.Narrow() && !r.flags.json
	if host.Name != "" && !r.flags.json {
		fmt.Fprintf(r.w, "\n== %s\n", report.Text(host.Name))
	}
	picked := map[string]bool{}
	err = filter.Read(host.Dir, func(v *reconcile.Verdict) error {
		v.Host, picked[v.Session] = host.Name, true
		r.all.Add(v)
		if listed {
			out.Count(v)
			return r.list(v, &filter)
		}
		return out.Keep(v)
	})
	if err = cmp.Or(err, r.caveats(host, &out.Summary)); err == nil && !listed && (len(picked) > 0 || !filter.Active()) {
		err = out.Report()
	}
	return slices.Sorted(maps.Keys(picked)), err
}

// list prints one action with the effects that the filter asked about.
func (r *reporter) list(v *reconcile.Verdict, filter *report.Filter) error {
	style := report.StyleFor(r.w)
	text := style.Verdict(v)
	for _, fx := range filter.Hits(v) {
		text += fmt.Sprintf("  hit   %s\n", style.Effect(&fx, 8))
	}
	_, err := fmt.Fprintln(r.w, text)
	return err
}

// caveats tells of what a ledger lacks: stretches with no record, and a fleet's alarms.
func (r *reporter) caveats(host mirror.Host, s *report.Summary) error {
	alarms, err := mirror.Alarms(host.Dir)
	for _, alarm := range alarms {
		r.incomplete, r.tampered = true, r.tampered || alarm.Kind.Tampering()
		notice("%s: %s: %s", alarm.Host, alarm.Kind, alarm.Message)
	}
	return cmp.Or(err, record.ReadState(host.Dir, func(rec *record.Record) error {
		s.Record(rec)
		r.all.Record(rec)
		return nil
	}))
}

func (r *reporter) status(reported bool) error {
	// The answer would speak of the whole session, and this is a part of it.
	part := r.filter.Narrow() || r.filter.Active() && r.all.Len() == 0
	if part && r.filter.Path != "" {
		notice("actions that match: %d, with the path %s", r.all.Len(), report.Text(r.filter.Path))
	} else if part {
		notice("actions that match: %d", r.all.Len())
	}
	status := conclude(r.all.Answer(), reported || part)
	if r.tampered {
		return exitGap
	}
	if r.incomplete && status == nil {
		return exitUnevaluable
	}
	return status
}

func (r *reporter) explain(hosts []mirror.Host, id string) (err error) {
	for _, host := range hosts {
		var x *report.Explanation
		if x, err = report.Explain(host.Dir, id); errors.Is(err, report.ErrNoAction) {
			continue
		} else if err != nil {
			return err
		}
		if x.Host = host.Name; r.flags.json {
			return json.NewEncoder(r.w).Encode(x)
		}
		return x.Print(r.w, report.StyleFor(r.w))
	}
	return err
}

// follow prints what is stored from now on, or since --since.
func (r *reporter) follow(hosts []mirror.Host) error {
	if len(hosts) > 1 {
		return errors.New("--follow reads one ledger: name a mirror with --host")
	}
	head, err := ledger.Head(hosts[0].Dir)
	if err != nil {
		return err
	}
	if !r.filter.Since.IsZero() {
		head.Size = 0
	}
	ctx, stop := untilStopped()
	defer stop()
	out := report.NewOutput(r.w, r.flags.json)
	notice("following %s", hosts[0].Dir)
	err = record.Follow(ctx, hosts[0].Dir, head.Size, func(rec *record.Record) error {
		r.filter.Follow(rec)
		if v := rec.Verdict; v != nil && r.filter.Picks(v) {
			v.Host = hosts[0].Name
			if r.all.Add(v); r.filter.Narrow() && !r.flags.json {
				return r.list(v, &r.filter)
			}
			return out.Show(v)
		}
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		return err
	}
	return r.status(false)
}

// conclude returns the exit status of an answer: nil only when it is clean.
// The answer goes to standard error unless the report has just put it there.
func conclude(answer report.Answer, reported bool) error {
	if !reported {
		for _, line := range answer.Lines() {
			notice("%s", line)
		}
	}
	if answer.Status == report.StatusClean {
		return nil
	}
	return exitStatus(answer.Status)
}
