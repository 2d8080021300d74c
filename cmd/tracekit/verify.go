package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/mod/sumdb/note"

	"tracekit/fleet/mirror"
	"tracekit/signer/ledger"
	"tracekit/signer/session"
)

func init() { commands = append(commands, newVerifyCommand) }

// recordChecks make the checks that verify runs over the records of each
// ledger or certificate, beyond their signatures.
var recordChecks []func() ledger.Check

func newRecordChecks() (checks []ledger.Check) {
	for _, newCheck := range recordChecks {
		checks = append(checks, newCheck())
	}
	return checks
}

type verifyFlags struct {
	key                    string
	checkpoints, witnesses []string
}

func newVerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [--ledger DIR | CERTIFICATE] --key FILE",
		Short: "Check that a ledger or a certificate is as it was signed",
		Long: `Verify checks every record against the public key that you give, and names the
first that was changed, removed, inserted or moved. It trusts no key that it
finds by itself: use a copy of key.pub that the watched host cannot change.

Whoever holds the private key can roll a ledger back or rewrite it. That shows
against a checkpoint kept elsewhere: a copy of DIR/checkpoint, one from the
journal, or a fleet witness's.

Exit status: 0 verified, 1 not verified, 2 could not check, 3 a witness vouches
for nothing, or a fleet's host is silent, has a gap or has no mirror here.`,
		Example: `  tracekit verify --ledger ledger --key ledger/key.pub
  tracekit verify --ledger ledger --key key.pub --checkpoint yesterday.txt
  tracekit verify session.jsonl --key key.pub
  tracekit verify --ledger fleet --key fleet/hosts --witness fleet/witness.pub`,
		Args: cobra.MaximumNArgs(1),
	}
	var flags verifyFlags
	dir, output := addLedgerFlag(cmd), addOutputFlags(cmd)
	cmd.Flags().StringVar(&flags.key, "key", "", "trust the public key in `FILE`; for a fleet, a folder of HOST.pub files")
	cmd.Flags().StringArrayVar(&flags.checkpoints, "checkpoint", nil, "require the ledger to contain the checkpoint in `FILE` (repeats)")
	cmd.Flags().StringArrayVar(&flags.witnesses, "witness", nil, "say how far the witness with the public key in `FILE` vouches (repeats)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 && cmd.Flags().Changed("ledger") {
			return errors.New("give a certificate or --ledger, not both")
		} else if len(args) == 1 {
			*dir = args[0]
		}
		if flags.key == "" {
			return fmt.Errorf("verify trusts only a key that you give: add --key FILE, with your copy of the ledger's %s", ledger.PublicKeyFile)
		}
		if err := spare(output.path, slices.Concat([]string{*dir, flags.key}, flags.checkpoints, flags.witnesses)...); err != nil {
			return err
		}
		out, err := output.open()
		if err != nil {
			return err
		}
		p := &verifyPrinter{out: out, json: output.json}
		if err = errors.Join(flags.verify(p, *dir), p.err, out.Close()); err == nil && p.status != 0 {
			return p.status
		}
		return err
	}
	return cmd
}

func (f *verifyFlags) verify(p *verifyPrinter, path string) error {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return f.verifyCertificate(p, path)
	}
	var witnesses []note.Verifier
	for _, path := range f.witnesses {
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
	if info, err := os.Stat(f.key); len(hosts) > 0 || err == nil && info.IsDir() && !ledger.Exists(path) {
		return f.verifyFleet(p, hosts, witnesses)
	}
	key, err := ledger.ReadPublicKey(f.key)
	if err != nil {
		return err
	}
	options := ledger.VerifyOptions{Checks: newRecordChecks()}
	for _, path := range f.checkpoints {
		kept, err := ledger.ReadCheckpoint(path)
		if err != nil {
			return err
		}
		options.Kept = append(options.Kept, kept)
	}
	result, err := mirror.Verify(path, key, witnesses, options)
	if err == nil {
		p.ledger("", result, len(options.Kept))
	}
	return err
}

func (f *verifyFlags) verifyCertificate(p *verifyPrinter, path string) error {
	if len(f.checkpoints)+len(f.witnesses) > 0 {
		return errors.New("--checkpoint and --witness apply to a ledger, not to a certificate")
	}
	key, err := ledger.ReadPublicKey(f.key)
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	result, err := session.Verify(file, key, newRecordChecks()...)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if result.Fault != nil {
		result.Fault.File = path
	}
	p.certificate(result)
	return nil
}

func (f *verifyFlags) verifyFleet(p *verifyPrinter, hosts []mirror.Host, witnesses []note.Verifier) error {
	if len(f.checkpoints) > 0 {
		return errors.New("--checkpoint applies to one ledger: name that host's mirror with --ledger")
	}
	keys, err := mirror.Enrolled(f.key)
	if err != nil {
		return fmt.Errorf("for a folder of ledgers, --key names a folder of HOST.pub files: %w", err)
	}
	if len(hosts)+len(keys) == 0 {
		return fmt.Errorf("there are no mirrors, and %s has no HOST.pub files", f.key)
	}
	for _, host := range hosts {
		path, enrolled := keys[host.Name]
		delete(keys, host.Name)
		if !enrolled {
			p.unchecked(host.Name, exitFailed, fmt.Errorf("%s has no key of this host", f.key))
			continue
		}
		var result mirror.Result
		key, err := ledger.ReadPublicKey(path)
		if err == nil {
			result, err = mirror.Verify(host.Dir, key, witnesses, ledger.VerifyOptions{Checks: newRecordChecks()})
		}
		if errors.Is(err, ledger.ErrNotLedger) && result.Sound() {
			p.unchecked(host.Name, exitUnevaluable, errors.New("it has shipped nothing"))
		} else if err != nil && result.Sound() {
			p.unchecked(host.Name, exitFailed, err)
		} else {
			p.ledger(host.Name, result, 0)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		p.unchecked(name, exitUnevaluable, errors.New("it has no mirror here"))
	}
	return nil
}
