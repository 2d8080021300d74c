package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"tracekit/report/query"
)

type reportFlags struct {
	*queryFlags
	ci                     *ciFlags
	explain, html          string
	follow, markdown, ocsf bool
}

func newReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Say whether the agents did what they said",
		Long: `Print the answer for every run on this host, or for each of a fleet's mirrors:
each GAP, each risk, and whatever was not checked. With --session it shows that
session on one screen. It verifies what it reads, and reads round any damage.

Exit status: 0 clean; 1 a GAP, or a finding that the policy fails; 2 could not do
the job; 3 no GAP, but something was not checked, or no action matches.`,
		Example: `  tracekit report --session last
  tracekit report --since today --new
  tracekit report --path ~/.ssh/config
  tracekit report --explain 3f9a
  tracekit report --since 1d --html report.html
  tracekit report --ledger ledger --json | jq 'select(.label == "GAP")'`,
		Args: cobra.NoArgs,
	}
	f, flags := &reportFlags{queryFlags: addQueryFlags(cmd), ci: addCIFlags(cmd)}, cmd.Flags()
	flags.StringVar(&f.explain, "explain", "", "show the rule and the evidence behind the action or call `ID`")
	flags.BoolVarP(&f.follow, "follow", "f", false, "print new verdicts as they come, until stopped")
	flags.StringVar(&f.html, "html", "", "also write the sessions of these actions as one web page, `FILE`")
	flags.BoolVar(&f.markdown, "markdown", false, "print Markdown, with the latest sessions' screens")
	flags.BoolVar(&f.ocsf, "ocsf", false, "print OCSF events, for a SIEM")
	for _, other := range []string{"html", "sarif", "junit", "markdown"} {
		cmd.MarkFlagsMutuallyExclusive("explain", "follow", other)
	}
	cmd.MarkFlagsMutuallyExclusive("explain", "ocsf")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown", "ocsf")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context()) }
	return cmd
}

func (f *reportFlags) run(ctx context.Context) error {
	q, err := f.request(query.Report)
	if err != nil {
		return err
	}
	switch {
	case f.markdown:
		q.Format = query.Markdown
	case f.ocsf:
		q.Format = query.OCSF
	}
	switch {
	case f.explain != "":
		q.Command, q.IDs = query.Explain, []string{f.explain}
	case f.follow:
		stopped, stop := untilStopped()
		defer stop()
		ctx, q.Command = stopped, query.Follow
		notice("following %s", *f.dir)
	}
	status := f.print(ctx, q)
	if status != nil && !errors.As(status, new(exitStatus)) {
		return status
	}
	files := map[query.Format]string{query.SARIF: f.ci.sarif, query.JUnit: f.ci.junit, query.HTML: f.html}
	for _, format := range []query.Format{query.SARIF, query.JUnit, query.HTML} {
		q.Format = format
		err := writeFile(files[format], func(w io.Writer) error {
			_, err := ask(ctx, w, *f.dir, q)
			return err
		})
		if err != nil {
			return err
		}
	}
	return status
}
