package fleet

import (
	"errors"
	"fmt"
	"time"

	cosign "github.com/transparency-dev/formats/note"
	"golang.org/x/mod/sumdb/note"

	"tracekit/fleet/mirror"
	"tracekit/signer/ledger"
)

// Prune deletes from each mirror the segments that were complete before a time,
// on the witness's signature, and tells done. It leaves unsound mirrors whole.
func Prune(dir string, before time.Time, dryRun bool, done func(host string, plan ledger.Pruning)) error {
	witness, err := readWitness(dir)
	if err != nil {
		return err
	}
	hosts, err := mirror.Hosts(dir)
	for _, host := range hosts {
		plan, failed := ledger.PlanPruning(host.Dir, before)
		if failed == nil && plan.Segments > 0 && !dryRun {
			failed = pruneMirror(dir, host, plan, witness)
		}
		if failed == nil {
			done(host.Name, plan)
		} else if !errors.Is(failed, ledger.ErrNotLedger) {
			err = errors.Join(err, fmt.Errorf("%s: %w", host.Name, failed))
		}
	}
	return err
}

func pruneMirror(dir string, host mirror.Host, plan ledger.Pruning, witness *cosign.Signer) error {
	key, err := ledger.ReadPublicKey(keyPath(dir, host.Name))
	if err != nil {
		return err
	}
	result, err := mirror.Verify(host.Dir, key, []note.Verifier{witness.Verifier()}, ledger.VerifyOptions{})
	if err != nil {
		return err
	}
	if !result.Sound() {
		return errors.New("left whole, as it does not verify")
	}
	return plan.Do(witness)
}
