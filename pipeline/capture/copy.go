package capture

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"tracekit/internal/record"
	"tracekit/pipeline"
	"tracekit/pipeline/places"
	"tracekit/sensor"
	"tracekit/sensor/importer"
)

// A Source gives effects as they happen, and io.EOF once it is stopped.
type Source interface {
	Read([]sensor.Effect) (int, error)
}

// Record prints a source's effects until it is stopped.
func Record(source Source, finder *places.Finder, printer *Printer) error {
	buf := make([]sensor.Effect, 1024)
	for {
		n, err := source.Read(buf)
		if errors.Is(err, io.EOF) {
			return nil
		}
		for i := range n {
			finder.Amend(&buf[i])
		}
		if err = errors.Join(err, printer.Print(buf[:n])); err != nil {
			return err
		}
	}
}

// An Import prints the effects of some logs, and stores them.
type Import struct {
	Files   []string
	Reader  *importer.Reader
	Printer *Printer
	// Records is closed by Run.
	Records *record.Writer
	// Follow says that the logs have no end, so that to be interrupted is no error.
	Follow bool
}

// Run works until the logs end or ctx does.
func (m Import) Run(ctx context.Context) error {
	start := record.Start{Mode: "sensor import", Time: time.Now(), Boot: pipeline.BootID()}
	start.Host, _ = os.Hostname()
	err := cmp.Or(m.Records.Start(start), m.Records.Config(record.Config{Time: start.Time, Inputs: m.Files}))
	if err == nil {
		err = m.copy(ctx)
	}
	stop := record.Stop{Time: time.Now()}
	if err != nil {
		stop.Error = err.Error()
	}
	err = cmp.Or(err, m.Records.Stop(stop), m.Records.Close())
	if err == nil && m.Records.Lost() {
		return errors.New("the signer did not take every effect, so the ledger is not complete")
	}
	return err
}

func (m Import) copy(ctx context.Context) error {
	for {
		batch, err := m.Reader.Next(ctx)
		interrupted := err != nil && ctx.Err() != nil
		switch {
		case errors.Is(err, io.EOF), interrupted && m.Follow:
			return nil
		case interrupted:
			return errors.New("interrupted before the end of the log")
		case err != nil:
			return err
		}
		for i := range batch {
			if err := m.Records.Effect(&batch[i], ""); err != nil {
				return err
			}
		}
		if err := m.Printer.Print(batch); err != nil {
			return err
		}
	}
}
