package query

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"

	"tracekit/internal/catalog"
	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/report"
	"tracekit/report/stats"
	"tracekit/signer/ledger"
)

func (r *reader) stats(w io.Writer) (result Result, err error) {
	var hosts []string
	for _, s := range r.sources {
		hosts = append(hosts, s.host)
	}
	for _, host := range slices.Compact(hosts) {
		figures, status, err := r.count(r.on(host))
		if err != nil {
			return result, err
		}
		figures.Host = host
		result.Status = max(result.Status, status)
		if r.Format == JSON {
			err = json.NewEncoder(w).Encode(figures)
		} else {
			err = figures.Print(w)
		}
		if err != nil {
			return result, err
		}
	}
	return result, nil
}

func (r *reader) count(sources []*source) (*stats.Stats, report.Status, error) {
	counter := stats.NewCounter()
	found, err := r.find(sources, &r.Filter, func(_ *source, a located) bool {
		counter.Action(a.Reason, a.Call, a.Tool, a.Findings)
		return false
	})
	if err != nil {
		return nil, 0, err
	}
	for _, s := range sources {
		if err := s.decisions(&r.Filter, counter); err != nil {
			return nil, 0, err
		}
	}
	return counter.Stats(found.Answer()), listed(len(found.Unchecked()) + found.Count(reconcile.Unevaluable)), nil
}

func (s *source) decisions(f *Filter, counter *stats.Counter) error {
	for _, segment := range s.Segments {
		if !segment.Decisions || !segment.Times.Overlaps(f.times()) {
			continue
		}
		part, err := s.Find(segment, []catalog.Key{catalog.AnyDecision})
		if err != nil {
			return err
		}
		err = part.Read(func(stored ledger.Record) error {
			if !bytes.HasPrefix(stored.Data, []byte(`{"type":"`+record.TypeDecision)) {
				return nil
			}
			r, err := record.Decode(stored)
			if err != nil || r.Decision == nil {
				return err
			}
			if d := r.Decision; f.admits(at(d.Time), d.UID, d.Agent, d.Session) {
				counter.Decision(d)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
