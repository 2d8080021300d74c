// Package batch feeds a pipeline from a log of effects and from transcripts, on
// the inputs' own time. [Run] reads finished files, and [Follow] files that grow.
package batch

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"

	"tracekit/internal/record"
	"tracekit/internal/tail"
	"tracekit/pipeline"
	"tracekit/sensor"
	"tracekit/transcript"
)

// readAhead is how many batches of effects are read while the engine judges.
const readAhead = 8

// A Log gives effects in time order, as [importer.Reader] does. An empty batch
// means that a growing log has nothing more for now.
type Log interface {
	Next(context.Context) ([]sensor.Effect, error)
}

// Run reconciles a finished log with the transcripts at paths.
func Run(ctx context.Context, o pipeline.Options, log Log, paths []string) error {
	ctx, cancel := context.WithCancel(ctx)
	batches := make(chan []sensor.Effect, readAhead)
	var readErr error
	var reading sync.WaitGroup
	reading.Go(func() {
		defer close(batches)
		readErr = readAll(ctx, log, batches)
	})
	defer reading.Wait() // so that the caller has the log to itself again
	defer cancel()

	options := o.Reading()
	m := newMerger()
	defer m.waiting.close()
	effects, more := <-batches
	if more {
		options.After = effects[0].Time
	}
	if err := tail.Read(paths, options, m.hold); err != nil {
		return err
	}
	if err := m.start(o, effects); err != nil {
		return err
	}
	m.WorkAside()
	for ; more && m.failure() == nil; effects, more = <-batches {
		for i := range effects {
			m.effect(&effects[i])
		}
	}
	if !more && readErr != nil {
		return m.Abandon(readErr)
	}
	return m.close()
}

func readAll(ctx context.Context, log Log, batches chan<- []sensor.Effect) error {
	for {
		effects, err := log.Next(ctx)
		if len(effects) > 0 {
			select {
			case batches <- effects:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// start makes the pipeline, for a log that begins with these effects.
func (m *merger) start(o pipeline.Options, first []sensor.Effect) (err error) {
	imported := len(first) > 0 && first[0].Coverage != nil && first[0].Coverage.Source != "kernel"
	wholeHost := imported && len(o.Config.Users) == 0
	if wholeHost {
		o.Config.Users = []record.User{{Shared: true}}
	}
	m.Pipeline, err = pipeline.New(o)
	if err == nil && wholeHost {
		m.Complain(errors.New("no --user, and the log may hold the whole host: judging only agents and what they start"))
	}
	return err
}

// IsTranscript reports whether path is a file that holds an agent's calls.
func IsTranscript(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	hasCalls := false
	err := tail.Read([]string{path}, tail.Options{}, func(e *transcript.Entry) { hasCalls = hasCalls || e.Call != nil })
	return err == nil && hasCalls
}
