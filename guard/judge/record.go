package judge

import (
	"tracekit/guard/content"
	"tracekit/guard/monitor"
)

// Topic indexes the policy and step records of a ledger. A receipt is stored
// with its session, so that a certificate has it.
const Topic = "guard"

const (
	typePolicy  = "policy"
	typeStep    = "step"
	typeReceipt = "receipt"

	// recordVersion changes when a monitor's meaning does.
	recordVersion = 1
)

// A policyRecord comes before the first step of a run: one judge's stream.
type policyRecord struct {
	Version int             `json:"version"`
	Run     string          `json:"run"`
	Events  []monitor.Event `json:"events"`
	Rules   []monitor.Rule  `json:"rules"`
}

// A stepRecord names the events that were matched before anything was masked,
// so a replay does not depend on the stored values.
type stepRecord struct {
	Run    string `json:"run"`
	Number int64  `json:"n"`
	monitor.Step
	Names []string `json:"events,omitempty"`
	// Flagged says that a receipt for the step's call precedes it.
	Flagged bool                `json:"flagged,omitempty"`
	Broke   []monitor.Violation `json:"broke,omitempty"`
}

type receiptRecord struct {
	Session string `json:"session"`
	Call    string `json:"call"`
	*content.Receipt
}

func (j *Judge) store(violations []monitor.Violation, flagged bool) {
	j.stored++
	if j.stored == 1 {
		_ = j.records.Other(typePolicy, Topic, policyRecord{recordVersion, j.run, j.policy.Events, j.policy.Monitors()})
	}
	r := stepRecord{Run: j.run, Number: j.stored, Step: j.step, Flagged: flagged, Broke: violations}
	for i, e := range j.policy.Events {
		if j.step.Events>>i&1 != 0 {
			r.Names = append(r.Names, e.Name)
		}
	}
	_ = j.records.Other(typeStep, Topic, &r)
}
