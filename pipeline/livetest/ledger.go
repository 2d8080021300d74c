package livetest

import (
	"context"
	"slices"
	"strings"
	"sync"

	"tracekit/signer/ledger"
)

// A Ledger is a signer that keeps its records in memory, unsigned.
type Ledger struct {
	mu      sync.Mutex
	records []ledger.Record
}

// Append keeps a record.
func (l *Ledger) Append(topic string, record []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.records = append(l.records, ledger.Record{Topic: topic, Data: slices.Clone(record)})
	return nil
}

// Copy returns the ledger as a kill would leave it now.
func (l *Ledger) Copy() *Ledger {
	l.mu.Lock()
	defer l.mu.Unlock()
	return &Ledger{records: slices.Clone(l.records)}
}

// Read gives fn the records so far.
func (l *Ledger) Read(fn func(ledger.Record) error) error {
	for _, r := range l.Copy().records {
		if err := fn(r); err != nil {
			return err
		}
	}
	return nil
}

// Lines returns the records of one type.
func (l *Ledger) Lines(recordType string) (lines []string) {
	for _, r := range l.Copy().records {
		if strings.HasPrefix(string(r.Data), `{"type":"`+recordType+`"`) {
			lines = append(lines, string(r.Data))
		}
	}
	return lines
}

// Sync has nothing to wait for.
func (l *Ledger) Sync(context.Context) (ledger.Checkpoint, error) { return ledger.Checkpoint{}, nil }

// DigestKey returns a fixed key.
func (l *Ledger) DigestKey() []byte { return []byte("livetest") }

// Close does nothing.
func (l *Ledger) Close() error { return nil }
