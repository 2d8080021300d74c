package query

import (
	"fmt"
	"io"
	"time"

	"tracekit/signer/ledger"
)

// Pruned says what was pruned of one ledger, or would be.
type Pruned struct {
	ledger.Pruning
	Dir string `json:"ledger"`
	// Damage is all that the ledger had before.
	Damage []ledger.Damage `json:"damage,omitempty"`
}

// Prune deletes the segments that were complete before a time from each of the
// [Ledgers] of dir, and tells done. Damage does not stop it, as pruning is how a
// ledger is rid of it. What was pruned counts as not checked ever after.
func Prune(dir string, before time.Time, dryRun bool, done func(Pruned) error) error {
	return withReader(io.Discard, dir, Request{}, func(r *reader, _ io.Writer) error {
		for _, s := range r.sources {
			plan, err := ledger.PlanPruning(s.Dir, before)
			if err == nil && !dryRun && plan.Segments > 0 {
				err = s.prune(plan)
			}
			if err == nil {
				err = done(Pruned{plan, s.Dir, s.Damage})
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *source) prune(plan ledger.Pruning) error {
	key, err := ledger.ReadPrivateKey(s.Dir)
	if err != nil {
		return fmt.Errorf("pruning needs the ledger's private key: %w", err)
	}
	return plan.Do(key)
}
