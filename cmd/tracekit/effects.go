package main

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"tracekit/internal/record"
	"tracekit/internal/redact"
	"tracekit/sensor"
)

func addRawFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("raw", false, "print secrets too, so that reconcile can match a command that holds one")
}

// An effectPrinter prints effects as JSON Lines that reconcile can read back:
// nothing is cut short, and an effect whose secret was hidden says so.
type effectPrinter struct {
	out  *sensor.Writer
	mask record.Mask
	raw  bool
}

func newEffectPrinter(out io.Writer, raw bool) *effectPrinter {
	return &effectPrinter{sensor.NewWriter(out), record.Mask{Redactor: redact.Whole()}, raw}
}

// print writes and flushes a batch, which it leaves unchanged.
func (p *effectPrinter) print(batch []sensor.Effect) error {
	for i := range batch {
		e := batch[i]
		if !p.raw {
			if e = p.mask.Effect(&batch[i]); !slices.Equal(e.Argv, batch[i].Argv) {
				e.Flags |= sensor.Masked
			}
		}
		if err := p.out.Write(e); err != nil {
			return err
		}
	}
	return p.out.Flush()
}
