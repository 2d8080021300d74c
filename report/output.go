package report

import (
	"bufio"
	"io"
	"os"

	"tracekit/internal/record"
	"tracekit/internal/scratch"
	"tracekit/reconcile"
)

// An Output prints a command's verdicts, for people or as JSON Lines, and keeps
// the summary that gives its exit status.
type Output struct {
	Summary Summary

	// Style is the one that suits the writer, unless it is changed.
	Style Style

	w      io.Writer
	asJSON bool
	line   []byte
	// JSON that waits for the end is kept in a nameless file, so that memory
	// does not grow with it. Each line has a place in editions, which holds its
	// length, negated once a later verdict has replaced it.
	spool    *os.File
	spooling *bufio.Writer
	editions []int32
	latest   map[string]int
}

// NewOutput returns an output that writes to w.
func NewOutput(w io.Writer, asJSON bool) *Output {
	return &Output{Style: StyleFor(w), w: w, asJSON: asJSON, latest: map[string]int{}}
}

// Count adds a verdict to the summary alone.
func (o *Output) Count(v *reconcile.Verdict) { o.Summary.Add(v) }

// Show prints a verdict now. People are spared those labelled NONE.
func (o *Output) Show(v *reconcile.Verdict) error {
	if !o.asJSON {
		if v.Label == reconcile.None && len(v.Findings) == 0 {
			return nil
		}
		_, err := io.WriteString(o.w, o.Style.Verdict(v))
		return err
	}
	line, err := o.encode(v)
	if err == nil {
		_, err = o.w.Write(line)
	}
	return err
}

// Keep counts a verdict, and keeps it for [Output.Report] in place of any
// earlier one with its id.
func (o *Output) Keep(v *reconcile.Verdict) error {
	o.Count(v)
	if !o.asJSON {
		return nil
	}
	if o.spool == nil {
		spool, err := scratch.File()
		if err != nil {
			return err
		}
		o.spool, o.spooling = spool, bufio.NewWriterSize(spool, 64<<10)
	}
	line, err := o.encode(v)
	if err != nil {
		return err
	}
	if i, again := o.latest[v.ID]; again {
		o.editions[i] = -o.editions[i]
	}
	o.latest[v.ID], o.editions = len(o.editions), append(o.editions, int32(len(line)))
	_, err = o.spooling.Write(line)
	return err
}

func (o *Output) encode(v *reconcile.Verdict) ([]byte, error) {
	line, err := record.AppendVerdict(o.line[:0], v)
	o.line = append(line, '\n')
	return o.line, err
}

// Report prints the summary for people, with what some sessions did. As JSON it
// prints the last verdict of each kept action, and then one for each thing that was not checked.
func (o *Output) Report(sessions ...*Session) error {
	if !o.asJSON {
		return Terminal(o.w, &o.Summary, o.Style, sessions...)
	}
	if err := o.printKept(); err != nil {
		return err
	}
	return o.ShowUnchecked(o.Summary.Unchecked())
}

// ShowUnchecked prints each thing that was not checked as an UNEVALUABLE verdict.
func (o *Output) ShowUnchecked(all []Unchecked) error {
	for _, unchecked := range all {
		if err := o.Show(unchecked.Verdict()); err != nil {
			return err
		}
	}
	return nil
}

func (o *Output) printKept() error {
	if o.spool == nil {
		return nil
	}
	defer o.spool.Close()
	if err := o.spooling.Flush(); err != nil {
		return err
	}
	var from, to int64 // a run of lines to print
	for _, length := range append(o.editions, 0) {
		if length > 0 {
			to += int64(length)
			continue
		}
		if _, err := io.Copy(o.w, io.NewSectionReader(o.spool, from, to-from)); err != nil {
			return err
		}
		to -= int64(length)
		from = to
	}
	return nil
}
