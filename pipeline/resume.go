package pipeline

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tracekit/internal/recent"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/sensor"
	"tracekit/transcript"
)

// A watch resumes by reading its inputs again from the start. That rebuilds the
// engine's state exactly, and gives the same verdicts under the same ids. What
// is left to do is not to print or store anything twice.

// news is what makes a verdict worth printing again. A note alone does not.
func news(v *reconcile.Verdict) string {
	return fmt.Sprint(v.ID, " ", v.Reason, " ", len(v.Findings))
}

// OnlyNews returns a function that passes a verdict on to show, unless it has
// lately passed one of the same id, reason and findings.
func OnlyNews(show func(*reconcile.Verdict) error) func(*reconcile.Verdict) error {
	var shown recent.Map[string, bool]
	return func(v *reconcile.Verdict) error {
		key := news(v)
		if _, again := shown.Get(key); again {
			return nil
		}
		shown.Put(key, true, 4096)
		return show(v)
	}
}

const printedHeader = "tracekit printed 1 "

// Printed remembers which verdicts a watch over some inputs has printed.
type Printed struct {
	// Since is when the first watch over these inputs began.
	Since time.Time
	file  *os.File
	seen  map[string]bool
}

// OpenPrinted opens the list for the inputs, which it keeps in dir. With forget
// it empties the list.
func OpenPrinted(dir string, inputs []string, forget bool) (*Printed, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	sum := sha256.Sum256([]byte(strings.Join(inputs, "\x00")))
	mode := os.O_RDWR | os.O_CREATE | os.O_APPEND
	if forget {
		mode |= os.O_TRUNC
	}
	file, err := os.OpenFile(filepath.Join(dir, fmt.Sprintf("printed-%x", sum[:8])), mode, 0o600)
	if err != nil {
		return nil, err
	}
	p := &Printed{Since: time.Now(), file: file, seen: map[string]bool{}}
	if err := p.load(); err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return p, nil
}

func (p *Printed) load() error {
	lines := bufio.NewScanner(p.file)
	if !lines.Scan() {
		_, err := fmt.Fprintln(p.file, printedHeader+p.Since.Format(time.RFC3339Nano))
		return err
	}
	since, known := strings.CutPrefix(lines.Text(), printedHeader)
	if !known || p.Since.UnmarshalText([]byte(since)) != nil {
		return fmt.Errorf("unknown header %q", lines.Text())
	}
	for lines.Scan() {
		p.seen[lines.Text()] = true
	}
	return lines.Err()
}

// Len returns the number of verdicts that have been printed.
func (p *Printed) Len() int { return len(p.seen) }

// Adopt counts the JSON verdicts in an output file as printed, since a kill can
// come between printing one and noting it. It cuts off a half-written last line.
func (p *Printed) Adopt(output string) error {
	file, err := os.OpenFile(output, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return err
	}
	var whole int64
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadBytes('\n')
		if err == io.EOF && bytes.HasPrefix(line, []byte(`{"id":`)) {
			return file.Truncate(whole)
		} else if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		whole += int64(len(line))
		if v := new(reconcile.Verdict); json.Unmarshal(line, v) == nil {
			p.seen[news(v)] = true
		}
	}
}

// Once returns a printer that skips what has been printed, and pending verdicts.
func (p *Printed) Once(show func(*reconcile.Verdict) error) func(*reconcile.Verdict) error {
	return func(v *reconcile.Verdict) error {
		key := news(v)
		if !v.Final() || p.seen[key] {
			return nil
		}
		if err := show(v); err != nil {
			return err
		}
		p.seen[key] = true
		_, err := io.WriteString(p.file, key+"\n")
		return err
	}
}

// Close closes the list.
func (p *Printed) Close() error { return p.file.Close() }

// stored is what earlier watches over the same inputs put in the ledger. Its
// methods report whether a record is there already. A nil one holds nothing.
type stored struct {
	// Effects come in time order: last is the latest time, and atLast the
	// number of effects that had it.
	last   time.Time
	atLast int
	others map[string]bool
}

// Resume keeps the pipeline from storing again what the ledger in dir holds
// from earlier pipelines with the same mode and inputs.
func (p *Pipeline) Resume(dir string) error {
	s := &stored{others: map[string]bool{}}
	var sameMode, same bool
	p.stored = s
	return record.Read(dir, func(r *record.Record) error {
		switch {
		case r.Start != nil:
			sameMode, same = r.Start.Mode == p.Start.Mode, false
		case r.Config != nil:
			same = sameMode && slices.Equal(r.Config.Inputs, p.Config.Inputs)
		case !same:
		case r.Effect != nil && r.Effect.Kind != sensor.Stop:
			if r.Effect.Time.After(s.last) {
				s.last, s.atLast = r.Effect.Time, 0
			}
			if r.Effect.Time.Equal(s.last) {
				s.atLast++
			}
		case r.Call != nil:
			s.others[progress(r.Call)] = true
		case r.Verdict != nil:
			s.others[edition(r.Verdict)] = true
		}
		return nil
	})
}

func progress(c *transcript.Call) string  { return fmt.Sprint(c.Agent, " ", c.ID, " ", c.Outcome) }
func edition(v *reconcile.Verdict) string { return fmt.Sprint(news(v), " ", len(v.Notes), v.Counts) }

func (s *stored) effect(e *sensor.Effect) bool {
	switch {
	case s == nil || s.last.IsZero() || e.Kind == sensor.Stop:
		return false
	case e.Time.Before(s.last):
		return true
	case e.Time.Equal(s.last) && s.atLast > 0:
		s.atLast--
		return true
	}
	s.last = time.Time{}
	return false
}

func (s *stored) call(c *transcript.Call) bool      { return s != nil && s.others[progress(c)] }
func (s *stored) verdict(v *reconcile.Verdict) bool { return s != nil && s.others[edition(v)] }
