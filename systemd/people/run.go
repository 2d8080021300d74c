package people

import (
	"errors"

	"tracekit/internal/config"
	"tracekit/pipeline/run"
	"tracekit/pipeline/taints"
)

// Prepare sees to a job's sensor, ledger and taints. A service that watches the caller
// lends the sensor. It has a record of its own, so then the job stores nothing unless
// it names another ledger. If that service is down, the job is on its own.
func Prepare(job *run.Job) error {
	if config.Watching() == nil {
		job.Options.Taints = taints.OfLedger(job.Ledger)
		return nil
	}
	conn, err := Dial(Request{Sensor: true})
	if err != nil && !errors.Is(err, ErrNoService) {
		return err
	}
	if err == nil {
		job.Lender = conn
	}
	switch system := config.BehindService(job.Ledger); {
	case system && err == nil:
		job.Ledger, job.Options.Tainted = "", conn.Admitted.Tainted
		return nil
	case system:
		job.Ledger = config.OwnLedger()
		job.Options.Warn(errors.New("the service is not running, so this run records in " + job.Ledger))
	}
	job.Options.Taints = taints.OfLedger(job.Ledger)
	return nil
}
