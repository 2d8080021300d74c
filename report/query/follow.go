package query

import (
	"bufio"
	"context"
	"io"
	"slices"
	"time"

	"tracekit/internal/catalog"
	"tracekit/reconcile"
	"tracekit/report"
	"tracekit/report/ocsf"
	"tracekit/sensor"
	"tracekit/signer/ledger"
)

// pollInterval is how often a follower looks for more.
const pollInterval = 200 * time.Millisecond

// A follower prints what is stored from now on, or since the filter's time.
type follower struct {
	*reader
	out     *bufio.Writer
	printer *report.Output
	events  *ocsf.Writer // set for OCSF

	// next is the index of each ledger's first record that has not been looked at.
	next map[*source]int64
	// told holds the ids of the unchecked stretches that have been printed, or came before.
	told map[string]bool
}

func (r *reader) follow(ctx context.Context, w io.Writer) (Result, error) {
	f := &follower{reader: r, out: bufio.NewWriter(w), next: map[*source]int64{}, told: map[string]bool{}}
	f.printer = report.NewOutput(f.out, r.Format == JSON)
	f.printer.Style, f.printer.Summary.Part = r.Style, r.Filter.lists()
	if r.Format == OCSF {
		f.events = newOCSF(w)
	}
	fromNow := r.Filter.Since.IsZero()
	for _, s := range r.sources {
		if fromNow {
			f.next[s] = s.end()
		}
	}
	began := catalog.Between(time.Now(), time.Time{})
	if !fromNow {
		began = r.Filter.times()
	}
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		if err := f.look(began); err != nil {
			return Result{}, err
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return f.conclude(began)
		}
		if err := f.refresh(); err != nil {
			return Result{}, err
		}
	}
}

// end returns the index after the ledger's last record that can be read.
func (s *source) end() int64 {
	if len(s.Segments) == 0 {
		return 0
	}
	last := s.Segments[len(s.Segments)-1]
	head, _ := ledger.ParseCheckpoint(last.Head) // a segment with none has no records
	return max(last.Span.End, head.Size)
}

func (f *follower) refresh() error {
	for _, s := range f.sources {
		if _, err := s.Refresh(); err != nil {
			return err
		}
	}
	if f.Filter.New {
		f.readAcks()
	}
	if len(f.sources) == 1 && f.sources[0].host != "" {
		return nil
	}
	return f.addSources(false)
}

func (f *follower) look(times catalog.Times) error {
	for _, s := range f.sources {
		if err := f.news(s); err != nil {
			return err
		}
		f.next[s] = s.end()
		if err := f.lacks(s, times); err != nil {
			return err
		}
	}
	if f.events != nil {
		return f.events.Flush()
	}
	return f.out.Flush()
}

// lacks prints each loss and each piece of damage once. A run that is under way is no news.
func (f *follower) lacks(s *source, times catalog.Times) error {
	var now report.Summary
	if err := f.cover(&now, s, &f.Filter, times); err != nil {
		return err
	}
	for _, u := range now.Unchecked() {
		if f.told[u.ID()] || u.UnderWay {
			continue
		}
		f.told[u.ID()] = true
		if f.events != nil {
			_ = f.events.Effect(u.Loss()) // Flush meets the same error
		} else if err := f.show(u.Verdict(), nil); err != nil {
			return err
		}
	}
	return nil
}

func (f *follower) news(s *source) error {
	from := f.next[s]
	if from >= s.end() {
		return nil
	}
	startsLater := func(s *catalog.Segment) bool { return s.Stamp.First > from }
	first := len(s.Segments) - 1
	if next := slices.IndexFunc(s.Segments, startsLater); next >= 0 {
		first = max(next-1, 0)
	}
	// An action's effects come before its verdict, and may be in the segment before.
	search, err := s.search(&f.Filter, s.Segments[max(first-1, 0):])
	if err != nil {
		return err
	}
	for i, segment := range s.Segments[first:] {
		if isLast := first+i == len(s.Segments)-1; !isLast && !segment.Times.Overlaps(f.Filter.times()) && f.events == nil {
			continue
		}
		if err := f.newsIn(s, segment, from, search); err != nil {
			return err
		}
	}
	return nil
}

func (f *follower) newsIn(s *source, segment *catalog.Segment, from int64, search *search) error {
	d, err := s.Details(segment)
	if err != nil {
		return err
	}
	if f.events != nil && !f.Filter.narrows() {
		f.events.Source.Host = s.hostName()
		part := segment.Part(d.Blocks, func(i int) bool { return d.Blocks[i].Span.End > from || segment.Fault != nil })
		err := readEffects(part, func(_ string, fx *sensor.Effect) {
			if f.Filter.admits(at(fx.Time), fx.UID, "", "") {
				_ = f.events.Effect(fx) // Flush meets the same error
			}
		}, func(r ledger.Record) bool { return r.Index >= from })
		if err != nil {
			return err
		}
	}
	var picked selection
	for i := range slices.Backward(d.Actions) {
		a := located{&d.Actions[i], segment, d.Blocks}
		isNew := !f.Filter.New || a.isAlarm() && f.acks[ackKey{s.host, a.asSeen()}] == nil
		isPicked := f.Filter.picks(a.Action) && search.mayPick(a)
		if a.Record >= from && isNew && isPicked {
			picked.add(a)
		}
		if a.Record >= from && !isPicked && a.Reason != reconcile.Pending && a.Times.Overlaps(f.Filter.times()) {
			f.bystander(&f.printer.Summary, s, &f.Filter, a)
		}
	}
	return picked.verdicts(s, func(_ located, v *reconcile.Verdict) error {
		if !search.picks(v) {
			return nil
		}
		f.printer.Count(v)
		return f.show(v, search)
	})
}

func (f *follower) show(v *reconcile.Verdict, search *search) error {
	switch {
	case f.events != nil:
		return f.events.Verdict(v)
	case f.Format == Text && f.Filter.lists():
		return f.listOne(f.out, v, search)
	}
	return f.printer.Show(v)
}

func (f *follower) conclude(times catalog.Times) (Result, error) {
	summary := &f.printer.Summary
	for _, s := range f.sources {
		if err := f.cover(summary, s, &f.Filter, times); err != nil {
			return Result{}, err
		}
	}
	return f.result(summary), nil
}
