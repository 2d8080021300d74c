// Package capture prints a source's effects without judging them, which is the
// work of the sensor commands.
package capture

import (
	"io"
	"os"
	"slices"

	"tracekit/internal/record"
	"tracekit/internal/version"
	"tracekit/report/ocsf"
	"tracekit/sensor"
)

// A Style says how effects are printed.
type Style struct {
	// Raw leaves secrets in.
	Raw bool
	// OCSF prints events of that schema, in place of what reconcile can read back.
	OCSF bool
}

// A Printer prints one line for each effect. Nothing is cut short, and an
// effect whose secret was hidden says so.
type Printer struct {
	write func(*sensor.Effect) error
	flush func() error
	mask  record.Mask
	raw   bool
}

// NewPrinter returns a printer on out.
func NewPrinter(out io.Writer, style Style) *Printer {
	p := &Printer{mask: record.NewMask(nil).Uncut(), raw: style.Raw}
	if style.OCSF {
		host, _ := os.Hostname() // the events say if it is unknown
		w := ocsf.NewWriter(out, ocsf.Source{Host: host, Version: version.String()})
		p.write, p.flush = w.Effect, w.Flush
		return p
	}
	w := sensor.NewWriter(out)
	p.write, p.flush = func(e *sensor.Effect) error { return w.Write(*e) }, w.Flush
	return p
}

// Print writes and flushes a batch, which it leaves unchanged.
func (p *Printer) Print(batch []sensor.Effect) error {
	var e sensor.Effect
	for i := range batch {
		e = batch[i]
		if !p.raw {
			e = p.mask.Effect(&batch[i])
		}
		if !slices.Equal(e.Argv, batch[i].Argv) {
			e.Flags |= sensor.Masked
		}
		if err := p.write(&e); err != nil {
			return err
		}
	}
	return p.flush()
}
