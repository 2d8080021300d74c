package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"tracekit/internal/age"
	"tracekit/internal/config"
	"tracekit/internal/launch"
	"tracekit/report"
	"tracekit/report/query"
	"tracekit/signer/ledger"
	"tracekit/systemd/people"
)

// queryFlags choose the ledger, the actions and the output of a command that reads.
type queryFlags struct {
	dir    *string
	output *outputFlags

	filter          query.Filter
	since, until    age.Flag
	labels          []string
	path, user, key string
}

func addQueryFlags(cmd *cobra.Command) *queryFlags {
	f, flags := &queryFlags{dir: addLedgerFlag(cmd), output: addOutputFlags(cmd)}, cmd.Flags()
	flags.Var(&f.since, "since", "only actions since "+age.Forms)
	flags.Var(&f.until, "until", "only actions until such a time, or the end of such a day")
	flags.StringSliceVar(&f.labels, "label", nil, "only actions with this `LABEL` (repeats)")
	flags.StringVar(&f.filter.Agent, "agent", "", "only actions of the agent `NAME`")
	flags.StringVar(&f.filter.Session, "session", "", "only the session whose id starts with `ID`, or \"last\"")
	flags.StringVar(&f.user, "user", "", "only actions of the user `U`, a name or a number")
	flags.StringVar(&f.path, "path", "", "only actions that touched or ran this file, or any below this folder: `PATH`")
	flags.StringVar(&f.filter.Host, "host", "", "only actions that connected to `HOST`; or one host of a fleet")
	flags.StringVar(&f.filter.Cause, "cause", "", "only the GAPs with the cause `ID`")
	flags.BoolVar(&f.filter.New, "new", false, "only alarms that nobody has acknowledged")
	flags.StringVar(&f.key, "key", "", "verify by the public key in `FILE`, not by the ledger's own key.pub")
	return f
}

// request returns the question that the flags ask.
func (f *queryFlags) request(command query.Command) (q query.Request, err error) {
	q = query.Request{Command: command, Filter: f.filter}
	if f.output.json {
		q.Format = query.JSON
	}
	err = cmp.Or(q.Filter.SetTimes(f.since.Time, f.until.End()), q.Filter.SetLabels(f.labels), q.Filter.SetPath(f.path))
	if err != nil {
		return q, err
	}
	if f.user != "" {
		account, err := launch.Lookup(f.user)
		if err != nil {
			return q, err
		}
		q.Filter.UID = &account.UID
	}
	if f.key != "" {
		key, err := ledger.ReadPublicKey(f.key)
		if err != nil {
			return q, err
		}
		q.Key = key.String()
	}
	return q, nil
}

// print writes the answer to a question where the flags say, and returns its exit status.
func (f *queryFlags) print(ctx context.Context, q query.Request) error {
	w, err := f.output.open()
	if err != nil {
		return err
	}
	tuneForBatch()
	q.Style = report.StyleFor(w)
	result, err := ask(ctx, w, *f.dir, q)
	if errors.Is(err, ledger.ErrNotLedger) && *f.dir == config.DefaultLedger() {
		err = fmt.Errorf("%w; tracekit run, watch or install begins one, and runs with sudo have their own", err)
	}
	if err = cmp.Or(err, w.Close()); err != nil {
		return err
	}
	return finishQuery(result)
}

// ask puts a question to the ledger in dir. Every command that reads goes through it.
func ask(ctx context.Context, w io.Writer, dir string, q query.Request) (query.Result, error) {
	return people.Ledger{Dir: dir, Warn: warn}.Ask(ctx, w, q)
}

func finishQuery(result query.Result) error {
	for _, line := range result.Notices {
		notice("%s", line)
	}
	return exitWith(result.Status)
}

func exitWith(status report.Status) error {
	if status == report.StatusClean {
		return nil
	}
	return exitStatus(status)
}

// conclude returns the exit status of an answer: nil only when it is clean.
// The answer goes to standard error unless the report has just put it there.
func conclude(answer report.Answer, reported bool) error {
	if reported {
		return exitWith(answer.Status)
	}
	return finishQuery(query.Result{Status: answer.Status, Notices: answer.Lines()})
}
