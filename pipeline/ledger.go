package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"tracekit/internal/config"
	"tracekit/internal/record"
	"tracekit/signer"
	"tracekit/signer/ledger"
)

// OpenLedger opens the ledger in dir for writing; with no dir, nothing is
// stored. The default ledger is written through the system signer if there is
// one, and is never a reason to wait for another tracekit.
func OpenLedger(dir string, warn func(error)) (*record.Writer, error) {
	records, _, err := OpenLedgerAs(dir, "", warn)
	return records, err
}

// OpenLedgerAs is [OpenLedger] for records that are marked as one author's. It also
// returns the folder that they go to.
func OpenLedgerAs(dir, author string, warn func(error)) (*record.Writer, string, error) {
	if dir == "" {
		return record.NewWriter(nil), "", nil
	}
	records, err := OpenExactly(dir, author, warn)
	isDefault := filepath.Clean(dir) == config.OwnLedger()
	for n := 2; isDefault && errors.Is(err, ledger.ErrLocked); n++ {
		sibling := ledger.SiblingOf(config.OwnLedger(), n)
		if sibling.Gone() { // a new one in its place would hide that
			continue
		}
		dir = sibling.Dir
		records, err = OpenExactly(dir, author, warn)
		if err == nil {
			_ = sibling.Note() // readers find it anyway, for as long as it is there
		}
	}
	return records, dir, err
}

// OpenExactly opens the ledger in dir for writing, and no other in its place.
func OpenExactly(dir, author string, warn func(error)) (*record.Writer, error) {
	options := signer.Options{Author: author, OnError: warn}
	if !hasSystemSigner(dir) {
		s, err := signer.Open(dir, options)
		if err != nil {
			return nil, err
		}
		return record.NewWriter(s), nil
	}
	s, err := signer.Dial(context.Background(), config.SignerSocket, options)
	if err != nil {
		return nil, fmt.Errorf("%w (start tracekit-signer.socket, or name another ledger with --ledger)", err)
	}
	return record.NewWriter(s), nil
}

func hasSystemSigner(dir string) bool {
	_, err := os.Stat(config.SignerSocket)
	return err == nil && os.Geteuid() == 0 && filepath.Clean(dir) == config.SystemLedger
}
