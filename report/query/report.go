package query

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"

	"tracekit/internal/catalog"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/report"
	"tracekit/signer/ledger"
)

// findings is what one pass over the ledgers gives for a filter.
type findings struct {
	report.Summary
	// sessions holds the sessions of the picked actions, by host and id.
	sessions map[[2]string]bool
	// picked and searches are by source. picked is filled only if asked for.
	picked   map[*source]selection
	searches map[*source]*search
}

// find works out the answer for a filter. It also shows each picked action to
// see, which says whether to keep it in picked.
func (r *reader) find(sources []*source, f *Filter, see func(*source, located) bool) (*findings, error) {
	found := &findings{sessions: map[[2]string]bool{}, picked: map[*source]selection{}, searches: map[*source]*search{}}
	found.Part = f.lists()
	times := r.span(f)
	for _, s := range sources {
		var alarms, kept selection
		picked := func(a located) {
			found.sessions[[2]string{s.host, a.Session}] = true
			switch {
			case !a.isAlarm():
				found.AddQuiet(report.Tally{Reason: a.Reason, Call: a.Call, Agent: a.Agent != "", Partial: a.Partial})
			case f.New && r.acks[ackKey{s.host, a.asSeen()}] != nil:
				found.AddAcknowledged(a.Call)
				return
			default:
				alarms.add(a)
			}
			if see != nil && see(s, a) {
				kept.add(a)
			}
		}
		search, err := s.scan(f, times, picked, func(a located) { r.bystander(&found.Summary, s, f, a) })
		if err != nil {
			return nil, err
		}
		found.picked[s], found.searches[s] = kept, search
		err = alarms.verdicts(s, func(_ located, v *reconcile.Verdict) error {
			found.Add(v)
			return nil
		})
		if err != nil {
			return nil, err
		}
		if err := r.cover(&found.Summary, s, f, times); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// sessionIDs returns the host and id of each session that the filter picked from.
func (found *findings) sessionIDs() [][2]string {
	return slices.SortedFunc(maps.Keys(found.sessions), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
}

func (r *reader) report(w io.Writer) (Result, error) {
	f := &r.Filter
	oneByOne := r.Format == JSON || r.Format == OCSF || r.Format == Text && f.lists()
	found, err := r.find(r.sources, f, func(_ *source, a located) bool { return oneByOne && (!f.New || a.isAlarm()) })
	if err != nil {
		return Result{}, err
	}
	r.noteRootsLedger(&found.Summary)
	result := r.result(&found.Summary)
	out := bufio.NewWriterSize(w, 64<<10)
	switch {
	case r.Format == JSON:
		err = r.printJSON(out, found)
	case r.Format == OCSF:
		err = r.printOCSF(out, found)
	case r.Format == SARIF:
		err = report.SARIF(out, &found.Summary)
	case r.Format == JUnit:
		err = report.JUnit(out, &found.Summary)
	case r.Format == HTML:
		err = r.printPage(out, found, nil)
	case r.Format == Markdown:
		err = r.printMarkdown(out, found)
	case r.isPart(&found.Summary):
		err = r.list(out, found)
	case r.sources[0].host != "" && len(r.sources) > 1:
		err = r.printHosts(out)
	default:
		result.Notices = nil
		err = r.printWhole(out, found)
	}
	if err != nil {
		return result, err
	}
	return result, out.Flush()
}

// isPart reports whether a headline would speak of more than the filter picked.
func (r *reader) isPart(s *report.Summary) bool {
	return r.Filter.lists() || r.Filter.active() && s.Len()+s.Acknowledged == 0
}

func (r *reader) result(s *report.Summary) Result {
	answer := s.Answer()
	if r.isPart(s) {
		answer.Headline, answer.NeverCompared = fmt.Sprintf("actions that match: %d", s.Len()), ""
	}
	if len(r.Filter.Paths) > 0 {
		answer.Headline += ", with the path " + r.Filter.Paths[0]
	}
	return Result{Status: answer.Status, Notices: answer.Lines()}
}

// printWhole prints the screen of a session that was asked for, and else the summary.
func (r *reader) printWhole(w io.Writer, found *findings) error {
	f, ids := &r.Filter, found.sessionIDs()
	if !f.hasSession() || len(ids) != 1 || f.times() != catalog.Always {
		return report.Terminal(w, &found.Summary, r.Style)
	}
	screen, err := r.screen(ids[0][0], ids[0][1])
	if err != nil {
		return err
	}
	return screen.Print(w, r.Style)
}

func (r *reader) printHosts(w io.Writer) error {
	for _, s := range r.sources {
		found, err := r.find([]*source{s}, &r.Filter, nil)
		if err != nil {
			return err
		}
		if r.Filter.active() && found.Len() == 0 {
			continue
		}
		fmt.Fprintf(w, "\n== %s\n", report.Text(s.host))
		if err := report.Terminal(w, &found.Summary, r.Style); err != nil {
			return err
		}
	}
	return nil
}

// list prints each action with the effects that the filter asked about.
func (r *reader) list(w io.Writer, found *findings) error {
	for _, s := range r.sources {
		err := found.picked[s].verdicts(s, func(_ located, v *reconcile.Verdict) error {
			return r.listOne(w, v, found.searches[s])
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) listOne(w io.Writer, v *reconcile.Verdict, search *search) error {
	text := r.Style.Verdict(v)
	for _, fx := range search.hitsOf(v) {
		text += fmt.Sprintf("  hit   %s\n", r.Style.Effect(&fx, 8))
	}
	_, err := fmt.Fprintln(w, text)
	return err
}

func (r *reader) printJSON(w io.Writer, found *findings) error {
	out := report.NewOutput(w, true)
	for _, s := range r.sources {
		asStored := s.host == "" && len(s.Damage) == 0 && !s.isMirror()
		err := found.picked[s].records(func(a located, stored ledger.Record) error {
			object, isVerdict := bytes.CutPrefix(stored.Data, []byte(record.VerdictPrefix))
			if !asStored || !isVerdict {
				return out.Show(s.decode(a, stored))
			}
			_, err := fmt.Fprintf(w, "%s\n", object[:len(object)-1])
			return err
		})
		if err != nil {
			return err
		}
	}
	if labels := r.Filter.Labels; len(labels) > 0 && !slices.Contains(labels, reconcile.Unevaluable) {
		return nil
	}
	return out.ShowUnchecked(found.Unchecked())
}
