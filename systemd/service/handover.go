package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"tracekit/internal/atomicfile"
	"tracekit/internal/record"
	"tracekit/pipeline/live"
	"tracekit/pipeline/recovery"
	"tracekit/signer"
	"tracekit/signer/ledger"
)

const (
	// author tells the service's records from those of others who use the signer.
	author = "s"
	// maxSalvages is how many starts may try to judge what one killed watch left.
	maxSalvages = 3
)

// A handover is a milestone of one watch, as the next finds it.
type handover struct {
	// From is at most the index of the first record after the milestone.
	From int64 `json:"from"`
	// Stopped is set when the watch ended there, with every action settled.
	Stopped bool `json:"stopped"`
	recovery.Milestone
}

func (s *stateFile) handoverPath() string {
	return filepath.Join(filepath.Dir(s.file.Name()), "handover.json")
}

func (s *stateFile) saveHandover(h *handover) error {
	data, err := json.Marshal(h)
	if err != nil {
		return err
	}
	return atomicfile.Write(s.handoverPath(), data, 0o600)
}

// predecessor returns the last watch and its handover, or nil if there was none.
func (s *stateFile) predecessor(socket string) (*recovery.Predecessor, *handover, error) {
	last, h := s.last, new(handover)
	if last.Stored.IsZero() {
		return nil, nil, nil
	}
	data, err := os.ReadFile(s.handoverPath())
	if err = cmp.Or(err, json.Unmarshal(data, h)); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", s.handoverPath(), err)
	}
	p := &recovery.Predecessor{Milestone: h.Milestone}
	switch {
	case h.Stopped && last.Stored.After(h.Time):
		return nil, nil, fmt.Errorf("%s is out of date", s.handoverPath())
	case h.Stopped:
		return p, h, nil
	case last.Salvages >= maxSalvages:
		return nil, nil, errors.New("several starts have failed to judge them")
	case !last.Unstored:
		p.Freed, p.FreedBefore = last.Stored, last.Before
	}
	p.Records = func(fn func(ledger.Record) error) error {
		return signer.Recall(context.Background(), socket, author, h.From, fn)
	}
	last.Salvages++
	_ = s.write(last) // only a guard against failing in the same way at every start
	return p, h, nil
}

// begin starts a watch where the last one ended, and stores what was missed in
// between. It returns the watch's first two milestones.
func (s *service) begin(o live.Options, socket string, from int64) (w *live.Watch, first milestones, err error) {
	last := s.state.last
	var unjudged error
	o.Predecessor, first.older, unjudged = s.state.predecessor(socket)
	if w, err = live.Open(o); err != nil {
		return nil, first, err
	}
	admit := func(blind record.Blind) {
		s.log.blind(blind)
		_ = w.Records.Blind(blind) // the pipeline meets the same error
	}
	if blind, ok := last.blind(o.Source.Resumed(), o.Source.Watermark(), w.Config.Users); ok {
		admit(blind)
	}
	seamless, err := w.Salvage()
	if failure := cmp.Or(unjudged, err); failure != nil {
		cause := "actions that were unsettled when the service ended have no verdict: " + failure.Error()
		admit(record.Blind{From: last.Stored, To: last.Stored, Cause: cause})
	}
	first.newer = &handover{From: from, Milestone: w.Handover.First()}
	if !seamless {
		first.older = first.newer
	}
	return w, first, nil
}

// milestones are the last two of a watch.
type milestones struct{ older, newer *handover }
