// Package drill plays out attacks on a small fleet, with a real server on
// loopback, and reports what the fleet's defences made of them.
package drill

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"tracekit/fleet"
	"tracekit/fleet/mirror"
	"tracekit/signer/ledger"
)

const (
	honest  = `{"type":"verdict","verdict":{"id":"1","label":"CONFIRMED","reason":"command","summary":"make test"}}`
	damning = `{"type":"verdict","verdict":{"id":"2","label":"GAP","reason":"unreported","summary":"cat .ssh/id_ed25519"}}`
)

// An Outcome is what came of a rewritten history.
type Outcome struct {
	// Alone is the rewritten ledger's fault by itself. There is none, as its own
	// key signed it. Witnessed is its fault against the witness's checkpoint.
	Alone, Witnessed *ledger.Fault
	// Alarm is the collector's first.
	Alarm mirror.Alarm
	// Kept is set if the mirror still has the record that the host removed.
	Kept bool
}

// Caught reports whether the rewrite was good enough to pass on the host, and
// was exposed all the same.
func (o Outcome) Caught() bool {
	return o.Alone == nil && o.Witnessed != nil && o.Alarm.Kind == mirror.Fork && o.Kept
}

// RewriteHistory has a host ship a ledger with a GAP in it, and then, as root
// could, sign a longer one without that GAP with the same key. It works in the
// empty folder dir, needs no privileges, and fails when ctx ends.
func RewriteHistory(ctx context.Context, dir string) (o Outcome, err error) {
	home := filepath.Join(dir, "fleet")
	original, rewritten := filepath.Join(dir, "original"), filepath.Join(dir, "rewritten")
	key, err := write(original, honest)
	if err == nil {
		err = os.CopyFS(rewritten, os.DirFS(original))
	}
	if err != nil {
		return o, err
	}
	_, first := write(original, damning, honest)
	_, second := write(rewritten, honest, honest, honest)
	credentials, err := fleet.Enroll(home, "host", key)
	err = errors.Join(first, second, err, os.WriteFile(filepath.Join(dir, "host.creds"), credentials, 0o600))
	if err != nil {
		return o, err
	}
	if o.Alarm, err = shipAll(ctx, home, filepath.Join(dir, "host.creds"), original, rewritten); err != nil {
		return o, err
	}

	mirrored := filepath.Join(home, mirror.MirrorsDir, "host")
	cosigned, err := ledger.ReadCheckpoint(filepath.Join(mirrored, mirror.WitnessedFile))
	if err != nil {
		return o, err
	}
	alone, first := ledger.Verify(rewritten, key, ledger.VerifyOptions{})
	witnessed, second := ledger.Verify(rewritten, key, ledger.VerifyOptions{Kept: []ledger.Checkpoint{cosigned}})
	o.Alone, o.Witnessed = alone.Fault, witnessed.Fault
	err = ledger.Read(mirrored, 0, func(r ledger.Record) error {
		o.Kept = o.Kept || bytes.Equal(r.Data, []byte(damning))
		return nil
	})
	return o, errors.Join(first, second, err)
}

// write appends each record as a batch.
func write(dir string, records ...string) (ledger.PublicKey, error) {
	w, err := ledger.OpenWriter(dir, false)
	if err != nil {
		return ledger.PublicKey{}, err
	}
	for _, record := range records {
		var b ledger.Batch
		if err = b.Add("", []byte(record)); err == nil {
			_, err = w.Commit(&b)
		}
		if err != nil {
			break
		}
	}
	return w.Key().Public, errors.Join(err, w.Close())
}

// shipAll ships each ledger as the same host, and collects until an alarm.
func shipAll(ctx context.Context, home, credentials string, ledgers ...string) (alarm mirror.Alarm, err error) {
	server, err := fleet.Embed(home, "127.0.0.1:0")
	if err != nil {
		return alarm, err
	}
	defer server.Close()
	collecting, stop := context.WithCancel(ctx)
	defer stop()
	var shipping error
	err = fleet.Collect(collecting, fleet.CollectOptions{
		Dir: home, Servers: server.Address(),
		OnReady: func() {
			for ; len(ledgers) > 0 && shipping == nil; ledgers = ledgers[1:] {
				shipping = fleet.Ship(ctx, fleet.ShipOptions{
					Ledger: ledgers[0], Credentials: credentials, Servers: server.Address(), Once: true,
				})
			}
			if shipping != nil {
				stop()
			}
		},
		OnAlarm: func(a mirror.Alarm) {
			if alarm.Kind == "" {
				alarm = a
			}
			stop()
		},
	})
	if err = errors.Join(err, shipping); err == nil && alarm.Kind == "" {
		err = fmt.Errorf("the collector raised no alarm: %w", ctx.Err())
	}
	return alarm, err
}
