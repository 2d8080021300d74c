package service

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"tracekit/internal/record"
	"tracekit/reconcile"
	"tracekit/report"
	"tracekit/signer/ledger"
	"tracekit/systemd"
)

// A logger writes to the journal without holding up its caller. When the
// journal falls behind it drops lines, and says how many.
type logger struct {
	lines   chan func()
	dropped atomic.Int64
}

func newLogger() *logger {
	l := &logger{lines: make(chan func(), 1024)}
	go func() {
		for write := range l.lines {
			write()
			if n := l.dropped.Swap(0); n > 0 {
				systemd.Log(systemd.Warning, fmt.Sprintf("%d lines were not logged; the ledger is not affected", n), nil)
			}
		}
	}()
	return l
}

// close waits for the lines so far, unless nobody reads them.
func (l *logger) close() {
	written := make(chan struct{})
	go func() { l.lines <- func() { close(written) } }()
	select {
	case <-written:
	case <-time.After(5 * time.Second):
	}
}

// ready tells systemd and the log that the service is at work.
func (l *logger) ready(status string) {
	l.info(status)
	systemd.Ready(status)
}

func (l *logger) log(priority systemd.Priority, message string, fields map[string]string) {
	for name, value := range fields {
		if name != "CHECKPOINT" {
			fields[name] = report.Text(value)
		}
	}
	select {
	case l.lines <- func() { systemd.Log(priority, report.Text(message), fields) }:
	default:
		l.dropped.Add(1)
	}
}

func (l *logger) info(message string) { l.log(systemd.Info, message, nil) }

// warn logs an error, unless it is nil.
func (l *logger) warn(err error) {
	if err != nil {
		l.log(systemd.Error, err.Error(), nil)
	}
}

// verdict logs a masked verdict if it is a GAP or has findings.
func (l *logger) verdict(v *reconcile.Verdict) {
	fields := func(event string) map[string]string {
		return map[string]string{
			"EVENT": event, "ID": v.ID, "LABEL": string(v.Label), "REASON": string(v.Reason),
			"UID": strconv.Itoa(int(v.UID)), "AGENT": v.Agent, "SESSION": v.Session, "CALL": v.Call,
			"SAID": v.Said, "DID": v.Did,
		}
	}
	if v.Label == reconcile.Gap {
		message := fmt.Sprintf("GAP %s %s, uid %d: %.300s", v.Reason, v.ID, v.UID, cmp.Or(v.Summary, v.Did))
		l.log(systemd.Warning, message, fields("gap"))
	}
	for _, f := range v.Findings {
		finding := fields("finding")
		finding["RULE"], finding["SEVERITY"] = f.Rule, f.Severity
		l.log(systemd.Warning, fmt.Sprintf("finding %s in %s, uid %d: %.300s", f.Rule, v.ID, v.UID, f.Message), finding)
	}
}

func (l *logger) blind(b record.Blind) {
	from, to := b.From.Format(time.RFC3339), b.To.Format(time.RFC3339)
	fields := map[string]string{"EVENT": "blind", "FROM": from, "TO": to, "CAUSE": b.Cause}
	l.log(systemd.Warning, fmt.Sprintf("blind from %s to %s: %s", from, to, b.Cause), fields)
}

func (l *logger) checkpoint(c ledger.Checkpoint) {
	l.log(systemd.Info, fmt.Sprintf("checkpoint of %d records", c.Size), map[string]string{
		"EVENT": "checkpoint", "SIZE": strconv.FormatInt(c.Size, 10), "ROOT": hex.EncodeToString(c.Root[:]),
		"CHECKPOINT": string(c.Note),
	})
}
