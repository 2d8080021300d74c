package query

import (
	"io"

	"tracekit/internal/record"
	"tracekit/internal/version"
	"tracekit/reconcile"
	"tracekit/report/ocsf"
	"tracekit/sensor"
)

func newOCSF(w io.Writer) *ocsf.Writer {
	return ocsf.NewWriter(w, ocsf.Source{Version: version.String()})
}

// hostName returns the name of the host that wrote the ledger.
func (s *source) hostName() (name string) {
	s.States(func(r *record.Record) {
		if r.Start != nil {
			name = r.Start.Host
		}
	})
	return name
}

// printOCSF writes the findings of the picked actions, and then their effects.
func (r *reader) printOCSF(w io.Writer, found *findings) error {
	events := newOCSF(w)
	for _, s := range r.sources {
		events.Source.Host = s.hostName()
		var roots []string
		err := found.picked[s].verdicts(s, func(_ located, v *reconcile.Verdict) error {
			roots = append(roots, v.Roots...)
			return events.Verdict(v)
		})
		if err != nil {
			return err
		}
		err = s.effectsOf(roots, found.picked[s].times(), func(_ string, fx *sensor.Effect) {
			_ = events.Effect(fx) // Flush meets the same error
		})
		if err != nil {
			return err
		}
	}
	// A SIEM learns of what was not checked as it does of a sensor's loss.
	for _, u := range found.Unchecked() {
		_ = events.Effect(u.Loss())
	}
	return events.Flush()
}
