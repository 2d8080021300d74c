package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"tracekit/internal/config"
	"tracekit/internal/record"
	"tracekit/pipeline"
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
	pipeline.Milestone
}

func (s *stateFile) handoverPath() string {
	return filepath.Join(filepath.Dir(s.file.Name()), "handover.json")
}

func (s *stateFile) saveHandover(h *handover) error {
	data, err := json.Marshal(h)
	if err != nil {
		return err
	}
	return config.WriteFile(s.handoverPath(), data, 0o600)
}

// predecessor returns the last watch and its handover, or nil if there was none.
func (s *stateFile) predecessor(ctx context.Context, socket string) (*pipeline.Predecessor, *handover, error) {
	last, h := s.last, new(handover)
	if last.Stored.IsZero() {
		return nil, nil, nil
	}
	data, err := os.ReadFile(s.handoverPath())
	if err = cmp.Or(err, json.Unmarshal(data, h)); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", s.handoverPath(), err)
	}
	p := &pipeline.Predecessor{Milestone: h.Milestone}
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
	p.Records = func(fn func(ledger.Record) error) error { return signer.Recall(ctx, socket, author, h.From, fn) }
	last.Salvages++
	_ = s.write(last) // only a guard against failing in the same way at every start
	return p, h, nil
}

// begin starts a watch where the last one ended, and stores what was missed in
// between. It returns the watch's first two milestones.
func (s *service) begin(ctx context.Context, o pipeline.Options, settings *Settings, from int64) (live *pipeline.Live, older, newer *handover, err error) {
	last := s.state.last
	var unjudged error
	o.Predecessor, older, unjudged = s.state.predecessor(context.WithoutCancel(ctx), settings.Paths.SignerSocket)
	if live, err = pipeline.OpenLive(o, settings.scope(), settings.Accounts, nil); err != nil {
		return nil, nil, nil, err
	}
	admit := func(blind record.Blind) {
		s.log.blind(blind)
		_ = o.Records.Blind(blind) // the pipeline meets the same error
	}
	if blind, ok := last.blind(live.Sensor.Resumed(), live.Sensor.Watermark()); ok {
		admit(blind)
	}
	live.Ready()
	seamless, err := live.Salvage()
	if err = cmp.Or(unjudged, err); err != nil {
		admit(record.Blind{From: last.Stored, To: last.Stored, Cause: "actions that were unsettled when the service ended have no verdict: " + err.Error()})
	}
	if newer = (&handover{From: from, Milestone: live.FirstMilestone()}); !seamless {
		older = newer
	}
	return live, older, newer, nil
}
