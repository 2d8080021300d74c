// Package verify checks a ledger, a fleet's mirrors or a certificate against
// keys that the person gives, and says how far each is as it was signed.
package verify

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"golang.org/x/mod/sumdb/note"

	"tracekit/fleet/mirror"
	"tracekit/report"
	"tracekit/report/query"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
)

// Options name the files to trust.
type Options struct {
	// Key is a public key, or for a fleet a folder of HOST.pub files.
	Key                    string
	Checkpoints, Witnesses []string
	// Checks makes those to run over the records of each ledger or certificate, beyond their signatures.
	Checks func() []ledger.Check
	JSON   bool
}

// Run verifies what is at path, prints each result, and returns the gravest status.
func Run(w io.Writer, path string, o Options) (report.Status, error) {
	p := &printer{out: w, json: o.JSON}
	err := o.verify(p, path)
	return p.status, errors.Join(err, p.err)
}

func (o *Options) verify(p *printer, path string) error {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return o.certificate(p, path)
	}
	var witnesses []note.Verifier
	for _, path := range o.Witnesses {
		witness, err := mirror.ReadWitnessKey(path)
		if err != nil {
			return err
		}
		witnesses = append(witnesses, witness)
	}
	hosts, err := mirror.Hosts(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(o.Key)
	emptyFleet := err == nil && info.IsDir() && !ledger.Exists(path)
	if len(hosts) > 0 || emptyFleet {
		return o.fleet(p, hosts, witnesses)
	}
	key, err := ledger.ReadPublicKey(o.Key)
	if err != nil {
		return err
	}
	options := ledger.VerifyOptions{Checks: o.Checks()}
	for _, path := range o.Checkpoints {
		kept, err := ledger.ReadCheckpoint(path)
		if err != nil {
			return err
		}
		options.Kept = append(options.Kept, kept)
	}
	result, err := mirror.Verify(path, key, witnesses, options)
	if err == nil {
		p.ledger("", result, len(options.Kept))
		for _, other := range query.Ledgers(path)[1:] {
			p.line("  Not verified: %s, which another run wrote under a key of its own.", other)
		}
	}
	return err
}

func (o *Options) certificate(p *printer, path string) error {
	if len(o.Checkpoints)+len(o.Witnesses) > 0 {
		return errors.New("--checkpoint and --witness apply to a ledger, not to a certificate")
	}
	key, err := ledger.ReadPublicKey(o.Key)
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	result, err := session.Verify(file, key, o.Checks()...)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if result.Fault != nil {
		result.Fault.File = path
	}
	p.certificate(result)
	return nil
}

func (o *Options) fleet(p *printer, hosts []mirror.Host, witnesses []note.Verifier) error {
	if len(o.Checkpoints) > 0 {
		return errors.New("--checkpoint applies to one ledger: name that host's mirror with --ledger")
	}
	keys, err := mirror.Enrolled(o.Key)
	if err != nil {
		return fmt.Errorf("for a folder of ledgers, --key names a folder of HOST.pub files: %w", err)
	}
	if len(hosts)+len(keys) == 0 {
		return fmt.Errorf("there are no mirrors, and %s has no HOST.pub files", o.Key)
	}
	for _, host := range hosts {
		path, enrolled := keys[host.Name]
		delete(keys, host.Name)
		if !enrolled {
			p.unchecked(host.Name, report.StatusFailed, fmt.Errorf("%s has no key of this host", o.Key))
			continue
		}
		var result mirror.Result
		key, err := ledger.ReadPublicKey(path)
		if err == nil {
			result, err = mirror.Verify(host.Dir, key, witnesses, ledger.VerifyOptions{Checks: o.Checks()})
		}
		switch {
		case errors.Is(err, ledger.ErrNotLedger) && result.Sound():
			p.unchecked(host.Name, report.StatusUnchecked, errors.New("it has shipped nothing"))
		case err != nil && result.Sound():
			p.unchecked(host.Name, report.StatusFailed, err)
		default:
			p.ledger(host.Name, result, 0)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		p.unchecked(name, report.StatusUnchecked, errors.New("it has no mirror here"))
	}
	return nil
}
