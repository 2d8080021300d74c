package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tracekit/fleet/mirror"
	"tracekit/internal/age"
	"tracekit/reconcile"
	"tracekit/report"
)

// filterFlags pick the hosts and the actions to read.
type filterFlags struct {
	report.Filter
	since, until age.Flag
	labels       []string
}

func addFilterFlags(cmd *cobra.Command) *filterFlags {
	f, flags := new(filterFlags), cmd.Flags()
	flags.Var(&f.since, "since", "only actions since "+age.Forms)
	flags.Var(&f.until, "until", "only actions until such a time")
	flags.StringSliceVar(&f.labels, "label", nil, "only actions with this `LABEL` (repeats)")
	flags.StringVar(&f.Agent, "agent", "", "only actions of the agent `NAME`")
	flags.StringVar(&f.Session, "session", "", "only actions of the session whose id starts with `ID`")
	flags.StringVar(&f.Path, "path", "", "only actions that touched or ran this file, or any below this folder: `PATH`")
	flags.StringVar(&f.Host, "host", "", "only actions that connected to `HOST`; or one host of a fleet")
	return f
}

// reading makes a command of a job that reads the chosen ledgers into the output.
func (f *filterFlags) reading(dir *string, output *outputFlags, job func(io.Writer, []mirror.Host, report.Filter) error) func(*cobra.Command, []string) error {
	return func(*cobra.Command, []string) error {
		hosts, filter, err := f.resolve(*dir)
		if err != nil {
			return err
		}
		w, err := output.open()
		if err != nil {
			return err
		}
		err = job(w, hosts, filter)
		return cmp.Or(w.Close(), err)
	}
}

// resolve returns the ledgers to read, of which a lone one has no name.
func (f *filterFlags) resolve(dir string) (hosts []mirror.Host, filter report.Filter, err error) {
	filter = f.Filter
	filter.Since, filter.Until = f.since.Time, f.until.Time
	if !filter.Until.IsZero() && filter.Since.After(filter.Until) {
		return nil, filter, errors.New("--since is later than --until")
	}
	for _, name := range f.labels {
		label := reconcile.Label(strings.ToUpper(name))
		if !slices.Contains(report.Labels, label) {
			return nil, filter, fmt.Errorf("--label %s: the labels are %s", name, report.Labels)
		}
		filter.Labels = append(filter.Labels, label)
	}
	if filter.Path != "" {
		if filter.Path, err = filepath.Abs(filter.Path); err != nil {
			return nil, filter, err
		}
	}
	if hosts, _ = mirror.Hosts(dir); len(hosts) == 0 {
		return []mirror.Host{{Dir: dir}}, filter, nil // reading it says what is wrong
	}
	if i := slices.IndexFunc(hosts, func(h mirror.Host) bool { return h.Name == filter.Host }); i >= 0 {
		hosts, filter.Host = hosts[i:i+1], ""
	}
	return hosts, filter, nil
}
