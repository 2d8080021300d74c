package recovery

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"tracekit/internal/record"
	"tracekit/sensor"
	"tracekit/signer/ledger"
)

const (
	// MilestoneEvery is longer than an action goes without some verdict. After a
	// kill, what came since the last milestone but one is judged again.
	MilestoneEvery = 90 * time.Second
	// trailPrefix and a run's id name its trail, in its ledger's folder.
	trailPrefix = "unfinished-"
)

// A Trail is a file that says how to judge what a run has stored, should it not
// finish. The run holds a lock on it, and removes it once its stop is on disk.
type Trail struct {
	file *os.File
	// saved is on disk, and newer is the milestone that will replace it.
	saved, newer trailFile
}

type trailFile struct {
	Start    record.Start    `json:"start"`
	Config   record.Config   `json:"config"`
	Coverage sensor.Coverage `json:"coverage"`
	// From is at most the index of the first record after the milestone.
	From      int64     `json:"from"`
	Milestone Milestone `json:"milestone"`
}

// LeaveTrail starts the trail of the run that h belongs to, which records in dir.
// Call it before the first effect.
func LeaveTrail(dir string, h *Handover, coverage sensor.Coverage) (*Trail, error) {
	head, err := ledger.Head(dir)
	if err != nil {
		return nil, err
	}
	p := h.pipeline
	file, err := os.OpenFile(filepath.Join(dir, trailPrefix+p.Start.Run), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	start := record.Start{Run: p.Start.Run, Mode: p.Start.Mode}
	start.Host, _ = os.Hostname()
	t := &Trail{file: file}
	t.saved = trailFile{Start: start, Config: p.Config, Coverage: coverage, From: head.Size, Milestone: h.First()}
	t.newer = t.saved
	if err := cmp.Or(unix.Flock(int(file.Fd()), unix.LOCK_EX), t.save()); err != nil {
		return nil, errors.Join(err, t.Close(true))
	}
	return t, nil
}

// Advance takes a new milestone if one is due. The pipeline has every effect up to now.
func (t *Trail) Advance(h *Handover, now time.Time) error {
	if now.Sub(t.newer.Milestone.Time) < MilestoneEvery || h.pipeline.Records.Behind() {
		return nil
	}
	t.saved, t.newer.Milestone = t.newer, h.Milestone(now)
	head, err := ledger.Head(filepath.Dir(t.file.Name()))
	if err == nil {
		t.newer.From = head.Size
	}
	return cmp.Or(err, t.save())
}

// save writes in place, to keep the lock. A reader ignores what follows the JSON.
func (t *Trail) save() error {
	data, err := json.Marshal(t.saved)
	if err == nil {
		_, err = t.file.WriteAt(data, 0)
	}
	return err
}

// Close removes the trail of a run that has finished, and leaves any other to [Finish].
func (t *Trail) Close(finished bool) error {
	defer t.file.Close()
	if finished {
		return os.Remove(t.file.Name())
	}
	return nil
}
