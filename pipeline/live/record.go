package live

import (
	"context"
	"errors"
	"fmt"

	"tracekit/internal/record"
	"tracekit/pipeline"
)

// Record opens a watch that records in the ledger in dir, and shows observe what it
// covers. It fails unless the start is on disk: a run that left no trace could not
// be missed later. The caller closes the watch's Records after Run.
func Record(o Options, dir string, observe func(*record.Record)) (*Watch, error) {
	records, err := pipeline.OpenLedger(dir, o.Pipeline.Warn)
	if err != nil {
		return nil, errors.Join(err, o.Source.Close())
	}
	records.Observe(observe)
	o.Pipeline.Records = records
	w, err := Open(o)
	if err != nil {
		return nil, errors.Join(err, records.Close())
	}
	if err := records.Sync(context.Background()); err != nil {
		w.release()
		_ = records.Close() // it fails for the same cause
		return nil, fmt.Errorf("nothing was started: %w", err)
	}
	return w, nil
}
