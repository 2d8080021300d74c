// Package query answers questions about ledgers.
//
// A [Request] is a whole question as plain data, and [Do] writes its answer. So
// a command can put it to the files itself, or send it to a service that sets
// [Filter.UID] and may read what the asker may not.
//
// A query reads every ledger of the host, or each mirror of a fleet, through
// its catalog. What it reads is verified. Where that fails it reads on, and the
// answer names the damage.
package query

import (
	"context"
	"errors"
	"fmt"
	"io"

	"tracekit/internal/record"
	"tracekit/report"
	"tracekit/signer/ledger"
)

// A Command is a kind of question.
type Command string

// The commands.
const (
	Report   Command = "report"
	Follow   Command = "follow"
	Explain  Command = "explain"
	Stats    Command = "stats"
	Sessions Command = "sessions"
	// Screens writes the screen of each of the latest sessions that the filter picks from.
	Screens Command = "screens"
	// Ack writes nothing. Its result holds what to acknowledge.
	Ack Command = "ack"
)

// A Format is a form of output. All suit Report, and the first two suit every command.
type Format string

// The formats.
const (
	Text     Format = ""
	JSON     Format = "json"
	Markdown Format = "markdown"
	SARIF    Format = "sarif"
	JUnit    Format = "junit"
	HTML     Format = "html"
	OCSF     Format = "ocsf"
)

// A Request is a question.
type Request struct {
	Command Command
	Filter  Filter
	Format  Format
	Style   report.Style
	// IDs name the actions to explain or acknowledge.
	IDs []string
	// Key is a public key to trust in place of the ledger's own key.pub.
	Key string
}

// A Result is what a request gives beside its output.
type Result struct {
	// Status is the command's exit status.
	Status report.Status
	// Notices are for the person: the answer, where the output does not hold it in words.
	Notices []string
	// Acked is set by Ack.
	Acked []record.Acked
}

// Do answers a request about the ledger in dir. Only Follow waits for ctx.
func Do(ctx context.Context, w io.Writer, dir string, q Request) (result Result, err error) {
	err = withReader(w, dir, q, func(r *reader, w io.Writer) (err error) {
		result, err = r.do(ctx, w)
		return err
	})
	return result, err
}

// withReader runs a job. If a catalog turns out to be wrong before the job has
// written anything, it runs it again without.
func withReader(w io.Writer, dir string, q Request, job func(*reader, io.Writer) error) error {
	out := &output{Writer: w}
	attempt := func(rebuild bool) error {
		r, err := open(dir, q, rebuild)
		if err != nil {
			return err
		}
		defer r.close()
		return job(r, out)
	}
	err := attempt(false)
	if errors.Is(err, ledger.ErrChanged) && !out.used {
		return attempt(true)
	}
	return err
}

type output struct {
	io.Writer
	used bool
}

func (o *output) Write(p []byte) (int, error) {
	o.used = true
	return o.Writer.Write(p)
}

func (r *reader) do(ctx context.Context, w io.Writer) (Result, error) {
	switch r.Command {
	case Report:
		return r.report(w)
	case Follow:
		return r.follow(ctx, w)
	case Explain:
		return r.explain(w)
	case Stats:
		return r.stats(w)
	case Sessions:
		return r.sessions(w)
	case Screens:
		return r.printScreens(w)
	case Ack:
		return r.ack()
	}
	return Result{}, fmt.Errorf("no query is named %q", r.Command)
}
