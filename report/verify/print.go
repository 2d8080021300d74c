package verify

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"tracekit/fleet/mirror"
	"tracekit/report"
	"tracekit/signer/session"
)

// A printer prints results, and keeps the gravest exit status.
type printer struct {
	out    io.Writer
	json   bool
	status report.Status
	err    error
}

// An outcome begins each result in JSON.
type outcome struct {
	Host     string `json:"host,omitempty"`
	Verified bool   `json:"verified"`
	Error    string `json:"error,omitempty"`
}

// raise relies on the order of the statuses: 1 is graver than 2, and 2 than 3.
func (p *printer) raise(status report.Status) { p.status = min(cmp.Or(p.status, status), status) }

func (p *printer) line(format string, args ...any) {
	if !p.json {
		_, err := fmt.Fprintln(p.out, report.Text(fmt.Sprintf(format, args...)))
		p.err = cmp.Or(p.err, err)
	}
}

func (p *printer) encode(result any) {
	if p.json {
		p.err = cmp.Or(p.err, json.NewEncoder(p.out).Encode(result))
	}
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func (p *printer) ledger(host string, r mirror.Result, kept int) {
	p.encode(struct {
		outcome
		mirror.Result
	}{outcome{Host: host, Verified: r.Sound()}, r})
	if host != "" {
		host += ": "
	}
	records := max(r.Head.Size-r.First, 0)
	switch {
	case r.Fault != nil:
		p.line("%sFAILED: %v", host, r.Fault)
		if records > 0 && r.Fault.Record >= r.Head.Size {
			p.line("  The records before record %d are as they were signed.", r.Head.Size)
		}
	case !r.Sound():
		p.line("%sFAILED: the collector caught this host; its mirror keeps %d sound records", host, records)
	default:
		p.line("%sOK: %d records verified, the last signed at %s", host, records, stamp(r.Head.Time))
		p.details(r, kept)
	}
	if !r.Sound() {
		p.raise(report.StatusGap)
	}
	for _, reach := range r.Witnessed {
		if reach.Records == 0 {
			p.line("  The witness %s vouches for no record.", reach.Witness)
			if r.Head.Size > 0 {
				p.raise(report.StatusUnchecked)
			}
		} else {
			p.line("  The witness %s vouches up to record %d, as of %s.", reach.Witness, reach.Records-1, stamp(reach.Time))
		}
	}
	for _, alarm := range r.Alarms {
		p.line("  Alarm at %s, %s: %s", stamp(alarm.Time), alarm.Kind, alarm.Message)
		p.raise(report.StatusUnchecked)
	}
}

func (p *printer) details(r mirror.Result, kept int) {
	if r.First > 0 {
		p.line("  The %d records before them were pruned.", r.First)
	}
	if r.Embedded > 0 {
		p.line("  %d were signed by an embedded signer, whose key the user who ran it can read.", r.Embedded)
	}
	if r.Rotations > 0 {
		p.line("  Key rotations: %d.", r.Rotations)
	}
	if r.Unsigned > 0 {
		p.line("  Not verified: %d unsigned lines at the end, from a write that was interrupted or is under way.", r.Unsigned)
	}
	if r.Cosigned && len(r.Witnessed) == 0 {
		p.line("  Give --witness FILE to see how far its witness vouches.")
	}
	if kept > 0 {
		p.line("  The ledger contains each checkpoint that you gave.")
	}
}

func (p *printer) unchecked(host string, status report.Status, err error) {
	p.encode(outcome{Host: host, Error: err.Error()})
	p.line("%s: NOT CHECKED: %v", host, err)
	p.raise(status)
}

func (p *printer) certificate(r session.Result) {
	p.encode(struct {
		outcome
		session.Result
	}{outcome{Verified: r.Fault == nil}, r})
	if r.Fault != nil {
		p.line("FAILED: %v", r.Fault)
		p.raise(report.StatusGap)
		return
	}
	p.line("OK: all %d records of session %q verified, as of %s", r.Records, r.Session, stamp(r.Head.Time))
	if r.Pruned > 0 {
		p.line("  The ledger's first %d records were pruned; any of the session's among them are not here.", r.Pruned)
	}
	if r.Head.Embedded {
		p.line("  The signer was embedded: the user who ran it can read its key.")
	}
}
